import type { Json } from '../json.ts';

/** Where and when a conversation takes place. Values are read and shown by it. */
export interface Setting {
  readonly locale: string;
  readonly timeZone: string;
  readonly currency: string;
  /** Milliseconds since the epoch. */
  readonly now: number;
}

/** One thing that can be picked: what the customer is shown, and what the workflow gets. */
export interface Choice {
  readonly label: string;
  readonly value: Json;
}

/** A value that a question wants. */
export interface Field {
  readonly name: string;
  /** A built-in or configured type, or `one of` or `some of` with `choices`. */
  readonly type: string;
  readonly choices?: readonly Choice[];
  /**
   * The numbered lines that the customer was last shown for it: the first pages of its choices, or the few that a
   * narrower question offered. A position means one of these and nothing else.
   */
  readonly listed?: readonly Choice[];
  /** The workflow uses an address's `line2`. Otherwise a second line stays in `street`, where it cannot be lost. */
  readonly withLine2?: true;
  /** It is asked for in a `For each`, and this is the time that it is, from 1. It is 0 until the loop is reached. */
  readonly round?: number;
  /** The words that ask for it. Readers take cues from them. */
  readonly question?: string;
  /** What an earlier, incomplete or ambiguous answer left: the `partial` of its doubt. */
  readonly partial?: Json;
}

/** Why an answer cannot be taken yet, so that the next question can be narrower. */
export type Doubt = { readonly partial?: Json } & (
  | { readonly reason: 'ambiguous'; readonly options: readonly Choice[] }
  | { readonly reason: 'other-currency'; readonly currency: string }
  | { readonly reason: 'incomplete'; readonly missing: readonly string[] }
);

/** What a reader made of some words. */
export type Reading =
  | { readonly status: 'read'; readonly value: Json }
  | { readonly status: 'doubt'; readonly doubt: Doubt }
  | { readonly status: 'unread' };

/** A value type that a project adds, or puts in the place of a built-in one. */
export interface ValueType {
  /** Returns the value when these words are one, else `undefined`. It is tried on whole answers and on their parts. */
  readonly read: (text: string, setting: Setting) => Json | undefined;
  /** What to tell a customer whose answer could not be read, such as "An airport code has three letters." */
  readonly hint?: string;
}

/** The project's own types, by name. */
export type ValueTypes = Readonly<Record<string, ValueType>>;

/** The parts of an address, in the order in which they are written. Only `line2` may be absent. */
export const ADDRESS_PARTS = ['street', 'line2', 'city', 'state', 'zip_code', 'country'] as const;

/** The types that need no configuration, beside `one of` and `some of`. */
export const BUILT_IN_TYPES = [
  'text',
  'yes/no',
  'number',
  'integer',
  'money',
  'currency',
  'date',
  'time',
  'phone',
  'email',
  'code',
  'card',
  'secret',
  'address',
] as const;
