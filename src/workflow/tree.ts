import type { Expression } from './expression.ts';
import type { Place } from './place.ts';

/** Text with `{expressions}` in it. The strings are literal, with their escapes already resolved. */
export type Template = readonly (string | Expression)[];

/** The type of an asked value: `money`, `one of a, b`, or ``some of `list` ``. */
export type AskedType =
  | { readonly kind: 'named'; readonly name: string }
  | { readonly kind: 'options'; readonly many: boolean; readonly options: readonly string[] }
  | { readonly kind: 'list'; readonly many: boolean; readonly list: Expression; readonly shownAs?: Template };

/** A value that a step obtains from a customer, an expert or a model. */
export interface Asked {
  readonly at: Place;
  readonly name: string;
  readonly type: AskedType;
  /** Its own question, under `Ask … for:`. */
  readonly question?: Template;
  readonly where?: { readonly condition: Expression; readonly reason?: Template };
}

/** An argument of `Call` or `Run`. */
export interface Argument {
  readonly at: Place;
  readonly name: string;
  readonly value: Expression;
}

/** Words for a model, with the names that they hold in backticks. */
export interface Prose {
  /** Markdown, prose children included. */
  readonly text: string;
  readonly names: readonly string[];
}

/** One arm of an `If`. The last may be `Otherwise`, which has neither a condition nor prose. */
export interface Branch {
  readonly at: Place;
  readonly condition?: Expression;
  /** An open condition. */
  readonly prose?: Prose;
  readonly steps: Steps;
}

export type Steps = readonly Step[];

/** One list item. `guidance` holds the paragraphs that stand just before it. */
export type Step = { readonly at: Place; readonly guidance?: readonly string[] } & (
  | { readonly kind: 'say'; readonly text: Template }
  | {
      readonly kind: 'ask';
      readonly text: Template;
      readonly fields: readonly Asked[];
      /** Written as `Ask … for:`. */
      readonly grouped: boolean;
      readonly until?: Expression;
      readonly onFailure?: Steps;
    }
  | { readonly kind: 'confirm'; readonly text: Template; readonly onDeclined?: Steps }
  | {
      readonly kind: 'call';
      readonly tool: string;
      readonly args: readonly Argument[];
      readonly as?: string;
      readonly onFailure?: Steps;
    }
  | {
      readonly kind: 'run';
      readonly workflow: string;
      readonly args: readonly Argument[];
      readonly as?: string;
      readonly onFailure?: Steps;
    }
  | { readonly kind: 'if'; readonly branches: readonly Branch[] }
  | { readonly kind: 'set'; readonly name: string; readonly value: Expression }
  | { readonly kind: 'repeat'; readonly times: number; readonly steps: Steps }
  | { readonly kind: 'for-each'; readonly name: string; readonly list: Expression; readonly steps: Steps }
  | { readonly kind: 'stop-repeating' }
  | { readonly kind: 'go-to'; readonly label: string; readonly anchor: string }
  | {
      readonly kind: 'ask-team';
      readonly team: string;
      readonly text: Template;
      readonly field: Asked;
      readonly timeout?: { readonly ms: number; readonly steps: Steps };
      readonly onFailure?: Steps;
    }
  | { readonly kind: 'hand-off'; readonly team: string; readonly reason: Template }
  | { readonly kind: 'stop'; readonly value?: Expression }
  | { readonly kind: 'nothing' }
  | { readonly kind: 'mark-verified' }
  | { readonly kind: 'open'; readonly prose: Prose; readonly result?: Asked }
);

/** The step of one kind. */
export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

/** A heading and what follows it, up to the next heading. Only the first section can lack one. */
export interface Section {
  readonly heading?: { readonly at: Place; readonly text: string; readonly depth: number; readonly anchor: string };
  /** `main` sections run in order, wherever the other two stand among them. */
  readonly role: 'main' | 'on-failure' | 'finally';
  readonly steps: Steps;
  /** Paragraphs after the last step. */
  readonly guidance?: readonly string[];
}

/** A parsed procedure. It is plain data. */
export interface Workflow {
  readonly name: string;
  /** What customers are shown in menus, such as "Cancel a flight". */
  readonly title?: string;
  readonly description?: string;
  readonly examples: readonly string[];
  readonly inputs: readonly string[];
  /** Whether it needs a verified customer. */
  readonly verify: boolean;
  readonly internal: boolean;
  readonly role?: 'verify';
  /** With `prose`, there is one section, whose only step is open and holds the whole body. */
  readonly prose: boolean;
  readonly sections: readonly Section[];
  /** The file that diagnostics name. */
  readonly file?: string;
  /** Where the keys of the front matter stand. */
  readonly at?: Readonly<Record<string, Place>>;
}

/** Something that parsing or `check` found. The message gives the cause and the fix. */
export interface Diagnostic extends Place {
  readonly file?: string;
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
}
