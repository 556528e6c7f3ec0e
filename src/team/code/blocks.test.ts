import { expect, it } from 'vitest';
import { blocksIn, filenameOf, languageOf } from './blocks.ts';

it.each([
  ['two blocks in order', '```py\na\n```\nthen\n```sh\nb\n```', ['py:a', 'sh:b']],
  ['Windows line ends and a capital', '```Python \r\na\r\nb\r\n```\r\n', ['python:a\nb']],
  ['a block inside a list', '1. Run:\n   ```python\n   if a:\n       b\n   ```', ['python:if a:\n    b']],
  ['a block that opens after a sentence', 'Run this: ```python\na\n```', ['python:a']],
  ['a longer fence around a shorter one', '````python\ns = """\n```\n"""\n````', ['python:s = """\n```\n"""']],
  ['no inline code', 'Use `a` or ```b```.\nmore\n', []],
  ['no block that was cut off', '```python\nremove(', []],
  ['no empty block', '```python\n\n```', []],
])('finds %s', (_, text, found) => {
  expect(blocksIn(text).map(({ tag, code }) => `${tag}:${code}`)).toEqual(found);
});

it.each([
  ['', 'pip install sympy', 'shell'],
  ['', 'python3 solve.py', 'shell'],
  ['', 'pipe = 1', 'python'],
  ['js', '1', 'javascript'],
  ['constructor', '1', undefined],
])('takes the tag "%s" on `%s` for %s', (tag, code, language) => {
  expect(languageOf({ tag, code })).toBe(language);
});

it('reads a filename from the first line only', () => {
  expect(filenameOf({ code: '# filename: my file.py \nx' })).toBe('my file.py');
  expect(filenameOf({ code: '// filename: a.mjs' })).toBe('a.mjs');
  expect(filenameOf({ code: 'x\n# filename: a.py' })).toBeUndefined();
});
