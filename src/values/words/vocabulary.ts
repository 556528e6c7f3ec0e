import { stem, type Token, tokenize } from '../tokens.ts';
import { english } from './english.ts';
import { type Language, PATTERNS, type PatternName, SETS, type SetName, TAGS, type Tag } from './language.ts';
import { spanish } from './spanish.ts';

/** Phrases, with their words joined by spaces, and what each stands for. Every start of a phrase is a key too. */
export type Phrases<T> = ReadonlyMap<string, T | undefined>;

/** The word lists of a locale, ready to be looked up. */
export interface Vocabulary {
  readonly tags: Phrases<Tag>;
  readonly sets: Readonly<Record<SetName, ReadonlySet<string>>>;
  readonly tables: Readonly<Record<keyof Language['tables'], Phrases<string>>>;
  readonly patterns: Readonly<Record<PatternName, string>>;
  /** For a stem, the stems that can stand for it. */
  readonly synonyms: ReadonlyMap<string, readonly string[]>;
}

const items = (list: string) => list.split(/\s+/).filter(Boolean);

function phrasesOf<T>(entries: readonly (readonly [string, T])[], join?: (a: T, b: T) => T): Phrases<T> {
  const phrases = new Map<string, T | undefined>();
  for (const [phrase, value] of entries) {
    const words = /^[a-z_]+$/.test(phrase) ? phrase.split('_') : tokenize(phrase).map((token) => token.word);
    let key = '';
    for (const word of words) {
      key = key === '' ? word : `${key} ${word}`;
      if (!phrases.has(key)) phrases.set(key, undefined);
    }
    const earlier = phrases.get(key);
    phrases.set(key, earlier === undefined ? value : (join?.(earlier, value) ?? earlier));
  }
  return phrases;
}

function recordOf<K extends string, V>(keys: readonly K[], make: (key: K) => V): Record<K, V> {
  // Object.fromEntries forgets which keys it was given.
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<K, V>;
}

function compile(languages: readonly Language[]): Vocabulary {
  const all = (pick: (language: Language) => string) => languages.flatMap((language) => items(pick(language)));
  const table = (name: keyof Language['tables']) => {
    const entries = all((language) => language.tables[name]).flatMap((entry) => {
      const [phrases = '', value = ''] = entry.split('=');
      return phrases.split('|').map((phrase) => [phrase, value] as const);
    });
    return phrasesOf(entries, name === 'cues' ? (a, b) => `${a},${b}` : undefined);
  };
  const synonyms = new Map<string, string[]>();
  for (const group of all((language) => language.synonyms)) {
    const stems = group.split('|').map(stem);
    for (const each of stems) synonyms.set(each, [...(synonyms.get(each) ?? []), ...stems]);
  }
  return {
    tags: phrasesOf(TAGS.flatMap((tag) => all((language) => language.tags[tag]).map((each) => [each, tag] as const))),
    sets: recordOf(SETS, (name) => new Set(all((language) => language.sets[name]))),
    tables: recordOf(
      ['numbers', 'ordinals', 'scales', 'repeats', 'currencies', 'dates', 'times', 'extremes', 'addressLabels', 'cues'],
      table,
    ),
    patterns: recordOf(PATTERNS, (name) => `(?:${languages.map((language) => language.patterns[name]).join('|')})`),
    synonyms,
  };
}

let englishOnly: Vocabulary | undefined;
let withSpanish: Vocabulary | undefined;

/** The words understood in a locale: English, and Spanish as well where that is its language. */
export function vocabularyOf(locale: string): Vocabulary {
  if (/^es\b/i.test(locale)) {
    withSpanish ??= compile([english, spanish]);
    return withSpanish;
  }
  englishOnly ??= compile([english]);
  return englishOnly;
}

/** A regular expression built from a vocabulary's patterns, compiled once for each vocabulary. */
export function patternOf(
  build: (patterns: Vocabulary['patterns']) => string,
  flags = '',
): (words: Vocabulary) => RegExp {
  const compiled = new Map<Vocabulary, RegExp>();
  return (words) => {
    const pattern = compiled.get(words) ?? new RegExp(build(words.patterns), flags);
    compiled.set(words, pattern);
    return pattern;
  };
}

/** The longest phrase that starts at a token, with the index after it. A phrase does not run across punctuation. */
export function phraseAt<T>(
  phrases: Phrases<T>,
  tokens: readonly Token[],
  from: number,
): { value: T; to: number } | undefined {
  let found: { value: T; to: number } | undefined;
  let key = '';
  for (let at = from; at < tokens.length; at++) {
    const token = tokens[at];
    if (!token || (at > from && /[,.;:!?\n]/.test(token.gap))) break;
    key = at === from ? token.word : `${key} ${token.word}`;
    if (!phrases.has(key)) break;
    const value = phrases.get(key);
    if (value !== undefined) found = { value, to: at + 1 };
  }
  return found;
}
