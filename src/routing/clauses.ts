import { isPast, joined, LANGUAGES, MAX_TEXT_LENGTH, namesKind, type Word, wordList, wordsOf } from './words.ts';

/** What a clause asks for. "I want to cancel my hotel room today" has the verb "cancel" and the object "hotel room". */
export interface Request {
  readonly verb: Word | undefined;
  readonly object: readonly Word[];
  /** Only their order suggests a verb and its object, and they may be two nouns: "cancel hotel", "card fee". */
  readonly bare?: boolean;
}

/** A part of a sentence. One that only tells or asks something has no request. */
export interface Clause {
  readonly words: readonly Word[];
  readonly request?: Request;
  /** It turns its request down: "I don't want to cancel". */
  readonly refuses?: boolean;
}

const anyLanguage = (part: 'wish' | 'refusal') =>
  new RegExp(`(?<!\\S)(?:${LANGUAGES.map((language) => language[part].replace(/\n\s*/g, '')).join('|')})(?!\\S)`, 'g');

const PUNCTUATION = /[.,:](?!\d)|[;!?¿¡\n()]| [-–—] /;
const WISH = anyLanguage('wish');
const REFUSAL = anyLanguage('refusal');
const links = wordList('links');
const determiners = wordList('determiners');
const afterVerb = wordList('afterVerb');
const compounding = wordList('compounding');
const lightVerbs = wordList('lightVerbs');
const anything = wordList('anything');

const opensObject = (word: Word | undefined) => word?.kind === 'value' || determiners.has(word?.text ?? '');

/** The noun phrase at the start of some words, past any "me" or "up". */
function readObject(words: readonly Word[]): Word[] {
  const [first, second] = words;
  if (first && anything.has(first.text)) return [first];
  const rest = afterVerb.has(first?.text ?? '') && opensObject(second) ? words.slice(1) : words;
  const phrase = rest.slice(opensObject(rest[0]) ? 1 : 0);
  const end = phrase.findIndex(({ kind, text }) => kind === 'function' && !compounding.has(text));
  // With no determiner and more to come, it is a value as often as not: "add milk to my list".
  if (end >= 0 && !opensObject(rest[0])) return [];
  return phrase.slice(0, end < 0 ? undefined : end).filter(({ kind }) => kind !== 'function');
}

/** The words after the last match of a pattern that has any after it. */
function wordsAfter(pattern: RegExp, words: readonly Word[]): Word[] | undefined {
  const text = joined(words);
  const ends = [...text.matchAll(pattern)].map((match) => match.index + match[0].length);
  const end = ends.findLast((at) => at < text.length);
  return end === undefined ? undefined : words.slice(text.slice(0, end).split(' ').length);
}

function readClause(words: readonly Word[], at: number): Clause {
  const refused = wordsAfter(REFUSAL, words);
  const wished = refused ?? wordsAfter(WISH, words);
  const [first, ...rest] = wished ?? words;
  if (!first) return { words };
  if (wished && opensObject(first)) return { words, request: { verb: undefined, object: readObject(wished) } };
  if (first.kind === 'value' || (first.kind === 'function' && !lightVerbs.has(first.text))) return { words };
  // With no wish before it, the first word is a verb only if an object follows: "deposit $500", not "jacket too small".
  const [next] = rest;
  const bare = at === 0 && next?.kind === 'topic' && namesKind(first) && /^[a-z]+$/.test(first.text);
  const orders = first.kind !== 'function' && (bare || opensObject(next) || afterVerb.has(next?.text ?? ''));
  if (!wished && (!orders || isPast(first))) return { words };
  return {
    words,
    request: { verb: first, object: readObject(rest), bare: bare && !wished },
    refuses: refused !== undefined,
  };
}

/** The clauses of a text, with what each asks for. `spell` mends each word first. */
export function readClauses(text: string, spell = (word: Word) => word): Clause[] {
  return text
    .slice(0, MAX_TEXT_LENGTH)
    .split(PUNCTUATION)
    .flatMap((part) => {
      const clauses: Word[][] = [[]];
      for (const word of wordsOf(part)) {
        if (links.has(word.text)) clauses.push([]);
        else clauses.at(-1)?.push(spell(word));
      }
      return clauses.filter((words) => words.length > 0).map(readClause);
    });
}
