import { randomUUID } from 'node:crypto';
import { provedCustomer } from '../conversation/engine/identity.ts';
import type { State } from '../conversation/state.ts';
import { Expiring } from '../expiring.ts';
import { canonical, isList, isObject, type Json, type JsonObject, own } from '../json.ts';
import { MAX_OWNED, type Sources, type Told } from '../understanding/reader.ts';
import { neededArguments, type Owned, type ToolSignature } from '../workflow/signature.ts';
import { makeCall } from './calls.ts';
import type { RecordKeeper, Runtime } from './runtime.ts';

const HELD = { ms: 10 * 60_000, conversations: 2000 };

type Read = { readonly result: Json } | { readonly failure: string };

/** The reads of one conversation, which count until its next write or until they are old. */
interface Held {
  readonly key: string;
  readonly since: number;
  readonly reads: Map<string, Promise<Read>>;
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

/** Reads customers' records for models, and keeps them in memory from one message to the next. */
export function createRecordKeeper(runtime: () => Runtime): RecordKeeper {
  const conversations = new Expiring<Held>(HELD.ms, HELD.conversations);

  function read(state: State, tool: string, given: JsonObject): Promise<Read> {
    const { project, context, closing } = runtime();
    const { now, factsMaxAge } = project.settings;
    const { customer, effect } = own(context.tools, tool) ?? {};
    const args = customer ? { ...given, [customer]: provedCustomer(state) } : given;
    // Live data counts for one message.
    const id = `${tool} ${canonical(args)} ${effect === 'lookup' ? '' : state.sequence}`;
    const key = `${provedCustomer(state)} ${state.writesStarted} ${state.written.length}`;
    const before = conversations.get(state.id);
    const held =
      before?.key === key && now() - before.since <= factsMaxAge ? before : { key, since: now(), reads: new Map() };
    conversations.set(state.id, held);
    const call = async (): Promise<Read> => {
      const outcome = await makeCall(runtime(), state, { tool, args, key: `${state.id}:${randomUUID()}` }, closing);
      if (outcome.status === 'ok') return { result: outcome.result };
      held.reads.delete(id);
      return { failure: `${tool} gave nothing for ${JSON.stringify(given)}.` };
    };
    const reading: Promise<Read> = held.reads.get(id) ?? call();
    held.reads.set(id, reading);
    return reading;
  }

  async function ownedIds(state: State, { source, path }: Owned): Promise<Json[]> {
    const listing = provedCustomer(state) === null ? undefined : await read(state, source, {});
    return listing && 'result' in listing ? valuesAt(listing.result, path) : [];
  }

  async function refusal(state: State, tool: string, args: Json): Promise<string | undefined> {
    const { owned } = own(runtime().context.tools, tool) ?? {};
    if (!owned) return undefined;
    const named = isObject(args) ? valuesAt(args, [owned.argument]) : [];
    const theirs = (await ownedIds(state, owned)).map(canonical);
    const isTheirs = named.length > 0 && named.every((id) => theirs.includes(canonical(id)));
    return isTheirs ? undefined : `${owned.argument} must be one of this customer's, as ${owned.source} lists them.`;
  }

  function recordsOf(state: State): Sources['records'] {
    const tools = Object.fromEntries(Object.entries(runtime().context.tools).filter(([, { tell }]) => tell));
    if (Object.keys(tools).length === 0) return undefined;
    if (provedCustomer(state) === null)
      return runtime().context.workflows.verifier === undefined ? undefined : 'unverified';

    async function look(tool: string, args: JsonObject): Promise<Told | string> {
      const signature = own(tools, tool);
      if (!signature) return `${JSON.stringify(tool)} is no look-up.`;
      const given = Object.fromEntries(Object.entries(args).filter(([name]) => name !== signature.customer));
      const refused = await refusal(state, tool, given);
      const found = refused === undefined ? await read(state, tool, given) : { failure: refused };
      return 'failure' in found ? found.failure : { tool, args: given, result: tellable(found.result, signature.tell) };
    }

    async function ownBy(tool: string, signature: ToolSignature): Promise<(Told | string)[]> {
      const { customer, owned } = signature;
      if (neededArguments(signature).some((name) => name !== owned?.argument)) return [];
      if (!owned) return customer ? [await look(tool, {})] : [];
      const ids = (await ownedIds(state, owned)).slice(0, MAX_OWNED);
      return Promise.all(ids.map((id) => look(tool, { [owned.argument]: id })));
    }

    return {
      tools,
      look,
      own: async () =>
        (await Promise.all(Object.entries(tools).map((each) => ownBy(...each))))
          .flat()
          .filter((each) => typeof each !== 'string'),
    };
  }

  return { recordsOf, refusal, forget: (id) => conversations.delete(id), close: () => conversations.close() };
}
