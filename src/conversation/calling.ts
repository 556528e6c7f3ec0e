import { type Json, type JsonObject, own, sameJson } from '../json.ts';
import { evaluate } from '../workflow/evaluate.ts';
import type { StepOf } from '../workflow/tree.ts';
import { type Call, type CallOutcome, type EarlyFact, SECRET_LOST } from './calls.ts';
import { renewConsent, spendConsent } from './consent.ts';
import { type Draft, frameOf, inWords, log, nextSerial, nodeAt, placeOf, scopeOf, tell } from './draft.ts';
import type { Effect } from './effects.ts';
import { compareFact, dropFacts, knownFact, markStale, noteUse, takeFact } from './facts.ts';
import { shownAnswer } from './fields.ts';
import { attempt, bind, countPath, endWorkflow, fail, moveOn, StepFailure } from './frames.ts';
import { awaitProposal, isGuided, noteGuidedCall } from './gate.ts';
import { handOff } from './hand-off.ts';
import { isTrusted } from './identity.ts';
import { openCallReturned } from './open-steps.ts';
import { forgetCheckpoints } from './rewind.ts';
import type { Consent, Task } from './state.ts';

type CallEffect = Extract<Effect, { type: 'call' }>;

/** The arguments that a `Call` or `Run` prescribes. */
export function argumentsOf(draft: Draft, task: Task, step: StepOf<'call' | 'run'>): JsonObject {
  const scope = scopeOf(draft, frameOf(task));
  return Object.fromEntries(step.args.map(({ name, value }) => [name, evaluate(value, scope)]));
}

/** A call with a key of its own. */
export function callOf(draft: Draft, tool: string, args: JsonObject): Call {
  const signature = own(draft.context.tools, tool);
  if (!signature) throw new StepFailure('unknown-tool', `The tool ${tool} no longer exists.`);
  return { tool, args, effect: signature.effect, key: `${draft.state.id}:${nextSerial(draft)}` };
}

/** Whether the task is still at its main steps, where the customer can be asked and can change their mind. */
export function isUnderWay(task: Task): boolean {
  return !task.unwinding && task.frames.every((frame) => frame.section === 'main');
}

/** Whether the customer can still stop the write that is next: in the main steps, or one agreed to in `On failure`. */
export function restsOnCustomer(task: Task): boolean {
  if (task.unwinding || task.frames.some((frame) => frame.section === 'finally')) return false;
  const agreed = ({ used, frame: id, line }: Consent) =>
    !used && task.frames.some((frame) => frame.id === id && line > (frame.leftAt ?? 0));
  return isUnderWay(task) || task.consents.some(agreed);
}

/** Has a call made: a read at once, and a write when no message is unread. */
export function startCall(draft: Draft, task: Task, call: Call): void {
  if (call.effect === 'write') task.wait = { kind: 'write', call };
  else draft.state.pending = { type: 'call', call };
}

/** Before a write: whether consent has to be asked for again, or old facts read again, first. */
export function isHeldBack(draft: Draft, task: Task): boolean {
  return (restsOnCustomer(task) && renewConsent(draft, task)) || (isUnderWay(task) && markStale(draft, task));
}

/** Runs a `Call` step. Before a write, consent and old facts are looked at again, and the step may start over. */
export function callTool(draft: Draft, task: Task, step: StepOf<'call'>): void {
  const call = callOf(draft, step.tool, argumentsOf(draft, task, step));
  const fact = call.effect === 'lookup' ? knownFact(draft, task, call) : undefined;
  if (fact) useResult(draft, task, call, fact.result, fact.startedAt + fact.ms);
  else if (call.effect === 'write' && isHeldBack(draft, task)) return;
  else if (call.effect !== 'lookup' && isGuided(draft, task)) awaitProposal(draft, task);
  else startCall(draft, task, call);
}

/** Records the intent of the write that is next. It is committed before the call is made. */
export function startWrite(draft: Draft, task: Task, call: Call): void {
  log(
    draft,
    'tool.intent',
    { ...placeOf(draft, task), tool: call.tool, args: call.args, key: call.key },
    'heddle',
    `tool:${call.tool}`,
  );
  if (task.role === 'request') {
    dropFacts(draft.state);
    task.request = '';
  }
  spendConsent(draft, task);
  forgetCheckpoints(task);
  task.wait = undefined;
  draft.state.pending = { type: 'call', call };
}

function useResult(draft: Draft, task: Task, call: Call, result: Json, readAt: number): void {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  if (step.kind !== 'call') {
    openCallReturned(task, call, result);
    return;
  }
  if (call.effect === 'lookup')
    noteUse(draft, task, { tool: call.tool, args: call.args, result, readAt, variable: step.as });
  if (step.as !== undefined) bind(draft, task, step.as, result);
  moveOn(draft, task);
}

/** A write in words that hold nothing but the tool's name and the customer's own answers. */
function describeWrite(draft: Draft, task: Task, { tool, args }: Call): string {
  const values = Object.values(args);
  const given = task.answers.filter(
    ({ field, value }) => field.type !== 'code' && values.some((each) => sameJson(each, value)),
  );
  const details = given.map(({ field, value }) => `${inWords(field.name)} ${shownAnswer(draft, field, value)}`);
  return details.length > 0 ? `${inWords(tool)} (${details.join(', ')})` : inWords(tool);
}

/** The write may or may not have happened. It is not repeated, no `Finally` runs, and a person is told. */
export function abandonAsUnknown(draft: Draft, task: Task, { tool, args, key }: Call, cause: string): void {
  for (const frame of task.frames) countPath(draft, frame, 'handed-off');
  task.frames = [];
  task.wait = undefined;
  task.unwinding = 'handed-off';
  tell(draft, 'unknownOutcome');
  const reason = `The outcome of ${tool} is unknown: ${cause.replace(/\.$/, '')}. Check whether it happened before you repeat it (key ${key}).`;
  handOff(draft, { reason, facts: { unknownOutcome: { tool, args, key } } });
}

function askForLostSecret(draft: Draft, task: Task, call: Call): boolean {
  const args = JSON.stringify(call.args);
  const answer = task.answers.find(
    ({ value }) =>
      typeof value === 'string' && value.includes('⟦') && args.includes(JSON.stringify(value).slice(1, -1)),
  );
  if (!answer || !isUnderWay(task)) return false;
  tell(draft, 'secretLost');
  task.fixing = { field: answer.field, lostSecret: true, due: true };
  return true;
}

/** Logs how a call at its step ended. */
export function logCall(
  draft: Draft,
  task: Task,
  { call, recheck }: Omit<CallEffect, 'type'>,
  outcome: Exclude<CallOutcome, { status: 'suspended' }>,
  ms: number,
): void {
  const shown = task.role === 'request' || isTrusted(draft.state, draft.context);
  const { task: id, workflow, line } = placeOf(draft, task);
  const { tool, args, effect, key } = call;
  const { status } = outcome;
  const result = status === 'ok' && shown ? outcome.result : undefined;
  const error = status === 'ok' ? undefined : outcome.message;
  const data = {
    task: id,
    workflow,
    line,
    role: task.role,
    tool,
    args,
    effect,
    key,
    status,
    result,
    error,
    recheck,
    ms,
  };
  log(draft, 'tool.called', data, `tool:${call.tool}`, 'heddle');
}

/** Goes on from the end of a call. */
export function callEnded(
  draft: Draft,
  task: Task,
  effect: Omit<CallEffect, 'type'>,
  reported: CallOutcome,
  ms: number,
  early?: EarlyFact,
): void {
  const { call } = effect;
  // The attempt that was cut off may have succeeded, whatever this one says.
  const doubted = effect.again && reported.status === 'failed';
  const outcome: CallOutcome = doubted
    ? { status: 'unknown', message: `it was interrupted, and then failed: ${reported.message}` }
    : reported;
  task.wait = undefined;
  if (outcome.status === 'suspended') {
    suspend(draft, task, call, outcome.timeoutMs);
    return;
  }
  if (outcome.status === 'failed' && outcome.code === SECRET_LOST && askForLostSecret(draft, task, call)) return;
  if (early) takeFact(draft, task, early);
  else logCall(draft, task, effect, outcome, ms);

  if (outcome.status === 'ok' && call.effect === 'write' && frameOf(task).section !== 'finally') {
    task.deeds = [...task.deeds.slice(-19), { tool: call.tool, words: describeWrite(draft, task, call) }];
  }
  const result: Json = outcome.status === 'ok' ? outcome.result : { error: outcome.message };
  if (!early) noteGuidedCall(draft, task, call, result);
  if (outcome.status === 'unknown') abandonAsUnknown(draft, task, call, outcome.message);
  else if (task.unwinding && frameOf(task).section !== 'finally') endWorkflow(draft, task, task.unwinding);
  else if (outcome.status === 'ok')
    attempt(draft, task, () => useResult(draft, task, call, result, early ? early.startedAt + early.ms : draft.now));
  else if (frameOf(task).open) openCallReturned(task, call, result);
  else fail(draft, task, { message: outcome.message, code: outcome.code ?? 'tool' });
}

/** Goes on from the second reading of a used fact. Whatever the task was waiting for stands, unless the fact has changed. */
export function recheckEnded(draft: Draft, task: Task, effect: CallEffect, outcome: CallOutcome, ms: number): void {
  if (outcome.status !== 'suspended') logCall(draft, task, effect, outcome, ms);
  compareFact(draft, task, effect.call, outcome);
}

function suspend(draft: Draft, task: Task, call: Call, timeoutMs: number | undefined): void {
  log(draft, 'tool.suspended', { ...placeOf(draft, task), tool: call.tool, key: call.key });
  task.wait = {
    kind: 'suspended',
    call,
    since: draft.now,
    deadline: timeoutMs === undefined ? undefined : draft.now + timeoutMs,
  };
  tell(draft, 'askingExpert');
}
