import { own } from '../../json.ts';
import { stepsFrom } from '../../workflow/flow.ts';
import type { Step } from '../../workflow/tree.ts';
import type { Context } from '../context.ts';
import { type Draft, log, workflowOf } from '../draft.ts';
import { asksForCode } from '../engine/fields.ts';
import { needsProof, withoutClaim } from '../engine/identity.ts';
import { phrase, tell, tellWritten } from '../speech/outbox.ts';
import { askAfresh } from '../speech/prompt.ts';
import { frontTask, questionOf } from '../state.ts';
import { currentAnswers, type Frame, type Outcome, type Task } from '../task.ts';
import { handOff } from './hand-off.ts';
import { notePostponed } from './postponed.ts';
import { dropQuestions, unwind } from './stack.ts';

/** The tools that these steps call, themselves or through `Run`. */
export function toolsCalled(context: Context, task: Task, steps: readonly Step[]): string[] {
  return steps.flatMap((step) => {
    if (step.kind === 'call') return [step.tool];
    const runs = step.kind === 'run' && Object.hasOwn(task.pins, step.workflow);
    return runs ? toolsCalled(context, task, stepsFrom(workflowOf(context, task, step.workflow), 0)) : [];
  });
}

/** Whether a task has made a write, and has failed before another. What it has done may then be half of something. */
function failedBetweenWrites(context: Context, task: Task, frame: Frame): boolean {
  if (task.role !== 'request' || task.lastWrite === undefined) return false;
  const tools = toolsCalled(context, task, stepsFrom(workflowOf(context, task), frame.leftAt ?? 0));
  return tools.some((tool) => (own(context.tools, tool)?.effect ?? 'write') === 'write');
}

function handOffFailure(draft: Draft, task: Task, frame: Frame): void {
  const { failure, leftAt } = frame;
  const between = failedBetweenWrites(draft.context, task, frame);
  if (failure?.handled && !between) return;
  const unproved = task.role === 'verify' && draft.state.identity.status !== 'verified';
  const apology =
    failure?.code === 'none-chosen' ? 'noneChosen' : failure?.code === 'declined' ? 'teamDeclined' : 'failed';
  if (!failure?.handled) tell(draft, unproved ? 'notVerified' : apology);
  if (between) tellWritten(draft, task.id);
  const place = leftAt ? `${task.workflow}, line ${leftAt}` : task.workflow;
  const what = between ? 'A step failed between writes' : 'A step failed';
  handOff(draft, { reason: `${what} (${place}): ${failure?.message ?? 'no cause is known'}`, ended: task });
}

/** The tasks behind a verification go on if it proved what they need, and else never begin. */
function afterVerification(draft: Draft, task: Task, outcome: Outcome): void {
  const { state, context } = draft;
  const identity = withoutClaim(state.identity);
  const sent = (task.lastWrite !== undefined || task.restarts) && asksForCode(workflowOf(context, task));
  state.identity = identity.status !== 'verified' && sent ? { ...identity, codeSent: true } : identity;
  for (const waiting of state.tasks) {
    const dependent = needsProof(state, context, waiting) || (outcome !== 'completed' && waiting === frontTask(state));
    if (dependent) unwind(draft, waiting, 'cancelled');
  }
}

/** Takes a task that has ended off the stack. `frame` is its own workflow, if that ever began. */
export function finishTask(draft: Draft, task: Task, outcome: Outcome, frame?: Frame): void {
  const { state } = draft;
  const line = frame?.leftAt || undefined;
  log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome, ...(line && { line }) });
  if (outcome === 'failed' && frame) handOffFailure(draft, task, frame);
  dropQuestions(draft, task);
  state.tasks = state.tasks.filter((other) => other !== task);
  state.misses = 0;
  if (task.role === 'verify') afterVerification(draft, task, outcome);
  else {
    const wrote = state.written.some((write) => write.task === task.id && write.words !== undefined);
    state.finished = wrote ? { task: task.id, answers: currentAnswers(task) } : undefined;
  }
  notePostponed(draft, task);
  const next = frontTask(state);
  if (!next) return;
  // Named above the next request's question, its guesses would seem to be about that one.
  if (state.turn?.guesses && task.role === 'request')
    state.turn.guesses = state.turn.guesses.filter(
      (guess) => !task.answers.some(({ serial }) => serial === guess.serial),
    );
  askAfresh(questionOf(state, next));
  // Several refusals in a row need no words between them.
  const said = [...(state.turn?.messages ?? []), ...state.outbox].some(
    ({ text }) => text === phrase(draft, 'nextRequest'),
  );
  if (
    task.role === 'request' &&
    outcome === 'completed' &&
    next.status === 'active' &&
    next.frames.length === 0 &&
    !said
  )
    tell(draft, 'nextRequest');
}
