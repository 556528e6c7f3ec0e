import type { LogEvent } from '../conversation/log.ts';
import type { ExpertRequest, RequestStatus } from '../conversation/request.ts';
import type { Json } from '../json.ts';
import type { NewInput } from '../store/store.ts';
import type { Plan } from './plan.ts';
import type { Message, Seat, State } from './state.ts';

/** What `step` knows besides the state. */
export interface Context {
  readonly plan: Plan;
  /** The members as the log introduces them. */
  readonly introductions: Json;
  readonly now: number;
}

/** One step under way. Its state is a copy, whose fields are replaced and never changed in place. */
export interface Draft extends Context {
  readonly state: { -readonly [Key in keyof State]: State[Key] };
  readonly events: LogEvent[];
  readonly opened: ExpertRequest[];
  readonly ended: { readonly id: string; readonly status: RequestStatus }[];
  readonly sends: (NewInput & { readonly stream: string })[];
}

/** Adds an event to the log. Fields of `data` that are undefined are left out. */
export function log(draft: Draft, type: string, data: unknown, from = 'heddle', to?: string): void {
  const { state } = draft;
  draft.events.push({
    stream: state.id,
    ...(state.parent !== undefined && { parent: state.parent }),
    sequence: ++state.sequence,
    time: new Date(draft.now).toISOString(),
    from,
    ...(to !== undefined && { to }),
    type,
    version: 1,
    data: JSON.parse(JSON.stringify(data)),
  });
}

/** How a member stands. */
export function seatOf({ seats }: State, name: string): Seat {
  return seats.find((seat) => seat.name === name) ?? { name, autoReplies: 0, read: 0, silent: false };
}

/** Changes how a member stands. */
export function reseat({ state }: Draft, name: string, change: Partial<Seat>): void {
  state.seats = [...state.seats.filter((seat) => seat.name !== name), { ...seatOf(state, name), ...change }];
}

/** The messages to a member that it has not dealt with. */
export function unreadBy(state: State, name: string): Message[] {
  return state.messages.slice(seatOf(state, name).read).filter(({ to }) => to.includes(name));
}

/** Adds a message to the chat. Only words make a `message` event, so the log never holds an empty one. */
export function post(draft: Draft, message: Message, by?: string): void {
  const { from, to, text, calls = [], exitCode } = message;
  const { state } = draft;
  state.messages = [...state.messages, message];
  const only = to.length === 1 ? to[0] : undefined;
  const round = draft.plan.rounds === undefined ? undefined : state.round;
  if (text !== '')
    log(draft, 'message', { id: `m${state.messages.length}`, text, to, by, exitCode, round }, from, only);
  for (const { tool, args } of calls) log(draft, 'tool.requested', { tool, args }, from, only);
}
