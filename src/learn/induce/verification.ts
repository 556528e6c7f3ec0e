import { isObject, own } from '../../json.ts';
import { commonest, openingOf, type RecordedCall, type Run, shareOf } from '../run.ts';
import type { Sources } from '../sources.ts';
import { printCondition } from './conditions/condition.ts';
import { fieldsOf } from './conditions/features.ts';
import { searchCondition } from './conditions/search.ts';
import { namesSecret, sampleOf } from './dialogue/answers.ts';
import { phraseOf } from './dialogue/wording.ts';
import { indented, linesOf } from './draft.ts';
import { callSteps } from './program.ts';
import { withoutUnread } from './tidy.ts';
import { bind, rateOf, sourceOf, type Trace, tracesOf } from './trace.ts';
import { builderFor, wrapsUp } from './workflow.ts';

/** How runs prove who the customer is: the tool that checks, and all the tools that take part. */
export interface Verification {
  readonly checker: string;
  readonly tools: ReadonlySet<string>;
  /** The tools that are called, in order, for a customer who fails the check. */
  readonly onRefusal: readonly string[];
}

const VERIFYING = /\b(?:verif\w*|auth|authenticat\w*|identity|otp|2fa|mfa|passcode|pin|code)\b/;
const KNOWLEDGE = /\b(?:password|birth\w*|dob|ssn|secret|security|maiden|last ?(?:4|four))\b/;
const SUCCESS = /verified|valid|success|authenticated|\bok\b|match|passed|correct/i;
const FAILURE = /\b(?:not|no|un\w+|in(?:valid|correct)|fail\w*|wrong|error)\b/i;
const OPENING_CALLS = 4;
const MAX_TRIES = 3;
const LEAST_REFUSALS = 3;

/** Whether a check's result says in so many words that it failed. */
function showsFailure({ result }: RecordedCall): boolean {
  const fields = isObject(result) ? Object.entries(result) : [];
  return result === false || fields.some(([key, value]) => value === false && SUCCESS.test(key) && !FAILURE.test(key));
}

function isRefused({ calls }: Run, checker: string): boolean {
  const tries = calls.filter(({ tool }) => tool === checker);
  return tries.length > 0 && tries.every(showsFailure);
}

/** What follows a failed check. A call that verified customers get too is the task's, and the agent should not have made it. */
function refusalIn(runs: readonly Run[], checker: string): string[] {
  const sequelOf = ({ calls }: Run) =>
    calls.slice(calls.findLastIndex(({ tool }) => tool === checker) + 1).map(({ tool }) => tool);
  const [refused = [], others = []] = [true, false].map((side) =>
    runs.filter((run) => isRefused(run, checker) === side),
  );
  const usual = commonest(refused.map(sequelOf), String);
  const isOwn = (tool: string) => wrapsUp(tool) || shareOf(others, (run) => sequelOf(run).includes(tool)) < 0.2;
  return usual.length >= Math.max(LEAST_REFUSALS, refused.length / 2) ? (usual[0] ?? []).filter(isOwn) : [];
}

/** How many tries the runs give a customer: as many as those had who never passed. */
function triesIn(runs: readonly Run[], checker: string): number {
  const refused = runs.filter((run) => isRefused(run, checker));
  const usual = commonest(refused.map(({ calls }) => calls.filter(({ tool }) => tool === checker).length));
  return usual.length >= LEAST_REFUSALS ? Math.min(usual[0] ?? MAX_TRIES, MAX_TRIES) : MAX_TRIES;
}

/** The verification that runs begin with: a call early on that checks a secret which the customer has just given. */
export function findVerification(runs: readonly Run[], { reader }: Sources): Verification | undefined {
  const checks = (run: Run, call: RecordedCall) =>
    VERIFYING.test(phraseOf(call.tool)) &&
    Object.keys(call.args).some(
      (name) => (namesSecret(name) || KNOWLEDGE.test(phraseOf(name))) && sampleOf(run, call, name, reader).exchange,
    );
  const openings = runs.flatMap((run) => {
    const at = run.calls.slice(0, OPENING_CALLS).findIndex((call) => checks(run, call));
    return at < 0 ? [] : [run.calls.slice(0, at + 1).map(({ tool }) => tool)];
  });
  const usual = commonest(openings, (tools) => tools.at(-1));
  const checker = usual[0]?.at(-1);
  if (checker === undefined || usual.length < Math.max(2, 0.3 * runs.length)) return undefined;
  const leading = [...new Set([...commonest(usual, String).flat(), ...usual.flat()])].filter(
    (tool) => shareOf(usual, (tools) => tools.includes(tool)) > 0.5,
  );
  const takesPart = (tool: string) =>
    VERIFYING.test(phraseOf(tool)) || /\b(?:sms|text|identify)\b/.test(phraseOf(tool));
  return { checker, tools: new Set(leading.filter(takesPart)), onRefusal: refusalIn(runs, checker) };
}

/** A run without its verification. The request stays, wherever it was made. One that failed it has no calls left. */
export function withoutVerification(
  run: Run,
  { tools, checker }: Pick<Verification, 'tools'> & Partial<Verification>,
): Run {
  const calls = checker && isRefused(run, checker) ? [] : run.calls.filter(({ tool }) => !tools.has(tool));
  const end = run.calls.findLast(({ tool }, at) => tools.has(tool) && at < 2 * OPENING_CALLS)?.at ?? -Infinity;
  const opening = openingOf(run);
  const request = run.messages.find(({ from, text }) => from === 'customer' && text.startsWith(opening));
  return { ...run, calls, messages: run.messages.filter((message) => message === request || message.at > end) };
}

/** The test of a check's result under which runs went on. With no failure on record, it is what every success shows. */
function successOf(attempts: readonly { trace: Trace; passed: boolean }[], name: string, output: unknown) {
  const traces = attempts.map(({ trace }) => trace);
  const fields = fieldsOf(traces).filter(({ source }) => !/\bid$|_id$/i.test(source));
  const passing = traces.filter((_, at) => attempts[at]?.passed);
  const found = searchCondition(
    fields,
    traces,
    attempts.map(({ passed }) => passed),
    1,
  )?.condition;
  if (found && 'feature' in found && !found.negated) return printCondition(found);
  const properties = isObject(output) && isObject(output.properties) ? Object.entries(output.properties) : [];
  const declared = properties.find(
    ([key, schema]) => /^\w+$/.test(key) && SUCCESS.test(key) && isObject(schema) && schema.type === 'boolean',
  );
  if (declared) return `${name}.${declared[0]} == true`;
  for (const { source, values } of fieldsOf(passing)) {
    const [value] = commonest(values);
    const isSign =
      value === true
        ? source === name || SUCCESS.test(source.slice(name.length))
        : typeof value === 'string' && SUCCESS.test(value) && !FAILURE.test(value);
    if (isSign && rateOf(passing, (_, at) => values[at] === value) > 0.8)
      return `${source} == ${sourceOf(value ?? null)}`;
  }
  return undefined;
}

/** The body of the workflow that verifies, from runs as they were recorded. It proves nobody unless the check passes. */
export function induceVerification(
  runs: readonly Run[],
  { checker, tools, onRefusal }: Verification,
  sources: Sources,
): string {
  const checked = runs.filter(({ calls }) => calls.some(({ tool }) => tool === checker));
  const firstTries = checked.map((run) => {
    const calls = run.calls.slice(0, run.calls.findIndex(({ tool }) => tool === checker) + 1);
    return { ...run, calls: calls.filter(({ tool }) => tools.has(tool)) };
  });
  const traces = tracesOf(firstTries, sources);
  const builder = { ...builderFor(traces, sources), questions: [] };
  const before = [...tools].flatMap((tool) => (tool === checker ? [] : callSteps(tool, traces, builder)));
  const check = callSteps(checker, traces, builder);
  const name = [...builder.results].find(([, tool]) => tool === checker)?.[0] ?? '';

  const attempts = tracesOf(checked, sources).flatMap((whole) => {
    const tries = whole.rest.filter(({ tool }) => tool === checker);
    const wentOn = whole.rest.some(({ tool, at }) => !tools.has(tool) && at > (tries.at(-1)?.at ?? 0));
    return tries.map((call) => {
      const trace: Trace = { ...whole, variables: new Map() };
      bind(trace, name, call.result);
      return { trace, passed: wentOn && call === tries.at(-1) && !showsFailure(call) };
    });
  });
  const success = successOf(attempts, name, own(sources.tools, checker)?.output);
  const refusals = checked.filter((run) => isRefused(run, checker));
  const refused = tracesOf(
    refusals.map((run) => ({ ...run, calls: run.calls.filter(({ tool }) => onRefusal.includes(tool)) })),
    sources,
  );
  const refusal = refused.length > 0 ? onRefusal.flatMap((tool) => callSteps(tool, refused, builder)) : [];
  const tries = triesIn(checked, checker);
  const attempt = [
    ...linesOf(check),
    `- If ${success ? `\`${success}\`` : `the result of "${phraseOf(checker)}" proves who the customer is`}:`,
    '  - Mark as verified.',
    '  - Stop.',
    '- Say "That does not match our records."',
  ];
  return [
    '- If `customer_id == null`:',
    '  - Ask "What is your customer number?" as `customer_id` (text).',
    ...linesOf(withoutUnread(before, linesOf(check).join())),
    ...(tries > 1 ? [`- Repeat up to ${tries} times:`, ...indented(attempt)] : attempt),
    ...linesOf(withoutUnread(refusal)),
    '- Hand off to `support` "The customer could not be verified."',
  ].join('\n');
}
