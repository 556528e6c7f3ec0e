import { type Json, sameJson } from '../../json.ts';
import { showAnswer } from '../../values/show.ts';
import { inWords } from '../../words.ts';
import { render, type Scope } from '../../workflow/evaluate.ts';
import { firstOf } from '../../workflow/flow.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { type Draft, log, nodeAt, scopeOf } from '../draft.ts';
import { StepFailure } from '../engine/failure.ts';
import { fieldOf, refusalOf } from '../engine/fields.ts';
import { bind, endWorkflow, moveOn } from '../engine/frames.ts';
import type { InputOf } from '../inputs.ts';
import { lines, tell, tellWritten } from '../speech/outbox.ts';
import { openTurn } from '../speech/turns.ts';
import { type Agreement, type ExpertOutcome, frameOf, type Task, type WaitOf, type Write } from '../task.ts';
import { type Change, valuesNow, wordsNow } from '../writes/changes.ts';
import { sourcesOf, union, variablesRead } from '../writes/sources.ts';
import { agreeAtStep, forgetAgreementAt, renew, undoneAgreement } from './agreements.ts';
import { handBack, handOff } from './hand-off.ts';
import { briefing, openRequest, quoted } from './inbox.ts';

type AskTeam = StepOf<'ask-team'>;
type ExpertWait = WaitOf<'expert'>;

/** How many of the customer's later messages a team is shown. */
const MAX_SINCE = 20;

function teamStepAt(draft: Draft, place: { readonly hash: string; readonly line: number }): AskTeam {
  const { step } = nodeAt(draft.context, place);
  if (step.kind !== 'ask-team') throw new Error(`Line ${place.line} asks no team.`);
  return step;
}

function request(draft: Draft, task: Task, step: AskTeam, scope: Scope, text: string): ExpertWait {
  const { type, choices } = fieldOf(step.field, scope, text);
  const deadline = step.timeout && draft.now + step.timeout.ms;
  const id = openRequest(draft, {
    kind: type === 'yes/no' ? 'approval' : 'question',
    team: step.team,
    question: text,
    type,
    ...(choices && { choices }),
    ...(deadline !== undefined && { deadline: new Date(deadline).toISOString() }),
    ...briefing(draft, task),
  });
  return { kind: 'expert', request: id, text, deadline, since: [] };
}

/** Takes a team's answer to the step in front. Any but a no is an approval, which holds for the values that it was shown. */
function takeAnswer(draft: Draft, task: Task, step: AskTeam, answer: Json): void {
  const frame = frameOf(task);
  const text = render(step.text, scopeOf(draft, frame));
  const approval =
    answer === false ? [] : [agreeAtStep(draft, task, { kind: 'approval', team: step.team, answer }, text)];
  bind(draft, task, step.field.name, answer, approval);
  moveOn(draft, task);
}

/** Puts a step's question to a team. */
export function askTeam(draft: Draft, task: Task, step: AskTeam): void {
  const scope = scopeOf(draft, frameOf(task));
  const text = render(step.text, scope);
  forgetAgreementAt(task);
  const undone = undoneAgreement(task, text);
  if (undone?.kind === 'approval') takeAnswer(draft, task, step, undone.answer);
  else {
    task.wait = request(draft, task, step, scope, text);
    tell(draft, 'askingExpert');
  }
}

/** Asks for an approval again, with the values that have changed since it was given. The write waits for the answer. */
export function askTeamAgain(
  draft: Draft,
  task: Task,
  write: Write,
  approval: Agreement,
  changes: readonly Change[],
): void {
  if (!approval.step) throw new Error('An approval has no step.');
  const step = teamStepAt(draft, approval.step);
  const words = wordsNow(draft, task, approval, changes);
  const listed = changes.map(({ field, value, was }) => {
    const [now, then] = [value, was].map((each) => quoted(showAnswer(field, each, draft.setting)));
    return `${inWords(field.name)} is now ${now}, and was ${then}`;
  });
  if (write.by === 'model')
    listed.push(`a model has chosen the call ${write.call.tool} with ${quoted(write.call.args)}`);
  const text = `${words} (Asked again: ${listed.join('; ') || `it was ${quoted(approval.text)}`}.)`;
  const scope = { variables: valuesNow(task, approval, changes), setting: draft.setting };
  const live = task.frames.find(({ id }) => id === approval.step?.frame);
  const shows = union(
    changes.flatMap(({ serial }) => serial ?? []),
    live && sourcesOf(live, variablesRead(step)),
  );
  task.wait = {
    ...request(draft, task, step, scope, text),
    renews: { agreement: approval.serial, words, shows, write },
  };
  tell(draft, 'askingExpert');
}

/** Shows the teams that are being asked what the customer has just written. */
export function passOnToTeams(draft: Draft, text: string): void {
  for (const task of draft.state.tasks) {
    if (task.wait?.kind !== 'expert' || task.wait.outcome) continue;
    const since = [...task.wait.since, text].slice(-MAX_SINCE);
    task.wait = { ...task.wait, since };
    const { summary, context } = briefing(draft, task);
    draft.revised.push({
      id: task.wait.request,
      summary: lines(
        summary.replace(/\nLast message: .*$/, ''),
        `Since this was asked, the customer has written: ${since.map(quoted).join(', ')}`,
      ),
      context: { ...context, since },
    });
  }
}

/** Takes in a person's answer or refusal. */
export function expertReplied(draft: Draft, input: InputOf<'answered' | 'declined'>): void {
  const { state } = draft;
  const { request: id, by } = input;
  const answer: Json = input.type === 'answered' ? input.value : input.reason;
  log(draft, 'request.ended', { id, status: input.type, answer, by }, `expert:${by}`);
  if (state.life.status === 'handed-off' && state.life.request === id) {
    openTurn(draft);
    if (input.type === 'declined') tell(draft, 'nobodyAvailable');
    handBack(draft, input.type === 'answered' ? answer : null, by);
  }
  const outcome: ExpertOutcome =
    input.type === 'answered' ? { status: 'answered', value: answer } : { status: 'declined', reason: input.reason };
  for (const task of state.tasks)
    if (task.wait?.kind === 'expert' && task.wait.request === id && !task.wait.outcome)
      task.wait = { ...task.wait, outcome };
}

/** The steps since the first approval took it as given, so only the same answer lets the write go on. */
function useRenewal(draft: Draft, task: Task, { text, renews }: ExpertWait, outcome: ExpertOutcome): void {
  const approval = task.agreements.find(({ serial }) => serial === renews?.agreement);
  task.wait = undefined;
  if (
    outcome.status === 'answered' &&
    renews &&
    approval?.kind === 'approval' &&
    sameJson(approval.answer, outcome.value)
  ) {
    const { tool, args } = renews.write.call;
    renew(task, approval.serial, { text: renews.words, call: { tool, args } }, renews.shows);
    task.wait = { kind: 'write', ...renews.write, factsReread: false };
  } else if (outcome.status === 'answered' && outcome.value === false) {
    tell(draft, 'notApproved');
    tellWritten(draft, task.id);
    endWorkflow(draft, task, 'cancelled');
  } else {
    const how =
      outcome.status === 'answered'
        ? `The answer is now ${quoted(outcome.value)}`
        : `The request was ${outcome.status}`;
    handOff(draft, { reason: `A change had to be approved again: ${text} ${how}, so it was not made.` });
  }
}

/** Goes on from a question to a team. */
export function useExpertOutcome(draft: Draft, task: Task, wait: ExpertWait, outcome: ExpertOutcome): void {
  if (wait.renews) {
    useRenewal(draft, task, wait, outcome);
    return;
  }
  const frame = frameOf(task);
  const step = teamStepAt(draft, frame);
  if (outcome.status === 'declined')
    throw new StepFailure('declined', `The ${step.team} team declined. ${outcome.reason}`.trim());
  if (outcome.status === 'expired') {
    if (!step.timeout) throw new StepFailure('timeout', `Nobody on the ${step.team} team answered in time.`);
    bind(draft, task, step.field.name, null);
    moveOn(draft, task, firstOf(step.timeout.steps, nodeAt(draft.context, frame).next));
    return;
  }
  const scope = scopeOf(draft, frame);
  const refusal = refusalOf(draft, step.field, scopeOf(draft, frame, { [step.field.name]: outcome.value }));
  if (refusal === undefined) takeAnswer(draft, task, step, outcome.value);
  else task.wait = request(draft, task, step, scope, `${refusal} ${render(step.text, scope)}`);
}
