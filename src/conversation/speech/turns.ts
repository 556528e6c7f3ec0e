import { secretKindOf } from '../../secrets/fields.ts';
import { hideHandles } from '../../secrets/handles.ts';
import { type Draft, log, nextSerial } from '../draft.ts';
import { fieldsAsked } from '../question.ts';
import type { AskingField, Reply, Status } from '../reply.ts';
import { frontTask, openQuestion, type State, type Turn } from '../state.ts';
import { lines, phrase, tell } from './outbox.ts';
import { firstPage } from './prompt.ts';
import { inFewWords, readBack, shows } from './showing.ts';

/** Guesses that take more characters than this are named a line each. */
const MAX_NAMED_LENGTH = 100;
const HISTORY = { messages: 12, length: 2000 };

/** Keeps a message among the last few. */
export function remember({ state }: Draft, from: string, text: string): void {
  state.history = [...state.history.slice(1 - HISTORY.messages), { from, text: text.slice(0, HISTORY.length) }];
}

/** Opens a turn that no message has opened, unless one is open. */
export function openTurn({ state, now }: Draft): Turn {
  state.turn ??= { startedAt: now, messages: [] };
  return state.turn;
}

/** Names this turn's guesses ahead of the next question, so that they can be corrected. Those that are shown need no naming. */
export function nameGuesses(draft: Draft): void {
  const { state, setting } = draft;
  const { turn, outbox } = state;
  const next = outbox.find(({ asks }) => asks) ?? outbox[0];
  if (!turn?.guesses || !next) return;
  const said = lines(...turn.messages.map(({ text }) => text), ...outbox.map(({ text }) => text));
  const unseen = turn.guesses.filter((guess) => !shows(said, guess, setting));
  turn.guesses = undefined;
  if (unseen.length === 0) return;
  const values = unseen.map((guess) => inFewWords(draft, guess));
  const isLong = values.length > 1 && values.join('; ').length > MAX_NAMED_LENGTH;
  const named = (isLong && readBack(draft, unseen)) || phrase(draft, 'understoodAs', { values: values.join('; ') });
  // A model's rewording must not lose it, and words that a guard has passed are not looked at twice.
  const both = next.loose || next.cleared ? [{ text: named }, next] : [{ ...next, text: lines(named, next.text) }];
  state.outbox = outbox.flatMap((utterance) => (utterance === next ? both : utterance));
}

/** Sends the queued words to the customer. */
export function deliver(draft: Draft): void {
  const { state } = draft;
  for (const { text, options, from = 'heddle', asks } of state.outbox) {
    const turn = openTurn(draft);
    const message = { id: `h${nextSerial(draft)}`, text: hideHandles(lines(text, options)) };
    log(draft, 'message', message, from, 'customer');
    remember(draft, from, message.text);
    turn.messages = [...turn.messages, message];
    const question = asks ? openQuestion(state) : undefined;
    if (question) question.saidAt = state.sequence;
    if (question?.kind === 'confirm') question.shownAt ??= state.sequence;
  }
  state.outbox = [];
}

/** Where the conversation stands for the customer. */
export function statusOf(state: State): Status {
  const { status } = state.life;
  if (status === 'closed' || status === 'handed-off') return status;
  if (openQuestion(state)) return 'waiting';
  const task = frontTask(state);
  if (!task) return 'done';
  return task.wait?.kind === 'expert' || task.wait?.kind === 'suspended' ? 'waiting-for-expert' : 'waiting';
}

function askingOf(state: State): Reply['asking'] {
  const question = openQuestion(state);
  if (question?.kind === 'confirm') return { fields: [{ name: 'confirm', type: 'confirm' }] };
  const fields = fieldsAsked(question).map((field): AskingField => {
    const { name, type, choices, listed } = field;
    const secret = secretKindOf(field);
    const shown = listed ?? (choices && firstPage(choices));
    return {
      name,
      type,
      ...(choices && shown && { choices: shown.map(({ label }) => label) }),
      ...(secret && { secret }),
    };
  });
  return fields.length > 0 ? { fields } : undefined;
}

/** Whether the open turn has no word in it yet. */
export function isSilent({ turn, outbox }: State): boolean {
  return turn !== undefined && turn.messages.length + outbox.length === 0;
}

/** Makes sure that a customer whose task has ended, or waits on, without a word still gets one. */
export function fillSilence(draft: Draft): void {
  const { state } = draft;
  const awaited = state.turn?.heard || state.latest.status === 'waiting-for-expert';
  if (!awaited || !isSilent(state)) return;
  if (statusOf(state) === 'done') tell(draft, 'anythingElse');
  else if (state.turn?.heard && statusOf(state) === 'waiting-for-expert') tell(draft, 'stillWaiting');
}

/** Ends the open turn with its reply. */
export function endTurn(draft: Draft): void {
  const { state, now } = draft;
  const { turn } = state;
  if (!turn) return;
  const asking = askingOf(state);
  const where = { status: statusOf(state), ...(asking && { asking }) };
  state.turn = undefined;
  // Work on a task in the background that has nothing to say leaves the last reply standing.
  if (!turn.heard && turn.messages.length === 0 && openQuestion(state)?.saidAt !== undefined) return;
  state.latest = { messages: turn.messages, ...where };
  state.nudged = turn.nudge;
  if (!turn.nudge) state.quietSince = now;
  log(draft, 'turn.ended', { ...where, ...(turn.heard && { message: turn.heard.key }), ms: now - turn.startedAt });
  if (turn.heard) draft.replies.push({ key: turn.heard.key, reply: state.latest });
}
