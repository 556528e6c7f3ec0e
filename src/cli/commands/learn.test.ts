import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { customersOf, linesOf, transcriptsOf } from '../../../test/learn/transcripts.ts';

const customer = (id) => ({
  id: `C${id}`,
  request: 'Freeze my card',
  results: { get_card: { id: `K${id}` } },
  answers: {},
});
const play = ({ id }, { call }) => call('freeze_card', { card_id: call('get_card', { customer_id: id }).id });
const runs = `not json\n${linesOf(transcriptsOf(play, customersOf(customer, 20), { noise: 0 }))}`;

it('learns with no project, reports on held-out runs, and overwrites nothing unasked', async () => {
  const cwd = folderWith({ 'runs.jsonl': runs });
  const learn = () => heddle(['learn', 'runs.jsonl', '--out', 'out'], { cwd });
  const { code, stdout, stderr } = await learn();
  expect(code).toBe(0);
  expect(stderr).toContain('runs.jsonl:1 is not valid JSON');
  expect(stdout).toMatch(/freeze_card +16 +4 +4 +out.freeze_card\.md/);
  writeFileSync(join(cwd, 'out/freeze_card.md'), 'Mine');
  expect(await learn()).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(readFileSync(join(cwd, 'out/freeze_card.md'), 'utf8')).toBe('Mine');
});

it('keeps a draft in the project until it is accepted', async () => {
  const config =
    "export default { tools: { get_card: { effect: 'read', execute() {} }, freeze_card: { execute() {} } } };";
  const cwd = folderWith({ 'runs.jsonl': runs, 'heddle.config.mjs': config });
  const [{ draft }] = JSON.parse((await heddle(['learn', 'runs.jsonl', '--json'], { cwd })).stdout).workflows;
  expect(existsSync(join(cwd, 'workflows'))).toBe(false);
  expect((await heddle(['learn', 'accept', draft], { cwd })).stdout).toBe('Wrote workflows/freeze_card.md.\n');
  expect(readFileSync(join(cwd, 'workflows/freeze_card.md'), 'utf8')).toContain('Call `freeze_card(card_id: card.id)`');
});

it('deletes a draft when a customer from whom it was learned is erased', async () => {
  const config = 'export default { tools: { get_card: { execute() {} }, freeze_card: { execute() {} } } };';
  const cwd = folderWith({ 'runs.jsonl': runs, 'heddle.config.mjs': config });
  await heddle(['learn', 'runs.jsonl', '--hold-out', '0'], { cwd });
  const erase = (id) => heddle(['conversations', 'erase', '--customer', id], { cwd });
  const stored = () => readFileSync(join(cwd, '.heddle/heddle.db'), 'latin1');
  expect([(await erase('C999')).stderr, stored().includes('Freeze my card')]).toEqual(['', true]);
  expect((await erase('C3')).stderr).toMatch(/Draft \w+ of workflows.freeze_card\.md was deleted/);
  expect(stored()).not.toContain('Freeze my card');
});
