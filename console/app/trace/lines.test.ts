import { expect, it } from 'vitest';
import { project } from '../../../test/project.ts';
import { linesOf, statesOf } from './lines.ts';
import { progressOf } from './progress.ts';

const fees = `---
description: Fees
---
1. Call \`get_plan(customer_id)\` as \`plan\`.
2. If \`plan.gold\`:
   - Confirm "Waive it?"
     - If declined:
       - Stop.
3. Otherwise:
   - Ask "Upgrade?" as \`upgrade\` (yes/no).
4. Say "Done."
`;

async function statesAfter(text, gold, ...messages) {
  const tools = { get_plan: { effect: 'lookup', execute: () => ({ gold }) } };
  const { heddle } = await project({ workflows: { fees: text }, tools });
  const chat = await heddle.start({ customerId: '1', verified: true, workflow: 'fees' });
  for (const message of messages) await chat.send(message);
  return Object.fromEntries(statesOf(linesOf(text), progressOf(await chat.events()).latest));
}

it.each([
  ['plain line ends', fees],
  ['CRLF and a byte-order mark', `\uFEFF${fees.replaceAll('\n', '\r\n')}`],
])('cuts a false branch with all that is nested in it, in a file with %s', async (_, text) => {
  const cut = { 5: 'cut', 6: 'cut', 7: 'cut', 8: 'cut' };
  expect(await statesAfter(text, false)).toEqual({ 4: 'taken', ...cut, 9: 'taken', 10: 'current' });
});

it('keeps a true branch and cuts its alternative', async () => {
  expect(await statesAfter(fees, true)).toEqual({ 4: 'taken', 5: 'taken', 6: 'current', 9: 'cut', 10: 'cut' });
});

it('marks no step as current once the task has ended', async () => {
  expect(await statesAfter(fees, true, 'yes')).toMatchObject({ 6: 'taken', 11: 'taken' });
});

it('shows a cut line as taken when a changed fact has brought it back', () => {
  const decisions = [{ kind: 'branch', line: 5, outcome: false, removed: [5, 6, 8], facts: [] }];
  const states = statesOf(linesOf(fees), { taken: new Set([4, 5, 6]), decisions });
  expect([states.get(5), states.get(6)]).toEqual(['taken', 'taken']);
});
