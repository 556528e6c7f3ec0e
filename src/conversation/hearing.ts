import { restsOnCustomer } from './calling.ts';
import type { Command } from './commands.ts';
import { lapse } from './deadlines.ts';
import { type Draft, log, tell } from './draft.ts';
import { answerOffer } from './offers.ts';
import { replyHeard } from './open-steps.ts';
import { readMessage } from './reading/message.ts';
import { actOn } from './repair.ts';
import { fieldsAhead, listeningTask, situationOf } from './situation.ts';
import { crossedQuestion, remember } from './speech.ts';
import type { Heard, Task } from './state.ts';

const TITLE_LENGTH = 120;

/** Opens the turn for a customer's message. Local readers go first; what they cannot account for becomes an effect. */
export function hear(draft: Draft, heard: Heard): void {
  const { state, context } = draft;
  const { key, text } = heard;
  log(draft, 'message', { id: key, text }, 'customer', 'heddle');
  const doubled = state.history.findLast(({ from }) => from === 'customer')?.text === text;
  remember(draft, 'customer', text);
  state.title ??= text.slice(0, TITLE_LENGTH);
  if (!state.turn) lapse(draft, heard.at);
  state.turn = { heard, startedAt: heard.at, messages: state.turn?.messages ?? [] };
  if (state.closed) tell(draft, 'closed');
  if (state.closed || state.handedOff?.to !== undefined) return;
  // The same words sent twice answer one question, not the next one too.
  const unseen = doubled ? crossedQuestion(draft) : undefined;
  if (unseen) {
    tell(draft, 'shownAt' in unseen ? 'readFirst' : 'crossed');
    return;
  }
  if (state.offer && answerOffer(draft, state.offer, text)) return;

  const local = readMessage(text, situationOf(state, context, draft.now));
  const task = listeningTask(state, context);
  const leaves = local.commands.some(({ type }) => type === 'cancel' || type === 'person');
  if (task?.wait?.kind === 'reply' && !task.fixing && !leaves) replyHeard(task, text);
  else if (local.rest === '' || local.commands.some(({ type }) => type === 'person')) actOn(draft, local.commands);
  else state.pending = { type: 'understand', text, local };
}

function isSecondThought(command: Command): boolean {
  if (command.type === 'consent') return !command.granted;
  return (
    command.type !== 'small-talk' && command.type !== 'answer' && command.type !== 'repeat' && command.type !== 'keep'
  );
}

function isUrgent(draft: Draft, task: Task, text: string): boolean {
  const situation = situationOf(draft.state, draft.context, draft.now);
  const agreed = task.consents.some((consent) => !consent.used);
  // With no consent to withdraw, or in plain terms, it may simply be the answer to the next question.
  const [next] = fieldsAhead(draft.context, task);
  if (next && (!agreed || (next.type !== 'text' && next.type !== 'yes/no'))) {
    const early = readMessage(text, { ...situation, question: next.question, asking: [next], confirming: false });
    if (early.rest === '' && early.commands.length > 0 && !early.commands.some(isSecondThought)) return false;
  }
  const { commands, rest } = readMessage(text, situation);
  return (
    commands.some(isSecondThought) ||
    ((rest !== '' || commands.length === 0) && task.role === 'request' && (agreed || task.deeds.length === 0))
  );
}

/** With a write next: whether a message that has come since has to be handled first. Others wait until after it. */
export function isInterrupted(draft: Draft, task: Task): boolean {
  const { state } = draft;
  if (!restsOnCustomer(task)) return false;
  state.deferred = state.deferred.map((heard) =>
    heard.urgent === undefined ? { ...heard, urgent: isUrgent(draft, task, heard.text) } : heard,
  );
  return state.deferred.some((heard) => heard.urgent);
}
