import type { Call, EarlyFact } from '../conversation/calls.ts';
import type { Context } from '../conversation/context.ts';
import type { InputOf } from '../conversation/inputs.ts';
import type { Reply } from '../conversation/reply.ts';
import type { State } from '../conversation/state.ts';
import type { Json } from '../json.ts';
import type { Knowledge } from '../routing/knowledge.ts';
import type { Router } from '../routing/router.ts';
import type { Store } from '../store/store.ts';
import type { Matchers } from '../understanding/matchers.ts';
import type { Sources } from '../understanding/reader.ts';
import type { Workflow } from '../workflow/tree.ts';
import type { Versions } from './catalogue.ts';
import type { Driver } from './driver.ts';
import type { Project } from './project.ts';
import type { Vault } from './vault.ts';

const RUNTIME = Symbol.for('heddle.runtime');

/** Takes customers' messages in, and brings their replies back. */
export interface Intake {
  send(conversation: string, text: string, id?: string): Promise<Reply>;
  /** Words of the customer's that are no message, with their secrets hidden as a message's are. */
  mask(conversation: string, text: string): Promise<string>;
  /** Settles when the messages that this process has been given for a conversation are in its queue. */
  arrivals(conversation: string): Promise<unknown> | undefined;
  /** What the customer typed in a message that was hidden out of caution, if this process still has it. */
  original(conversation: string, key: string): string | undefined;
}

/** Personalizes tasks in the background. Until the claim is proved, what it finds exists in memory only. */
export interface LookAhead {
  /** Starts or drops work to suit the state, and returns a finished result that the conversation may now have. */
  observe(state: State): InputOf<'personalized'> | undefined;
  /** Whatever has come in so far. */
  soFar(state: State): InputOf<'personalized'>;
  /** The early look-up that a step is now asking for, if it was started. */
  join(state: State, call: Call): Promise<EarlyFact | undefined> | undefined;
  forget(conversation: string): void;
  close(): void;
}

/** A failure of a call that was not made. */
export type Refusal = { readonly code: string; readonly message: string };

/** What models may read of customers' records. */
export interface RecordKeeper {
  recordsOf(state: State): Sources['records'];
  /** Why a call may not be made: it names something that is not listed for whoever the customer is, or claims to be. */
  refusal(state: State, tool: string, args: Json): Promise<Refusal | undefined>;
  forget(conversation: string): void;
  close(): void;
}

/** The parts that are made from a project's files, and made again when those change. */
export interface Loaded {
  readonly project: Project;
  readonly context: Context;
  readonly router: Router;
  readonly knowledge: Knowledge;
  readonly matchers: Matchers;
  /** All that a message is read with. */
  readonly reading: Sources;
}

/** Everything behind one `Heddle`. The package's other parts build on it; users never see it. */
export interface Runtime extends Loaded {
  readonly store: Store;
  readonly driver: Driver;
  readonly versions: Versions;
  readonly vault: Vault;
  readonly lookAhead: LookAhead;
  readonly records: RecordKeeper;
  readonly intake: Intake;
  /** Aborted when closing begins. */
  readonly closing: AbortSignal;
  /** Reads the workflows and the knowledge again. If they fail `check` it throws, and the last good ones stay. */
  reload(): void;
  close(): Promise<void>;
}

/** The workflows that a request can lead to. */
export function routableIn({ workflows }: Pick<Project, 'workflows'>): Workflow[] {
  return workflows.filter((workflow) => !workflow.internal && workflow.role !== 'verify');
}

/** A call's context, with the runtime in it for a tool that is an extension. */
export function withRuntime<Context extends object>(context: Context, runtime: Runtime): Context {
  // Adding to a spread is several times slower.
  return Object.assign({}, context, { [RUNTIME]: runtime });
}

/** The runtime that makes a call. */
export function runtimeIn(context: object): Runtime | undefined {
  return Reflect.get(context, RUNTIME);
}
