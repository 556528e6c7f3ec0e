import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { parseYaml, readYaml } from './yaml.ts';

it('reads a file saved on Windows, with anchors, leaving dates and `no` as text', () => {
  const text = '\ufeffa: &x { day: 2026-01-02 }\r\nb:\r\n  <<: *x\r\n  say: no\r\n';
  const folder = folderWith({ 'a.yaml': Buffer.from(text, 'utf16le') });
  expect(readYaml(join(folder, 'a.yaml')).b).toEqual({ day: '2026-01-02', say: 'no' });
});

it.each([
  ['a: 1\nb: c: d', /^f.yaml:2:4 .*quote text/],
  ['a:\n\tb: 1', /^f.yaml:2:1 .*Indent with spaces/],
  ['- a: 1\n\tb: 1', /^f.yaml:2:1 .*a tab indents/],
  ['- a:\u00A0x\n  b: 1', /^f.yaml:1:5 .*no-break space/],
  ['```yaml\n- a: 1\n```', /^f.yaml:1:1 .*Markdown fence/],
  ['a: 1\nb: 2\na: 3', /^f.yaml:3:1 .*`a` is given twice/],
  ['a: *bold*', /^f.yaml:1:4 .*Quote text that starts with `\*`/],
  ['a: 1\n---\nb: 2', /^f.yaml:2:1 .*file of its own/],
])('names the line and column of the fault in %j', (text, message) => {
  expect(() => parseYaml(text, 'f.yaml')).toThrow(message);
});
