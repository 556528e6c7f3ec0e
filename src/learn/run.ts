import type { CustomerId } from '../conversation/state.ts';
import { canonical, isList, isObject, type Json, type JsonObject } from '../json.ts';
import { hasTopic, wordsOf } from '../routing/words.ts';

/** A recorded call. Here and below, `at` orders everything that happened in one run. */
export interface RecordedCall {
  readonly at: number;
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
  readonly failed?: boolean;
  /** It was looked up ahead of its step, which the run may never have reached. */
  readonly early?: boolean;
}

/** A recorded message. */
export interface RecordedMessage {
  readonly at: number;
  readonly from: 'customer' | 'agent';
  readonly text: string;
}

/** Something that went wrong in a run of Heddle's own, or that took a person. */
export interface Trouble {
  readonly kind: 'failure' | 'hand-off' | 'misrouted' | 'expert';
  readonly line?: number;
  /** What an expert was asked, and the answer: `null` if they declined. */
  readonly question?: string;
  readonly answer?: Json;
}

/** A value that a customer gave, as a model read it. It is `null` if they were asked and could not say. */
export interface TypedAnswer {
  readonly at: number;
  readonly name: string;
  readonly type: string;
  readonly value: string | null;
}

/** What a model made of one request in a dialogue. */
export interface Annotation {
  /** The model's name for the kind of request. */
  readonly task: string;
  /** The request in a sentence that holds nothing personal. */
  readonly request: string;
  readonly ending: 'done' | 'refused' | 'handed-off' | 'abandoned';
  readonly answers: readonly TypedAnswer[];
  /** Every call of the whole dialogue. An agent does not look up again what an earlier request has shown. */
  readonly context: readonly RecordedCall[];
  /** The agent's mistakes, which the run's calls no longer have: a whole call, or one of its arguments. */
  readonly slips: readonly { readonly tool: string; readonly argument?: string }[];
}

/** One recorded attempt at one request. */
export interface Run {
  /** Where it was read: `file:line`, or a conversation's id. */
  readonly place: string;
  readonly customerId?: CustomerId;
  /** When it took place, in milliseconds since the epoch. */
  readonly time?: number;
  readonly messages: readonly RecordedMessage[];
  readonly calls: readonly RecordedCall[];
  /** The calls that were taken out of it, because the catalogue lacks their tools. */
  readonly omitted?: readonly RecordedCall[];
  /** It is one question and one written answer, as in ToolBench, and no conversation. */
  readonly isQuery?: true;
  readonly annotation?: Annotation;
  /** What only Heddle's own log tells. A request that no workflow fitted has no `workflow`. */
  readonly logged?: {
    readonly workflow?: string;
    readonly inputs?: JsonObject;
    readonly answers: readonly { readonly name: string; readonly value: Json }[];
    readonly troubles: readonly Trouble[];
  };
}

/** What tells one customer from another. A run that names nobody counts as a customer of its own. */
export function customerOf(run: Run): string {
  return run.customerId === undefined ? run.place : String(run.customerId);
}

/** The customer's request: the first message that is more than a greeting. */
export function openingOf({ messages, calls }: Run): string {
  const early = messages.filter(({ from, at }) => from === 'customer' && at < (calls[0]?.at ?? Infinity));
  const first = early.slice(0, 3).find(({ text }) => hasTopic(wordsOf(text.slice(0, 2000))));
  return (first ?? early[0])?.text.slice(0, 2000) ?? '';
}

/** A key that two values share when they differ only in letter case, or in being a number or its digits. */
export function valueKey(value: Json): string {
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  if (typeof value === 'string') return value.trim().toLowerCase();
  if (isList(value)) return `[${value.map(valueKey).join(',')}]`;
  if (!isObject(value)) return String(value);
  return canonical(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, valueKey(item)])));
}

/** Whether two values have the same `valueKey`. It is quick to tell a large one from a small one. */
export function isAlike(a: Json, b: Json): boolean {
  return a === b || (isList(a) === isList(b) && isObject(a) === isObject(b) && valueKey(a) === valueKey(b));
}

/** Items by key, in order of first appearance. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/** The items of the key that most of them have; on a tie, the first such key. */
export function commonest<T>(items: Iterable<T>, keyOf: (item: T) => unknown = (item) => item): T[] {
  return [...groupBy(items, keyOf).values()].reduce((most, each) => (each.length > most.length ? each : most), []);
}

/** The share of the items that pass a test; 0 when there are none. */
export function shareOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}
