import { wakeAt } from '../conversation/deadlines.ts';
import { toLog } from '../conversation/events.ts';
import type { Input } from '../conversation/inputs.ts';
import { statusOf } from '../conversation/speech.ts';
import { STATE_VERSION, type State } from '../conversation/state.ts';
import { step } from '../conversation/step.ts';
import { messageOf } from '../errors.ts';
import { perform } from './effects.ts';
import { readQueued } from './intake.ts';
import type { Machine, Need } from './machine.ts';
import type { Runtime } from './runtime.ts';
import { CONVERSATION, openState } from './snapshots.ts';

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
      const { events, replies, opened, ended, counts } = transition;
      return { state: transition.state, events: toLog(events), replies, opened, ended, counts };
    },
    needs,
    perform: (state) => perform(runtime, state, state.pending ?? { type: 'write-next' }),
    observe: (state) => lookAhead.observe(state),
    overtaken: ({ pending }, result) =>
      pending?.type === 'call' && result.type === 'called'
        ? { type: 'finished', key: pending.call.key, outcome: result.outcome }
        : undefined,
    async prepare({ id }) {
      await versions.save();
      // A message that was sent before this commit has not seen it, and must not be overtaken by a write.
      await runtime.intake.arrivals(id);
    },
    describe: (state) => ({
      customer: state.claim === null ? undefined : String(state.claim),
      status: statusOf(state),
      workflow: state.workflow,
      title: state.title,
      sequence: state.sequence,
      wakeAt: wakeAt(state, runtime.context),
    }),
  };
}
