import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';

const files = { 'workflows/draft.md': '1. Call `not_built_yet()`.', 'workflows/broken.md': '1. Say "Hi' };
const show = (...args) => heddle(['show', ...args], { cwd: folderWith(files) });

it('shows a draft as an outline, as Mermaid and as JSON', async () => {
  expect(await show('draft')).toMatchObject({ code: 0, stdout: 'draft\n\n  1  Call `not_built_yet()`.\n' });
  expect((await show('workflows/draft.md', '--format', 'mermaid')).stdout).toMatch(/^flowchart TD\n.*first --> line1/s);
  expect(JSON.parse((await show('draft', '--json')).stdout)).toMatchObject({
    name: 'draft',
    nodes: [{ kind: 'start' }, { id: 1, kind: 'call' }, { kind: 'end' }],
  });
});

it('says why it cannot show a workflow', async () => {
  expect(await show('drafy')).toMatchObject({ code: 1, stderr: expect.stringContaining('Did you mean `draft`?') });
  expect(await show('broken')).toMatchObject({ code: 1, stderr: expect.stringContaining('broken.md:1:8') });
  expect((await show('draft', '--format', 'png')).code).toBe(2);
});
