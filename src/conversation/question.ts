import type { Json, JsonObject } from '../json.ts';
import type { Field } from '../values/field.ts';

// Part of the stored format: see state.ts.

/** Where the telling of a question stands. */
export interface Telling {
  /** It has to be said before the turn ends. */
  due: boolean;
  /** For the next time only: words that go before it. */
  lead?: string;
  /** For the next time only: narrower words that take its place. */
  narrower?: string;
  /** The sequence number of the message that last said it. */
  saidAt?: number;
}

/** What a yes is asked for. */
export type Purpose =
  /** A workflow's `Confirm`, at its step. */
  | { readonly type: 'step' }
  /** The write that is next, which the check has held back. `agreement` is the consent that is being asked for again. */
  | { readonly type: 'renewal'; readonly agreement?: number }
  /** Guesses that feed the write that is next. */
  | { readonly type: 'guesses' }
  /** A write that a model chose. */
  | { readonly type: 'call'; readonly tool: string; readonly args: JsonObject };

/** Something that the customer has been asked. Those with a `task` hold that task up; Heddle's own offers hold up all. */
export type Question = Telling &
  (
    | { readonly kind: 'ask'; readonly task: string; text: string; fields: readonly Field[] }
    /** An earlier answer, asked for again. Its value stands until a valid one replaces it, unless it is a `lost` secret. */
    | {
        readonly kind: 'correction';
        readonly task: string;
        readonly answer: number;
        readonly lost?: boolean;
        fields: readonly [Field];
      }
    | {
        readonly kind: 'confirm';
        readonly task: string;
        readonly purpose: Purpose;
        /** The workflow's exact words, or Heddle's own. */
        readonly text: string;
        /** What stands above them, such as the guesses that they do not show. */
        readonly above?: string;
        /** The answers that the two are made from, and the guesses among them that a yes confirms. */
        readonly shows: readonly number[];
        readonly confirms: readonly number[];
        /** The sequence number of the message that showed it. A yes from before that is no consent. */
        shownAt?: number;
      }
    /** A model's own words, in an open step. */
    | { readonly kind: 'reply'; readonly task: string; readonly text: string }
    | { readonly kind: 'offer'; readonly task?: undefined; readonly offer: Offer; fields: readonly [Field] }
  );

/** What a question of Heddle's own is about. */
export type Offer =
  | { readonly type: 'person' | 'resume' | 'start-over' }
  | { readonly type: 'workflow'; readonly request: string }
  /** Which of several answers a new value is for. */
  | { readonly type: 'field'; readonly values: Readonly<Record<string, Json>> };

/** The question of one kind. */
export type QuestionOf<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

/** The fields that a question wants. */
export function fieldsAsked(question: Question | undefined): readonly Field[] {
  return question && 'fields' in question ? question.fields : [];
}

/** Changes one of a question's fields, and puts it first, so that a bare answer goes to it. */
export function focusOn(question: QuestionOf<'ask' | 'correction' | 'offer'>, field: Field): void {
  if (question.kind === 'ask') question.fields = [field, ...question.fields.filter(({ name }) => name !== field.name)];
  else question.fields = [field];
}
