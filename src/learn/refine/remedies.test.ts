import { describe, expect, it } from 'vitest';
import { project, say } from '../../../test/project.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { ToolFailure } from '../../tools/tool.ts';
import { readChat } from '../transcripts/chat.ts';
import { readTranscripts } from '../transcripts/read.ts';
import { refineWorkflow } from './refine.ts';

const HEAD = '---\nexamples: [Pay my bill]\n---\n';
const ids = (count, first = 1) => Array.from({ length: count }, (_, at) => first + at);
const billOf = (id) => ({ kind: id % 3 ? 'usual' : 'foreign', total: (id % 100) * 10 });

/** A project with one workflow, whose card is refused for the customers that `fails` picks. */
async function paying(body, fails = () => false) {
  const charge = ({ customer_id }) => {
    if (fails(customer_id)) throw new ToolFailure('Refused.');
    return {};
  };
  const tools = {
    get_bill: { effect: 'read', execute: ({ customer_id }) => billOf(customer_id) },
    charge_card: { execute: charge },
    send_invoice: { execute: () => ({}) },
    send_receipt: { execute: () => ({}) },
  };
  const { heddle } = await project({ workflows: { pay: HEAD + body }, tools });
  const { project: loaded, store } = runtimeOf(heddle);
  return {
    heddle,
    start: (customerId) => heddle.start({ customerId, verified: true, workflow: 'pay' }),
    refine: async (others = []) => refineWorkflow(loaded, 'pay', [...(await readTranscripts([store])).runs, ...others]),
  };
}

/** Another agent's run, which looks up the bill and calls these tools. One that ends in `!` fails. */
const runOf = (id, ...tools) => {
  const messages = ['get_bill', ...tools].flatMap((tool, at) => [
    { role: 'assistant', function_call: { name: tool.replace('!', ''), arguments: `{"customer_id": ${id}}` } },
    { role: 'function', content: tool.endsWith('!') ? 'Error: refused' : JSON.stringify(at === 0 ? billOf(id) : {}) },
  ]);
  return readChat({ messages: [{ role: 'user', content: 'Pay my bill' }, ...messages] }, `agents.jsonl:${id}`);
};

describe('a call that fails', () => {
  const PAY = `1. Call \`get_bill(customer_id)\` as \`bill\`.
2. Confirm "Shall I pay it?"
3. Call \`charge_card(customer_id)\`.
4. Call \`send_receipt(customer_id)\`.
`;
  const logged = async (fails) => {
    const { start, refine } = await paying(PAY, fails);
    for (const id of ids(18)) await say(await start(id), 'Yes');
    return refine();
  };

  it('is not tried, nor consent asked for it, where a fact has always foretold the failure', async () => {
    const { change } = await logged((id) => billOf(id).kind === 'foreign');
    expect(change.text).toMatch(/2\. If `bill.kind == "foreign"`:\n {3}- Hand off to .*\n3\. Confirm/);
    expect(change.summary).toContain('It reproduces as many runs, with fewer failed calls in 6 runs');
    expect(change.reproduced).toEqual({ before: 18, after: 18, of: 18 });
  });

  it('is still tried if it has ever worked in such a case', async () => {
    const { change, findings } = await logged((id) => billOf(id).kind === 'foreign' && id !== 9);
    expect(change).toBeUndefined();
    expect(findings).toContainEqual(expect.objectContaining({ kind: 'failure', line: 6 }));
  });

  it.each([
    ['go on', ['send_invoice', 'send_receipt'], /Call `send_invoice\(customer_id\)`\.\n4\. Call/],
    ['stop', ['send_invoice'], /Call `send_invoice\(customer_id\)`\.\n.*Say.*\n {5}- Stop\.\n4\. Call/],
  ])('gets a handler with what other agents did next, and then %s', async (_, next, expected) => {
    const runs = ids(12).map((id) =>
      runOf(id, ...(id % 2 ? ['charge_card', 'send_receipt'] : ['charge_card!', ...next])),
    );
    const { change } = await (await paying(PAY)).refine(runs);
    expect(change.text).toMatch(/charge_card.*\n {3}- If it fails:\n {5}- Confirm /);
    expect(change.text).toMatch(expected);
    expect(change.reproduced).toEqual({ before: 6, after: 12, of: 12 });
  });
});

describe('a hand-off', () => {
  const HANDING = `1. Call \`get_bill(customer_id)\` as \`bill\`.
2. If \`bill.kind == "foreign"\`:
   - Hand off to \`billing\` "A foreign bill."
3. Call \`send_receipt(customer_id)\`.
`;
  const refined = async (handedOff, others) => {
    const { start, refine } = await paying(HANDING);
    for (const id of handedOff) await start(id);
    return (await refine(others.map((id) => runOf(id, 'send_invoice', 'send_receipt')))).change;
  };

  it('gives way to the steps that the same case took elsewhere', async () => {
    const change = await refined([3, 9, 15, 21, 27], [6, 12, 18, 24]);
    expect(change.text).toMatch(/"foreign"`:\n.*Confirm.*\n {3}- Call `send_invoice.*\n3\. Call/);
    expect(change.reproduced).toEqual({ before: 0, after: 4, of: 4 });
    expect(change.summary).toContain('are not counted (5)');
  });

  it('stays for the cases that nobody was seen to handle', async () => {
    const change = await refined([60, 63, 66, 69, 72, 75, 78], [3, 6, 9, 12, 15, 18, 21]);
    expect(change.text).toMatch(/If `bill.total <=? \d+`:\n.*\n.*send_invoice.*\n {3}- Otherwise:\n {5}- Hand off/);
    expect(change.reproduced).toEqual({ before: 7, after: 14, of: 14 });
  });
});

describe('a question to experts', () => {
  const ASKING = `1. Call \`get_bill(customer_id)\` as \`bill\`.
2. Ask \`leads\` "Invoice {bill.total}?" as \`approved\` (yes/no).
3. Ask \`audit\` "Send a receipt?" as \`wanted\` (yes/no).
4. If \`approved && !wanted\`:
   - Call \`send_invoice(customer_id)\`.
`;
  const refined = async (count, approves) => {
    const { heddle, start, refine } = await paying(ASKING);
    for (const id of ids(count)) {
      await start(id);
      for (const answer of [approves(id), false])
        await heddle.inbox.answer((await heddle.inbox.list())[0].id, answer, { by: 'Lena' });
    }
    return (await refine()).change;
  };

  it('is settled for the range in which they always agreed, and still put elsewhere', async () => {
    const change = await refined(22, (id) => id <= 14 || id === 18);
    expect(change.text).toMatch(
      /2\. If `bill.total (?:< 150|<= 140)`:\n {3}- Set `approved` to `true`\.\n3\. Otherwise:\n {3}- Ask `leads`.*\n4\. Ask `audit`/,
    );
    expect(change.summary).toContain('It reproduces as many runs, with fewer waits for an expert in 14 runs');
    expect(change.evidence).toHaveLength(14);
  });

  it.each([
    ['too few have been answered', 12, (id) => id <= 6],
    ['nothing foretells the answer', 20, (id) => id % 2 === 0],
  ])('stays if %s', async (_, count, approves) => {
    expect(await refined(count, approves)).toBeUndefined();
  });
});
