import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { scriptedModel, toolCalls } from '../../test/models.ts';
import { playTasks } from './play.ts';
import { score } from './score.ts';
import { describeFailures, describeTotals } from './summary.ts';
import { readTasks } from './tasks.ts';

const cancel = { tool: 'cancel_pending_order', args: { order_id: '#W1000001', reason: 'no longer needed' } };
const task = { id: '1', customer: { wish: 'A hidden wish', unknown: null }, actions: [cancel], must_say: ['66.00'] };
const SAYS = ['I want to cancel my order', 'nora@example.com', '1', '1', 'yes', 'Thanks! ###STOP###'];

/** Answers by how far its own conversation has come, so that several can be played at once. */
const inTurn = (replies) =>
  scriptedModel(
    ({ messages }) => replies[messages.filter(({ role }) => role === 'assistant').length] ?? replies.at(-1),
  );

async function play(tasks, options = {}) {
  const data = folderWith({
    'customer.md': 'Play a customer.',
    'retail/policy.md': 'Cancel only pending orders.',
    'retail/db.json': readFileSync(new URL('../../examples/retail/data.json', import.meta.url), 'utf8'),
    'retail/tasks.jsonl': tasks.map((each) => JSON.stringify(each)).join('\n'),
  });
  const usual = { agent: 'heddle', customerModel: inTurn(SAYS), concurrency: 2, warn: () => {} };
  return playTasks(await readTasks(join(data, 'retail')), { data, domain: 'retail', ...usual, ...options });
}

describe('playing', () => {
  it('gives each task its own database, and scores those that have actions', async () => {
    const runs = await play([task, { ...task, id: '2', actions: [], must_say: ['sorry'] }, { id: 3, customer: 'Hi' }]);
    expect(runs.map(({ pass }) => pass)).toEqual([true, false, undefined]);
    for (const { calls } of runs) expect(calls.at(-1)).toEqual(cancel);
    expect(runs[0].messages[0].from).toBe('agent');
    expect(runs[0].messages.filter(({ from }) => from === 'customer').map(({ text }) => text)).toEqual(
      SAYS.slice(0, -1),
    );
    expect(describeFailures(runs).join('\n')).toMatch(
      /^Task 2 failed.*\n +extra +cancel_pending_order.*\n +unsaid +"sorry"$/,
    );
    expect(describeTotals(runs)[0]).toContain('Passed 1 of 2');
  });

  it("shows the task to the customer alone, counts all of Heddle's requests, and repeats them exactly", async () => {
    const says = ['Well, my cousin reckons that the thing is no good', ...SAYS];
    const [model, again, customerModel] = [scriptedModel(() => ({})), scriptedModel(() => ({})), inTurn(says)];
    const [run] = await play([task], { model, customerModel });
    await play([task], { model: again, customerModel });
    expect(customerModel.requests[0].system).toBe('Play a customer.\n\n<scenario>\nwish: A hidden wish\n</scenario>');
    const prompts = model.requests.map(({ text }) => text);
    expect(prompts.join()).toContain('my cousin');
    expect(prompts.join()).not.toContain('hidden wish');
    expect(again.requests.map(({ text }) => text)).toEqual(prompts);
    expect(run.modelCalls).toBe(prompts.length);
    expect(run.tokens).toBeGreaterThan(100);
  });

  it('lets the plain agent write unchecked, keeps the calls that succeed, and ends at a transfer', async () => {
    const model = inTurn([
      toolCalls({ ...cancel, args: { ...cancel.args, order_id: '#W1000002' } }),
      toolCalls(cancel),
      toolCalls({ tool: 'calculate', args: { expression: '42 + 2 * 12' } }),
      ...[
        'You get $66.00 back.',
        toolCalls({ tool: 'transfer_to_human_agents', args: { summary: 'More' } }),
        'Hold on.',
      ],
    ]);
    const [run] = await play([task], { agent: 'react', model });
    expect(run).toMatchObject({ pass: true, calls: [cancel], ending: 'agent', modelCalls: 6 });
    expect(model.requests[0].system).toContain('Cancel only pending orders.');
    expect(model.requests[3].last).toBe('66');
    // The tools' schemas are most of each request.
    expect(run.tokens).toBeGreaterThan(6 * 1000);
  });

  it('uses the workflows of another folder, and ends at their hand-off', async () => {
    const workflows = folderWith({
      'workflows/cancel.md':
        '---\nverify: false\nexamples: [I want to cancel my order]\n---\n- Hand off to `desk` "Help."',
    });
    expect(await play([task], { workflows })).toMatchObject([{ ending: 'agent', pass: false, missing: [cancel] }]);
  });

  it('stops a customer who never leaves, and fails a task whose customer cannot be played', async () => {
    const idle = { ...task, actions: [], must_say: [] };
    const [endless] = await play([idle], { agent: 'react', model: inTurn(['Yes?']), customerModel: inTurn(['Hello']) });
    expect(endless).toMatchObject({ ending: 'turns', modelCalls: 40 });
    expect(await play([idle], { customerModel: inTurn(['']) })).toMatchObject([{ ending: 'error', pass: false }]);
  });
});

describe('scoring', () => {
  const swap = (item_ids, new_item_ids) => ({ tool: 'swap', args: { item_ids, new_item_ids } });
  const passes = (actions, calls, must_say = [], said = []) =>
    score({ actions, must_say }, calls, said, (tool) => tool !== 'read').pass;

  it('takes writes in any order, ignores reads, and counts a repeated write', () => {
    const other = swap(['a'], ['x']);
    expect(passes([cancel, { tool: 'read', args: {} }, other], [other, cancel])).toBe(true);
    expect(passes([cancel], [cancel, cancel])).toBe(false);
  });

  it('takes items in any order, as long as each keeps its replacement', () => {
    expect(passes([swap(['a', 'b'], ['x', 'y'])], [swap(['b', 'a'], ['y', 'x'])])).toBe(true);
    expect(passes([swap(['a', 'b'], ['x', 'y'])], [swap(['b', 'a'], ['x', 'y'])])).toBe(false);
    expect(passes([swap(['a', 'a'], ['x', 'x'])], [swap(['a'], ['x'])])).toBe(false);
  });

  it('finds words whatever their commas and case', () => {
    expect(passes([], [], ['1288.65', 'Camera'], ['That is $1,288.65.', 'The camera'])).toBe(true);
    expect(passes([], [], ['1288.65'], ['That is $1,288.'])).toBe(false);
  });
});
