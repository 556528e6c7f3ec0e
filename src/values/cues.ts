import type { Field } from './field.ts';
import { isIn, type Scan, tagAt, wordAt } from './scan.ts';
import { stem, wordsOf } from './tokens.ts';
import type { SetName } from './words/language.ts';
import type { Vocabulary } from './words/vocabulary.ts';

/** The stems of the words that a question, its fields and its task are about. */
export type Topic = ReadonlySet<string>;

/** The words that point to a field, as stems: `labels` are those of its name, and `cues` include them. */
export interface Cues {
  readonly labels: ReadonlySet<string>;
  readonly cues: ReadonlySet<string>;
}

const MAX_CACHED = 2000;
const caches = new Map<Vocabulary, Map<string, Cues>>();

/** The words that point to a field. */
export function cuesOf({ name, type }: Field, words: Vocabulary): Cues {
  const cache = caches.get(words) ?? new Map<string, Cues>();
  caches.set(words, cache);
  const key = `${name} ${type}`;
  const known = cache.get(key);
  if (known) return known;
  const parts = wordsOf(name);
  const own = /^(?:date|time|phone|email|currency|address|code)$/.test(type) ? [...parts, type] : parts;
  const labels = [...own, ...(type === 'money' ? ['amount'] : [])].filter((word) => !/^(?:of|the|is|new)$/.test(word));
  const related = labels.flatMap((word) => words.tables.cues.get(word)?.split(',') ?? []);
  const cues = { labels: new Set(labels.map(stem)), cues: new Set([...labels, ...related].map(stem)) };
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, cues);
  return cues;
}

/** The topic of some texts and fields, with the words that can stand for theirs. */
export function topicOf(
  texts: readonly (string | undefined)[],
  fields: readonly Field[],
  words: Vocabulary,
): Set<string> {
  const sources = new Set([...texts, ...fields.flatMap((field) => [field.name, field.question])]);
  for (const field of fields) for (const choice of field.choices?.slice(0, 50) ?? []) sources.add(choice.label);
  const topic = new Set<string>();
  for (const word of wordsOf([...sources].join('\n'))) {
    const root = stem(word);
    topic.add(root);
    for (const synonym of words.synonyms.get(root) ?? []) topic.add(synonym);
  }
  return topic;
}

/** Whether a token is a word of the topic. */
export function onTopic(scan: Scan, at: number, topic: Topic): boolean {
  return topic.has(stem(wordAt(scan, at)));
}

/** Whether a token is in no word list and has nothing to do with the topic. */
export function isUnknown(scan: Scan, at: number, topic: Topic): boolean {
  if (at < 0 || at >= scan.tokens.length || tagAt(scan, at) !== undefined) return false;
  return !onTopic(scan, at, topic) && !isIn(scan, at, 'title') && !isIn(scan, at, 'preposition');
}

/** Whether a text holds a word of one of the vocabulary's sets. */
export function mentionsAny(text: string | undefined, set: SetName, words: Vocabulary): boolean {
  return text !== undefined && wordsOf(text).some((word) => words.sets[set].has(word));
}

/** The sentence of a question that asks it: the last with a question mark, or else the whole. */
export function askingSentence(question = ''): string {
  return question.split(/(?<=[.!?])\s+/).findLast((sentence) => sentence.includes('?')) ?? question;
}

/** Whether a question asks about something that has happened, and not about what the customer wants. */
export function asksAboutPast(question: string | undefined, words: Vocabulary): boolean {
  const asked = askingSentence(question);
  return !mentionsAny(asked, 'intent', words) && wordsOf(asked).some((word) => words.tags.get(word) === 'past');
}

/** Whether a date field is for a date of birth, which needs its year. */
export function isBirthday({ name, question = '' }: Field, words: Vocabulary): boolean {
  return mentionsAny(`${name} ${question}`, 'birth', words);
}
