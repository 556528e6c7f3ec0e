import { randomUUID } from 'node:crypto';
import type { LogEvent } from '../conversation/log.ts';
import { HeddleError } from '../errors.ts';
import { type Following, follow } from '../runtime/follow.ts';
import { type Heddle, runtimeOf } from '../runtime/heddle.ts';
import { checkText } from '../runtime/intake.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { hideHandles } from '../secrets/handles.ts';
import { type Cast, withoutModel } from './cast.ts';
import { chatStateOf, createChat } from './machine.ts';
import { memberNamed } from './plan.ts';
import { rosterOf } from './roster.ts';
import { type ChatStatus, type Input, type Message, type Reason, type State, statusOf, TEAM } from './state.ts';
import { accepts } from './step.ts';
import type { Attending } from './watch.ts';
import { watchChat } from './watch.ts';

/** Words that one member sent. */
export type ChatMessage = Pick<Message, 'from' | 'to' | 'text'>;

/** A team chat as it stands. */
export interface ChatResult {
  readonly id: string;
  readonly status: ChatStatus;
  /** Why it ended. */
  readonly reason?: Reason;
  /** Set when its status is `failed`. */
  readonly error?: string;
  readonly messages: readonly ChatMessage[];
  readonly lastMessage?: ChatMessage;
  readonly summary?: string;
}

/** One team chat. It holds no state of its own, so any process with the same config can resume it. */
export interface TeamChat {
  readonly id: string;
  /** The chat as it stands, from the store. */
  latest(): Promise<ChatResult>;
  /** Waits for the end. People with no `inbox` answer through `ask`, or else at the terminal. */
  finish(options?: Attending): Promise<ChatResult>;
  /** Sends a message for a member, the first unless named, and works until the chat waits. An ended chat goes on. */
  send(text: string, options?: { readonly from?: string }): Promise<ChatResult>;
  /** Has a member keep what it receives without replying, or with `false` reply again. */
  stopReplying(member: string, stop?: boolean): Promise<void>;
  /** Ends the chat after the turn that is under way, and withdraws its questions. */
  cancel(): Promise<void>;
  events(options?: { readonly after?: number }): Promise<readonly LogEvent[]>;
  subscribe(options?: Following): AsyncIterableIterator<LogEvent>;
}

/** The stored state of a team chat. */
export async function storedChat({ store }: Runtime, id: string): Promise<State> {
  const snapshot = await store.snapshot(id);
  if (snapshot?.kind === TEAM) return chatStateOf(snapshot);
  throw new HeddleError(`There is no team chat ${id} in this store. Check the id and the project.`, 'not-found');
}

/** Throws unless every assistant of a team has a model. */
export function requireModels(cast: Cast): void {
  const name = withoutModel(cast);
  if (name === undefined) return;
  throw new HeddleError(`The assistant \`${name}\` has no model. Set \`model\` on it, or in the config.`);
}

function checkWords(text: string): void {
  checkText(text, 'A message');
  if (text.trim() === '') throw new HeddleError('A message cannot be empty. Say what the team should do.');
}

function resultOf(state: State): ChatResult {
  const messages = state.messages
    .filter(({ text }) => text !== '')
    .map(({ from, to, text }) => ({ from, to, text: hideHandles(text) }));
  const summary = state.end?.summary;
  return {
    id: state.id,
    status: statusOf(state),
    ...state.end,
    ...(summary && { summary: hideHandles(summary) }),
    messages,
    lastMessage: messages.at(-1),
  };
}

function chatOf(heddle: Heddle, id: string, { plan }: Cast): TeamChat {
  const runtime = runtimeOf(heddle);
  const latest = async () => resultOf(await storedChat(runtime, id));
  const submit = async (body: Input) => (await runtime.driver.submit(id, { body })).worked;
  return {
    id,
    latest,
    async finish(options = {}) {
      await watchChat(heddle, id, options);
      return latest();
    },
    async send(text, { from } = {}) {
      if (from !== undefined) memberNamed(plan, from);
      const state = await storedChat(runtime, id);
      if (state.wait?.kind === 'person') checkText(text, 'A message');
      else checkWords(text);
      if (statusOf(state) === 'waiting-for-expert' && !accepts(state, from))
        throw new HeddleError(`The chat waits for ${state.wait?.member}. Answer that first, or cancel it.`, 'conflict');
      await submit({ type: 'send', text, from });
      return latest();
    },
    stopReplying: async (member, stop = true) =>
      submit({ type: 'silence', member: memberNamed(plan, member).name, silent: stop }),
    cancel: () => submit({ type: 'cancel' }),
    events: (options) => runtime.store.events(id, options),
    subscribe: (options) => follow(runtime, id, options),
  };
}

/** Opens a chat of one of the config's `teams`. It returns once that is saved, and the chat goes on in the background. */
export async function startChat(heddle: Heddle, team: string, message?: string): Promise<TeamChat> {
  const runtime = runtimeOf(heddle);
  const cast = rosterOf(runtime).named(team);
  const text = message ?? cast.plan.message ?? '';
  checkWords(text);
  requireModels(cast);
  const id = `t${randomUUID().replaceAll('-', '').slice(-20)}`;
  await createChat(runtime, { id, team }, [{ type: 'send', text }]);
  runtime.driver.nudge(id);
  return chatOf(heddle, id, cast);
}

/** Picks up a stored chat, and goes on with any turn that was cut off. */
export async function resumeChat(heddle: Heddle, id: string): Promise<TeamChat> {
  const runtime = runtimeOf(heddle);
  const cast = rosterOf(runtime).named((await storedChat(runtime, String(id))).team);
  runtime.driver.nudge(id);
  return chatOf(heddle, id, cast);
}
