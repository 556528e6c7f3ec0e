import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ConversationEvent } from '../../conversation/events.ts';
import { type JsonObject, own } from '../../json.ts';
import type { Config } from '../../runtime/config.ts';
import { createHeddle, runtimeOf } from '../../runtime/heddle.ts';
import { type Tool, ToolFailure } from '../../tools/tool.ts';
import type { Signatures } from '../../workflow/signature.ts';
import { askedOf, stepsOf } from '../../workflow/walk.ts';
import { type RecordedCall, type Run, valueKey } from '../run.ts';
import { type Reader, sentencesOf } from '../said.ts';
import { CANNOT_SAY, customersOf } from './customer.ts';

/** A call as the engine made it. */
export type Made = { readonly tool: string; readonly args: JsonObject };

/** How a recorded run went in the engine. */
export interface Replayed {
  readonly run: Run;
  /** Why it was not reproduced; absent when it was. It names tools and arguments, never values. */
  readonly difference?: string;
  /** How many of the recorded calls were made, in order, before the first difference. */
  readonly matched: number;
  readonly made: readonly Made[];
  readonly events: readonly ConversationEvent[];
}

/** Some workflows in an engine whose tools give back recorded results. */
export interface Stage {
  replay(run: Run, workflow: string): Promise<Replayed>;
  close(): Promise<void>;
}

/** What a stage needs beside the workflows. */
export interface StageOptions {
  readonly tools: Signatures;
  readonly reader: Reader;
  readonly types?: Config['types'];
  /** Runs whose look-ups may serve another run of the same customer. */
  readonly others?: readonly Run[];
}

const MAX_TURNS = 100;

const isSame = (a: Made, b: Made) => a.tool === b.tool && valueKey(a.args) === valueKey(b.args);

function differenceAt(made: Made | undefined, recorded: Made | undefined): string | undefined {
  if (!made) return recorded && `the run called ${recorded.tool} where the workflow ends`;
  if (!recorded) return `the workflow calls ${made.tool} where the run ended`;
  if (made.tool !== recorded.tool) return `the run called ${recorded.tool} where the workflow calls ${made.tool}`;
  const names = [...new Set([...Object.keys(made.args), ...Object.keys(recorded.args)])];
  const differing = names.filter((name) => valueKey(made.args[name] ?? null) !== valueKey(recorded.args[name] ?? null));
  return differing.length > 0 ? `the run gave ${made.tool} another ${differing.join(' and ')}` : undefined;
}

function compare(run: Run, made: readonly Made[]): Pick<Replayed, 'difference' | 'matched'> {
  const early = run.calls.filter((call) => call.early);
  const recorded = run.calls.filter((call) => !call.early);
  const inPlace = made.filter(
    (call) => !early.some((other) => isSame(call, other)) || recorded.some((other) => isSame(call, other)),
  );
  for (let matched = 0; matched < Math.max(inPlace.length, recorded.length); matched++) {
    const difference = differenceAt(inPlace[matched], recorded[matched]);
    if (difference) return { difference, matched };
  }
  const omitted = [...new Set(run.omitted?.map(({ tool }) => tool))].join(' and ');
  return {
    matched: recorded.length,
    difference: omitted ? `the run also called ${omitted}, which is not among the tools` : undefined,
  };
}

/** Starts the real engine on these workflows, by name, with no model and a store in memory. No real tool is called. */
export async function openStage(
  texts: ReadonlyMap<string, string>,
  { tools, reader, types, others = [] }: StageOptions,
): Promise<Stage> {
  let playing: { run: Run; unmade: RecordedCall[]; made: Made[] } | undefined;
  const isWrite = ({ tool }: Made) => own(tools, tool)?.effect === 'write';
  /** Agents who talk freely look things up in any order, so where a model read the run, only its writes are binding. */
  const goesByWrites = (run: Run) => run.annotation !== undefined && (writes || run.calls.some(isWrite));
  const lookedUp = (call: Made, { annotation, calls, customerId }: Run) => {
    const until = calls.find(isWrite)?.at ?? calls.at(-1)?.at ?? Infinity;
    const earlier = annotation?.context.filter((each) => isSame(each, call)) ?? [];
    const theirs = others.flatMap((run) =>
      customerId !== undefined && run.customerId === customerId ? (run.annotation?.context ?? []) : [],
    );
    return earlier.findLast(({ at }) => at <= until) ?? earlier[0] ?? theirs.find((each) => isSame(each, call));
  };
  const standIn = (tool: string) => (args: JsonObject) => {
    const { run, unmade = [], made = [] } = playing ?? {};
    const wanted = { tool, args };
    made.push(wanted);
    const exact = unmade.find((each) => isSame(each, wanted));
    const call =
      exact ??
      (run && goesByWrites(run) && !isWrite(wanted)
        ? lookedUp(wanted, run)
        : unmade.find((each) => each.tool === tool));
    if (call && unmade.includes(call)) unmade.splice(unmade.indexOf(call), 1);
    if (!call || call.failed) throw new ToolFailure(call ? 'It failed in the run.' : 'The run has no such call.');
    return call.result;
  };
  const standIns = Object.entries(tools).map(([name, { effect }]): [string, Tool<JsonObject>] => [
    name,
    { effect, execute: standIn(name) },
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'heddle-replay-'));
  const { locale, timeZone, currency, now } = reader.setting;
  const starting = (async () => {
    for (const [at, [name, text]] of [...texts].entries()) {
      // A workflow may take its name from its file.
      mkdirSync(join(folder, 'workflows', String(at)), { recursive: true });
      writeFileSync(join(folder, 'workflows', String(at), `${name.replace(/[/\\]/g, '_')}.md`), text);
    }
    const clock = () => new Date(playing?.run.time ?? now);
    const silence = { nudge: false, expire: false, close: false } as const;
    const fixed = { store: ':memory:', embeddings: false, personalize: false, silence, warn() {} } as const;
    return createHeddle({
      ...fixed,
      folder,
      tools: Object.fromEntries(standIns),
      types,
      locale,
      timeZone,
      currency,
      now: clock,
    });
  })();
  const heddle = await starting.finally(() => rmSync(folder, { recursive: true, force: true }));
  const { workflows } = runtimeOf(heddle).project;
  const writes = workflows
    .flatMap((each) => stepsOf(each))
    .some((step) => step.kind === 'call' && isWrite({ tool: step.tool, args: {} }));
  const customerOf = customersOf(workflows, reader);
  const asked = new Set(workflows.flatMap((each) => stepsOf(each).flatMap(askedOf)).map(({ name }) => name));

  async function replay(run: Run, workflow: string): Promise<Replayed> {
    playing = { run, unmade: [...run.calls], made: [] };
    const { unmade, made } = playing;
    const customerId =
      typeof run.customerId === 'string' ? run.customerId.slice(0, 200) : (run.customerId ?? 'unknown');
    const verified = workflows.find(({ name }) => name === workflow)?.role !== 'verify';
    const chat = await heddle.start({ customerId, verified, workflow, inputs: run.logged?.inputs });
    const answer = customerOf(run);
    const binding = <Call extends Made>(calls: readonly Call[]) => (goesByWrites(run) ? calls.filter(isWrite) : calls);
    const experts = (run.logged?.troubles ?? []).filter(({ kind }) => kind === 'expert');
    let reply = await chat.latest();
    let unanswered: string | undefined;
    let last: { name: string; text?: string } | undefined;
    for (let turn = 0; turn < MAX_TURNS && /^waiting/.test(reply.status) && !unanswered; turn++) {
      const [field] = reply.asking?.fields ?? [];
      if (field?.name === 'person' && !asked.has('person') && last)
        // Heddle itself offers a person, when a question gets nowhere.
        unanswered =
          last.text === CANNOT_SAY
            ? `the run has no answer for ${last.name}`
            : `the run's answer for ${last.name} is not taken`;
      else if (field) {
        const text = answer(field, sentencesOf(reply.messages.at(-1)?.text ?? '').at(-1) ?? '', binding(unmade));
        const isStuck = text === CANNOT_SAY && last?.text === text && last.name === field.name;
        last = { name: field.name, text };
        if (text?.trim() && !isStuck) reply = await chat.send(text.slice(0, 2000));
        else unanswered = `the run has no answer for ${field.name}`;
      } else {
        const [item] = await heddle.inbox.list({ conversationId: chat.id });
        // The workflow may no longer put every question that the run did.
        const put = experts.findIndex(({ question }) => question === item?.question);
        const [expert] = experts.splice(Math.max(0, put), 1);
        const given = expert?.answer ?? (item?.kind === 'approval' ? unmade.length > 0 : undefined);
        const answering =
          item && given !== undefined ? heddle.inbox.answer(item.id, given, { by: 'replay' }) : Promise.reject();
        unanswered = await answering.then(
          () => undefined,
          () => "the run has no expert's answer",
        );
        reply = await chat.latest();
      }
    }
    const events = await chat.events();
    await runtimeOf(heddle).store.erase({ stream: chat.id });
    const { difference, matched } = compare({ ...run, calls: binding(run.calls) }, binding(made));
    const failure = events.find((event) => event.type === 'step.failed');
    const stuck =
      unanswered ??
      (failure && failure.data.code !== 'tool'
        ? `the step at line ${failure.data.line} failed (${failure.data.code})`
        : undefined);
    const isCutShort = stuck !== undefined && binding(made).length === matched;
    // Where the request came to nothing, so may the workflow.
    const wasAnswered = (run.annotation?.ending ?? 'done') === 'done';
    const isMissed = isCutShort && (difference || (unanswered && wasAnswered));
    // Making no write proves nothing of a workflow that could not look up what it needed.
    const blind =
      goesByWrites(run) && matched === 0 ? made.find((call) => !isWrite(call) && !lookedUp(call, run)) : undefined;
    const unproved = blind && `no agent made the workflow's call of ${blind.tool} for this customer`;
    return { run, matched, made, events, difference: isMissed ? stuck : (difference ?? unproved) };
  }
  return { replay, close: () => heddle.close() };
}

/** Replays runs through one workflow. `onReplay` is told how many are done. */
export async function replayAll(
  { name, text }: { readonly name: string; readonly text: string },
  runs: readonly Run[],
  options: StageOptions,
  onReplay?: (done: number) => void,
): Promise<Replayed[]> {
  const stage = await openStage(new Map([[name, text]]), { ...options, others: runs });
  try {
    const replays: Replayed[] = [];
    for (const run of runs) {
      replays.push(await stage.replay(run, name));
      onReplay?.(replays.length);
    }
    return replays;
  } finally {
    await stage.close();
  }
}
