import { HeddleError, messageOf } from '../errors.ts';
import type { Machine, Need } from '../runtime/machine.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Snapshot } from '../store/store.ts';
import { clip } from './asking.ts';
import type { Cast } from './cast.ts';
import { perform } from './effects.ts';
import {
  type Input,
  initialState,
  isWaiting,
  type Origin,
  STATE_VERSION,
  type State,
  statusOf,
  TEAM,
} from './state.ts';
import { step } from './step.ts';

const TITLE_LENGTH = 80;

/** How soon another process takes up a chat that this one left between two turns. */
const HAND_OVER_MS = 100;

/** The state in a team chat's snapshot. */
export function chatStateOf({ id, version, state }: Snapshot): State {
  if (version > STATE_VERSION)
    throw new HeddleError(`Team chat ${id} has the format ${version}, which is too new. Upgrade Heddle to go on.`);
  // Only the team's `step` writes these snapshots.
  return state as State;
}

/** Saves a new chat together with its first message, and does no work on it. One that exists stays as it is. */
export async function createChat(
  { store, project }: Runtime,
  origin: Origin,
  first: readonly Input[],
): Promise<boolean> {
  const { id, parent, team } = origin;
  const now = project.settings.now();
  const listing = { id, parent, kind: TEAM, workflow: team, status: 'running', createdAt: now, updatedAt: now };
  const { status } = await store.commit({
    snapshot: { ...listing, sequence: 0, revision: 1, version: STATE_VERSION, state: initialState(origin) },
    events: [],
    sends: first.map((body) => ({ stream: id, body })),
  });
  return status === 'saved';
}

/** Team chats, as the driver runs them. */
export function teamMachine(runtime: Runtime, castNamed: (team: string) => Cast): Machine<State, Input> {
  const { now } = runtime.project.settings;
  const isLeaving = ({ wait }: State) => wait?.kind === 'turn' && runtime.closing.aborted;

  function needs(state: State): Need {
    const { wait } = state;
    if (!wait || isWaiting(state) || isLeaving(state)) return 'input';
    if (wait.kind === 'turn') return 'clearance';
    return wait.kind === 'code' || (wait.kind === 'call' && wait.isWrite) ? 'write' : 'read';
  }

  return {
    kind: TEAM,
    version: STATE_VERSION,
    async open(snapshot) {
      const state = chatStateOf(snapshot);
      // A process without this team must leave the chat to one that has it.
      castNamed(state.team);
      return state;
    },
    // Only this package queues input for a team chat.
    read: (_, { body }) => body as Input,
    step(state, input) {
      const context = { ...castNamed(state.team), now: now() };
      try {
        return step(state, input, context);
      } catch (error) {
        return step(state, { type: 'failed', error: messageOf(error) }, context);
      }
    },
    needs,
    perform: (state) => perform(runtime, castNamed(state.team), state),
    overtaken: ({ wait }, result) =>
      wait?.kind === 'call' && result.type === 'called' && result.outcome.status !== 'suspended'
        ? { type: 'finished', key: wait.key, outcome: result.outcome }
        : undefined,
    listing: (state) => ({ workflow: state.team, title: clip(state.messages[0]?.text ?? '', TITLE_LENGTH) }),
    describe: (state) => ({
      status: statusOf(state),
      sequence: state.sequence,
      wakeAt: isLeaving(state)
        ? now() + HAND_OVER_MS
        : state.wait && 'deadline' in state.wait
          ? state.wait.deadline
          : undefined,
    }),
  };
}
