import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ConversationEvent } from '../../conversation/events.ts';
import type { JsonObject } from '../../json.ts';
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
  { tools, reader, types }: StageOptions,
): Promise<Stage> {
  let playing: { run: Run; unmade: RecordedCall[]; made: Made[] } | undefined;
  const standIn = (tool: string) => (args: JsonObject) => {
    const { unmade = [], made = [] } = playing ?? {};
    made.push({ tool, args });
    const call = unmade.find((each) => isSame(each, { tool, args })) ?? unmade.find((each) => each.tool === tool);
    if (call) unmade.splice(unmade.indexOf(call), 1);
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
        const text = answer(field, sentencesOf(reply.messages.at(-1)?.text ?? '').at(-1) ?? '', unmade);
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
    const { difference, matched } = compare(run, made);
    const failure = events.find((event) => event.type === 'step.failed');
    const stuck =
      unanswered ??
      (failure && failure.data.code !== 'tool'
        ? `the step at line ${failure.data.line} failed (${failure.data.code})`
        : undefined);
    const isCutShort = stuck !== undefined && made.length === matched;
    // Where the request came to nothing, so may the workflow.
    const wasAnswered = (run.annotation?.ending ?? 'done') === 'done';
    const isMissed = isCutShort && (difference || (unanswered && wasAnswered));
    return { run, matched, made, events, difference: isMissed ? stuck : difference };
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
  const stage = await openStage(new Map([[name, text]]), options);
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
