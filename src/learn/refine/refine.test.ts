import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { customersOf, runsOf, transcriptsOf } from '../../../test/learn/transcripts.ts';
import { project, say } from '../../../test/project.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { acceptProposal, listProposals, propose, rejectProposal } from '../proposals.ts';
import { readTranscripts } from '../transcripts/read.ts';
import { withExamples, withSteps } from './edit.ts';
import { refineWorkflow } from './refine.ts';

const toolsNamed = (...names) =>
  Object.fromEntries(
    names.map((name) => [name, { effect: /^(get|validate)_/.test(name) ? 'read' : 'write', execute: () => ({}) }]),
  );

async function refined(name, text, tools, known, more = {}) {
  const running = await project({ workflows: { [name]: text }, tools, ...more });
  const runs = runsOf(transcriptsOf(known.play, customersOf(known.customer, 24)));
  const { project: loaded, store } = runtimeOf(running.heddle);
  return {
    ...running,
    store,
    loaded,
    again: () => refineWorkflow(loaded, name, runs),
    ...(await refineWorkflow(loaded, name, runs)),
  };
}

const example = readFileSync(new URL('../../../examples/support/workflows/update_address.md', import.meta.url), 'utf8');
const withoutHold = example.replace(/^\d+\. If `account.client_level.*\n(?: +- .*\n)+/m, '');
const address = { street: '18 Linden Road', city: 'Dayton', state: 'TX', zip_code: '45402', country: 'USA' };
const moving = {
  customer: (id) => ({
    id: `C${id}`,
    request: 'Update my mailing address',
    results: {
      get_account_type_extra: { client_level: id % 3 ? 'PREMIUM' : 'STANDARD' },
      validate_address: { isValid: true },
    },
    answers: { confirm_update: true, address: '18 Linden Road, Dayton, TX 45402, USA' },
  }),
  play({ id }, { call, ask }) {
    const account = call('get_account_type_extra', { customer_id: id });
    ask('confirm_update', 'Is that the account whose address you would like to change?');
    ask('address', 'What is the new address?');
    call('validate_address', address);
    call('update_address', { customer_id: id, ...address });
    if (account.client_level === 'STANDARD') call('apply_address_hold', { customer_id: id });
    call('complete_case', { customer_id: id });
  },
};
const movingTools = toolsNamed(
  'get_account_type_extra',
  'validate_address',
  'update_address',
  'apply_address_hold',
  'complete_case',
);

it('finds a branch that was removed from an example workflow, and changes nothing until it is accepted', async () => {
  expect(withoutHold).not.toContain('apply_address_hold');
  const { change, store, folder, loaded } = await refined('update_address', withoutHold, movingTools, moving);
  const proposal = await propose(store, change, []);
  expect(proposal.diff).toMatch(
    /^\+\d+\. If `account.client_level == "STANDARD"`:\n\+ +- Call `apply_address_hold\(customer_id\)`\.$/m,
  );
  expect(proposal.diff.match(/^-(?!--).*/gm)).toBeNull();
  expect(proposal.reproduced.after).toBeGreaterThan(proposal.reproduced.before);
  expect(proposal.evidence[0].note).toContain('the run called apply_address_hold');

  const file = join(folder, 'workflows/update_address.md');
  expect(readFileSync(file, 'utf8')).toBe(withoutHold);
  writeFileSync(file, `${withoutHold}\nEdited.\n`);
  await expect(acceptProposal(store, proposal.id, { project: loaded })).rejects.toThrow('has changed since');
  writeFileSync(file, withoutHold.replaceAll('\n', '\r\n'));
  await acceptProposal(store, proposal.id, { project: loaded });
  expect(readFileSync(file, 'utf8')).toBe(proposal.text.replaceAll('\n', '\r\n'));
  await expect(rejectProposal(store, proposal.id)).rejects.toThrow('already been accepted');
  expect(await listProposals(store, { status: 'open' })).toEqual([]);
});

const PAY = `---
examples: [Pay my bill]
---
1. Call \`get_bill(customer_id)\` as \`bill\`.
2. Confirm "Shall I pay it?"
3. Call \`charge_card(customer_id)\`.
4. Call \`send_receipt(customer_id)\`.
`;
const payTools = toolsNamed('get_bill', 'charge_card', 'spend_points', 'send_receipt');
const paying = (middle, request = 'Pay my bill') => ({
  customer: (id) => ({
    id: `C${id}`,
    request,
    results: { get_bill: { kind: id % 3 ? 'usual' : 'other' } },
    answers: {},
  }),
  play({ id }, { call }) {
    const args = { customer_id: id };
    const tools = call('get_bill', args).kind === 'other' ? middle : ['charge_card', 'send_receipt'];
    for (const tool of tools) call(tool, args);
  },
});

it.each([
  ['a way out', ['spend_points'], /If `bill.kind == "other"`:\n.*Call `spend_points.*\n.*Say.*\n +- Stop/],
  [
    'another arm',
    ['spend_points', 'send_receipt'],
    /Call `spend_points.*\n4\. Otherwise:\n {3}- Call `charge_card.*\n5\. Call `send_receipt/,
  ],
  [
    'a condition on a step',
    ['send_receipt'],
    /If `bill.kind != "other"`:\n(?: {3}- .*\n)* {3}- Call `charge_card.*\n\d\. Call `send_receipt/,
  ],
])('finds %s', async (_, middle, expected) => {
  expect((await refined('pay', PAY, payTools, paying(middle))).change.text).toMatch(expected);
});

it('withholds a change that fails a scenario test', async () => {
  const { again, folder } = await refined('pay', PAY, payTools, paying(['send_receipt']));
  const scenario = {
    name: 'Other bills are charged',
    customerId: 'C1',
    tools: { get_bill: { returns: { kind: 'other' } }, charge_card: { returns: {} }, send_receipt: { returns: {} } },
    conversation: [{ customer: 'Pay my bill' }, { customer: 'Yes' }],
    expect: { calls: ['get_bill', 'charge_card', 'send_receipt'] },
  };
  mkdirSync(join(folder, 'tests'));
  writeFileSync(join(folder, 'tests/pay.yaml'), JSON.stringify({ scenarios: [scenario] }));
  const { change, withheld } = await again();
  expect(change).toBeUndefined();
  expect(withheld[0]).toContain('It fails the scenario "Other bills are charged"');
});

it('offers nothing for slips alone', async () => {
  const { change, runs, reproduced } = await refined('pay', PAY, payTools, paying(['charge_card', 'send_receipt']));
  expect(change).toBeUndefined();
  expect(reproduced).toBeLessThan(runs);
});

it('adds an example for requests that did not lead to the workflow', async () => {
  const { change } = await refined('pay', PAY, payTools, paying(['charge_card', 'send_receipt'], 'Clear the arrears'));
  expect(change.text).toBe(PAY.replace('[Pay my bill]', '[Pay my bill, "Clear the arrears"]'));
});

it("finds in the log the rule behind experts' answers, and requests that nothing fits", async () => {
  const workflow =
    '---\nexamples: [Refund me]\n---\n1. Ask "How much?" as `amount` (money).\n2. Ask `leads` "Refund it?" as `approved` (yes/no).\n';
  const { heddle } = await project({ workflows: { refund: workflow } });
  for (let amount = 10; amount <= 160; amount += 10) {
    await say(await heddle.start({ customerId: amount, workflow: 'refund' }), String(amount));
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, amount < 100, { by: 'Lena' });
  }
  for (const text of ['I need a parking garage', 'Reserve a parking garage please', 'Sing a song'])
    await say(await heddle.start(), text);
  const { project: loaded, store } = runtimeOf(heddle);
  const { findings, candidates } = await refineWorkflow(loaded, 'refund', (await readTranscripts([store])).runs);
  expect(findings).toMatchObject([{ kind: 'expert', line: 5, note: 'Experts say yes when amount < 100' }]);
  expect(candidates).toMatchObject([
    { places: { length: 2 }, examples: expect.arrayContaining(['I need a parking garage']) },
  ]);
});

it("puts steps in with the file's own markers, and keeps children under a number that has grown", () => {
  const text = '8) Say "a".\n9) If `x`:\n   * Stop.\n\n## Later\n\n10) Say "b".\n';
  expect(withSteps(text, { line: 1, after: true }, ['- If `y`:', '  - Stop.'])).toBe(
    '8) Say "a".\n9) If `y`:\n   * Stop.\n10) If `x`:\n    * Stop.\n\n## Later\n\n11) Say "b".\n',
  );
  expect(withExamples('---\nexamples:\n- one # first\nname: a\n---\n', ['two'])).toBe(
    '---\nexamples:\n- one # first\n- "two"\nname: a\n---\n',
  );
});
