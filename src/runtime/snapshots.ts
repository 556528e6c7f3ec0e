import { STATE_VERSION, type State } from '../conversation/state.ts';
import { HeddleError } from '../errors.ts';
import type { Snapshot } from '../store/store.ts';
import type { Runtime } from './runtime.ts';

/** The kind of a conversation's stream. */
export const CONVERSATION = 'conversation';

/** The state in a conversation's snapshot. */
export function stateOf({ id, version, state }: Snapshot): State {
  if (version > STATE_VERSION) {
    throw new HeddleError(
      `Conversation ${id} was saved by a newer Heddle (format ${version}). Upgrade Heddle to go on with it.`,
    );
  }
  // Only `step` writes these snapshots, and the version says which format it wrote.
  return state as State;
}

/** The hashes of the workflow versions that a conversation's open tasks can run. */
export function pinnedByTasks(state: State): string[] {
  return state.tasks.flatMap((task) => Object.values(task.pins));
}

/** A snapshot's state, once the workflow versions that it pins are loaded. */
export async function openState({ versions }: Runtime, snapshot: Snapshot): Promise<State> {
  const state = stateOf(snapshot);
  const hashes = [...pinnedByTasks(state), ...(state.guide ? [state.guide.hash] : [])];
  for (const hash of hashes) if (!versions.has(hash)) await versions.load(hash);
  return state;
}
