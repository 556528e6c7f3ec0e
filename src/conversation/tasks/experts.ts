import { type Json, sameJson } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import { showAnswer } from '../../values/show.ts';
import { inWords } from '../../words.ts';
import { holds, render, type Scope } from '../../workflow/evaluate.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import { firstOf, stepsFrom } from '../../workflow/flow.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { type Draft, log, nodeAt, scopeOf } from '../draft.ts';
import { StepFailure } from '../engine/failure.ts';
import { fieldOf, refusalOf } from '../engine/fields.ts';
import { bind, endWorkflow, moveOn } from '../engine/frames.ts';
import type { InputOf } from '../inputs.ts';
import { lines, tell, tellWritten } from '../speech/outbox.ts';
import { openTurn } from '../speech/turns.ts';
import { type Agreement, type ExpertOutcome, frameOf, type Task, type WaitOf, type Write } from '../task.ts';
import { type Change, restated, valuesRead, wordsNow } from '../writes/changes.ts';
import { isModelChosen } from '../writes/rules.ts';
import { variablesRead } from '../writes/sources.ts';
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

function request(draft: Draft, task: Task, step: AskTeam, scope: Scope, text: string, plain = false): ExpertWait {
  const { type, choices } = plain ? { type: 'yes/no', choices: undefined } : fieldOf(step.field, scope, text);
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

/** Whether it is a yes that stops the workflow, as after "Does this look like fraud?". A no is then the go-ahead. */
function stopsOnYes(draft: Draft, task: Task, { field, at }: AskTeam): boolean {
  const later = stepsFrom(draft.context.workflows.pinned(frameOf(task).hash), at.line);
  const test = later.find(
    (step) => step.kind === 'if' && step.at.line > at.line && variablesRead(step).includes(field.name),
  );
  if (test?.kind !== 'if') return false;
  const stepsOn = (answer: boolean) => {
    const scope = scopeOf(draft, frameOf(task), { [field.name]: answer });
    return stepsOf(test.branches.find(({ condition }) => !condition || holds(condition, scope))?.steps ?? []).map(
      ({ kind }) => kind,
    );
  };
  try {
    const [yes, no] = [stepsOn(true), stepsOn(false)];
    const stops = yes.at(-1) === 'hand-off' || (yes.at(-1) === 'stop' && !yes.includes('call') && !yes.includes('run'));
    // After a no the workflow goes on to ask for consent, and not first for a value that might pass instead.
    return stops || (yes.length === 0 && no.find((kind) => kind === 'confirm' || kind === 'ask') === 'confirm');
  } catch (error) {
    if (error instanceof ExpressionError) return false;
    throw error;
  }
}

/** Takes a team's answer to the step in front. One that lets the workflow go on holds for the values that it was shown. */
function takeAnswer(draft: Draft, task: Task, step: AskTeam, answer: Json): void {
  const text = render(step.text, scopeOf(draft, frameOf(task)));
  const approves = answer !== false || stopsOnYes(draft, task, step);
  const approval = approves ? [agreeAtStep(draft, task, { kind: 'approval', team: step.team, answer }, text)] : [];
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
  const asked = restated(task, approval, changes);
  if (!asked) throw new Error('An approval has no step.');
  const words = wordsNow(draft, task, approval, changes);
  const shown = (field: Field, value: Json) => quoted(showAnswer(field, value, draft.setting));
  const listed = changes.flatMap(({ field, value, old }) =>
    old.value === undefined
      ? []
      : `${inWords(field.name)} is now ${shown(field, value)}, and was ${shown(field, old.value)}`,
  );
  const byModel = isModelChosen(draft, task, write);
  const text = byModel
    ? `May ${write.call.tool} be called with ${quoted(write.call.args)}? (A model chose this after you were asked ${quoted(approval.text)}.)`
    : `${words} (Asked again: ${listed.join('; ') || `it was ${quoted(approval.text)}`}.)`;
  const scope = { variables: valuesRead(asked), setting: draft.setting };
  task.wait = {
    ...request(draft, task, teamStepAt(draft, asked), scope, text, byModel),
    renews: { agreement: approval.serial, write },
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
  // A model's call is put to the team as a plain yes or no, whatever they were asked before.
  const wanted =
    renews && isModelChosen(draft, task, renews.write) ? true : approval?.kind === 'approval' && approval.answer;
  if (outcome.status === 'answered' && renews && approval && sameJson(wanted, outcome.value)) {
    renew(draft, task, approval, renews.write);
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
