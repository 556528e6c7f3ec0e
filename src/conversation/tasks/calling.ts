import type { Json } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { type Call, type CallOutcome, type EarlyFact, SECRET_LOST } from '../calls.ts';
import { type Draft, log, nextSerial, nodeAt, placeOf } from '../draft.ts';
import { newCall, prescribedCall } from '../engine/calls.ts';
import { forgetCheckpoints } from '../engine/checkpoints.ts';
import { countEffort, EFFORT } from '../engine/effort.ts';
import { addToTrail, bind, endWorkflow, fail, moveOn } from '../engine/frames.ts';
import { recentlyFetched, takeFetched } from '../engine/personalizing.ts';
import { sameCall } from '../engine/refresh.ts';
import { tell } from '../speech/outbox.ts';
import { describeWritten } from '../speech/showing.ts';
import { currentAnswers, endingOf, frameOf, type Sources, type Task, type Write } from '../task.ts';
import { sourcesOf, union, variablesRead } from '../writes/sources.ts';
import { useAgreements } from './agreements.ts';
import { isInLoop } from './early-words.ts';
import { noteUse } from './facts.ts';
import { abandonAsUnknown } from './hand-off.ts';
import { askForSecrets } from './secrets.ts';
import { attempt } from './stack.ts';

/** How many writes a conversation remembers, for hand-offs and for telling the customer. The log has them all. */
const MAX_WRITTEN = 100;

/** Where the arguments of the call at the task's step come from. A model may have used any variable. */
function sourcesOfCall(draft: Draft, task: Task): Sources {
  const frame = frameOf(task);
  return sourcesOf(frame, frame.open ? Object.keys(frame.sources) : variablesRead(nodeAt(draft.context, frame).step));
}

/** Has a call made: a read at once, and a write when no message is unread and the check lets it. */
export function startCall(draft: Draft, task: Task, call: Call, by: Write['by']): void {
  if (call.effect === 'write') task.wait = { kind: 'write', call, by, sources: sourcesOfCall(draft, task) };
  else draft.state.pending = { type: 'call', call };
}

function useResult(draft: Draft, task: Task, call: Call, result: Json, readAt: number): void {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  if (step.kind !== 'call') {
    addToTrail(frame, { type: 'called', tool: call.tool, args: call.args, result });
    return;
  }
  const fact = noteUse(draft, task, call, result, readAt, step.as);
  if (step.as !== undefined)
    bind(draft, task, step.as, result, union(sourcesOfCall(draft, task), fact === undefined ? undefined : [fact]));
  moveOn(draft, task);
}

/** Runs a `Call` step. */
export function callTool(draft: Draft, task: Task, step: StepOf<'call'>): void {
  countEffort(draft, EFFORT.call);
  const call = prescribedCall(draft, task, step);
  const fact = call.effect === 'lookup' ? recentlyFetched(draft, task).find((each) => sameCall(each, call)) : undefined;
  if (fact) useResult(draft, task, call, fact.result, fact.startedAt + fact.ms);
  else startCall(draft, task, call, 'workflow');
}

/** Logs how a call has ended. Its result is left out while a verification has not proved the claim. */
export function logCall(draft: Draft, task: Task, call: Call, outcome: CallOutcome, ms: number, recheck?: true): void {
  if (outcome.status === 'suspended') return;
  const shown = task.role === 'request' || draft.state.identity.status === 'verified';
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
  log(draft, 'tool.called', data, `tool:${tool}`, 'heddle');
}

/** A write has reached its tool, whatever came of it: nothing before it can be undone. */
function writeStarted(draft: Draft, task: Task): void {
  forgetCheckpoints(task);
  // A yes to one call is no yes to a second attempt at it.
  task.agreements = task.agreements.map((each) => (each.step ? each : { ...each, standing: 'spent' }));
  task.undone = undefined;
  // What was said before a write was about that write, unless a loop has more rounds for it.
  if (task.role === 'verify' || isInLoop(draft, task)) return;
  task.words = undefined;
  task.early = [];
}

function writeSucceeded(draft: Draft, task: Task, { tool, args }: Call, result: Json): void {
  const { state } = draft;
  if (task.frames.every(({ section }) => section === 'main')) task.lastWrite = nextSerial(draft);
  const sources = sourcesOfCall(draft, task);
  useAgreements(draft, task, tool, sources);
  if (task.role !== 'request') return;
  const current = currentAnswers(task);
  const fed = task.answers.filter(
    (answer) =>
      (answer.field.round || current.includes(answer)) &&
      sources.includes(answer.serial) &&
      !secretKindOf(answer.field),
  );
  const words =
    frameOf(task).section === 'finally' ? undefined : describeWritten(draft, tool, frameOf(task).open ? [] : fed);
  state.written = [...state.written.slice(1 - MAX_WRITTEN), { task: task.id, tool, args, result, words }];
}

/** Nothing was called, for want of a secret. The call is made anew once the secret is back. */
function awaitsSecret(draft: Draft, task: Task, call: Call): boolean {
  const { wait } = task;
  if (!askForSecrets(draft, task, call)) return false;
  if (wait?.kind === 'write') task.wait = { ...wait, call: newCall(draft, call.tool, call.args) };
  return true;
}

/** Goes on from the end of a call. `again` says that an earlier attempt was cut off. */
export function callEnded(
  draft: Draft,
  task: Task,
  { call, again }: { readonly call: Call; readonly again?: boolean },
  reported: CallOutcome,
  ms: number,
  early?: EarlyFact,
): void {
  // The attempt that was cut off may have succeeded, whatever this one says.
  const outcome: CallOutcome =
    again && reported.status === 'failed'
      ? { status: 'unknown', message: `it was interrupted, and then failed: ${reported.message}` }
      : reported;
  if (outcome.status === 'failed' && outcome.code === SECRET_LOST && awaitsSecret(draft, task, call)) return;
  task.wait = undefined;
  if (call.effect === 'write') writeStarted(draft, task);
  if (outcome.status === 'suspended') {
    log(draft, 'tool.suspended', { ...placeOf(draft, task), tool: call.tool, key: call.key });
    const deadline = outcome.timeoutMs === undefined ? undefined : draft.now + outcome.timeoutMs;
    task.wait = { kind: 'suspended', call, since: draft.now, deadline };
    tell(draft, 'askingExpert');
    return;
  }
  if (early) takeFetched(draft, task, early);
  else logCall(draft, task, call, outcome, ms);

  const result: Json = outcome.status === 'ok' ? outcome.result : { error: outcome.message };
  if (outcome.status === 'ok' && call.effect === 'write') writeSucceeded(draft, task, call, result);
  const ending = endingOf(task);
  if (outcome.status === 'unknown') abandonAsUnknown(draft, task, call, outcome.message);
  else if (ending && frameOf(task).section !== 'finally') endWorkflow(draft, task, ending);
  else if (outcome.status === 'ok' || frameOf(task).open)
    attempt(draft, task, () => useResult(draft, task, call, result, early ? early.startedAt + early.ms : draft.now));
  else fail(draft, task, { message: outcome.message, code: outcome.code ?? 'tool' });
}
