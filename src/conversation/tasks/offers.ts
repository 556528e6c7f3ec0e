import type { Field } from '../../values/field.ts';
import { inSentence } from '../../words.ts';
import { type Draft, log, workflowOf } from '../draft.ts';
import type { Offer } from '../question.ts';
import { phrase, tell } from '../speech/outbox.ts';
import { titleOf } from '../speech/showing.ts';
import type { Task } from '../task.ts';
import { dropQuestions } from './stack.ts';

/** Puts a question of Heddle's own, in the place of any other. */
export function offer(draft: Draft, about: Offer, field: Field, lead?: string): void {
  dropQuestions(draft, undefined);
  draft.state.questions.push({ kind: 'offer', offer: about, fields: [field], lead, due: true });
}

/** Offers a person. */
export function offerPerson(draft: Draft, lead?: string): void {
  offer(draft, { type: 'person' }, { name: 'person', type: 'yes/no', question: phrase(draft, 'offerPerson') }, lead);
}

/** Offers to begin a verification again, for a new code. */
export function offerStartOver(draft: Draft): void {
  offer(draft, { type: 'start-over' }, { name: 'start_over', type: 'yes/no', question: phrase(draft, 'startOver') });
}

/** Offers to go on with a request that was set aside. */
export function offerToResume(draft: Draft, task: Task): void {
  const request = draft.state.tasks.findLast((each) => each.role === 'request') ?? task;
  const title = titleOf(workflowOf(draft.context, request));
  const question = phrase(draft, 'resume', { task: inSentence(title) });
  offer(draft, { type: 'resume' }, { name: 'resume', type: 'yes/no', question });
}

/** Offers the workflows nearest to a request that none clearly fits. */
export function offerWorkflows(draft: Draft, workflows: readonly string[], request: string, lead?: string): void {
  log(draft, 'unrouted', { text: request, nearest: workflows });
  if (workflows.length === 0) {
    tell(draft, 'unknownRequest');
    return;
  }
  const choices = workflows.map((name) => ({
    label: titleOf(draft.context.workflows.named(name) ?? { name }),
    value: name,
  }));
  const question = phrase(draft, choices.length > 1 ? 'choose' : 'chooseOne');
  offer(draft, { type: 'workflow', request }, { name: 'request', type: 'one of', choices, question }, lead);
}
