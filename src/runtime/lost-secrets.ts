import type { CallOutcome } from '../conversation/calls.ts';
import type { LogEvent } from '../conversation/log.ts';
import { isObject, type Json, type JsonObject, own } from '../json.ts';
import type { Known } from '../secrets/echoes.ts';
import { handlesIn, kindOfHandle, sameSecret } from '../secrets/handles.ts';
import type { Tool } from '../tools/tool.ts';
import type { Runtime } from './runtime.ts';

/** Makes a read again. The secrets in its own arguments may be sought among the `earlier` events. */
export type Reread = (tool: Tool, args: JsonObject, key: string, earlier: readonly LogEvent[]) => Promise<CallOutcome>;

/** What a new result has in the place of a handle in the old one. Lists may change their order, so none is entered. */
function inSamePlace(handle: string, before: Json, now: Json): string[] {
  if (before === handle) return typeof now === 'string' && kindOfHandle(now) === kindOfHandle(handle) ? [now] : [];
  if (!isObject(before) || !isObject(now)) return [];
  return Object.entries(before).flatMap(([key, item]) => inSamePlace(handle, item, own(now, key) ?? null));
}

/** The handle in a new result for what an old result's handle stood for. A card must be the only one that ends so. */
function counterpartOf(handle: string, before: Json, now: Json): string | undefined {
  const alike = (result: Json) =>
    handlesIn(result).filter(
      (each) => kindOfHandle(each) === kindOfHandle(handle) && sameSecret(each, handle) !== false,
    );
  const same = alike(now).filter((each) => sameSecret(each, handle));
  if (same.length > 0) return same.includes(handle) ? handle : same[0];
  if (kindOfHandle(handle) !== 'card') return inSamePlace(handle, before, now)[0];
  const isOneCard = ([first, ...others]: string[]) => first && others.every((each) => sameSecret(each, first));
  return isOneCard(alike(before)) && isOneCard(alike(now)) ? alike(now)[0] : undefined;
}

async function readAgain({ project }: Runtime, handle: string, events: readonly LogEvent[], reread: Reread) {
  // Whoever gave the secret first must give it again. Otherwise a tool's copy could stand in for a customer's proof.
  const at = events.findIndex(({ data }) => JSON.stringify(data).includes(handle));
  const { type, data } = events[at] ?? {};
  if (type !== 'tool.called' || !isObject(data) || !isObject(data.args)) return undefined;
  const tool = own(project.tools, String(data.tool));
  if (!tool || (tool.effect ?? 'write') === 'write') return undefined;
  const outcome = await reread(tool, data.args, String(data.key), events.slice(0, at));
  return outcome.status === 'ok' ? counterpartOf(handle, data.result ?? null, outcome.result) : undefined;
}

/**
 * The secrets behind the handles in a call's arguments. One that a read gave, and that went with a restart or a long wait,
 * is read again. `undefined` when one cannot be had.
 */
export async function secretsFor(
  runtime: Runtime,
  stream: string,
  args: JsonObject,
  reread: Reread,
  earlier?: readonly LogEvent[],
): Promise<Known[] | undefined> {
  const { vault, store } = runtime;
  const known: Known[] = [];
  let events = earlier;
  for (const handle of handlesIn(args)) {
    let held = await vault.secretsIn(stream, handle);
    if (!held) {
      events ??= await store.events(stream);
      const counterpart = await readAgain(runtime, handle, events, reread);
      held = counterpart === undefined ? undefined : await vault.secretsIn(stream, counterpart);
    }
    if (!held) return undefined;
    known.push(...held.map(([, secret]): Known => [handle, secret]));
  }
  return known;
}
