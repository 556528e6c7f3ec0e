import { stemmer } from 'stemmer';
import { SPANISH_ENDING } from './es/search.ts';

/**
 * What the forms of a word have in common: "cancel" for "cancelling" and "cancelar". Give it in lower case and without
 * accents. A short message rarely shows its language, so a word loses its English ending and then its Spanish one.
 */
export function stem(word: string): string {
  return stemmer(word).replace(SPANISH_ENDING, '');
}
