import { ask } from './asking.ts';
import { interruptCalls, runCalls } from './calls.ts';
import { blocksIn } from './code/blocks.ts';
import { type Draft, log, post, reseat, seatOf, unreadBy } from './draft.ts';
import { close } from './ending.ts';
import type { Member } from './members.ts';
import { listenersOf, memberNamed } from './plan.ts';
import type { Message, Reason, WaitOf } from './state.ts';
import { endsInTerminate } from './termination.ts';

const DEFAULT_AUTO_REPLIES = 100;

/** A chat ends at this many messages, whatever its members' limits. */
const MAX_MESSAGES = 2000;

/** What a member would reply by itself, as a person is told it. */
type AutoReply =
  | { readonly does: 'make the calls' | 'ask the model' }
  | { readonly does: 'run the code' | 'send the default reply'; readonly text: string };

function autoReplyOf({ state }: Draft, member: Member): AutoReply | undefined {
  const unread = unreadBy(state, member.name);
  if (unread.at(-1)?.calls) return { does: 'make the calls' };
  const withCode = member.code ? unread.findLast(({ text }) => blocksIn(text).length > 0) : undefined;
  if (withCode) return { does: 'run the code', text: withCode.text };
  if (member.kind === 'assistant') return { does: 'ask the model' };
  return member.defaultReply?.trim() ? { does: 'send the default reply', text: member.defaultReply } : undefined;
}

/** Gives the turn to whoever has unread messages next: the partner, or in rounds the next such member in order. */
export function passTurn(draft: Draft, after?: string): void {
  const { state, plan } = draft;
  const waiting = plan.members.filter(({ name }) => !seatOf(state, name).silent && unreadBy(state, name).length > 0);
  const place = plan.members.findIndex(({ name }) => name === after);
  const later = waiting.find((member) => plan.members.indexOf(member) > place);
  const next = later ?? waiting[0];
  if (!next) close(draft, plan.members.some(({ name }) => unreadBy(state, name).length > 0) ? 'stopped' : 'quiet');
  else if (!later && state.round === plan.rounds) close(draft, 'rounds');
  else {
    if (!later && plan.rounds !== undefined) state.round++;
    state.wait = { kind: 'turn', member: next.name };
  }
}

/** Sends a member's reply, if it has any content, and moves on. In rounds an assistant makes its own calls. */
export function reply(draft: Draft, from: string, content: Omit<Message, 'from' | 'to'>, by?: string): void {
  const { state, plan } = draft;
  const isOwnCall = plan.rounds !== undefined && content.calls !== undefined;
  reseat(draft, from, { read: state.messages.length });
  if (content.text !== '' || content.calls)
    post(draft, { from, to: isOwnCall ? [] : listenersOf(plan, from), ...content }, by);
  if (isOwnCall) runCalls(draft, from);
  else passTurn(draft, from);
}

function autoReply(draft: Draft, member: Member): void {
  const { state } = draft;
  const { name } = member;
  const next = autoReplyOf(draft, member);
  reseat(draft, name, { autoReplies: seatOf(state, name).autoReplies + 1 });
  switch (next?.does) {
    case 'make the calls':
      runCalls(draft, name);
      break;
    case 'run the code':
      log(draft, 'code.started', { blocks: blocksIn(next.text).length }, name);
      state.wait = { kind: 'code', member: name, text: next.text };
      break;
    case 'ask the model':
      state.wait = { kind: 'model', member: name };
      break;
    default:
      reply(draft, name, { text: next && 'text' in next ? next.text : '' });
  }
}

/** Has a member deal with its unread messages: it stops, asks its person, or replies by itself. */
export function takeTurn(draft: Draft, name: string): void {
  const { state, plan } = draft;
  const member = memberNamed(plan, name);
  const { silent, autoReplies } = seatOf(state, name);
  const { isTermination = endsInTerminate, maxAutoReplies = DEFAULT_AUTO_REPLIES } = member;
  const terminated = unreadBy(state, name).some(({ text, calls }) => text !== '' && !calls && isTermination(text));
  const spent = autoReplies >= maxAutoReplies;

  if (silent) passTurn(draft, name);
  else if (state.messages.length >= MAX_MESSAGES) close(draft, 'limit');
  else if (member.kind === 'assistant' || member.input === 'never') {
    if (terminated || spent) close(draft, terminated ? 'terminated' : 'limit');
    else autoReply(draft, member);
  } else {
    const next = autoReplyOf(draft, member);
    // With nothing to send, a pair's chat would end, and so the person gets the last word.
    const quiet = !next && plan.rounds === undefined;
    const stop: Reason | undefined = maxAutoReplies === 0 && plan.rounds === undefined ? 'limit' : undefined;
    const ending = terminated ? 'terminated' : quiet ? 'quiet' : stop;
    const onEmpty = ending ? 'finish' : next && maxAutoReplies > 0 ? next.does : 'pass';
    if (member.input !== 'terminate' || ending || spent) ask(draft, member, onEmpty, ending);
    else autoReply(draft, member);
  }
}

/** Sends words that were typed for a member. Calls and code that were waiting for it are not run. */
export function speak(draft: Draft, name: string, text: string, by?: string): void {
  const last = unreadBy(draft.state, name).at(-1);
  reseat(draft, name, { autoReplies: 0 });
  reply(draft, name, { text, results: last && interruptCalls(draft, last) }, by);
}

/** Goes on from a person's answer. */
export function hear(draft: Draft, { member: name, ending }: WaitOf<'person'>, answer: string, by?: string): void {
  const member = memberNamed(draft.plan, name);
  const text = answer.trim();
  if (text === 'exit') close(draft, 'exit');
  else if (text !== '') speak(draft, name, text, by);
  else if (ending) close(draft, ending);
  else if (member.maxAutoReplies === 0) reply(draft, name, { text: '' });
  else autoReply(draft, member);
}
