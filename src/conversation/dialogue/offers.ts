import { type Json, own } from '../../json.ts';
import type { Draft } from '../draft.ts';
import type { QuestionOf } from '../question.ts';
import { tell } from '../speech/outbox.ts';
import { askAfresh, narrow } from '../speech/prompt.ts';
import { frontTask, questionOf } from '../state.ts';
import { currentAnswers } from '../task.ts';
import { callPerson } from '../tasks/hand-off.ts';
import { attempt, cancel, closeQuestion, resume } from '../tasks/stack.ts';
import type { Command } from '../understanding.ts';
import { correct } from './corrections.ts';
import { type Start, startRequests } from './requests.ts';
import { canStartOver, startOver } from './start-over.ts';

function settle(draft: Draft, { offer }: QuestionOf<'offer'>, values: readonly Json[]): void {
  const task = frontTask(draft.state);
  const [value] = values;
  const answer =
    task && offer.type === 'field' ? currentAnswers(task).find(({ field }) => field.name === value) : undefined;
  if (offer.type === 'workflow' && typeof value === 'string') {
    const starts = values.map(
      (name): Start => ({
        type: 'start',
        workflow: String(name),
        text: offer.request,
        another: task?.wait !== undefined,
      }),
    );
    startRequests(draft, starts, false);
  } else if (offer.type === 'field' && task && answer) {
    const correction = { answer, value: own(offer.values, answer.field.name) ?? null };
    attempt(draft, task, () => correct(draft, task, [correction], 'guessed'));
  } else if (offer.type === 'person' && value === true) callPerson(draft);
  else if (offer.type === 'resume' && task) (value === true ? resume : cancel)(draft, task);
  else if (offer.type === 'start-over' && value === true && task && canStartOver(draft, task))
    startOver(draft, task, [], 'the code did not arrive');
  else if (!task) tell(draft, offer.type === 'workflow' ? 'somethingElse' : 'anythingElse');
  else if (task.wait && task.wait.kind !== 'write' && !questionOf(draft.state, task)) tell(draft, 'stillWaiting');
  else askAfresh(questionOf(draft.state, task));
}

/** Takes a message as the answer to Heddle's own question. If it is none, the offer is dropped and false returned. */
export function answerOffer(draft: Draft, question: QuestionOf<'offer'>, commands: readonly Command[]): boolean {
  const [field] = question.fields;
  const about = commands.filter((command) => 'name' in command && command.name === field.name);
  const others = commands.filter((command) => !about.includes(command) && command.type !== 'small-talk');
  const values = about.flatMap((command) => (command.type === 'answer' ? [command.value] : []));
  const doubt = about.find((command) => command.type === 'doubt');
  const only = others.length === 1 && about.length === 0 ? others[0]?.type : undefined;
  if (only === 'wait') tell(draft, 'holding');
  else if (only === 'repeat') question.due = true;
  else if (doubt) narrow(draft, question, field, doubt.doubt);
  else {
    closeQuestion(draft, question);
    const refused = about.some(({ type }) => type === 'none' || type === 'not-offered');
    // "No, cancel my card" turns the offer down on the way to something else.
    if ((values.length === 0 && !refused) || (others.length > 0 && !values.some(Boolean))) return false;
    if (values.length > 0) draft.state.misses = 0;
    settle(draft, question, values);
    startRequests(
      draft,
      others.filter((command) => command.type === 'start'),
      true,
    );
  }
  return true;
}
