import { fromLog, toLog } from '../conversation/events.ts';
import type { Input } from '../conversation/inputs.ts';
import type { LogEvent } from '../conversation/log.ts';
import { statusOf } from '../conversation/speech/turns.ts';
import { STATE_VERSION, type State } from '../conversation/state.ts';
import { step } from '../conversation/step.ts';
import { wakeAt } from '../conversation/tasks/deadlines.ts';
import { messageOf } from '../errors.ts';
import { hideHandles } from '../secrets/handles.ts';
import { perform } from './effects.ts';
import { readQueued } from './intake.ts';
import type { Listing, Machine, Need } from './machine.ts';
import type { Runtime } from './runtime.ts';
import { CONVERSATION, openState } from './snapshots.ts';

const TITLE_LENGTH = 120;

/** A conversation is listed under its first message, and the request that it is on or was on last. */
function listing(state: State, events: readonly LogEvent[], before: Listing): Listing {
  let { title, workflow } = before;
  for (const { type, from, data } of fromLog(events)) {
    if (type === 'message' && from === 'customer') title ??= hideHandles(data.text).slice(0, TITLE_LENGTH);
    else if (type === 'task.started' && data.role === 'request') workflow = data.workflow;
  }
  return { title, workflow: state.tasks.findLast(({ role }) => role === 'request')?.workflow ?? workflow };
}

function needs({ pending }: State): Need {
  if (!pending) return 'input';
  if (pending.type === 'write-next') return 'clearance';
  if (pending.type === 'personalize') return 'answer';
  return pending.type === 'call' && pending.call.effect === 'write' ? 'write' : 'read';
}

/** Conversations, as the driver runs them. */
export function conversationMachine(runtime: Runtime): Machine<State, Input> {
  const { versions, lookAhead } = runtime;
  const { now, warn } = runtime.project.settings;
  return {
    kind: CONVERSATION,
    version: STATE_VERSION,
    open: (snapshot) => openState(runtime, snapshot),
    read: (state, queued) => readQueued(runtime, state, queued),
    step(state, input) {
      let transition: ReturnType<typeof step>;
      try {
        transition = step(state, input, runtime.context, now());
      } catch (error) {
        warn(`${state.id} is handed off after an error: ${error instanceof Error ? error.stack : error}`);
        const heard = input.type === 'message' ? input : undefined;
        transition = step(
          state,
          { type: 'fault', reason: `Heddle failed: ${messageOf(error)}`, heard },
          runtime.context,
          now(),
        );
      }
      const { events, replies, opened, revised, ended, counts } = transition;
      return { state: transition.state, events: toLog(events), replies, opened, revised, ended, counts };
    },
    needs,
    perform: (state) => perform(runtime, state, state.pending ?? { type: 'write-next' }),
    wasLocal: ({ type, usage }) => type === 'understood' && usage === undefined,
    observe: (state) => lookAhead.observe(state),
    overtaken: ({ pending }, result) =>
      pending?.type === 'call' && result.type === 'called'
        ? { type: 'finished', key: pending.call.key, outcome: result.outcome }
        : undefined,
    prepare({ id }) {
      // A message that was sent before this commit has not seen it, and must not be overtaken by a write.
      const arrivals = () => runtime.intake.arrivals(id);
      return versions.save()?.then(arrivals) ?? arrivals();
    },
    listing,
    describe: (state) => ({
      customer: state.identity.claim === null ? undefined : String(state.identity.claim),
      status: statusOf(state),
      sequence: state.sequence,
      wakeAt: wakeAt(state, runtime.context),
    }),
  };
}
