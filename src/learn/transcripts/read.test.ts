import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { linesOf } from '../../../test/learn/transcripts.ts';
import { project, say } from '../../../test/project.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { readCatalogue } from './catalogue.ts';
import { readTranscripts } from './read.ts';

async function read(content, options = {}, name = 'runs.jsonl') {
  const warnings = [];
  const found = await readTranscripts([join(folderWith({ [name]: content }), name)], {
    warn: (text) => warnings.push(text),
    ...options,
  });
  return {
    ...found,
    warnings,
    calls: found.runs.map((run) => run.calls.map(({ tool, args, result }) => [tool, args, result])),
  };
}

const call = (id, name, args) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(args) } });
const chat = {
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: [{ type: 'text', text: 'Where is it?' }] },
    {
      role: 'assistant',
      content: null,
      tool_calls: [call('a', 'get-order', { customer_id: 7 }), call('b', 'think', {})],
    },
    { role: 'tool', tool_call_id: 'b', content: 'Hmm' },
    { role: 'tool', tool_call_id: 'a', content: '{"late": true}' },
    { role: 'assistant', function_call: { name: 'get_parcel', arguments: '' } },
    { role: 'function', name: 'get_parcel', content: '[1]' },
  ],
};
const calls = [
  ['get_order', { customer_id: 7 }, { late: true }],
  ['think', {}, 'Hmm'],
  ['get_parcel', {}, [1]],
];

it('pairs each call with its result, in both of the forms that OpenAI has had', async () => {
  const found = await read(linesOf([chat]));
  expect(found.calls).toEqual([calls]);
  expect(found.runs[0]).toMatchObject({ customerId: 7, messages: [{ from: 'customer', text: 'Where is it?' }] });
});

it('reports bad records by line, and reads the rest', async () => {
  const broken = { messages: [{ role: 'assistant', function_call: { name: 'pay', arguments: '{"a":' } }] };
  const { warnings, runs, skipped } = await read(
    `{"messages": [\n\n${linesOf([chat, { messages: [{ role: 'usr', content: 'Hello' }] }, 5, broken, chat])}`,
  );
  expect(warnings.map((text) => /runs\.jsonl:(\d+)/.exec(text)[1])).toEqual(['1', '4', '5', '6']);
  expect([runs.length, skipped.bad]).toEqual([2, 4]);
});

it('reads a JSON list, and a file saved as UTF-16', async () => {
  expect((await read(JSON.stringify([chat, chat], null, 2), {}, 'runs.json')).calls).toEqual([calls, calls]);
  expect((await read(Buffer.from(`\ufeff${linesOf([chat])}`, 'utf16le'))).calls).toEqual([calls]);
});

it('leaves out the calls that are not allowed', async () => {
  expect((await read(linesOf([chat]), { allow: ['get_*'] })).calls).toEqual([[calls[0], calls[2]]]);
});

it('keeps only the ToolBench runs that won with an answer', async () => {
  const answer = (win, return_type) => ({
    win,
    answer_generation: {
      query: 'Roll a die',
      train_messages: [
        [],
        [
          { role: 'user', content: 'Roll a die. Begin!' },
          { role: 'assistant', function_call: { name: 'roll_for_dice', arguments: '{"sides": 6}' } },
          { role: 'function', name: 'roll_for_dice', content: '{"error": "", "response": "{\\"eyes\\": 4}"}' },
          { role: 'assistant', function_call: { name: 'Finish', arguments: JSON.stringify({ return_type }) } },
        ],
      ],
    },
  });
  const found = await read(
    linesOf([answer(true, 'give_answer'), answer(false, 'give_answer'), answer(true, 'give_up_and_restart')]),
  );
  expect(found.calls).toEqual([[['roll_for_dice', { sides: 6 }, { eyes: 4 }]]]);
  expect(found.skipped.lost).toBe(2);
});

it("names a ToolBench tool file's APIs as its runs do", () => {
  const api = { name: '3D Roll!', method: 'POST', required_parameters: [{ name: 'From', type: 'NUMBER' }] };
  const folder = folderWith({ 'Games/dice.json': JSON.stringify({ tool_name: 'Lucky Dice', api_list: [api] }) });
  expect(readCatalogue([folder])).toMatchObject({
    get_3d_roll_for_lucky_dice: {
      effect: 'write',
      input: { required: ['is_from'], properties: { is_from: { type: 'number' } } },
    },
  });
});

it("reads Heddle's own log alike from a store and from an export", async () => {
  const { heddle } = await project({
    workflows: { top_up: '1. Ask "How much?" as `amount` (money).\n2. Call `top_up(customer_id, amount)`.' },
    tools: { top_up: { execute: () => ({ done: true }) } },
  });
  const conversation = await heddle.start({ verified: true, customerId: 'C1', workflow: 'top_up' });
  await say(conversation, '25');
  const [stored] = (await readTranscripts([runtimeOf(heddle).store])).runs;
  expect(stored).toMatchObject({
    customerId: 'C1',
    calls: [{ tool: 'top_up', args: { customer_id: 'C1', amount: 25 }, result: { done: true } }],
    logged: { workflow: 'top_up', answers: [{ name: 'amount', value: 25 }] },
  });
  const [exported] = (await read(linesOf([{ events: await conversation.events() }]))).runs;
  expect({ ...exported, place: stored.place }).toEqual(stored);
});
