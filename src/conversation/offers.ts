import type { Field } from '../values/field.ts';
import { abandonAsUnknown } from './calling.ts';
import type { Command } from './commands.ts';
import { activeTask, type Draft, phrase, tell } from './draft.ts';
import { handOff } from './hand-off.ts';
import { readMessage } from './reading/message.ts';
import { startRequests } from './requests.ts';
import { canStartOver, startOver } from './start-over.ts';
import type { Offer } from './state.ts';
import { askAfresh, cancel, resume, taskTitle, titleOf } from './tasks.ts';

/** Heddle's own question, as a field like any other. */
export function offerField(draft: Draft, offer: Offer): Field & { readonly question: string } {
  const { state, context } = draft;
  if (offer.kind === 'choose') {
    const choices = offer.workflows.map((name) => ({
      label: titleOf(context.workflows.named(name) ?? { name }),
      value: name,
    }));
    return {
      name: 'request',
      type: 'one of',
      choices,
      question: phrase(draft, choices.length > 1 ? 'choose' : 'chooseOne'),
    };
  }
  if (offer.kind === 'person') return { name: 'person', type: 'yes/no', question: phrase(draft, 'offerPerson') };
  if (offer.kind === 'start-over') return { name: 'start_over', type: 'yes/no', question: phrase(draft, 'startOver') };
  const task = state.tasks.findLast((each) => each.role === 'request');
  const title = task ? taskTitle(context, task) : '';
  return {
    name: 'resume',
    type: 'yes/no',
    question: phrase(draft, 'resume', { task: title.charAt(0).toLowerCase() + title.slice(1) }),
  };
}

/** Hands off at the customer's wish. A write that is still running is passed on as one of unknown outcome. */
export function callPerson(draft: Draft): void {
  for (const task of draft.state.tasks) {
    const { wait } = task;
    if (wait?.kind === 'suspended' && wait.call.effect === 'write' && !wait.outcome)
      abandonAsUnknown(draft, task, wait.call, 'it is still running');
  }
  handOff(draft, { reason: 'The customer asked for a person.', wished: true });
}

function settleOffer(draft: Draft, offer: Offer, command: Extract<Command, { type: 'answer' | 'none' }>): void {
  const task = activeTask(draft.state);
  const value = command.type === 'answer' ? command.value : false;
  if (offer.kind === 'choose' && typeof value === 'string') {
    startRequests(draft, [{ type: 'start', workflow: value, text: offer.request }], false);
  } else if (offer.kind === 'person' && value === true) callPerson(draft);
  else if (offer.kind === 'resume' && task) (value === true ? resume : cancel)(draft, task);
  else if (offer.kind === 'start-over' && value === true && task && canStartOver(draft, task))
    startOver(draft, task, {}, 'the code did not arrive');
  else if (task) askAfresh(task);
  else tell(draft, offer.kind === 'choose' ? 'unknownRequest' : 'anythingElse');
}

/** Reads a message as the answer to Heddle's own question. If it is none, the offer is dropped and false returned. */
export function answerOffer(draft: Draft, offer: Offer, text: string): boolean {
  const { state, setting, context } = draft;
  const field = offerField(draft, offer);
  const situation = {
    question: field.question,
    asking: [field],
    confirming: false,
    given: [],
    later: [],
    setting,
    types: context.types,
  };
  const { commands, rest } = readMessage(text, situation);
  const [command, ...others] = rest === '' ? commands.filter(({ type }) => type !== 'small-talk') : [];
  if (command?.type === 'wait') tell(draft, 'holding');
  else if (command?.type === 'repeat') offer.due = true;
  else {
    state.offer = undefined;
    if ((command?.type !== 'answer' && command?.type !== 'none') || others.length > 0) return false;
    if (command.type === 'answer') state.misses = 0;
    settleOffer(draft, offer, command);
  }
  return true;
}
