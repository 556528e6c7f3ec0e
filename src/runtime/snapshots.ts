import type { Call } from '../conversation/calls.ts';
import { fromLog } from '../conversation/events.ts';
import type { Reply } from '../conversation/reply.ts';
import { STATE_VERSION, type State } from '../conversation/state.ts';
import type { State1 } from '../conversation/stored/format-1.ts';
import { fromFormat1 } from '../conversation/stored/from-1.ts';
import { HeddleError } from '../errors.ts';
import type { Snapshot } from '../store/store.ts';
import type { Runtime } from './runtime.ts';

/** The kind of a conversation's stream. */
export const CONVERSATION = 'conversation';

function storedIn({ id, version, state }: Snapshot): State | State1 {
  if (version > STATE_VERSION) {
    throw new HeddleError(
      `Conversation ${id} was saved by a newer Heddle (format ${version}). Upgrade Heddle to go on with it.`,
    );
  }
  // Only `step` writes these snapshots, and the version says which format it wrote.
  return state as State | State1;
}

/** The hashes of the workflow versions that a stored conversation's open tasks can run. */
export function pinnedByTasks(snapshot: Snapshot): string[] {
  return storedIn(snapshot).tasks.flatMap((task) => Object.values(task.pins));
}

/** The last reply of a stored conversation. */
export function latestIn(snapshot: Snapshot): Reply {
  return storedIn(snapshot).latest;
}

/** The call with this key, if a stored conversation is making it or waits for it to be finished. */
export function awaitedCall(
  snapshot: Snapshot,
  key: string,
): { readonly call: Call; readonly suspended: boolean } | undefined {
  const { pending, tasks } = storedIn(snapshot);
  if (pending?.type === 'call' && pending.call.key === key) return { call: pending.call, suspended: false };
  for (const { wait } of tasks)
    if (wait?.kind === 'suspended' && wait.call.key === key && !wait.outcome)
      return { call: wait.call, suspended: true };
  return undefined;
}

/** A snapshot's state in today's format, once the workflow versions that it pins are loaded. */
export async function openState({ versions, context, store }: Runtime, snapshot: Snapshot): Promise<State> {
  const stored = storedIn(snapshot);
  for (const hash of pinnedByTasks(snapshot)) if (!versions.has(hash)) await versions.load(hash);
  const state = 'identity' in stored ? stored : fromFormat1(stored, context, fromLog(await store.events(snapshot.id)));
  // An earlier release may have stopped while it asked a model for a `Call`. After an effect that changes nothing, code makes it.
  const goal: string | undefined = state.pending?.type === 'act' ? state.pending.assignment.goal.kind : undefined;
  return goal === 'call' ? { ...state, pending: { type: 'personalize' } } : state;
}
