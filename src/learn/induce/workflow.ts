import { isList, isObject, type Json, own } from '../../json.ts';
import { capitalised } from '../../words.ts';
import { commonest, type RecordedCall, type Run, shareOf } from '../run.ts';
import type { Sources } from '../sources.ts';
import { aheadOf } from './alignment.ts';
import { withFallbacks } from './arguments/fallbacks.ts';
import { withConfirms } from './dialogue/confirms.ts';
import { inRecordedOrder } from './dialogue/order.ts';
import { questionsIn } from './dialogue/questions.ts';
import { closingWords, listed, nameFrom, phraseOf } from './dialogue/wording.ts';
import { allOf, type Draft, type Drafts, indented, linesOf, mapBlocks } from './draft.ts';
import { type Builder, build, TOP } from './program.ts';
import { tidied, withConsent, withLastStepsNested, withoutUnread } from './tidy.ts';
import { rateOf, type Trace, tracesOf } from './trace.ts';

const MAX_TOLD_FIELDS = 6;
const MAX_TOLD_LENGTH = 200;

const REFUSAL =
  /\b(?:sorry|apologi[sz]e|unfortunately|unable|cannot|can't|couldn't|could not|failed|error|declined|flagged|need to review)\b/i;
const WRAP_UP =
  /\b(?:close|complete|end|finish|log|record|resolve|wrap)\b.*\b(?:case|ticket|conversation|session|call|interaction|contact|chat|up)\b/;

/** Whether a tool's name says that it only files the conversation away. */
export function wrapsUp(tool: string): boolean {
  return WRAP_UP.test(phraseOf(tool));
}

/** The tool that most runs end with, whichever way they went, if it only wraps up or is given nothing but the customer. */
function lastToolOf(runs: readonly Run[]): string | undefined {
  const ending = commonest(
    runs.filter(({ calls }) => calls.length > 0),
    ({ calls }) => calls.at(-1)?.tool,
  );
  const isShared = ending.length >= 0.6 * runs.length && ending.some(({ calls }) => calls.length > 1);
  const tool = ending[0]?.calls.at(-1)?.tool;
  const isBare = ({ calls, customerId }: Run) =>
    Object.values(calls.at(-1)?.args ?? {}).every((value) => String(value) === String(customerId));
  // A call that more than slips go on from is an ordinary step, however many runs end there.
  const goesOn = ({ calls }: Run) => calls.at(-1)?.tool !== tool && calls.some((call) => call.tool === tool);
  const isLast = ending.length >= 0.8 * runs.length && shareOf(runs, goesOn) < 0.05;
  const closes = wrapsUp(tool ?? '') || (isLast && shareOf(ending, isBare) > 0.8);
  return isShared && closes && runs.length > 2 ? tool : undefined;
}

/** The fields of a result as a customer can be told them, if it is a few short ones. */
function tellFields(name: string, traces: readonly Trace[]): string[] | undefined {
  const shown = traces.flatMap(({ variables }) => variables.get(name) ?? []);
  const facts = [...(shown[0] ?? [])].filter(([source, value]) => source !== name || !isObject(value));
  const isPlain = (value: Json | undefined) =>
    !isObject(value) && !isList(value) && String(value).length <= MAX_TOLD_LENGTH;
  if (
    facts.length > MAX_TOLD_FIELDS ||
    !facts.every(([source]) => /^[\w.]+$/.test(source) && shown.every((each) => isPlain(each.get(source))))
  )
    return undefined;
  return facts.map(([source]) => `the ${phraseOf(source.replace(/.*\./, ''))} is {${source}}`);
}

/** How to end where the agents had no usual words: with what was found, unless something was done. */
function plainClosing(traces: readonly Trace[], last: string | undefined, { tools, results }: Builder): Draft {
  const found = [...results.keys()].filter((name) => rateOf(traces, ({ variables }) => variables.has(name)) > 0.5);
  if (found.length > 0 && traces.every(({ run }) => run.isQuery)) return { kind: 'answer', results: found };
  const hasWritten = ({ run }: Trace) =>
    run.calls.some(({ tool }) => own(tools, tool)?.effect === 'write' && !(tool === last && wrapsUp(tool)));
  // A write may have been turned down, and then "done" would be false.
  const wasRefused = ({ run }: Trace) => {
    const [write] = run.calls.filter(({ tool }) => tool !== last).slice(-1);
    const said = run.messages.filter(({ from, at }) => from === 'agent' && at > (write?.at ?? -1));
    return write?.failed || said.some(({ text }) => REFUSAL.test(text));
  };
  if (rateOf(traces, hasWritten) > 0.5 && rateOf(traces, wasRefused) < 0.5)
    return { kind: 'say', text: 'That is done.' };
  if (found.length === 0 || Object.values(tools).some(({ effect }) => effect === 'write'))
    return { kind: 'say', text: 'That is as far as I can take this request.' };
  const fields = tellFields(found.at(-1) ?? '', traces);
  return fields?.length ? { kind: 'say', text: `${capitalised(listed(fields))}.` } : { kind: 'answer', results: found };
}

/**
 * A builder for these runs. The call of `last` that ends a run is held back from its trace until the trace closes, so
 * that ending early looks the same with and without such a call.
 */
export function builderFor(
  traces: readonly Trace[],
  sources: Sources,
  last?: string,
  taken: readonly string[] = [],
): Builder {
  const runs = traces.map(({ run }) => run);
  const held = new Map<Trace, RecordedCall>();
  for (const trace of traces) {
    const call = trace.rest.slice(-2).findLast(({ tool }) => tool === last);
    if (call) held.set(trace, call);
    trace.rest = trace.rest.filter((each) => each !== call);
  }
  const questions = questionsIn(runs, sources);
  const argumentNames = runs.flatMap(({ calls }) =>
    calls.flatMap(({ args }) => Object.keys(args).map((name) => nameFrom(name))),
  );
  const builder: Builder = {
    ...sources,
    questions,
    results: new Map(),
    reserved: new Set([
      ...argumentNames,
      ...questions.map(({ name }) => name),
      ...taken,
      'customer_id',
      'error',
      'outcome',
      'it',
      'each',
    ]),
    closing(ending, wrapUp = last) {
      if (ending.length === 0) return [];
      for (const trace of ending) {
        for (const call of aheadOf(trace)) trace.passed.add(call);
        trace.rest.push(...[held.get(trace) ?? []].flat());
      }
      const { steps } = build(ending, { ...TOP, mayStop: false }, builder);
      const lastOf = (trace: Trace) => trace.run.calls.findLast((call) => call !== held.get(trace))?.at ?? -1;
      const text = closingWords(ending, lastOf, sources);
      return [...steps, text ? { kind: 'say', text } : plainClosing(ending, wrapUp, builder)];
    },
  };
  return builder;
}

/** The steps without the call that files the conversation away, if every ending has that same call. */
function withoutWrapUp(steps: Drafts, last: string | undefined): { steps: Drafts; wrapUp: Drafts } {
  const isIt = (step: Draft) => step.kind === 'call' && step.tool === last;
  const calls = allOf(steps).filter(isIt);
  const endings = allOf(steps).filter(({ kind }) => kind === 'stop').length + (steps.at(-1)?.kind === 'stop' ? 0 : 1);
  let closing = 0;
  const without = mapBlocks(steps, (block) => {
    closing += block.filter((step, at) => isIt(step) && block[at + 1]?.kind === 'say').length;
    return block.filter((step) => !isIt(step));
  });
  const [first] = calls;
  const isSame = new Set(calls.map((call) => linesOf(withoutUnread([call])).join())).size === 1 && closing === endings;
  const isPlain = first?.kind === 'call' && first.args.every(([, source]) => /^(?:customer_id$|["\d])/.test(source));
  return first && isSame && isPlain && wrapsUp(last ?? '')
    ? { steps: without, wrapUp: withoutUnread([first]) }
    : { steps, wrapUp: [] };
}

/** The body of the workflow that these runs of one task follow, as Markdown. */
export function induceBody(runs: readonly Run[], all: Sources): string {
  const called = new Set(runs.flatMap(({ calls }) => calls.map(({ tool }) => tool)));
  const sources = { ...all, tools: Object.fromEntries(Object.entries(all.tools).filter(([name]) => called.has(name))) };
  const traces = tracesOf(runs, sources);
  const last = lastToolOf(runs);
  const builder = builderFor(traces, sources, last);
  const main = build(traces, TOP, builder);
  const built = withFallbacks(tidied([...main.steps, ...builder.closing(main.traces)]));
  const { steps, wrapUp } = withoutWrapUp(inRecordedOrder(built, runs, builder.questions), last);
  const isEnding = (block: Drafts) => block.every(({ kind }) => kind === 'say' || kind === 'stop');
  const lines = linesOf(
    withoutUnread(
      withConfirms(withLastStepsNested(withConsent(steps, isEnding)), traces, sources),
      linesOf(wrapUp).join(),
    ),
  );
  if (wrapUp.length === 0) return lines.join('\n');
  return [...lines, '', '## Finally', '', '- If `outcome != "handed-off"`:', ...indented(linesOf(wrapUp))].join('\n');
}
