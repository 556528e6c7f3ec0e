import { own } from '../../json.ts';
import { commonest, type RecordedCall, type Run, shareOf } from '../run.ts';
import type { Sources } from '../sources.ts';
import { aheadOf } from './alignment.ts';
import { allOf, type Draft, type Drafts, indented, linesOf, mapBlocks } from './draft.ts';
import { withFallbacks } from './fallbacks.ts';
import { type Builder, build, TOP } from './program.ts';
import { questionsIn } from './questions.ts';
import { tidied, withConfirms, withConsent, withLastStepsNested, withoutUnread } from './tidy.ts';
import { rateOf, type Trace, tracesOf } from './trace.ts';
import { closingWords, nameFrom, phraseOf } from './wording.ts';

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

function plainClosing(traces: readonly Trace[], last: string | undefined, { tools, results }: Builder): string {
  const hasWritten = ({ run }: Trace) =>
    run.calls.some(({ tool }) => own(tools, tool)?.effect === 'write' && !(tool === last && wrapsUp(tool)));
  if (rateOf(traces, hasWritten) > 0.5) return 'That is done.';
  if (Object.values(tools).some(({ effect }) => effect === 'write'))
    return 'That is as far as I can take this request.';
  const found = [...results.keys()].filter((name) => rateOf(traces, ({ variables }) => variables.has(name)) > 0.5);
  return `Here is what I found: ${found.map((name) => `{${name}}`).join(' ')}`;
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
      const text = closingWords(ending, lastOf, sources) || plainClosing(ending, wrapUp, builder);
      return [...steps, { kind: 'say', text }];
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
  const isSame = new Set(calls.map((call) => linesOf([call]).join())).size === 1 && closing === endings;
  const isPlain =
    first?.kind === 'call' && !first.as && first.args.every(([, source]) => /^(?:customer_id$|["\d])/.test(source));
  return first && isSame && isPlain && wrapsUp(last ?? '')
    ? { steps: without, wrapUp: [first] }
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
  const { steps, wrapUp } = withoutWrapUp(
    withoutUnread(withFallbacks(tidied([...main.steps, ...builder.closing(main.traces)]))),
    last,
  );
  const isEnding = (block: Drafts) => block.every(({ kind }) => kind === 'say' || kind === 'stop');
  const lines = linesOf(withConfirms(withLastStepsNested(withConsent(steps, isEnding)), sources.tools));
  if (wrapUp.length === 0) return lines.join('\n');
  return [...lines, '', '## Finally', '', '- If `outcome != "handed-off"`:', ...indented(linesOf(wrapUp))].join('\n');
}
