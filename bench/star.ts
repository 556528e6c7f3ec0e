// Plays the customers of STAR's off-path bank dialogues against workflows for the same two tasks, with no chat model.
// Each question gets what the customer said to the human agent's question for that field, in order. When
// that runs out, as it does where the human agent let a question go, the answer is "I don't know".
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type ConversationEvent, createHeddle, type Heddle, tool } from 'heddle';
import { z } from 'zod';
import { table } from '../src/cli/output.ts';
import { readJsonLines } from '../src/files/json.ts';
import { conform } from '../src/files/shape.ts';

const Dialogue = z.object({
  id: z.number(),
  task: z.string(),
  happy: z.boolean(),
  events: z.array(z.object({ type: z.string(), text: z.string().nullish(), label: z.string().nullish() })),
});
type Dialogue = z.infer<typeof Dialogue>;

const MAX_TURNS = 20;
const { values } = parseArgs({ options: { data: { type: 'string' }, show: { type: 'boolean' } } });
if (!values.data) {
  console.error('Usage: npm run bench:star -- --data DIR [--show], where DIR holds star/dialogues.jsonl.');
  process.exit(2);
}

/** The customer's messages, by what the agent had last asked for: a field, `request` at first, and `end` at last. */
function messagesOf({ events }: Dialogue): Map<string, string[]> {
  const messages = new Map<string, string[]>();
  let topic = 'request';
  for (const { type, text, label } of events) {
    if (type === 'user' && text) messages.set(topic, [...(messages.get(topic) ?? []), text]);
    else if (type === 'agent' && label && /^anything_else|inform_(fraud|balance)/.test(label)) topic = 'end';
    else if (type === 'agent') topic = /ask_(\w+)/.exec(label ?? '')?.[1] ?? topic;
  }
  return messages;
}

async function play(
  heddle: Heddle,
  dialogue: Dialogue,
): Promise<{ readonly ending: string; readonly events: ConversationEvent[] }> {
  const messages = messagesOf(dialogue);
  const chat = await heddle.start();
  let reply = await chat.latest();
  let began = false;
  for (let turn = 0; turn < MAX_TURNS && reply.status !== 'handed-off'; turn++) {
    const field = reply.asking?.fields[0];
    began ||= field !== undefined && field.name !== 'request' && field.name !== 'person';
    const wanted = field?.choices?.find((choice) => /balance/.test(choice) === /balance/.test(dialogue.task));
    const recorded = messages.get(began ? (field?.name ?? 'end') : 'request')?.shift();
    const text = field?.name === 'person' ? 'yes' : (recorded ?? (began ? field && "I don't know" : wanted));
    if (text === undefined) break;
    reply = await chat.send(text);
  }
  const events = await chat.events();
  const finished = events.find((event) => event.type === 'task.ended' && event.data.workflow !== 'identify');
  const completed = finished?.type === 'task.ended' && finished.data.outcome === 'completed';
  if (completed)
    return { ending: finished.data.workflow === dialogue.task ? 'completed' : 'completed the other task', events };
  return {
    ending:
      reply.status === 'handed-off' ? 'passed to a person' : finished ? 'cancelled' : 'had no recorded answer left',
    events,
  };
}

const heddle = await createHeddle({
  folder: fileURLToPath(new URL('star', import.meta.url)),
  store: ':memory:',
  types: { account: (text) => /^\d{6,15}$/.exec(text.trim())?.[0] },
  tools: {
    identify: tool({ effect: 'read', execute: () => 'customer' }),
    get_balance: tool({ effect: 'lookup', execute: () => 100 }),
    report_fraud: tool({ execute: () => null }),
  },
});
const all = await readJsonLines(join(values.data, 'star/dialogues.jsonl'), (value, place) =>
  conform(Dialogue, value, place),
);
const dialogues = all.filter(({ happy, task }) => !happy && task.startsWith('bank_'));
const counts = new Map<string, number>();
const count = (name: string) => counts.set(name, (counts.get(name) ?? 0) + 1);
for (const dialogue of dialogues) {
  const { ending, events } = await play(heddle, dialogue);
  count(`Conversations that ${ending}`);
  if (values.show) console.log(`\n# ${dialogue.id}: ${ending}`);
  for (const event of events) {
    if (event.type === 'message' && values.show)
      console.log(`${event.from === 'customer' ? '>' : ' '} ${event.data.text}`);
    if (event.type !== 'answer') continue;
    if (values.show) console.log(`  = ${event.data.name}: ${JSON.stringify(event.data.value)}`);
    if (!event.data.name.endsWith('name')) continue;
    count('Names taken');
    // The data has no labels for values. A name of many words is the plainest sign of a wrong one.
    if (String(event.data.value).split(/\s+/).length > 3) count('Names taken that have more than three words');
  }
}
await heddle.close();
console.log(table([`${dialogues.length} off-path dialogues`, 'Count'], [...counts].sort()));
