import type { ExpertRequest, RequestStatus } from '../conversation/request.ts';
import type { Json } from '../json.ts';
import { readDuration } from '../values/duration.ts';
import { type Draft, log, seatOf } from './draft.ts';
import { type PersonOptions, TERMINAL } from './members.ts';
import type { Message, Reason } from './state.ts';

const QUESTION_LENGTH = 200;
const SHOWN_MESSAGES = 6;
const EARLIER_MESSAGE_LENGTH = 2000;

/** The start of a text, with an ellipsis if there is more. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

function shown({ from, text, calls = [], results = [] }: Message): string {
  const lines = [...results, text, ...calls.map(({ tool, args }) => `Call ${tool}(${JSON.stringify(args)})`)];
  return `${from}: ${lines.filter((line) => line !== '').join('\n')}`;
}

/** Asks a member's person. `onEmpty` says what an empty answer does, and `ending` is set if that ends the chat. */
export function ask(draft: Draft, member: PersonOptions, onEmpty: string, ending?: Reason): void {
  const { state } = draft;
  const { name, inbox = TERMINAL, timeout } = member;
  const id = `${state.id}-${++state.serial}`;
  const ms = timeout === undefined || state.briefing !== undefined ? undefined : readDuration(timeout);
  const deadline = ms === undefined ? undefined : draft.now + ms;
  state.wait = { kind: 'person', member: name, request: id, ending, deadline };
  if (state.briefing !== undefined) return;

  const { read } = seatOf(state, name);
  // What an empty answer would run is never cut short.
  const messages = state.messages.flatMap((message, index) => {
    if (index >= read && message.to.includes(name)) return [shown(message)];
    const isRecent = index === 0 || index >= state.messages.length - SHOWN_MESSAGES;
    return isRecent ? [clip(shown(message), EARLIER_MESSAGE_LENGTH)] : [];
  });
  const request: ExpertRequest = {
    id,
    kind: 'question',
    team: inbox,
    question: clip((state.messages[0]?.text ?? '').replace(/\s+/g, ' '), QUESTION_LENGTH),
    type: 'text',
    summary: messages.join('\n\n'),
    context: {
      chat: state.team,
      member: name,
      choices: `Write a reply, or send nothing to ${onEmpty}, or "exit" to end the chat.`,
    },
    ...(deadline !== undefined && { deadline: new Date(deadline).toISOString() }),
  };
  draft.opened.push(request);
  log(draft, 'request.opened', request, name, `team:${inbox}`);
}

/** Ends the open question, if there is one. */
export function stopAsking(draft: Draft, status: RequestStatus, answer?: Json, by?: string): void {
  const { state } = draft;
  if (state.wait?.kind !== 'person') return;
  const { request: id, member } = state.wait;
  state.wait = undefined;
  if (state.briefing !== undefined) return;
  draft.ended.push({ id, status });
  log(draft, 'request.ended', { id, status, answer, by }, member);
}
