import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { scriptedModel } from '../../test/models.ts';
import { describeWithData } from '../../test/needs.ts';
import { readRows, sampleOf } from './data.ts';
import { replay } from './replay.ts';
import { differingFrom, reportOf } from './report.ts';

const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const [customer] = JSON.parse(readFileSync(new URL('../../examples/support/customers.json', import.meta.url), 'utf8'));

const withdrawal = {
  customer_id: 1001,
  mode: 'personalized',
  intent: 'withdraw_retirement_funds',
  answers: { phone_number: '2025550101', code: '481516', withdrawal_amount: 75 },
};
const calls = [
  { tool: 'process_retirement_withdrawal', args: { customer_id: 1001, withdrawal_amount: 75 } },
  { tool: 'complete_case', args: { customer_id: 1001 } },
];

const unreadable = {
  'utterances.jsonl': jsonLines([{ customer_id: 1001, asked: 'withdrawal_amount', message: 'The usual.' }]),
};

async function replayed(rows, { opening = 'Take money out of my IRA', model, ...files } = {}) {
  const customers = jsonLines([{ ...customer, user_provided_info: { first_utterance: opening } }]);
  const folder = folderWith({ 'customers.jsonl': customers, 'replays.jsonl': jsonLines(rows), ...files });
  return replay(folder, await readRows(folder), { model });
}

it('plays other customers with no recorded messages and no key, and keeps look-ups only in full mode', async () => {
  const results = await replayed([withdrawal, { ...withdrawal, mode: 'full' }]);
  const lookup = { tool: 'check_withdrawal_eligibility_extra', args: { customer_id: 1001 } };
  expect(results.map((result) => result.calls)).toEqual([calls, [lookup, ...calls]]);
  expect(reportOf(results)).toContain('Equal to `reference`: not scored');
});

it('counts a row as different when only the type of an argument is', async () => {
  const reference = [calls[0], { tool: 'complete_case', args: { customer_id: '1001' } }];
  const results = await replayed([
    { ...withdrawal, reference: calls },
    { ...withdrawal, reference },
  ]);
  expect(reportOf(results)).toMatch(/Equal to `reference`: 1 of 2.*\n.*call 2: made .*1001.*wanted .*"1001"/);
});

it('answers plainly when a recorded message is not understood, and counts it', async () => {
  const results = await replayed([withdrawal], unreadable);
  expect(results[0].calls).toEqual(calls);
  expect(reportOf(results)).toContain('Questions asked again: 1\n');
});

it('counts the calls and tokens of a chat model', async () => {
  const model = scriptedModel(() => 'No idea.', { usage: { input: 100, output: 7 } });
  const [result] = await replayed([withdrawal], { ...unreadable, model });
  expect(model.requests.length).toBeGreaterThan(0);
  expect(result).toMatchObject({ calls, modelCalls: model.requests.length, tokens: 107 * model.requests.length });
});

it.each([
  ['Xyzzy plugh', 'asked'],
  ['Update my mailing address', 'wrong'],
])('says what is wanted when "%s" leads elsewhere, and counts it', async (opening, routing) => {
  expect(await replayed([withdrawal], { opening })).toMatchObject([{ routing, calls, finished: true }]);
});

describeWithData('warpp', "WARPP's published customers", (folder) => {
  it('get the calls that the procedures prescribe', async () => {
    const results = await replay(folder, sampleOf(await readRows(folder), 60));
    expect(results.filter(({ key, finished }) => key.reference && finished)).toHaveLength(60);
    expect(differingFrom('reference', results), reportOf(results)).toEqual([]);
  });
});
