import type { Json } from '../json.ts';
import { render } from '../workflow/evaluate.ts';
import { firstOf } from '../workflow/flow.ts';
import type { StepOf } from '../workflow/tree.ts';
import { type Draft, frameOf, log, nextSerial, nodeAt, scopeOf, tell } from './draft.ts';
import { fieldOf, refusalOf } from './fields.ts';
import { bind, moveOn, StepFailure } from './frames.ts';
import { briefing, handBack } from './hand-off.ts';
import type { InputOf } from './inputs.ts';
import type { ExpertRequest, RequestStatus } from './request.ts';
import { openTurn, openTurnFor } from './speech.ts';
import type { ExpertOutcome, Task } from './state.ts';

/** Puts a request in the inbox, and returns its id. */
export function openRequest(draft: Draft, request: Omit<ExpertRequest, 'id'>): string {
  const opened = { id: `${draft.state.id}-${nextSerial(draft)}`, ...request };
  draft.opened.push(opened);
  log(draft, 'request.opened', opened, 'heddle', `team:${request.team}`);
  return opened.id;
}

/** Ends a request that nobody has answered. */
export function endRequest(draft: Draft, id: string, status: RequestStatus): void {
  draft.ended.push({ id, status });
  log(draft, 'request.ended', { id, status });
}

/** Withdraws the task's question to a team, if one is open. An answer that is on its way no longer counts. */
export function withdrawRequest(draft: Draft, task: Task): void {
  if (task.wait?.kind !== 'expert') return;
  if (!task.wait.outcome) endRequest(draft, task.wait.request, 'withdrawn');
  task.wait = undefined;
}

/** Puts a step's question to a team. `again` is why their last answer was refused. */
export function askTeam(draft: Draft, task: Task, step: StepOf<'ask-team'>, again?: string): void {
  const scope = scopeOf(draft, frameOf(task));
  const text = render(step.text, scope);
  const { type, choices } = fieldOf(step.field, scope, text);
  const deadline = step.timeout && draft.now + step.timeout.ms;
  const request = openRequest(draft, {
    kind: type === 'yes/no' ? 'approval' : 'question',
    team: step.team,
    question: again ? `${again} ${text}` : text,
    type,
    ...(choices && { choices }),
    ...(deadline !== undefined && { deadline: new Date(deadline).toISOString() }),
    ...briefing(draft, task),
  });
  task.wait = { kind: 'expert', request, deadline };
  if (!again) tell(draft, 'askingExpert');
}

/** Takes in a person's answer or refusal. The task acts on it when it is in front. */
export function expertReplied(draft: Draft, input: InputOf<'answered' | 'declined'>): void {
  const { state } = draft;
  const { request: id, by } = input;
  const answer: Json = input.type === 'answered' ? input.value : input.reason;
  log(draft, 'request.ended', { id, status: input.type, answer, by }, `expert:${by}`);
  if (state.handedOff?.request === id) {
    openTurn(draft);
    if (input.type === 'declined') tell(draft, 'nobodyAvailable');
    handBack(draft, input.type === 'answered' ? answer : null, by);
  }
  for (const { wait } of state.tasks) {
    if (wait?.kind !== 'expert' || wait.request !== id || wait.outcome) continue;
    wait.outcome =
      input.type === 'answered' ? { status: 'answered', value: answer } : { status: 'declined', reason: input.reason };
    openTurnFor(draft, wait);
  }
}

/** Goes on from a question to a team. */
export function useExpertOutcome(draft: Draft, task: Task, outcome: ExpertOutcome): void {
  const frame = frameOf(task);
  const { step, next } = nodeAt(draft.context, frame);
  if (step.kind !== 'ask-team') throw new Error(`Line ${frame.line} asks no team.`);
  if (outcome.status === 'declined')
    throw new StepFailure('declined', `The ${step.team} team declined. ${outcome.reason}`.trim());
  if (outcome.status === 'expired') {
    if (!step.timeout) throw new StepFailure('timeout', `Nobody on the ${step.team} team answered in time.`);
    bind(draft, task, step.field.name, null);
    moveOn(draft, task, firstOf(step.timeout.steps, next));
    return;
  }
  const refusal = refusalOf(draft, step.field, scopeOf(draft, frame, { [step.field.name]: outcome.value }));
  if (refusal !== undefined) askTeam(draft, task, step, refusal);
  else {
    bind(draft, task, step.field.name, outcome.value);
    moveOn(draft, task);
  }
}
