import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { parseJson, streamJsonLines } from './json.ts';

async function linesIn(text) {
  const found = [];
  for await (const { line, value, problem } of streamJsonLines(join(folderWith({ a: text }), 'a')))
    found.push([line, problem ?? (value.length > 9 ? value.length : value)]);
  return found;
}

it.each(['\n', '\r\n', '\r'])('counts a line ended by %j once, wherever the file is cut into chunks', async (end) => {
  for (const length of [65_532, 65_533, 65_534]) {
    expect(await linesIn(`"${'a'.repeat(length)}"${end}${end}2${end}`)).toEqual([
      [1, length],
      [3, 2],
    ]);
  }
});

it('refuses a long line that nests too deeply, but not one whose brackets are text', async () => {
  const brackets = '['.repeat(200_000);
  expect(await linesIn(`${brackets}\n"\\"${brackets}"`)).toEqual([
    [1, 'nests deeper than 100 levels. Flatten it.'],
    [2, 200_001],
  ]);
});

it.each([
  ['', 'empty'],
  ['```json\n[]\n```', 'Markdown fence'],
  ['// Exported\n[]', 'comments'],
  ['[\n  1,\n]', 'comma before'],
])('names what is wrong with %j', (text, cause) => {
  expect(() => parseJson(text, 'a.json')).toThrow(cause);
});
