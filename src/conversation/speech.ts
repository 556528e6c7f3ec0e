import { hideHandles } from '../secrets/handles.ts';
import type { Field } from '../values/field.ts';
import { restsOnCustomer } from './calling.ts';
import { pauseWrite } from './consent.ts';
import { activeTask, type Draft, log, nextSerial, phrase, tell, utter } from './draft.ts';
import { numbered, questionFor } from './fields.ts';
import { mayReword } from './gate.ts';
import type { GuardVerdict } from './inputs.ts';
import { offerField } from './offers.ts';
import type { AskingField, Reply, Status } from './reply.ts';
import type { Asking, State, Wait } from './state.ts';

const HISTORY = { messages: 12, length: 2000 };

/** Keeps a message among the last few. */
export function remember({ state }: Draft, from: string, text: string): void {
  state.history = [...state.history.slice(1 - HISTORY.messages), { from, text: text.slice(0, HISTORY.length) }];
}

/** Opens a turn that no message has opened, unless one is open. */
export function openTurn({ state, now }: Draft): NonNullable<State['turn']> {
  state.turn ??= { startedAt: now, messages: [] };
  return state.turn;
}

/** Opens a turn because a wait has ended, unless the customer has something else to answer first. */
export function openTurnFor(draft: Draft, wait: Wait): void {
  const task = activeTask(draft.state);
  if (task?.wait === wait && !task.fixing && !draft.state.offer) openTurn(draft);
}

/** The question that the customer is to answer now. A `Confirm` has no fields. */
function openQuestion(
  draft: Draft,
): { readonly asking: Asking; readonly text: string; readonly fields: readonly Field[] } | undefined {
  const { offer } = draft.state;
  if (offer) {
    const field = offerField(draft, offer);
    return { asking: offer, text: field.question, fields: [field] };
  }
  const { fixing, wait } = activeTask(draft.state) ?? {};
  if (fixing) return { asking: fixing, text: questionFor(draft, fixing.field), fields: [fixing.field] };
  return wait && 'due' in wait
    ? { asking: wait, text: wait.text, fields: wait.kind === 'question' ? wait.fields : [] }
    : undefined;
}

/** The open question, if this turn's message was written before it could be seen. */
export function crossedQuestion(draft: Draft): Asking | undefined {
  const seen = draft.state.turn?.heard?.seen ?? Infinity;
  const wait = activeTask(draft.state)?.wait;
  const asking = openQuestion(draft)?.asking;
  // A `Confirm` that needs a new yes has to be shown again in full.
  if (wait?.kind === 'confirm' && asking === wait && wait.shownAt === undefined) return undefined;
  return seen < (asking?.saidAt ?? 0) ? asking : undefined;
}

/** Choices are listed unless the question itself names them all. */
function optionsFor(text: string, field: Field | undefined): string | undefined {
  const labels = field?.choices?.map((choice) => choice.label) ?? [];
  const words = text.toLowerCase();
  return labels.every((label) => words.includes(label.toLowerCase())) ? undefined : numbered(labels);
}

/** Says the open question, if it is due. Consent is always asked for in the workflow's exact words. */
export function prompt(draft: Draft): void {
  const task = activeTask(draft.state);
  // Once Heddle has put a question of its own, a yes no longer answers the `Confirm` behind it.
  if ((draft.state.offer || task?.fixing) && task?.wait?.kind === 'confirm') task.wait.shownAt = undefined;
  const question = openQuestion(draft);
  if (!question?.asking.due) return;
  const { asking, text, fields } = question;
  if (!asking.narrower && crossedQuestion(draft)) {
    tell(draft, 'crossed');
    asking.due = false;
    return;
  }
  const loose = task !== undefined && asking === task.wait && fields.length > 0 && mayReword(draft, task);
  const listed = fields.length === 1 || text === fields[0]?.question ? fields[0] : undefined;
  utter(
    draft,
    asking.narrower
      ? { text: asking.narrower, asks: true }
      : { text, options: optionsFor(text, listed), loose, asks: true },
  );
  asking.due = false;
  asking.narrower = undefined;
}

/** Has the guards look at the queued words. Returns false when none needs it. */
export function awaitGuards({ state, context }: Draft): boolean {
  if (!context.guarded) return false;
  const texts = state.outbox.flatMap(({ text, options, cleared }) =>
    cleared ? [] : [options ? `${text}\n${options}` : text],
  );
  if (texts.length > 0) state.pending = { type: 'guard', texts };
  return texts.length > 0;
}

/** Applies the guards' verdicts. A write that was to follow words that were held back waits for the customer. */
export function applyVerdicts(draft: Draft, texts: readonly string[], verdicts: readonly GuardVerdict[]): void {
  const { state } = draft;
  const withheld = phrase(draft, 'withheld');
  let index = 0;
  let held = false;
  state.outbox = state.outbox.flatMap((utterance) => {
    if (utterance.cleared) return [utterance];
    const original = texts[index] ?? '';
    const verdict = verdicts[index++] ?? { verdict: 'failed', by: 'guards', reason: 'No verdict came.' };
    if (verdict.verdict === 'pass') return [{ ...utterance, cleared: true }];
    log(draft, 'reply.guarded', { text: withheld, ...verdict, original });
    if (verdict.verdict === 'edit') return [{ text: verdict.text, asks: utterance.asks, cleared: true }];
    const first = !held;
    held = true;
    return first ? [{ text: withheld, cleared: true }] : [];
  });
  const task = activeTask(state);
  if (held && task?.wait?.kind === 'write' && restsOnCustomer(task)) pauseWrite(draft, task);
}

/** Sends the queued words to the customer. */
export function deliver(draft: Draft): void {
  const { state } = draft;
  for (const { text: words, options, from = 'heddle', asks } of state.outbox) {
    const turn = openTurn(draft);
    const message = { id: `h${nextSerial(draft)}`, text: hideHandles(options ? `${words}\n${options}`.trim() : words) };
    log(draft, 'message', message, from, 'customer');
    remember(draft, from, message.text);
    turn.messages = [...turn.messages, message];
    const asking = asks ? openQuestion(draft)?.asking : undefined;
    const wait = activeTask(state)?.wait;
    if (asking) asking.saidAt = state.sequence;
    if (wait?.kind === 'confirm' && asking === wait) wait.shownAt ??= state.sequence;
  }
  state.outbox = [];
}

/** Where the conversation stands for the customer. */
export function statusOf(state: State): Status {
  if (state.closed) return 'closed';
  if (state.handedOff) return 'handed-off';
  const task = activeTask(state);
  if (state.offer || task?.fixing) return 'waiting';
  if (!task) return 'done';
  return task.wait?.kind === 'expert' || task.wait?.kind === 'suspended' ? 'waiting-for-expert' : 'waiting';
}

function askingOf(draft: Draft): Reply['asking'] {
  const question = openQuestion(draft);
  const wait = activeTask(draft.state)?.wait;
  if (question && question.asking === wait && wait.kind === 'confirm')
    return { fields: [{ name: 'confirm', type: 'confirm' }] };
  const fields = question?.fields.map(
    ({ name, type, choices }): AskingField => ({
      name,
      type,
      ...(choices && { choices: choices.map((choice) => choice.label) }),
    }),
  );
  return fields?.length ? { fields } : undefined;
}

/** Makes sure that a customer whose task has ended without a word still gets one. */
export function fillSilence(draft: Draft): void {
  const { state } = draft;
  const { turn, latest, outbox } = state;
  const awaited = turn?.heard || latest.status === 'waiting-for-expert';
  if (turn && awaited && turn.messages.length + outbox.length === 0 && statusOf(state) === 'done')
    tell(draft, 'anythingElse');
}

/** Gives a word to a message whose write is held up by the message after it. */
export function fillPause(draft: Draft): void {
  const { turn, outbox } = draft.state;
  if (turn?.heard && turn.messages.length + outbox.length === 0) tell(draft, 'readingOn');
}

/** Ends the open turn with its reply. */
export function endTurn(draft: Draft): void {
  const { state, now } = draft;
  const { turn } = state;
  if (!turn) return;
  const asking = askingOf(draft);
  const where = { status: statusOf(state), ...(asking && { asking }) };
  state.latest = { messages: turn.messages, ...where };
  state.turn = undefined;
  state.guide = undefined;
  state.nudged = turn.nudge;
  if (!turn.nudge) state.quietSince = now;
  log(draft, 'turn.ended', { ...where, ...(turn.heard && { message: turn.heard.key }), ms: now - turn.startedAt });
  if (turn.heard) draft.replies.push({ key: turn.heard.key, reply: state.latest });
}
