import type { Json, JsonObject } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import type { Call, CallOutcome, EarlyFact } from '../calls.ts';
import type { Effect } from '../effects.ts';
import type { Telling } from '../question.ts';
import type { CustomerId, HandOff, Heard, State } from '../state.ts';
import type { Answer, ExpertOutcome, Fact, Failure, Frame, Task } from '../task.ts';

// A conversation as format 1 stored it. Parts that have kept their shape are taken from today's types.

export type Frame1 = Pick<
  Frame,
  'id' | 'hash' | 'line' | 'section' | 'variables' | 'path' | 'open' | 'outcome' | 'leftAt'
> & {
  readonly loops: Readonly<Record<number, { readonly round: number; readonly items?: readonly Json[] }>>;
  readonly value?: Json;
  readonly failure?: Failure;
  readonly handled?: boolean;
};

export type Answer1 = Pick<Answer, 'serial' | 'frame' | 'hash' | 'line' | 'field' | 'value'> & {
  readonly checkpoint?: number;
  readonly spent?: boolean;
};

export type Consent1 = {
  readonly serial: number;
  readonly frame: number;
  readonly line: number;
  readonly text: string;
  readonly lapsed?: boolean;
  readonly used?: boolean;
};

export type Wait1 =
  | (Telling & { readonly kind: 'question'; readonly text: string; readonly fields: readonly Field[] })
  | (Telling & {
      readonly kind: 'confirm';
      readonly text: string;
      readonly line?: number;
      readonly frame?: number;
      readonly again?: boolean;
      readonly shownAt?: number;
    })
  | (Telling & { readonly kind: 'reply'; readonly text: string })
  | { readonly kind: 'expert'; readonly request: string; readonly deadline?: number; readonly outcome?: ExpertOutcome }
  | { readonly kind: 'write'; readonly call: Call }
  | {
      readonly kind: 'suspended';
      readonly call: Call;
      readonly since: number;
      readonly deadline?: number;
      readonly outcome?: CallOutcome;
    };

export type Deed1 = { readonly tool: string; readonly words: string };

export type Task1 = Pick<
  Task,
  'id' | 'workflow' | 'role' | 'pins' | 'inputs' | 'request' | 'awaitsFacts' | 'view' | 'restarts'
> & {
  readonly frames: readonly Frame1[];
  readonly wait?: Wait1;
  readonly fixing?: Telling & { readonly field: Field; readonly lostSecret?: boolean };
  readonly paused?: boolean;
  readonly unwinding?: 'cancelled' | 'handed-off';
  readonly early: JsonObject;
  readonly kept: readonly Answer1[];
  readonly answers: readonly Answer1[];
  readonly consents: readonly Consent1[];
  readonly checkpoints: Readonly<Record<number, readonly Frame1[]>>;
  readonly facts: readonly EarlyFact[];
  readonly used: readonly (Omit<Fact, 'serial' | 'stale'> & { readonly stale?: boolean })[];
  readonly deeds: readonly Deed1[];
};

type Unchanged = 'id' | 'parent' | 'locale' | 'timeZone' | 'currency' | 'sequence' | 'serial' | 'misses' | 'effort';

export type State1 = Pick<State, Unchanged | 'turn' | 'outbox' | 'latest' | 'history' | 'quietSince' | 'nudged'> & {
  readonly introduced: CustomerId | null;
  readonly claim: CustomerId | null;
  readonly verified: boolean;
  readonly frozen: boolean;
  readonly codeAbroad?: boolean;
  readonly tasks: readonly Task1[];
  readonly offer?: Telling &
    (
      | { readonly kind: 'person' | 'resume' | 'start-over' }
      | { readonly kind: 'choose'; readonly workflows: readonly string[]; readonly request: string }
    );
  readonly ending?: HandOff | 'close';
  readonly handedOff?: { readonly request: string; readonly wished?: boolean; readonly to?: string };
  readonly closed?: boolean;
  readonly finished?: { readonly answers: readonly Answer1[]; readonly deeds: readonly Deed1[] };
  readonly writes: number;
  readonly pending?:
    | Exclude<Effect, { type: 'call' | 'reread' | 'understand' }>
    | { readonly type: 'call'; readonly call: Call; readonly again?: boolean; readonly recheck?: boolean }
    | { readonly type: 'understand'; readonly text: string };
  readonly deferred: readonly Heard[];
};
