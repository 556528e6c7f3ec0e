import type { Json, JsonObject } from '../json.ts';
import type { Field } from '../values/field.ts';
import type { Target } from '../workflow/flow.ts';
import type { Section } from '../workflow/tree.ts';
import type { Call, CallOutcome, EarlyFact } from './calls.ts';
import type { Asides, Exchange } from './effects.ts';

// Part of the stored format: see state.ts.

/** How a workflow ended. */
export type Outcome = 'completed' | 'cancelled' | 'failed' | 'handed-off';

/** Why a step failed, as workflows see it in `error`. */
export type Failure = { readonly message: string; readonly code: string };

/** Where a value came from: the serial numbers of the bindings, facts and approvals that feed it. */
export type Sources = readonly number[];

/** A model's work on an open step or an open condition. */
export interface OpenWork {
  /** The arm of an `If` that is being decided. */
  readonly arm?: number;
  readonly trail: readonly Exchange[];
  readonly actions: number;
  readonly refusals: number;
  /** What came with the call that is under way. */
  readonly asides?: Asides;
}

/** A loop that is running. */
export interface Loop {
  readonly round: number;
  readonly items: readonly Json[];
  readonly sources: Sources;
  /** The last serial number from before the loop. */
  readonly since: number;
  /** For each `Ask` in it: in how many rounds it has asked, and the last of them. */
  readonly asked?: Readonly<Record<string, { readonly times: number; readonly last: number }>>;
}

/** One running workflow: a task's own, or one that it `Run`s. */
export interface Frame {
  readonly id: number;
  /** The workflow's content hash. */
  readonly hash: string;
  line: Target;
  section: Section['role'];
  variables: JsonObject;
  /** The serial number of each variable's binding. That of an answer is the answer's own. */
  bindings: Readonly<Record<string, number>>;
  /** Each variable's sources, its own binding among them. */
  sources: Readonly<Record<string, Sources>>;
  /** What has chosen the way through this workflow so far. */
  tested: Sources;
  /** The serial number at which a model last chose the way. */
  modelChoseAt?: number;
  loops: Readonly<Record<number, Loop>>;
  /** The lines reached so far, each once. */
  path: readonly number[];
  open?: OpenWork;
  outcome?: Outcome;
  /** The line at which the main steps were left. */
  leftAt?: number;
  /** The value of `Stop with`. */
  result?: { readonly value: Json; readonly sources: Sources };
  /** `handled` says that `On failure` has dealt with it. */
  failure?: Failure & { readonly handled: boolean };
}

/** `sure` if the whole message was that value. A guess is `confirmed` once the customer has seen it and said yes. */
export type Certainty = 'sure' | 'guessed' | 'confirmed';

/** A value that the customer gave, or that a model gave in their place. */
export interface Answer {
  readonly serial: number;
  readonly frame: number;
  readonly hash: string;
  readonly line: number;
  readonly field: Field;
  readonly value: Json;
  readonly by: 'customer' | 'model';
  readonly certainty: Certainty;
  /**
   * What a change to it takes: nothing while it is `unread`, then a rewind to the checkpoint of this number, taken just
   * before its first reader. Once a write has followed that, it is `final`.
   */
  readonly rewindTo: 'unread' | number | 'final';
  /** The handle of a secret that was lost, which this value was typed in place of. */
  readonly retypedFor?: string;
  /** In a `For each`: the items that it was asked about, as JSON. */
  readonly about?: string;
}

/** A value that came before its question. */
export interface EarlyValue {
  /** `name#2` is for the second round of a `For each`. */
  readonly name: string;
  readonly value: Json;
  /** The value is a list of ids, each of which an option is to hold. */
  readonly byId?: true;
  readonly certainty: Certainty;
  /** For an answer that a rewind undid: the question that it stands for, should that come again. */
  readonly question?: Pick<Answer, 'hash' | 'line' | 'about'> & { readonly text: string | undefined };
}

/** A result that the task has used and may have to read again: a look-up's, or that of a read which was given a card. */
export interface Fact {
  readonly serial: number;
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
  readonly readAt: number;
  readonly hash: string;
  readonly variable?: string;
  /** Taken just before its step. Gone once a write has followed. */
  readonly checkpoint?: number;
  /** Why it is to be read again before the task goes on: another task has `written`, or anything else has put it in `doubt`. */
  readonly stale?: 'written' | 'doubt';
}

/** A variable as it was when something was agreed to. A tool's whole record is not kept, and has no `value`. */
export type Basis = Pick<Field, 'name' | 'type'> & {
  readonly serial: number;
  readonly frame: number;
  readonly value?: Json;
  /** The words that were agreed to were made from it. */
  readonly shown: boolean;
};

/** A variable that an agreement stood on has been bound anew. */
export interface Rebinding {
  readonly serial: number;
  readonly frame: number;
  readonly line: number;
  readonly name: string;
  readonly value: Json;
  readonly sources: Sources;
}

/** The step that asked for an agreement, with the variables that it read. */
export interface AskedAt {
  readonly frame: number;
  readonly hash: string;
  readonly line: number;
  readonly read: Readonly<Record<string, { readonly value: Json; readonly sources: Sources }>>;
}

/** A customer's yes or a team's approval, with what it stood on. */
export type Agreement = {
  readonly serial: number;
  /** The serial number at which it was last given. */
  readonly at: number;
  readonly text: string;
  readonly basis: readonly Basis[];
  /** Heddle's own questions have none. */
  readonly step?: AskedAt;
  /** `used` once a write has succeeded under it, and `spent` when its loop round or its workflow is over too. */
  readonly standing: 'open' | 'used' | 'spent';
  /** The tools that have written what it showed. */
  readonly covered: readonly string[];
  /** The very call that it was given to, where a model chose that. */
  readonly call?: Pick<Call, 'tool' | 'args'>;
  /** What it was before it was asked for again, for a rewind. */
  readonly before?: Agreement;
} & ({ readonly kind: 'consent' } | { readonly kind: 'approval'; readonly team: string; readonly answer: Json });

/** The write that is next, with all that the check needs to know of it. */
export interface Write {
  readonly call: Call;
  readonly sources: Sources;
  readonly by: 'workflow' | 'model';
  /** Old facts have been read again for it. That takes time too, so it is done once. */
  readonly factsReread?: boolean;
}

/** How a request to a team ended. */
export type ExpertOutcome =
  | { readonly status: 'answered'; readonly value: Json }
  | { readonly status: 'declined'; readonly reason: string }
  | { readonly status: 'expired' };

/** What a task is waiting for, other than the customer. */
export type Wait =
  | {
      readonly kind: 'expert';
      readonly request: string;
      readonly text: string;
      readonly deadline?: number;
      /** What the customer has written since the team was asked. */
      readonly since: readonly string[];
      /** The approval that is being asked for again, and the write that waits for it. */
      readonly renews?: { readonly agreement: number; readonly write: Write };
      readonly outcome?: ExpertOutcome;
    }
  | ({ readonly kind: 'write' } & Write)
  | {
      readonly kind: 'suspended';
      readonly call: Call;
      readonly since: number;
      readonly deadline?: number;
      readonly outcome?: CallOutcome;
    };

/** The wait of one kind. */
export type WaitOf<Kind extends Wait['kind']> = Extract<Wait, { kind: Kind }>;

/** The personalized workflow as a model is shown it. */
export type View = { readonly text: string; readonly tools: readonly string[] };

/** What the customer said before the questions that it may answer. */
export interface EarlyWords {
  readonly text: string;
  /** The questions that they have been read for. */
  readonly readFor: readonly string[];
  /** Whether they have been read for every field whose options were known. */
  readonly read: boolean;
  /** The only fields that they are about, where a reader could tell. */
  readonly fields?: readonly string[];
}

/** One request of the customer, or their verification. */
export interface Task {
  readonly id: string;
  readonly workflow: string;
  readonly role: 'request' | 'verify';
  /** The content hash of its workflow and of all that it can `Run`, by name. */
  readonly pins: Readonly<Record<string, string>>;
  readonly inputs: JsonObject;
  /** The words that asked for it. */
  request: string;
  /**
   * The request itself is a guess, until the customer has answered one of its questions. It is `blind` if it was
   * read before the customer's records could be seen.
   */
  guessed?: boolean | 'blind';
  /** A `paused` task goes on only if the customer wants it to. The last two are on their way out, through `Finally`. */
  status: 'active' | 'paused' | 'cancelled' | 'handed-off';
  /** Empty until it begins. */
  frames: Frame[];
  wait?: Wait;
  words?: EarlyWords;
  early: readonly EarlyValue[];
  /** Oldest first. A question that is asked anew adds one, and a correction changes one. */
  answers: readonly Answer[];
  agreements: readonly Agreement[];
  rebindings: readonly Rebinding[];
  /** Those that a rewind undid because of another task's write. Each stands if its step comes again unchanged. */
  undone?: readonly Agreement[];
  /** Something since the last yes may have been a second thought, so the next write needs another. */
  inDoubt?: boolean;
  checkpoints: Readonly<Record<number, readonly Frame[]>>;
  /** The look-ups that were made ahead of their steps. */
  fetched: readonly EarlyFact[];
  /** More of those are still to come in. */
  awaitsFacts: boolean;
  facts: readonly Fact[];
  view?: View;
  /** The serial number at which the last write of its main steps succeeded. */
  lastWrite?: number;
  /** How often a verification has started over. */
  restarts?: number;
}

/** The innermost running workflow of a task that has begun. */
export function frameOf(task: Task): Frame {
  const frame = task.frames.at(-1);
  if (!frame) throw new Error(`Task ${task.id} has not begun.`);
  return frame;
}

/** The outcome that a task is on its way out with, if it is. */
export function endingOf({ status }: Task): 'cancelled' | 'handed-off' | undefined {
  return status === 'cancelled' || status === 'handed-off' ? status : undefined;
}

/** Whether a task is still at its main steps. */
export function isUnderWay(task: Task): boolean {
  return !endingOf(task) && task.frames.every((frame) => frame.section === 'main');
}

/** Whether a task waits for a team or a slow tool. */
export function waitsElsewhere({ wait }: Task): boolean {
  return (wait?.kind === 'expert' || wait?.kind === 'suspended') && !wait.outcome;
}

/** The write that a task has started and that has not ended. It cannot be stopped. */
export function runningWrite({ wait }: Task): Call | undefined {
  return wait?.kind === 'suspended' && wait.call.effect === 'write' ? wait.call : undefined;
}

/** The name by which a field is known in one round of a `For each`. */
export function nameInRound({ name, round }: Field): string {
  return `${name}#${round}`;
}

/** A field's own name, whichever round it is given for. */
export function withoutRound(name: string): string {
  return name.replace(/#\d+$/, '');
}

/** The answers that the customer gave in the earlier rounds of a `For each`, and that still count. */
export function earlierRounds({ answers }: Pick<Task, 'answers'>): Answer[] {
  const latest = new Map<string, Answer>();
  for (const answer of answers)
    if (answer.by === 'customer' && answer.field.round) latest.set(nameInRound(answer.field), answer);
  return [...latest.values()].filter(({ rewindTo }) => rewindTo !== 'final');
}

/** The customer's latest answer by each name, oldest first. */
export function currentAnswers({ answers }: Pick<Task, 'answers'>): Answer[] {
  const latest = new Map<string, Answer>();
  for (const answer of answers) {
    if (answer.by !== 'customer') continue;
    latest.delete(answer.field.name);
    latest.set(answer.field.name, answer);
  }
  return [...latest.values()];
}
