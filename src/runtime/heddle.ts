import { randomUUID } from 'node:crypto';
import { type CallOutcome, endingKey } from '../conversation/calls.ts';
import { type ConversationEvent, fromLog } from '../conversation/events.ts';
import type { Input } from '../conversation/inputs.ts';
import { copyReply, type Reply } from '../conversation/reply.ts';
import { type CustomerId, initialState, type State } from '../conversation/state.ts';
import { closedTooSoon, wakeAt } from '../conversation/tasks/deadlines.ts';
import { HeddleError, messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import type { Commit } from '../store/store.ts';
import { resultAsJson } from '../tools/result.ts';
import { isToolFailure } from '../tools/tool.ts';
import { firstNeedingProof, WAYS_TO_PROVE } from '../workflow/customer.ts';
import { type Config, checkKeys, checkSetting } from './config.ts';
import { conversationMachine } from './conversations.ts';
import { eraseIn } from './erasing/erase.ts';
import { type Following, follow } from './follow.ts';
import { createInbox, type Inbox } from './inbox.ts';
import { checkText } from './intake.ts';
import { hasVerification, loadProject, type Project, sourceNamed } from './project.ts';
import { type Runtime, routableIn } from './runtime.ts';
import { awaitedCall, CONVERSATION, openState } from './snapshots.ts';
import { startRuntime } from './start.ts';

/** How a conversation starts. */
export interface StartOptions {
  /** Who the customer claims to be. */
  readonly customerId?: CustomerId;
  /** Your own application has already proved the claim. */
  readonly verified?: boolean;
  /** Skips routing, and runs this workflow up to its first question. */
  readonly workflow?: string;
  /** Values for the workflow's `inputs`. */
  readonly inputs?: Readonly<Record<string, unknown>>;
  readonly locale?: string;
  readonly timeZone?: string;
  readonly currency?: string;
}

/** One conversation. It holds no state of its own, so any number of them may stand for the same one. */
export interface Conversation {
  readonly id: string;
  /** Sends the customer's message. One whose `id` was sent before is not handled again, and gets the first reply. */
  send(text: string, options?: { readonly id?: string }): Promise<Reply>;
  /** The latest reply, from the store. */
  latest(): Promise<Reply>;
  /** The log so far, or the part of it after a sequence number. */
  events(options?: { readonly after?: number }): Promise<ConversationEvent[]>;
  /** The log from `after` on, and then each event as it comes, from any process. */
  subscribe(options?: Following): AsyncIterableIterator<ConversationEvent>;
}

/** A running project. */
export interface Heddle {
  start(options?: StartOptions): Promise<Conversation>;
  /** Picks up a stored conversation, and finishes any turn that a crash cut off. */
  resume(id: string): Promise<Conversation>;
  /** The workflows that fit a request, best first. Empty when nothing fits. */
  route(text: string): Promise<{ readonly workflow: string; readonly score: number }[]>;
  readonly inbox: Inbox;
  /** Ends a suspended call. As with a tool that throws, only a `ToolFailure` promises that a write changed nothing. */
  finishCall(idempotencyKey: string, end: { readonly result: unknown } | { readonly error: unknown }): Promise<void>;
  /** Deletes everything stored about one customer, and says how many conversations that was. `warn` hears of work that it cut off. */
  erase(customerId: CustomerId): Promise<{ readonly conversations: number }>;
  /** Waits for the turns that are under way, and lets go of the store. */
  close(): Promise<void>;
}

const RUNTIME = Symbol.for('heddle.runtime');
const START_KEYS = ['customerId', 'verified', 'workflow', 'inputs', 'locale', 'timeZone', 'currency'];
const MAX_CUSTOMER_ID_LENGTH = 200;

/** The runtime behind a `Heddle`, for the package's other parts. */
export function runtimeOf(heddle: Heddle): Runtime {
  const runtime: Runtime | undefined = isObject(heddle) ? Reflect.get(heddle, RUNTIME) : undefined;
  if (!runtime) throw new HeddleError('That is no Heddle. Pass what `await createHeddle(config)` returns.');
  return runtime;
}

function checkCustomerId(id: unknown, place: string): void {
  const fits =
    typeof id === 'number'
      ? Number.isFinite(id)
      : typeof id === 'string' && id.trim() !== '' && id.length <= MAX_CUSTOMER_ID_LENGTH;
  if (!fits)
    throw new HeddleError(
      `${place}: the customer's id must be a number, or a text of 1 to ${MAX_CUSTOMER_ID_LENGTH} characters.`,
    );
}

/** Refuses a claim that nothing could prove, if the conversation may lead to a workflow that acts on it. */
function checkProvable(project: Project, workflow: string | undefined): void {
  if (hasVerification(project)) return;
  const entries = workflow === undefined ? routableIn(project) : [sourceNamed(project, workflow).workflow];
  const needing = firstNeedingProof(entries, project.workflows);
  if (!needing) return;
  throw new HeddleError(
    `start: the customer's id is only a claim, which no workflow can prove, and ${needing.name} acts on it. ${WAYS_TO_PROVE}`,
  );
}

function firstInput({ project }: Runtime, options: StartOptions): Input {
  const { workflow, customerId, verified = false } = options;
  checkKeys(options, START_KEYS, 'start');
  for (const key of ['locale', 'timeZone', 'currency'] as const) checkSetting(key, options[key], 'start');
  if (customerId !== undefined) checkCustomerId(customerId, 'start');
  if (typeof verified !== 'boolean') throw new HeddleError('start: `verified` must be true or false.');
  if (customerId !== undefined && !verified) checkProvable(project, workflow);
  const inputs = resultAsJson(options.inputs ?? {});
  if (!isObject(inputs)) throw new HeddleError('start: `inputs` must be an object.');
  if (workflow !== undefined)
    checkKeys(inputs, sourceNamed(project, workflow).workflow.inputs, `start: the \`inputs\` of ${workflow}`);
  else if (Object.keys(inputs).length > 0)
    throw new HeddleError('start: `inputs` belong to a workflow. Name it with `workflow`.');
  return { type: 'start', workflow, inputs };
}

async function storedState(runtime: Runtime, id: string): Promise<State> {
  const snapshot = await runtime.store.snapshot(String(id));
  if (snapshot?.kind === CONVERSATION) return openState(runtime, snapshot);
  throw new HeddleError(
    `There is no conversation ${id} in this store. \`heddle conversations list\` shows those there are.`,
    'not-found',
  );
}

/** A conversation's state, after acting on a deadline that the scheduler has not come to yet. */
async function currentState(runtime: Runtime, id: string): Promise<State> {
  const { driver, context, project } = runtime;
  const state = await storedState(runtime, id);
  const now = project.settings.now();
  if (closedTooSoon(state, now)) await (await driver.submit(id, { body: { type: 'tick' } })).worked;
  else if ((wakeAt(state, context) ?? Infinity) > now || driver.isBusy(id)) return state;
  else await driver.wake(id);
  return storedState(runtime, id);
}

function conversationOf(runtime: Runtime, id: string): Conversation {
  return {
    id,
    send: (text, options) => runtime.intake.send(id, text, options?.id),
    latest: async () => copyReply((await currentState(runtime, id)).latest),
    events: async (options) => [...fromLog(await runtime.store.events(id, options))],
    // Only `step` writes to a conversation's stream.
    subscribe: (options) => follow(runtime, id, options) as AsyncIterableIterator<ConversationEvent>,
  };
}

function outcomeOf(end: Parameters<Heddle['finishCall']>[1], isWrite: boolean): CallOutcome {
  if (!('error' in end)) return { status: 'ok', result: resultAsJson(end.result) };
  const message = messageOf(end.error);
  if (isToolFailure(end.error)) return { status: 'failed', message, code: end.error.code };
  return { status: isWrite ? 'unknown' : 'failed', message };
}

async function finishCall(runtime: Runtime, key: string, end: Parameters<Heddle['finishCall']>[1]): Promise<void> {
  const id = key.slice(0, key.lastIndexOf(':'));
  const snapshot = await runtime.store.snapshot(id);
  if (!snapshot)
    throw new HeddleError(
      `No call has the key ${key}. Pass the \`idempotencyKey\` that the tool was given.`,
      'not-found',
    );
  const awaited = snapshot.kind === CONVERSATION ? awaitedCall(snapshot, key) : undefined;
  const body: Input = { type: 'finished', key, outcome: outcomeOf(end, (awaited?.call.effect ?? 'write') === 'write') };
  const { worked } = await runtime.driver.submit(id, { key: endingKey(key), body });
  // Otherwise it may be the tool itself that calls this, before it has returned, and the work waits for the tool.
  if (awaited?.suspended) await worked;
}

/** A conversation's id, from at least 20 random hexadecimal digits. */
export function newConversationId(digits = randomUUID().replaceAll('-', '')): string {
  return `c${digits.slice(-20)}`;
}

/** `Heddle.start`, for a caller that chooses the id and has records to save with it. One that exists stays as it is. */
export async function startConversation(
  runtime: Runtime,
  options: StartOptions,
  stream: { readonly id: string } & Pick<Commit, 'records'>,
): Promise<Conversation> {
  const first = firstInput(runtime, options);
  const { settings } = runtime.project;
  const { id } = stream;
  const {
    customerId,
    verified = false,
    locale = settings.locale,
    timeZone = settings.timeZone,
    currency = settings.currency,
  } = options;
  const state = initialState(
    { id, customerId, verified, locale, timeZone, currency: currency.toUpperCase() },
    settings.now(),
  );
  await runtime.driver.create(conversationMachine(runtime), stream, state, first);
  return conversationOf(runtime, id);
}

/** The public face of a runtime. */
export function heddleOf(runtime: Runtime): Heddle {
  const { driver, store } = runtime;
  const heddle: Heddle = {
    start: (options = {}) => startConversation(runtime, options, { id: newConversationId() }),
    async resume(id) {
      const { pending } = await currentState(runtime, id);
      const due = pending !== undefined || (await store.queued(id)).length > 0;
      if (due && !driver.isBusy(id)) await driver.wake(id);
      return conversationOf(runtime, id);
    },
    async route(text) {
      checkText(text, 'A request');
      const { ranking, verdict } = await runtime.router.route(text);
      return verdict === 'none' ? [] : ranking.map(({ workflow, score }) => ({ workflow, score }));
    },
    inbox: createInbox(runtime),
    finishCall: (key, end) => finishCall(runtime, String(key), end),
    async erase(customerId) {
      checkCustomerId(customerId, 'erase');
      return { conversations: (await eraseIn(runtime, { customer: String(customerId) })).streams.length };
    },
    close: () => runtime.close(),
  };
  return Object.defineProperty(heddle, RUNTIME, { value: runtime });
}

/** Starts a project. It rejects if the config is wrong or any workflow fails `check`. */
export async function createHeddle(config: Config = {}): Promise<Heddle> {
  const project = await loadProject(config);
  try {
    return heddleOf(await startRuntime(project));
  } catch (error) {
    await project.close();
    throw error;
  }
}
