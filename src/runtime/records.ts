import { randomUUID } from 'node:crypto';
import { provedCustomer } from '../conversation/engine/identity.ts';
import type { State } from '../conversation/state.ts';
import { Expiring } from '../expiring.ts';
import { canonical, isList, isObject, type Json, type JsonObject, own } from '../json.ts';
import { holdsHandle } from '../secrets/handles.ts';
import { MAX_OWNED, type Sources, type Told } from '../understanding/reader.ts';
import { neededArguments, type Owned, type ToolSignature } from '../workflow/signature.ts';
import { type Counted, makeCall } from './calls.ts';
import type { RecordKeeper, Refusal, Runtime } from './runtime.ts';

const HELD = { ms: 10 * 60_000, conversations: 2000 };

/** The reads of one conversation, which count until its next write or until they are old. A failed one is `undefined`. */
interface Held {
  readonly key: string;
  readonly since: number;
  readonly reads: Map<string, Promise<Json | undefined>>;
}

/** The values at a path, through every list on the way. */
function valuesAt(value: Json, path: readonly string[]): Json[] {
  if (isList(value)) return value.flatMap((item) => valuesAt(item, path));
  const [key, ...rest] = path;
  if (key === undefined) return value === null ? [] : [value];
  return isObject(value) ? valuesAt(own(value, key) ?? null, rest) : [];
}

/** The part of a result that may be told. */
function tellable(result: Json, tell: ToolSignature['tell']): Json {
  if (tell === true) return result;
  if (isList(result)) return result.map((item) => tellable(item, tell));
  return isObject(result) ? Object.fromEntries(Object.entries(result).filter(([key]) => tell?.includes(key))) : null;
}

/** Whether an argument names nothing but things of a list. */
function isAmong(ids: readonly Json[], args: Json, { argument }: Owned): boolean {
  const [named, theirs] = [isObject(args) ? valuesAt(args, [argument]) : [], new Set(ids.map(canonical))];
  return named.length > 0 && named.every((id) => theirs.has(canonical(id)));
}

function notTheirs({ argument, source }: Owned): string {
  return `${argument} must be one of this customer's, as ${source} lists them.`;
}

/** Reads customers' records, and keeps them in memory from one message to the next. */
export function createRecordKeeper(runtime: () => Runtime): RecordKeeper {
  const conversations = new Expiring<Held>(HELD.ms, HELD.conversations);

  function heldFor({ id, identity, writesStarted, written }: State): Held {
    const { now, factsMaxAge } = runtime().project.settings;
    const key = `${identity.status === 'unproved'} ${identity.claim} ${writesStarted} ${written.length}`;
    const before = conversations.get(id);
    const held =
      before?.key === key && now() - before.since <= factsMaxAge ? before : { key, since: now(), reads: new Map() };
    conversations.set(id, held);
    return held;
  }

  function read(
    state: State,
    tool: string,
    given: JsonObject,
    counted: Counted,
    afresh = false,
  ): Promise<Json | undefined> {
    const { customer, effect } = own(runtime().context.tools, tool) ?? {};
    const args = customer ? { ...given, [customer]: state.identity.claim } : given;
    // Live data counts for one message.
    const id = `${tool} ${canonical(args)} ${effect === 'lookup' ? '' : state.sequence}`;
    const { reads } = heldFor(state);
    const call = async () => {
      const key = `${state.id}:${randomUUID()}`;
      const outcome = await makeCall(runtime(), state, { tool, args, key }, runtime().closing, counted);
      if (outcome.status !== 'ok') reads.delete(id);
      return outcome.status === 'ok' ? outcome.result : undefined;
    };
    const reading = (!afresh && reads.get(id)) || call();
    reads.set(id, reading);
    return reading;
  }

  async function ownedIds(state: State, { source, path }: Owned, afresh = false): Promise<Json[] | undefined> {
    const listing = await read(state, source, {}, 'not', afresh);
    return listing === undefined ? undefined : valuesAt(listing, path);
  }

  async function refusal(state: State, tool: string, args: Json): Promise<Refusal | undefined> {
    const { owned } = own(runtime().context.tools, tool) ?? {};
    if (!owned || (state.identity.claim !== null && isAmong((await ownedIds(state, owned)) ?? [], args, owned)))
      return undefined;
    // The list may have grown since it was read.
    const ids = state.identity.claim === null ? [] : await ownedIds(state, owned, true);
    if (!ids)
      return { code: 'tool', message: `${owned.source} failed, so it is not known whose ${owned.argument} this is.` };
    return isAmong(ids, args, owned) ? undefined : { code: 'not-theirs', message: notTheirs(owned) };
  }

  function recordsOf(state: State): Sources['records'] {
    const { tools: all, workflows } = runtime().context;
    const tools = Object.fromEntries(Object.entries(all).filter(([, { tell }]) => tell));
    if (Object.keys(tools).length === 0) return undefined;
    if (provedCustomer(state) === null) return workflows.verifier === undefined ? undefined : 'unverified';

    async function look(tool: string, asked: JsonObject): Promise<Told | string> {
      const signature = own(tools, tool);
      if (!signature) return `${JSON.stringify(tool)} is no look-up.`;
      const { customer, owned, tell } = signature;
      const args = Object.fromEntries(Object.entries(asked).filter(([name]) => name !== customer));
      if (Object.entries(args).some(([name, value]) => name !== owned?.argument && holdsHandle(value)))
        return 'A secret cannot be looked up.';
      if (owned && !isAmong((await ownedIds(state, owned)) ?? [], args, owned)) return notTheirs(owned);
      const result = await read(state, tool, args, 'apart');
      if (result === undefined) return `${tool} gave nothing for ${JSON.stringify(args)}.`;
      return { tool, args, result: tellable(result, tell) };
    }

    async function ownBy(tool: string, signature: ToolSignature): Promise<(Told | string)[]> {
      const { customer, owned } = signature;
      if (neededArguments(signature).some((name) => name !== owned?.argument)) return [];
      if (!owned) return customer ? [await look(tool, {})] : [];
      const ids = (await ownedIds(state, owned))?.slice(0, MAX_OWNED) ?? [];
      return Promise.all(ids.map((id) => look(tool, { [owned.argument]: id })));
    }

    async function ownRecords(): Promise<Told[]> {
      const found = await Promise.all(Object.entries(tools).map((each) => ownBy(...each)));
      return found.flat().filter((each) => typeof each !== 'string');
    }

    return { tools, look, own: ownRecords };
  }

  return { recordsOf, refusal, forget: (id) => conversations.delete(id), close: () => conversations.close() };
}
