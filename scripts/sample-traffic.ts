// Plays two weeks of scripted conversations on the example project, into a new store for `npm run console`.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { simulatedTools } from '../examples/support/simulation/tools.ts';
import { fromLog } from '../src/conversation/events.ts';
import { showProgress } from '../src/files/progress.ts';
import { exampleFor } from '../src/learn/mend.ts';
import { propose } from '../src/learn/proposals.ts';
import { loadConfig } from '../src/runtime/config-file.ts';
import { createHeddle, runtimeOf } from '../src/runtime/heddle.ts';
import { rate } from '../src/server/ratings.ts';

const folder = fileURLToPath(new URL('../examples/support', import.meta.url));
const store = `${folder}/.heddle/sample.db`;
const [MINUTE, DAY, DAYS] = [60_000, 86_400_000, 14];

const UNFITTED = ['My suitcase never arrived', 'The suitcase never arrived!', 'I need a new library card'];
const UNANSWERED = ['Do you have parking?', 'Is there a dress code?', 'do you have parking'];

/** Requests that the procedure refuses: a suspended account, and a ticket that cannot be cancelled. */
const REFUSED = [
  ['I want to pay my hospital bill', '202-555-0103', '907344'],
  ['I have to cancel my flight', '202-555-0104', '650218'],
];

/** Ways for a sample to go wrong, given what its customer would have said. */
const DETOURS: readonly ((says: readonly string[], day: number) => readonly string[])[] = [
  (says) => [...says.slice(0, 3), 'never mind'],
  (_, day) => UNFITTED.slice(day % 3, (day % 3) + 1),
  (says) => [...says.slice(0, 3), 'I want to talk to a person'],
  (says, day) => says.toSpliced(1, 0, ...UNANSWERED.slice(day % 3, (day % 3) + 1)),
  (says) => [...says.slice(0, 2), '111111', '222222', '333333'],
  (says) => says.toSpliced(2, 0, 'hmm, blurry'),
  (says) => [...says.slice(0, 1), 'cancel'],
];

for (const ending of ['', '-wal', '-shm']) rmSync(store + ending, { force: true });
const progress = showProgress('Playing sample conversations');
const end = Date.now();
let time = end - DAYS * DAY;
const now = () => new Date(time);
const config = await loadConfig(folder);
const tools = simulatedTools({ sendText() {}, now });
const heddle = await createHeddle({ ...config, store, tools, now, model: undefined, embeddings: false });
const runtime = runtimeOf(heddle);
let played = 0;
const samples = (config.samples ?? []).map(({ says = [] }) => says);

async function play(says: readonly string[]): Promise<string> {
  const chat = await heddle.start();
  for (const text of says) {
    time += 9000 + text.length * 400;
    if ((await chat.send(text)).status === 'handed-off') break;
  }
  const ended = fromLog(await runtime.store.events(chat.id)).findLast((event) => event.type === 'task.ended');
  if (ended && ++played % 3 === 0) {
    const score = (ended.data.outcome === 'completed' ? 4 : 2) + (played % 2);
    await rate(runtime, chat.id, { task: ended.data.task, score });
  }
  return chat.id;
}

for (let day = 0; day < DAYS; day++) {
  time = end - (DAYS - 1 - day) * DAY - 30 * MINUTE;
  for (const says of [...samples.slice(day % 2), ...REFUSED.slice(day % 3, (day % 3) + 1)]) await play(says);
  for (let index = 0; index < 2 + (day % 3); index++) {
    const says = samples[(day + index) % samples.length] ?? [];
    await play(DETOURS[(day * 3 + index) % DETOURS.length]?.(says, day) ?? says);
  }
  // The last days' requests are left for the inbox.
  for (const { id, kind } of day < DAYS - 3 ? await heddle.inbox.list() : []) {
    time += 2 * MINUTE;
    if (kind === 'hand-off')
      await heddle.inbox.answer(id, { message: 'I have seen to it.', close: true }, { by: 'Sam' });
  }
  progress(day + 1, DAYS);
}

const text = 'I am no longer able to travel';
const troubled = [{ place: await play([text]), messages: [{ at: 0, from: 'customer' as const, text }], calls: [] }];
const { offered } = await exampleFor(runtime.project, 'cancel_flight', text, { troubled, others: [] });
await propose(runtime.store, offered, troubled);
await runtime.store.records.put('store', 'sample', true);
await heddle.close();
