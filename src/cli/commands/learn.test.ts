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

it('accepts no draft that would keep the project from starting, and does not reopen one that was accepted', async () => {
  const configWith = (more) => `export default { tools: { get_card: { effect: 'read', execute() {} }, ${more} } };`;
  const whole = configWith('freeze_card: { execute() {} }');
  const cwd = folderWith({ 'runs.jsonl': runs, 'heddle.config.mjs': whole });
  const learn = (...args) => heddle(['learn', ...args], { cwd });
  const [{ draft }] = JSON.parse((await learn('runs.jsonl', '--json')).stdout).workflows;
  writeFileSync(join(cwd, 'heddle.config.mjs'), configWith(''));
  expect(await learn('accept', draft)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('would fail `check`'),
  });
  expect(existsSync(join(cwd, 'workflows'))).toBe(false);
  writeFileSync(join(cwd, 'heddle.config.mjs'), whole);
  expect((await learn('accept', draft)).stdout).toBe('Wrote workflows/freeze_card.md.\n');
  expect(readFileSync(join(cwd, 'workflows/freeze_card.md'), 'utf8')).toContain('Call `freeze_card(card_id: card.id)`');
  expect((await learn('runs.jsonl')).stderr).toContain('was accepted before');
  expect((await learn('list')).stdout).toBe('Nothing waits for a decision.\n');
});

it('takes a ToolBench answer to a workflow, retrieval files, routing and Dify, with no project', async () => {
  const query = 'Can you suggest some "tiki" cocktails for my party?';
  const invoke = (name, args) => ({ role: 'assistant', function_call: { name, arguments: JSON.stringify(args) } });
  const listing = [
    invoke('list_for_cocktail_db', {}),
    { role: 'function', content: '{"error": "", "response": "[{\'title\': \'Mai' },
  ];
  const train_messages = [[...listing, ...listing, invoke('Finish', { return_type: 'give_answer' })]];
  const answer = {
    win: true,
    answer_generation: { query, function: [{ name: 'list_for_cocktail_db' }], train_messages },
  };
  const cwd = folderWith({ 'answer/1.json': JSON.stringify(answer) });
  const run = (line) => heddle(line.split(' '), { cwd, env: { HEDDLE_EMBEDDINGS: 'off' } });
  await run('learn answer --out learned --retrieval files');
  const text = readFileSync(join(cwd, 'learned/list_for_cocktail_db.md'), 'utf8');
  expect(text).toContain(JSON.stringify(query));
  expect(text).toMatch(/1\. Call .*\n2\. Answer the customer's request from `cocktail_db`/);
  const [one, many, dify] = await Promise.all([
    run('route --project learned suggest cocktails --json'),
    run('route --cases files/test.query.txt --corpus files/corpus.tsv --qrels files/qrels.test.tsv --json'),
    run('export learned/list_for_cocktail_db.md'),
  ]);
  expect(JSON.parse(one.stdout).ranking[0].workflow).toBe('list_for_cocktail_db');
  expect(JSON.parse(many.stdout).atK[0].hitRate).toBe(1);
  expect(dify.stdout).toContain('type: llm');
  expect(dify.stderr).not.toContain('cannot use');
});
