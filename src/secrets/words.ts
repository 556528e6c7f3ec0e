import { englishDigits, englishSecrets } from '../language/en/secrets.ts';
import { spanishDigits, spanishSecrets } from '../language/es/secrets.ts';
import type { SecretWords } from '../language/secret-words.ts';

// A secret must not slip through because it was sent in another language than the conversation's.
const LANGUAGES = [englishSecrets, spanishSecrets];

/** How every language spells digits out. */
export const SPELLINGS = [englishDigits, spanishDigits];

/** One list of every language, as a group of a regular expression. */
export function anyOf(list: keyof SecretWords): string {
  return `(?:${LANGUAGES.map((language) => language[list].replace(/\n\s*/g, '')).join('|')})`;
}

function plainCharacter(character: string): string {
  if ('’‘´'.includes(character)) return "'";
  if (/\p{Pd}|−/u.test(character)) return '-';
  // Arabic, Persian and Devanagari digits each start at a multiple of 16, or six after one.
  if (/[٠-٩۰-۹]/.test(character)) return String(character.charCodeAt(0) % 16);
  if (/[०-९]/.test(character)) return String((character.charCodeAt(0) - 6) % 16);
  return /[\p{No}ºª…]/u.test(character) ? character : character.normalize('NFKD').charAt(0);
}

/** The text as the lists are written: in lower case, without accents, with plain digits. Every offset stays the same. */
export function plainText(text: string): string {
  return (/[\u0080-\uffff]/.test(text) ? text.replace(/[\u0080-\uffff]/g, plainCharacter) : text).toLowerCase();
}

/** Words with one space between them, from a sentence or from a name in `snake_case` or `camelCase`. */
export function spaced(text: string): string {
  return plainText(text.replace(/([a-z])([A-Z\d])/g, '$1 $2'))
    .replace(/[^a-z\d']+/g, ' ')
    .trim();
}

const MAX_REMEMBERED = 2000;

/** A function of names or questions that keeps its answers, since the same few come again and again. */
export function remembering<Answer>(answer: (words: string) => Answer): (words: string) => Answer {
  const known = new Map<string, { readonly answer: Answer }>();
  return (words) => {
    let entry = known.get(words);
    if (!entry) {
      entry = { answer: answer(words) };
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(words, entry);
    }
    return entry.answer;
  };
}
