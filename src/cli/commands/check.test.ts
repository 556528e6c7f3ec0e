import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';

const check = (files, ...flags) => heddle(['check', ...flags], { cwd: folderWith(files) });

it('points at each mistake, from parsing and from checking, and fails', async () => {
  const { code, stdout } = await check({
    'heddle.config.mjs': "export default { tools: { refund: { description: 'Refunds', execute: () => 1 } } };",
    'workflows/a.md': '-\tCall `refnud()`.',
    'workflows/b.md': '\ufeff- Stop.\r\n- Sya "Hi"\r\n',
  });
  expect(stdout).toContain(
    'workflows/a.md:1:9 There is no tool `refnud`. Did you mean `refund`?\n  1 | -\tCall `refnud()`.\n    |  \t      ^\n',
  );
  expect(stdout).toContain('  2 | - Sya "Hi"\n    |   ^\n');
  expect(stdout).toContain('Checked 2 workflows: 2 errors, 0 warnings.');
  expect(code).toBe(1);
});

it('passes with only warnings, and reports them as JSON', async () => {
  const { code, stdout } = await check({ 'workflows/a.md': '- Say "Hi {customer_id}"' }, '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    workflows: 1,
    diagnostics: [{ file: 'workflows/a.md', line: 1, severity: 'warning', code: 'no-verification' }],
  });
  expect(code).toBe(0);
});

it('reports a broken config, in JSON too', async () => {
  const { code, stdout, stderr } = await check({ 'heddle.config.mjs': "export default { modle: 'x' };" }, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, diagnostics: [{ message: expect.stringContaining('modle') }] });
  expect(stderr).toContain('heddle.config.mjs');
  expect(code).toBe(1);
});
