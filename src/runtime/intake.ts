import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { secrecyOf } from '../conversation/dialogue/secrecy.ts';
import type { Input } from '../conversation/inputs.ts';
import { copyReply, type Reply } from '../conversation/reply.ts';
import type { State } from '../conversation/state.ts';
import { HeddleError } from '../errors.ts';
import { createPacing } from '../pacing.ts';
import type { Found } from '../secrets/found.ts';
import { findInMessage } from '../secrets/message.ts';
import type { QueuedInput } from '../store/store.ts';
import { ANYTHING, askableIn, expectingIn } from './expecting.ts';
import type { Intake, Runtime } from './runtime.ts';
import { openState } from './snapshots.ts';

/** The longest message, in characters. */
export const MAX_MESSAGE_LENGTH = 20_000;

/** Nothing else runs while a message is masked and read. At this rate, long ones take a few hundredths of the process. */
const PACED = { characters: 2000, perSecond: 25_000 };

const MAX_ID_LENGTH = 200;
/** How often a process that waits for another's reply offers to take the conversation over. */
const OFFER_MS = 1000;

/** A message as it is queued. `cautious` says that more was hidden than may be needed, since a secret might be asked for by then. */
type Queued = {
  readonly type: 'message';
  readonly key: string;
  readonly text: string;
  readonly at: number;
  readonly cautious?: boolean;
};

/** Throws unless this is text of a length that Heddle takes. */
export function checkText(text: unknown, what: string): asserts text is string {
  if (typeof text !== 'string')
    throw new HeddleError(`${what} must be a text, not ${text === null ? 'null' : typeof text}.`);
  if (text.length <= MAX_MESSAGE_LENGTH) return;
  throw new HeddleError(
    `${what} has ${text.length} characters, and the limit is ${MAX_MESSAGE_LENGTH}. Send it in parts.`,
    'too-large',
  );
}

function foundIn({ context, project }: Runtime, state: State, text: string): Found[] {
  return findInMessage(text, expectingIn(state, context, project.settings.now(), text));
}

/** Queued input as `step` takes it. Only now is it certain which question a message answers. */
export function readQueued(runtime: Runtime, state: State, { body, seen }: QueuedInput): Input {
  // Only this module and the inbox queue input for a conversation.
  const input = body as Queued | Exclude<Input, { type: 'message' }>;
  if (input.type !== 'message') return input;
  const { key, at, cautious } = input;
  const typed = cautious ? runtime.intake.original(state.id, key) : undefined;
  const text =
    typed === undefined ? input.text : runtime.vault.concealMessage(state.id, typed, foundIn(runtime, state, typed));
  return { type: 'message', key, at, seen, text };
}

/** The intake of one process. */
export function createIntake(runtime: () => Runtime): Intake {
  /** For each conversation, the last message on its way into the queue, so that messages keep their order. */
  const arriving = new Map<string, Promise<unknown>>();
  const waiting = new Map<string, Set<(reply: Reply) => void>>();
  const originals = new Map<string, string>();
  const pace = createPacing(PACED.characters, PACED.perSecond);
  let listening = false;

  async function hide(conversation: string, key: string, typed: string): Promise<Pick<Queued, 'text' | 'cautious'>> {
    const { store, vault, driver, project, context } = runtime();
    // Nobody may write a handle themselves, nor the half of one.
    const text = typed.replace(/⟦(?=code|card|secret)/g, '[');
    const most = findInMessage(text, ANYTHING);
    if (most.length === 0) return { text: vault.concealMessage(conversation, text, []) };
    const unseen = askableIn(project.workflows);
    // Read in this order, input that is handled in between shows in one or the other.
    const queued = unseen && (driver.isBusy(conversation) || (await store.queued(conversation)).length > 0);
    const snapshot = await store.snapshot(conversation);
    if (!snapshot) return { text: vault.concealMessage(conversation, text, most, true) };
    const state = await openState(runtime(), snapshot);
    if (!unseen || !(queued || secrecyOf(state, context).busy))
      return { text: vault.concealMessage(conversation, text, foundIn(runtime(), state, text)) };
    originals.set(`${conversation} ${key}`, text);
    const now = expectingIn(state, context, project.settings.now(), text);
    const found = findInMessage(text, {
      ...now,
      asked: [...(now.asked ?? []), ...unseen.asked],
      alone: now.alone || unseen.alone,
    });
    return { text: vault.concealMessage(conversation, text, found, true), cautious: true };
  }

  async function enqueue(conversation: string, key: string, text: string) {
    const { driver, project } = runtime();
    const at = project.settings.now();
    const pause = pace(text.length);
    if (pause) await pause;
    const body: Queued = { type: 'message', key, at, ...(await hide(conversation, key, text)) };
    return driver.submit(conversation, { key, body });
  }

  /** For a message that another process handles, or has handled. That process may die, so this one keeps offering to. */
  async function fromStore(conversation: string, key: string, settled: () => boolean): Promise<Reply | undefined> {
    if (settled()) return undefined;
    const { store, driver } = runtime();
    // Replies are stored as `step` made them.
    const stored = () => store.reply(conversation, key) as Promise<Reply | undefined>;
    let reply = await stored();
    if (reply) return reply;
    let notice = () => {};
    const unwatch = store.watch(conversation, () => notice());
    let changed = Promise.resolve();
    try {
      while (!reply && !settled()) {
        await Promise.race([changed, sleep(OFFER_MS, undefined, { ref: false })]);
        changed = new Promise((resolve) => {
          notice = resolve;
        });
        if (!(await store.snapshot(conversation)))
          throw new HeddleError(`Conversation ${conversation} has been erased.`, 'not-found');
        reply = await stored();
        if (!reply) await driver.wake(conversation);
      }
      return reply;
    } finally {
      unwatch();
    }
  }

  function listen(): void {
    listening = true;
    runtime().driver.onCommit(({ snapshot, replies = [] }) => {
      // Only conversations' replies are waited for here.
      for (const { key, reply } of replies)
        for (const resolve of waiting.get(`${snapshot.id} ${key}`) ?? []) resolve(reply as Reply);
    });
  }

  async function send(conversation: string, text: string, key: string = randomUUID()): Promise<Reply> {
    checkText(text, 'A message');
    if (typeof key !== 'string' || key === '' || key.length > MAX_ID_LENGTH || /\p{Cc}/u.test(key)) {
      throw new HeddleError(`A message's id must be one line of 1 to ${MAX_ID_LENGTH} characters.`);
    }
    if (!listening) listen();
    const name = `${conversation} ${key}`;
    const listeners = waiting.get(name) ?? new Set();
    waiting.set(name, listeners);
    const before = arriving.get(conversation);
    const arrival = before ? before.then(() => enqueue(conversation, key, text)) : enqueue(conversation, key, text);
    const arrived: Promise<unknown> = arrival
      .catch(() => {})
      .then(() => arriving.get(conversation) === arrived && arriving.delete(conversation));
    arriving.set(conversation, arrived);
    let answer: ((reply: Reply) => void) | undefined;
    let settled = false;
    try {
      return await new Promise<Reply>((resolve, reject) => {
        answer = (reply) => {
          settled = true;
          resolve(copyReply(reply));
        };
        listeners.add(answer);
        arrival
          .then(async ({ duplicate, worked }) => {
            if (!duplicate) await worked;
            const reply = await fromStore(conversation, key, () => settled);
            if (reply) resolve(reply);
          })
          .catch(reject);
      });
    } finally {
      if (answer) listeners.delete(answer);
      if (listeners.size === 0) {
        waiting.delete(name);
        originals.delete(name);
      }
    }
  }

  return {
    send,
    async mask(conversation, text) {
      const key = randomUUID();
      return (await hide(conversation, key, text).finally(() => originals.delete(`${conversation} ${key}`))).text;
    },
    arrivals: (conversation) => arriving.get(conversation),
    original: (conversation, key) => originals.get(`${conversation} ${key}`),
  };
}
