import { own } from '../json.ts';
import { commonGrammar } from './digits.ts';
import { english } from './en/index.ts';
import { spanish } from './es/index.ts';
import { INTL_TABLES } from './intl.ts';
import type { Act, Grammar, Language, Role, RoleWords, Tables, Words } from './language.ts';
import { type PhraseSet, phraseSet } from './phrase-set.ts';
import { PLAIN_ANSWERS } from './plain-answers.ts';
import { stem } from './stem.ts';
import { splitWords } from './text.ts';

/** Each language that has a folder, under its code. */
export const LANGUAGES: Readonly<Record<string, Language>> = { en: english, es: spanish };

type Entry<Name extends keyof Tables> = Tables[Name][string];

/** A locale's language, ready for use. It includes English, which people mix into every other. */
export interface Vocabulary {
  /** The language's code. */
  readonly code: string;
  /** Without a folder, only figures, `Intl`'s names and a plain yes or no are known in the language itself. */
  readonly hasFolder: boolean;
  /** The phrases of one or more sets. */
  readonly words: (...names: readonly (keyof Words)[]) => PhraseSet;
  /** The words that name nothing: all that may stand around a value. */
  readonly known: PhraseSet;
  role(role: Role, place: keyof RoleWords): PhraseSet;
  table<Name extends keyof Tables>(name: Name): ReadonlyMap<string, Entry<Name>>;
  /** Each rule's name and pattern. */
  rules(kind: keyof Grammar): readonly (readonly [string, string])[];
  /** What a word has in common with its other forms and its synonyms. */
  root(word: string): string;
  readonly examples: Readonly<Record<Act, readonly string[]>>;
  readonly yesOrNo: Language['yesOrNo'];
  /** The act that has exactly this sentence among its examples. */
  actOf(sentence: string): Act | undefined;
}

const KNOWN: readonly (keyof Words)[] = [
  ...(['frame', 'common', 'courtesy', 'determiner', 'copula', 'yes', 'no', 'approval', 'denial', 'change'] as const),
  ...([
    'order',
    'link',
    'from',
    'to',
    'or',
    'add',
    'remove',
    'wrong',
    'placeholder',
    'bound',
    'all',
    'both',
    'staff',
  ] as const),
];

/** Remembers what a function gives for each key. */
export function remembering<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}

function expand(example: string): string[] {
  const [group, choices] = /\(([^()]*)\)/.exec(example) ?? [];
  return group && choices ? choices.split('|').flatMap((each) => expand(example.replace(group, each))) : [example];
}

function compile(code: string): Vocabulary {
  const folder = own(LANGUAGES, code);
  const languages = [...new Set([english, folder ?? english])];
  const lists: readonly Partial<Words>[] = [...languages.map(({ words }) => words), own(PLAIN_ANSWERS, code) ?? {}];
  // The casts below restore what joining keys and `Object.entries` forget.
  const words = remembering((key: string) =>
    phraseSet(...key.split(' ').flatMap((name) => lists.map((list) => list[name as keyof Words]))),
  );
  const role = remembering((key: string) => {
    const [name, place] = key.split(' ') as [Role, keyof RoleWords];
    return phraseSet(...languages.map(({ roles }) => roles[name]?.[place]));
  });
  const table = remembering((name: keyof Tables) => {
    const named = [...new Set(['en', code])].map((locale) => INTL_TABLES[name]?.(locale));
    const entries = [...named, ...languages.map(({ tables }) => tables[name])].flatMap((each) =>
      Object.entries(each ?? {}),
    );
    return new Map(entries.flatMap(([key, value]) => key.split('|').map((word) => [word, value] as const)));
  });
  const grammars = [commonGrammar, ...languages.map(({ grammar }) => grammar)];
  const synonyms = new Map<string, string>();
  for (const group of languages.flatMap((language) => language.synonyms)) {
    const stems = group.split(' ').map(stem);
    const shared = stems.map((each) => synonyms.get(each)).find(Boolean) ?? stems[0] ?? '';
    for (const each of stems) synonyms.set(each, synonyms.get(each) ?? shared);
  }
  const acts = Object.keys(english.examples) as Act[];
  const examples = acts.map(
    (act) => [act, languages.flatMap((each) => each.examples[act] ?? []).flatMap(expand)] as const,
  );
  const letters = (sentence: string) => splitWords(sentence).join('').replaceAll("'", '');
  const bySentence = new Map(examples.flatMap(([act, all]) => all.map((each) => [letters(each), act])));
  return {
    code,
    hasFolder: folder !== undefined,
    words: (...names) => words(names.join(' ')),
    get known() {
      return words(KNOWN.join(' '));
    },
    role: (name, place) => role(`${name} ${place}`),
    table: <Name extends keyof Tables>(name: Name) => table(name) as ReadonlyMap<string, Entry<Name>>,
    rules: (kind) => grammars.flatMap((grammar) => Object.entries(grammar[kind] ?? {})),
    root(word) {
      const root = stem(word.replace(/'s$/, ''));
      return synonyms.get(root) ?? root;
    },
    examples: Object.fromEntries(examples) as Record<Act, string[]>,
    yesOrNo: (folder ?? english).yesOrNo,
    actOf: (sentence) => bySentence.get(letters(sentence)),
  };
}

const compiled = remembering(compile);

/** The vocabulary for a locale such as `es-MX`. */
export function vocabularyFor(locale: string): Vocabulary {
  return compiled(locale.toLowerCase().split('-')[0] ?? 'en');
}
