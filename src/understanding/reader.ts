import type { Command, Situation } from '../conversation/understanding.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { type Json, type JsonObject, stringsIn } from '../json.ts';
import type { Act } from '../language/language.ts';
import type { ChatModel } from '../models/model.ts';
import type { Knowledge } from '../routing/knowledge.ts';
import type { Matcher } from '../routing/matcher.ts';
import type { Router } from '../routing/router.ts';
import type { Field } from '../values/field.ts';
import type { Text } from '../values/parsers/found.ts';
import type { Signatures } from '../workflow/signature.ts';

/** A workflow that a customer may ask for. */
export interface Startable {
  readonly name: string;
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  /** `false` if it runs for a customer who is not verified. */
  readonly verify?: boolean;
  /** What it may ask for, secrets aside. A choice whose options come later has no `choices`. */
  readonly fields: readonly Field[];
}

/** What counts as consent: a plain yes only, or also a longer one that both code and a reader find unqualified. */
export type ConsentRule = 'plain' | 'two-keys';

/** A read whose result the customer may be told of. */
export interface Told {
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
}

/** The most things of one kind, such as orders, that are read for a customer before a model asks for them. */
export const MAX_OWNED = 20;

/** What a verified customer may be told of. Nothing here can reach another customer's. */
export interface Records {
  /** The reads that may be looked up. */
  readonly tools: Signatures;
  /** The customer's own: their account, and what it lists. */
  own(): Promise<readonly Told[]>;
  /** One more read, or why it gives nothing. */
  look(tool: string, args: JsonObject): Promise<Told | string>;
}

/** All that a message is read with, beside its situation. */
export interface Sources {
  readonly workflows: ReadonlyMap<string, Startable>;
  readonly router: Pick<Router, 'route'>;
  readonly knowledge: Pick<Knowledge, 'find' | 'nearest'>;
  /** Compares a message with the example sentences of a locale's language. */
  readonly matcherFor: (locale: string) => Pick<Matcher<Act>, 'match'>;
  readonly model?: ChatModel | undefined;
  /** Judges what `model` writes for a customer. It is `model` itself unless given. */
  readonly judge?: ChatModel | undefined;
  /** Absent if no tool has `tell`. */
  readonly records?: Records | 'unverified' | undefined;
  readonly consent: ConsentRule;
  readonly onUsage?: (usage: ModelUsage) => void;
}

/** What a reader makes of a message, before it is verified. */
export interface Proposal {
  readonly commands: readonly Command[];
  /** What it was told and could not use, with the reason. */
  readonly setAside?: readonly string[];
  /** The records that it was shown. */
  readonly told?: readonly Told[];
}

/** Reads one message. The first reader that gives a proposal is heard. */
export type Reader = (text: Text, situation: Situation, sources: Sources) => Promise<Proposal | undefined>;

/** Whether a yes or a no would now be about a write. */
export function awaitsConsent({ confirming, agreed, asking }: Situation): boolean {
  return confirming || (agreed !== undefined && asking.length === 0);
}

/** Whether a field is a choice, even if its options are not known yet. */
export function isChoice({ type }: Field): boolean {
  return type === 'one of' || type === 'some of';
}

/** The situation in which a request's own words are read: every field is still to come. */
export function atRequest(
  { name, description, fields }: Startable,
  { setting, types }: Pick<Situation, 'setting' | 'types'>,
): Situation {
  const task = { workflow: name, subject: `${name}. ${description ?? ''}` };
  return {
    scope: 'earlier',
    history: [],
    asking: [],
    confirming: false,
    given: [],
    later: fields,
    task,
    setting,
    types,
  };
}

/** Every text that some records hold. */
export function textsIn(told: readonly Told[] = []): string[] {
  return told.flatMap(({ args, result }) => stringsIn([args, result]));
}
