import type { Input } from '../conversation/inputs.ts';
import type { InboxItem } from '../conversation/request.ts';
import { HeddleError } from '../errors.ts';
import { isList, isObject, type Json, sameJson } from '../json.ts';
import { secretAskedBy } from '../secrets/fields.ts';
import { withDots } from '../secrets/records.ts';
import { asksForReference } from '../secrets/references.ts';
import { everyItem } from '../store/paging.ts';
import type { RequestFilter } from '../store/store.ts';
import { resultAsJson } from '../tools/result.ts';
import { readValue } from '../values/read.ts';
import { checkText } from './intake.ts';
import type { Runtime } from './runtime.ts';
import type { About } from './vault.ts';

/** Who acts on a request. The log keeps the name. */
export interface By {
  readonly by: string;
}

/** The questions, approvals and hand-offs that wait for people. */
export interface Inbox {
  /** The open requests, oldest first. */
  list(filter?: { readonly team?: string | readonly string[]; readonly conversationId?: string }): Promise<InboxItem[]>;
  /** A request, open or not. */
  get(id: string): Promise<InboxItem>;
  /**
   * Answers with a value of the request's type, or with text that reads as one. A hand-off is handed back, with a last
   * message if the answer is a text, or closed with `{ close: true }`. Rejects if it is already answered or has expired.
   */
  answer(id: string, value: unknown, options: By): Promise<void>;
  /** Refuses to answer, which fails the step that asked. */
  decline(id: string, options: By & { readonly reason?: string }): Promise<void>;
  /** Tells the others that this person is dealing with it. Rejects if somebody else is. */
  claim(id: string, options: By): Promise<void>;
  release(id: string, options: By): Promise<void>;
  /** Writes to the customer of a hand-off, and claims it. Heddle stays silent until it is answered. */
  write(id: string, text: string, options: By): Promise<void>;
}

/** What a request says of its answer. A question for a password gets one, and a choice on offer is no secret. */
function aboutAnswer({ kind, question, type, choices }: InboxItem): About {
  if (kind === 'hand-off') return {};
  if (choices) return { isPublic: () => true };
  return {
    label: secretAskedBy({ name: 'answer', type, question }) ?? (asksForReference(question) ? 'reference' : undefined),
  };
}

function nameOf(options: Partial<By> | undefined): string {
  const by = options?.by;
  if (typeof by === 'string' && by.trim() !== '' && by.length <= 200) return by.trim();
  throw new HeddleError("Say who is acting, as in `{ by: 'sam' }`.");
}

function typedAnswer({ project }: Runtime, item: InboxItem, value: Json): Json {
  const { type, choices } = item;
  if (item.kind === 'hand-off' || ((type === 'text' || type === 'secret') && typeof value === 'string')) return value;
  if (type === 'yes/no' && typeof value === 'boolean') return value;
  const offered = (each: Json) => choices?.some((choice) => sameJson(choice.value, each));
  if (type === 'some of' ? isList(value) && value.length > 0 && value.every(offered) : offered(value)) return value;
  const { locale, timeZone, currency, now, types } = project.settings;
  const text = isList(value) || isObject(value) ? Object.values(value).join(', ') : String(value ?? '');
  const setting = { locale: typeof value === 'number' ? 'en-US' : locale, timeZone, currency, now: now() };
  const reading = readValue(text, { name: 'answer', type, choices, question: item.question }, setting, types);
  if (reading.status === 'read') return reading.value;
  const wanted = choices ? `${type} ${choices.map((choice) => choice.label).join(', ')}` : `of type ${type}`;
  throw new HeddleError(
    `Request ${item.id} needs an answer that is ${wanted}, and ${withDots(JSON.stringify(value)).slice(0, 80)} is not. It is still open.`,
  );
}

/** The inbox of a runtime. */
export function createInbox(runtime: Runtime): Inbox {
  const { store, driver } = runtime;
  const { now, warn } = runtime.project.settings;
  const isOverdue = ({ deadline }: InboxItem) => deadline !== undefined && Date.parse(deadline) <= now();

  async function get(id: string): Promise<InboxItem> {
    const item = await store.requests.get(String(id));
    if (!item) throw new HeddleError(`There is no request ${id}. List the inbox to see the open ones.`, 'not-found');
    return item.status === 'open' && isOverdue(item) ? { ...item, status: 'expired' } : item;
  }

  async function matching(filter: RequestFilter): Promise<InboxItem[]> {
    const items: InboxItem[] = [];
    for await (const item of everyItem((cursor) => store.requests.list({ ...filter, cursor }))) items.push(item);
    return items;
  }

  function refusal(item: InboxItem): HeddleError {
    const why = {
      open: `is claimed by ${item.claimedBy ?? 'nobody'}`,
      answered: `was already answered by ${item.answeredBy}`,
      declined: `was already declined by ${item.answeredBy}`,
      expired: 'has expired',
      withdrawn: 'was withdrawn',
    }[item.status];
    return new HeddleError(`Request ${item.id} ${why}, so nothing was changed.`, 'conflict');
  }

  async function open(id: string): Promise<InboxItem> {
    const item = await get(id);
    if (item.status !== 'open') throw refusal(item);
    return item;
  }

  /** The input is saved by now, so a failure to work on it is the scheduler's to mend, not the person's. */
  async function work(working: Promise<void>, stream: string): Promise<void> {
    await working.catch((error) => warn(`${stream}: ${error}`));
  }

  async function settle(item: InboxItem, body: Extract<Input, { type: 'answered' | 'declined' }>): Promise<void> {
    const outcome = {
      status: body.type,
      answer: body.type === 'answered' ? body.value : body.reason,
      by: body.by,
      at: now(),
    };
    if (!(await store.requests.settle(item.id, outcome, { body }))) throw refusal(await get(item.id));
    await work(driver.wake(item.conversationId), item.conversationId);
  }

  async function claim(id: string, by: string, release = false): Promise<InboxItem> {
    const item = await open(id);
    if (!(await store.requests.claim(item.id, by, release))) throw refusal(await get(id));
    return item;
  }

  return {
    get,
    async list({ team, conversationId } = {}) {
      const filter: RequestFilter = {
        status: 'open',
        teams: team === undefined ? undefined : [team].flat(),
        stream: conversationId,
        limit: 1000,
      };
      const items = await matching(filter);
      const due = items.filter((item) => isOverdue(item) && !driver.isBusy(item.conversationId));
      // A time-out may lead to another request, which belongs in this list.
      await Promise.all(due.map((item) => work(driver.wake(item.conversationId), item.conversationId)));
      return (due.length > 0 ? await matching(filter) : items).filter((item) => !isOverdue(item));
    },
    async answer(id, given, options) {
      const by = nameOf(options);
      const item = await open(id);
      const json = resultAsJson(given);
      checkText(typeof json === 'string' ? json : JSON.stringify(json), 'An answer');
      const value = typedAnswer(runtime, item, json);
      await settle(item, {
        type: 'answered',
        request: item.id,
        value: runtime.vault.conceal(item.conversationId, value, aboutAnswer(item)),
        by,
      });
    },
    async decline(id, options) {
      const by = nameOf(options);
      const reason = options.reason ?? '';
      checkText(reason, 'A reason');
      const item = await open(id);
      await settle(item, { type: 'declined', request: item.id, reason, by });
    },
    async claim(id, options) {
      await claim(id, nameOf(options));
    },
    async release(id, options) {
      await claim(id, nameOf(options), true);
    },
    async write(id, text, options) {
      const by = nameOf(options);
      checkText(text, 'A message');
      if ((await open(id)).kind !== 'hand-off')
        throw new HeddleError(`Request ${id} is no hand-off, so its customer cannot be written to. Answer it instead.`);
      const { conversationId, id: request } = await claim(id, by);
      const body: Input = { type: 'written', request, text, by };
      await work((await driver.submit(conversationId, { body })).worked, conversationId);
    },
  };
}
