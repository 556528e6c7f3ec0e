import type { Json } from '../json.ts';
import { fold } from '../language/text.ts';
import { hasTopic, wordsOf } from '../routing/words.ts';
import type { Field, Setting } from '../values/field.ts';
import { findValues } from '../values/find.ts';
import { MAX_READ_LENGTH, prepare } from '../values/parsers/found.ts';
import { readValue } from '../values/read.ts';
import { type Run, valueKey } from './run.ts';

/** A customer's message, with what the agent said just before it. */
export interface Exchange {
  readonly at: number;
  /** The agent's last question, or else its last sentence. Empty when the customer spoke first. */
  readonly question: string;
  readonly reply: string;
}

/** Reads values out of customers' messages with the readers that conversations use. */
export interface Reader {
  readonly setting: Setting;
  /** The values of a built-in type in a message. */
  valuesIn(text: string, type: string, run: Run): readonly Json[];
  /** Whether a message gives this value, in any form that a reader knows. */
  gives(text: string, value: Json, run: Run): boolean;
}

const exchanges = new WeakMap<Run['messages'], Exchange[]>();

/** The sentences of a text, without Markdown's emphasis. */
export function sentencesOf(text: string): string[] {
  const sentences = text
    .slice(-MAX_READ_LENGTH)
    .replace(/\*+/g, '')
    .split(/(?<=[.!?])\s+|\n+/);
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

/** The last question among some sentences. One such as "Would you like that?" keeps the sentence that it refers to. */
function questionIn(sentences: readonly string[]): string {
  const at = sentences.findLastIndex((sentence) => sentence.endsWith('?'));
  const question = sentences.at(at) ?? '';
  return at > 0 && !hasTopic(wordsOf(question)) ? `${sentences[at - 1]} ${question}` : question;
}

/** The customer's messages in a run. */
export function exchangesOf({ messages }: Run): Exchange[] {
  const known =
    exchanges.get(messages) ??
    messages.flatMap(({ from, at, text }, index) => {
      if (from !== 'customer') return [];
      const before = messages[index - 1];
      const sentences = before?.from === 'agent' ? sentencesOf(before.text) : [];
      return [{ at, question: questionIn(sentences), reply: text.slice(0, MAX_READ_LENGTH) }];
    });
  exchanges.set(messages, known);
  return known;
}

/** The stems of a text's words, without small words and values. */
export function stemsOf(text: string): Set<string> {
  const words = wordsOf(text).filter(({ kind }) => kind === 'topic' || kind === 'common');
  return new Set(words.map(({ stem }) => stem));
}

/** How alike two sets are, from 0 to 1. */
export function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((item) => b.has(item)).length / (Math.sqrt(a.size * b.size) || 1);
}

/** A text's letters and digits, with one space around each word. */
export function spaced(text: string): string {
  return ` ${fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

/** Whether a text holds these words, whatever their case and punctuation. */
export function holdsWords(text: string, words: string): boolean {
  const sought = spaced(words);
  return sought.trim() !== '' && spaced(text).includes(sought);
}

function typesFor(value: string | number): string[] {
  if (typeof value === 'number') return value >= 1e6 ? ['number', 'phone'] : ['number', 'money'];
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return ['date'];
  if (/^\d\d:\d\d$/.test(value)) return ['time'];
  return /^[A-Z]{3}$/.test(value) ? ['currency'] : /^\+?\d{7,15}$/.test(value) ? ['phone'] : [];
}

function stanceIn(text: string, setting: Setting): Json[] {
  // What follows a leading yes or no may be anything, such as the value that was agreed to.
  for (const part of [text, text.split(/[,.!;]/)[0] ?? '']) {
    const reading = readValue(part, { name: 'answer', type: 'yes/no' }, setting, {});
    if (reading.status === 'read') return [reading.value];
  }
  return [];
}

function mentionsIn(text: string, field: Field, setting: Setting): Json[] {
  return findValues(prepare(text, setting), field, {}).flatMap(({ reading }) =>
    reading.status === 'read' ? [reading.value] : [],
  );
}

/** A reader that remembers what it has read. */
export function createReader(setting: Setting): Reader {
  const read = new Map<string, readonly Json[]>();
  const valuesIn: Reader['valuesIn'] = (text, type, { time = setting.now }) => {
    const key = `${type} ${type === 'date' ? time : ''} ${text}`;
    const then = { ...setting, now: time };
    const values =
      read.get(key) ?? (type === 'yes/no' ? stanceIn(text, then) : mentionsIn(text, { name: 'value', type }, then));
    read.set(key, values);
    return values;
  };
  const gives: Reader['gives'] = (text, value, run) => {
    if (Array.isArray(value)) return value.length > 0 && value.every((item) => gives(text, item, run));
    if (typeof value !== 'string' && typeof value !== 'number') return false;
    if (holdsWords(text, String(value))) return true;
    return typesFor(value).some((type) => valuesIn(text, type, run).some((each) => valueKey(each) === valueKey(value)));
  };
  return { setting, valuesIn, gives };
}
