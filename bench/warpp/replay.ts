import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Config, type Conversation, createHeddle, type Heddle, type Tool } from 'heddle';
import example from '../../examples/support/heddle.config.ts';
import { simulatedTools } from '../../examples/support/simulation/tools.ts';
import type { Progress } from '../../src/files/progress.ts';
import { isObject, type Json, type JsonObject, own } from '../../src/json.ts';
import { type Answer, customerFor, PLAIN_REQUESTS } from './customer.ts';
import type { Row, Script } from './data.ts';

const EXAMPLE = fileURLToPath(new URL('../../examples/support', import.meta.url));
const MAX_MESSAGES = 30;
const WEEK_MS = 7 * 86_400_000;

/** How one conversation went. */
interface Played {
  /** The calls of fulfilment, without the look-ups that were made early. */
  readonly calls: readonly { readonly tool: string; readonly args: JsonObject }[];
  /** Where the first message led: to the right workflow, to a question, or to another workflow. */
  readonly routing: 'right' | 'asked' | 'wrong';
  readonly answers: readonly Answer[];
  /** How many messages the customer sent. */
  readonly turns: number;
  readonly finished: boolean;
  readonly modelCalls: number;
  readonly modelErrors: number;
  readonly tokens: number;
}

/** A row, and how it went. */
export type Result = Row & Played;

/** A week before the first trip, so that no departure date has passed. */
function clockFor(scripts: readonly Script[]): () => Date {
  const departures = scripts.map(({ answers }) => Date.parse(String(answers.departure_date))).filter(Number.isFinite);
  const first = departures.reduce((a, b) => Math.min(a, b), Date.parse('2025-06-01'));
  return () => new Date(first - WEEK_MS);
}

/**
 * A tool that gives the row's recorded result where there is one. It has no `limit`, because each customer is played
 * several times at one instant.
 */
function replaying({ limit: _, ...tool }: Tool, recorded: (conversation: string) => Json | undefined): Tool {
  return {
    ...tool,
    async execute(input, context) {
      const result = recorded(context.conversationId);
      if (result !== undefined && !isObject(result)) return result;
      const simulated = await tool.execute(input, context);
      // Some recorded results hold only the field that the procedure goes by.
      return isObject(simulated) ? { ...simulated, ...result } : simulated;
    },
  };
}

async function requested(chat: Conversation): Promise<string | undefined> {
  const started = (await chat.events()).filter((event) => event.type === 'task.started');
  return started.findLast(({ data }) => data.role === 'request')?.data.workflow;
}

async function play(heddle: Heddle, script: Script, playing: Map<string, Script>): Promise<Played> {
  const chat = await heddle.start({ customerId: script.customer_id });
  playing.set(chat.id, script);
  let reply = await chat.send(script.opening ?? PLAIN_REQUESTS[script.intent]);
  const reached = await requested(chat);
  const routing = reached === script.intent ? 'right' : reached === undefined ? 'asked' : 'wrong';
  if (routing === 'wrong') await chat.send('Never mind.');
  if (routing !== 'right') reply = await chat.send(PLAIN_REQUESTS[script.intent]);

  const answerTo = customerFor(script);
  const answers: Answer[] = [];
  while (reply.status === 'waiting' && answers.length < MAX_MESSAGES) {
    const answer = answerTo(reply);
    if (!answer) break;
    answers.push(answer);
    reply = await chat.send(answer.text);
  }

  const events = await chat.events();
  const called = events.filter((event) => event.type === 'tool.called').map(({ data }) => data);
  const usage = events.filter((event) => event.type === 'model.called').map(({ data }) => data);
  return {
    calls: called.filter(({ role }) => role === 'request').map(({ tool, args }) => ({ tool, args })),
    routing,
    answers,
    turns: events.filter(({ type, from }) => type === 'message' && from === 'customer').length,
    finished: reply.status === 'done',
    modelCalls: usage.length,
    modelErrors: usage.filter(({ error }) => error !== undefined).length,
    tokens: usage.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0),
  };
}

/** Plays each row's script against the support example, with the customers of the data folder. */
export async function replay(
  folder: string,
  rows: readonly Row[],
  {
    model,
    progress,
    atOnce = 1,
  }: { readonly model?: Config['model']; readonly progress?: Progress; readonly atOnce?: number } = {},
): Promise<Result[]> {
  const playing = new Map<string, Script>();
  const now = clockFor(rows.map(({ script }) => script));
  const simulated = simulatedTools({ customers: join(folder, 'customers.jsonl'), now, sendText() {} });
  const tools = Object.entries(simulated).map(([name, tool]) => {
    const recorded = (conversation: string) => {
      const script = playing.get(conversation);
      return script && (own(script.tool_results, name) ?? own(script.assumed_results, name));
    };
    return [name, replaying(tool, recorded)];
  });
  const config = { ...example, folder: EXAMPLE, store: ':memory:', tools: Object.fromEntries(tools), now, model };
  const engines = {
    personalized: await createHeddle(config),
    full: await createHeddle({ ...config, personalize: false }),
  };
  try {
    const results: Result[] = [];
    const waiting = rows.entries();
    let done = 0;
    const work = async () => {
      for (const [at, row] of waiting) {
        results[at] = { ...row, ...(await play(engines[row.script.mode], row.script, playing)) };
        progress?.(++done, rows.length);
      }
    };
    await Promise.all(Array.from({ length: atOnce }, work));
    return results;
  } finally {
    await Promise.all(Object.values(engines).map((heddle) => heddle.close()));
  }
}
