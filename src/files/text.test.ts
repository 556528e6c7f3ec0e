import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { project, said } from '../../test/project.ts';
import { readCsv } from './csv.ts';
import { readJsonLines } from './json.ts';
import { readText } from './text.ts';

const fileOf = (content) => join(folderWith({ a: content }), 'a');
const latin = (text) => Buffer.from(text, 'latin1');
const TEXT = 'one\nCôte “d’Ivoire” €\n';

it.each([
  ['with a mark and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['with its accents decomposed', TEXT.normalize('NFD')],
])('reads a file saved %s as a clean one', (_, content) => {
  expect(readText(fileOf(content))).toBe(TEXT);
});

it.each([
  ['one Windows-1252 byte among UTF-8', Buffer.concat([Buffer.from('Côte\nIt'), latin('\x92s')])],
  ['another code page', latin('Hi\n- \xc4\xe0')],
])('names the line of %s', (_, content) => {
  expect(() => readText(fileOf(content))).toThrow(/a:2:3 is not UTF-8.*Save the file as UTF-8/);
});

it('says so when a file is no text at all', () => {
  expect(() => readCsv(fileOf(latin('PK\x03\x04\x14\0\0\xb5')))).toThrow('spreadsheet as CSV');
  expect(() => readText(fileOf(latin('%PDF-1.7\n%\xe2\xe3')))).toThrow('is not plain text');
});

it('tells a lost character in JSON Lines from a replacement character that is really there', async () => {
  const read = (content) => readJsonLines(fileOf(content), (value) => value);
  expect(await read('"\ufffd"\n"e\u0301"')).toEqual(['\ufffd', 'é']);
  await expect(read(latin('1\n"caf\xe9"'))).rejects.toThrow('a:2 is not UTF-8');
});

it.each([0, 60_000])("reads a spreadsheet's table in any encoding, with its first accent after %i rows", (rows) => {
  const head = `name;price\r\n${'a;1,5\r\n'.repeat(rows)}`;
  const last = 'Müller’s;2 €';
  const saved = [head + last, latin(`${head}M\xfcller\x92s;2 \x80`), Buffer.from(`\ufeff${head}${last}`, 'utf16le')];
  for (const content of saved) expect(readCsv(fileOf(content)).rows.at(-1).cells).toEqual(last.split(';'));
});

it.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('takes the same branches with a workflow in %s and a result in %s', async (written, returned) => {
  const tests = [`c.name == "Côte d'Ivoire"`, "c.name.contains('ôte')", "c.fees['été'] == 1", "'été' in c.fees"];
  const condition = [...tests, 'size(c.name) == 13', "c.name.startsWith('Cô')", "c.name > 'Cp'"].join(' && ');
  const text = `- Call \`country()\` as \`c\`.\n- If \`${condition}\`:\n  - Say "Same."`;
  const result = JSON.parse(`{"name": "Côte d'Ivoire", "fees": {"été": 1}}`.normalize(returned));
  const tools = { country: { effect: 'read', execute: () => result } };
  const { heddle, folder, open } = await project({ workflows: { a: text.normalize(written) }, tools });
  expect(said(await (await heddle.start({ workflow: 'a' })).latest())).toContain('Same.');

  writeFileSync(join(folder, 'workflows/a.md'), Buffer.concat([Buffer.from(`${text}\n- Say "It`), latin('\x92s."')]));
  await expect(open()).rejects.toThrow(/a\.md:4:10 is not UTF-8/);
});
