import type { LogEvent } from '../conversation/log.ts';
import type { Commit, QueuedInput, Snapshot, StreamInfo } from '../store/store.ts';

/** The inputs that the runtime itself gives to every machine. */
export type Prompting = { readonly type: 'tick' | 'recover' | 'proceed' };

/** A machine's next state, and all that is stored with it. */
export interface Change<State> extends Pick<Commit, 'replies' | 'opened' | 'revised' | 'ended' | 'sends' | 'counts'> {
  readonly state: State;
  readonly events: readonly LogEvent[];
}

/**
 * What a state needs next.
 * - `input`: nothing, until input or a deadline comes.
 * - `clearance`: unread input if there is any, and else `proceed`, whose commit fails if input has come meanwhile.
 * - `answer`: an effect that is over at once, with no commit before it.
 * - `read`: an effect that can be done again after a crash.
 * - `write`: an effect that must be committed first. After a crash the machine gets `recover`.
 */
export type Need = 'input' | 'clearance' | 'answer' | 'read' | 'write';

/** What lists show of a stream. */
export type Listing = Pick<StreamInfo, 'workflow' | 'title'>;

/** One kind of durable stream, such as a conversation or a team chat: a pure `step`, and how its effects are performed. */
export interface Machine<State, Input> {
  readonly kind: string;
  /** The version of the state's format. */
  readonly version: number;
  /** The state of a snapshot, with all that `step` needs for it loaded. */
  open(snapshot: Snapshot): Promise<State>;
  /** Queued input as `step` takes it. */
  read(state: State, queued: QueuedInput): Input | Promise<Input>;
  step(state: State, input: Input | Prompting): Change<State>;
  needs(state: State): Need;
  /** Performs the pending effect. It rejects only when the store does. */
  perform(state: State): Promise<Input>;
  /** Whether a read that gave this result asked nothing of a tool or a model, so that it needs no commit of its own. */
  wasLocal?(result: Input): boolean;
  /** Sees every state. It may start background work, and return a result of it that is ready. */
  observe?(state: State): Input | undefined;
  /** What to queue when a write's result could not be committed because another worker has taken over. */
  overtaken?(state: State, result: Input): Input | undefined;
  /** Runs before each commit. */
  prepare?(state: State): Promise<unknown> | undefined;
  describe(state: State): Pick<StreamInfo, 'customer' | 'status' | 'sequence'> & { readonly wakeAt?: number };
  /** What lists show of a stream after a commit, given what they showed before it. */
  listing(state: State, events: readonly LogEvent[], before: Listing): Listing;
}
