import type { Word } from './words.ts';

/** Whether one slip of the fingers turns one word into the other. Short words are too often other real words. */
function isSlip(typed: string, known: string): boolean {
  const longer = Math.max(typed.length, known.length);
  if (longer < 4 || Math.abs(typed.length - known.length) > 1) return false;
  let at = 0;
  while (at < longer && typed[at] === known[at]) at++;
  if (typed.length < known.length) return longer >= 5 && typed.slice(at) === known.slice(at + 1);
  if (typed.length > known.length) return longer >= 6 && typed.slice(at + 1) === known.slice(at);
  if (typed.slice(at + 1) === known.slice(at + 1)) return longer >= 6;
  return typed[at] === known[at + 1] && typed[at + 1] === known[at] && typed.slice(at + 2) === known.slice(at + 2);
}

/** Gives a function that reads a mistyped word as the word of `known` that was meant. The first letter must be right. */
export function createSpeller(known: Iterable<Word>): (word: Word) => Word {
  const stems = new Set<string>();
  const byInitial = new Map<string, Word[]>();
  for (const word of known) {
    stems.add(word.stem);
    if (word.kind !== 'topic') continue;
    const initial = word.text.charAt(0);
    byInitial.get(initial)?.push(word) ?? byInitial.set(initial, [word]);
  }
  return (word) => {
    // Letters and digits that the project itself uses are a name, such as "401k".
    if (word.kind === 'value' && stems.has(word.stem) && /\p{L}/u.test(word.text)) return { ...word, kind: 'topic' };
    if (word.kind !== 'topic' || word.meanings.length > 0 || stems.has(word.stem)) return word;
    const meant = ({ text, stem }: Word) => isSlip(word.text, text) || (stem.length >= 6 && isSlip(word.stem, stem));
    return byInitial.get(word.text.charAt(0))?.find(meant) ?? word;
  };
}
