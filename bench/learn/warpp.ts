import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { createHeddle, type Heddle, type Tool } from 'heddle';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import { canonical, type Json, type JsonObject, own } from '../../src/json.ts';
import { writeWorkflows } from '../../src/learn/files.ts';
import { learnWorkflows } from '../../src/learn/learn.ts';
import { commonest, groupBy, type Run, valueKey } from '../../src/learn/run.ts';
import { readChat } from '../../src/learn/transcripts/chat.ts';
import { type Row, readRows, type Script } from '../warpp/data.ts';

const Event = z.object({
  type: z.string(),
  text: z.string().nullish(),
  tool: z.string().optional(),
  args: z.record(z.string(), z.json()).nullish(),
  result: z.json().optional(),
});
/** The schema leaves out the labels: intent, method, model and scores. */
const Transcript = z.object({ customer_id: z.number(), events: z.array(Event) });
const Profile = z.object({
  customer_id: z.number(),
  billing_info: z.object({ insurance_provider: z.string().nullish() }).optional(),
});

type Call = { readonly tool: string; readonly args: JsonObject };

const MAX_TURNS = 30;

function runOf(value: unknown, place: string): Run {
  const { customer_id, events } = conform(Transcript, value, place);
  const messages = events.flatMap(({ type, text = null, tool: name = '', args, result = null }): Json[] => {
    if (type === 'user' || type === 'assistant') return [{ role: type, content: text }];
    if (type === 'call')
      return [{ role: 'assistant', tool_calls: [{ id: name, function: { name, arguments: args ?? {} } }] }];
    return type === 'result' ? [{ role: 'tool', tool_call_id: name, content: JSON.stringify(result) }] : [];
  });
  return readChat({ customer_id, messages }, place);
}

/** What a tool gives in a row: the row's own draw, or else what it most often gave this customer, or any customer. */
function resultFor(tool: string, script: Script, byCustomer: ReadonlyMap<string, Run[]>): Json {
  const given = (runs: readonly Run[]) =>
    commonest(
      runs.flatMap(({ calls }) =>
        calls.flatMap((call) => (call.tool === tool && call.result !== null ? [call.result] : [])),
      ),
      canonical,
    )[0];
  const drawn = own(script.tool_results, tool) ?? own(script.assumed_results, tool);
  return (
    drawn ??
    given(byCustomer.get(String(script.customer_id)) ?? []) ??
    given(
      [...byCustomer.values()]
        .flat()
        .filter(({ calls }) => calls.some((call) => call.tool === tool))
        .slice(0, 20),
    ) ??
    null
  );
}

/** The customer's answer: by the field's name, or for a yes or no, by what the question is about. */
function answerTo(
  name: string,
  type: string,
  question: string,
  answers: Readonly<Record<string, Json | undefined>>,
): string | undefined {
  if (type === 'confirm') return 'yes';
  const topic = [/\bplan\b/.test(question) && 'wants_payment_plan', /currency/.test(question) && 'other_currency'].find(
    Boolean,
  );
  const value = type === 'yes/no' ? (topic ? answers[topic] : true) : answers[name.replace(/^to_/, '')];
  return typeof value === 'boolean' ? (value ? 'yes' : 'no') : (value?.toString() ?? undefined);
}

async function play(
  heddle: Heddle,
  script: Script,
  workflow: string | undefined,
  insurer: Json | undefined,
): Promise<void> {
  const chat = await heddle.start({ customerId: script.customer_id, workflow });
  let reply = workflow ? await chat.latest() : await chat.send(script.opening ?? '');
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const [field] = reply.asking?.fields ?? [];
    const text =
      field &&
      answerTo(field.name, field.type, reply.messages.at(-1)?.text ?? '', {
        ...script.answers,
        insurance_provider: insurer,
      });
    if (!text) return;
    reply = await chat.send(text);
  }
}

/** The calls as the benchmark compares them: without verification, with whole numbers, and by `skipped` without look-ups. */
function keyOf(calls: readonly Call[], skipped: RegExp): string {
  const rounded = (value: Json) => (typeof value === 'number' ? Math.round(value) : value);
  const scored = calls.filter(({ tool }) => !skipped.test(tool));
  return valueKey(
    scored.map(({ tool, args }) => [
      tool,
      Object.fromEntries(Object.entries(args).map(([name, value]) => [name, rounded(value)])),
    ]),
  );
}

/** Learns from half of the customers with no labels, and plays the other half's rows in the engine. */
export async function learnWarpp(folder: string, out: string, split: number) {
  const runs = await readJsonLines(join(folder, 'transcripts.jsonl'), runOf);
  const profiles = await readJsonLines(join(folder, 'customers.jsonl'), (value, place) =>
    conform(Profile, value, place),
  );
  const byCustomer = groupBy(runs, ({ customerId }) => String(customerId));
  const rank = (id: string) => createHash('sha256').update(`${split} ${id}`).digest('hex');
  const ids = [...byCustomer.keys()].sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
  const heldOut = new Set(ids.slice(ids.length / 2));
  const learned = await learnWorkflows(
    runs.filter(({ customerId }) => !heldOut.has(String(customerId))),
    { holdOut: 0 },
  );
  writeWorkflows(learned.workflows, out, { force: true });

  let playing: Script | undefined;
  let made: Call[] = [];
  const tools = Object.entries(learned.tools).map(([tool, { effect }]): [string, Tool<JsonObject>] => {
    const execute = (args: JsonObject) => {
      made.push({ tool, args });
      return playing ? resultFor(tool, playing, byCustomer) : null;
    };
    return [tool, { effect, execute }];
  });
  const now = () => new Date('2025-05-01');
  const heddle = await createHeddle({
    folder: out,
    workflows: '.',
    store: ':memory:',
    tools: Object.fromEntries(tools),
    now,
    warn() {},
  });
  const rows = (await readRows(folder)).filter(
    ({ script }) => heldOut.has(String(script.customer_id)) && script.mode === 'full',
  );
  const results: (Row & {
    readonly right: boolean;
    readonly exact: boolean;
    readonly published: boolean;
    readonly clear: boolean;
    readonly made: Call[];
  })[] = [];
  try {
    for (const row of rows) {
      const { script, key } = row;
      [playing, made] = [script, []];
      const insurer = profiles.find(({ customer_id }) => customer_id === script.customer_id)?.billing_info
        ?.insurance_provider;
      await play(heddle, script, undefined, insurer);
      // Where the request is not clear, the customer would be asked. Here the first of the ranking is taken.
      const clear = made.length > 0;
      if (!clear) await play(heddle, script, (await heddle.route(script.opening ?? ''))[0]?.workflow, insurer);
      const agrees = (skipped: RegExp) => keyOf(made, skipped) === keyOf(key.reference ?? [], skipped);
      results.push({
        ...row,
        made,
        clear,
        right: agrees(/verif|_extra$/),
        exact: agrees(/verif/),
        published: keyOf(made, /verif|_extra$/) === keyOf(key.expected ?? [], /verif|_extra$/),
      });
    }
  } finally {
    await heddle.close();
  }
  const tally = (some: typeof results) => {
    const customers = [...groupBy(some, ({ script }) => script.customer_id).values()];
    return {
      customers: customers.length,
      right: customers.filter((theirs) => theirs.every(({ right }) => right)).length,
      withLookUps: customers.filter((theirs) => theirs.every(({ exact }) => exact)).length,
      orAsPublished: customers.filter((theirs) => theirs.every(({ right, published }) => right || published)).length,
      routedAtOnce: customers.filter((theirs) => theirs.every(({ clear }) => clear)).length,
    };
  };
  const intents = [...groupBy(results, ({ script }) => script.intent)].map(([intent, some]) => ({
    intent,
    ...tally(some),
  }));
  const wrong = results
    .filter(({ right }) => !right)
    .map(({ script, key, made: calls }) => ({ customer: script.customer_id, made: calls, reference: key.reference }));
  return { split, workflows: learned.workflows.length, ...tally(results), intents, wrong };
}
