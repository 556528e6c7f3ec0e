import { englishSecrets } from '../language/en/secrets.ts';
import { spanishSecrets } from '../language/es/secrets.ts';
import type { SecretWords } from '../language/secret-words.ts';

// A secret must not slip through because it was sent in another language than the conversation's.
const LANGUAGES = [englishSecrets, spanishSecrets];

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
  return text.replace(/[\u0080-\uffff]/g, plainCharacter).toLowerCase();
}
