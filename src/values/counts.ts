import { cuesOf } from './cues.ts';
import type { Field } from './field.ts';
import { isEmbedded, type Numeral } from './numbers.ts';
import { everyIndex, type Found, hasTag, isIn, joined, type Scan, UNREAD, wordAt } from './scan.ts';
import { stem } from './tokens.ts';

/** How many words may describe what is counted, as in "a quiet double room". */
const MAX_DESCRIPTION = 2;

const counted = (from: number, to: number, value: number): Found => ({
  from,
  to,
  reading: { status: 'read', value },
  sure: false,
});

/** A message that only says who is coming: "just me", "my wife and I". */
function findParty(scan: Scan, field: Field): Found[] {
  const { cues } = cuesOf(field, scan.words);
  const indexes = everyIndex(scan);
  const people = indexes.filter((at) => isIn(scan, at, 'self', 'relative'));
  const selves = people.filter((at) => isIn(scan, at, 'self'));
  const listed = indexes.every((at) => people.includes(at) || isIn(scan, at, 'possessive', 'and', 'adverb', 'please'));
  // A son or a daughter may be no adult.
  const young = cuesOf({ name: 'children', type: 'integer' }, scan.words).cues;
  const fits = cues.has('person') || (cues.has('adult') && !people.some((at) => young.has(stem(wordAt(scan, at)))));
  return listed && fits && selves.length === 1 ? [counted(0, scan.tokens.length, people.length)] : [];
}

/** The numbers of a message. For a count that is `asked` for, also "none", "no children", "a room" and "just me". */
export function findCounts(scan: Scan, numerals: readonly Numeral[], field: Field, asked: boolean): Found[] {
  const { cues, labels } = cuesOf(field, scan.words);
  const isCue = (at: number) => joined(scan, at) && cues.has(stem(wordAt(scan, at)));
  const numbers = numerals.flatMap((numeral): Found[] => {
    const { from, to } = numeral;
    const article = isIn(scan, from, 'article') && numeral.value === 1 && joined(scan, to) && !isCue(to);
    if (numeral.ordinal || article || isEmbedded(scan, numeral)) return [];
    const value = numeral.negative ? 0 - numeral.value : numeral.value;
    // "1.000" is a whole number however it is read, so the locale alone does not settle it.
    const fits = field.type === 'number' || (Number.isInteger(value) && numeral.otherwise === undefined);
    return [fits ? counted(from, to, value) : { from, to, reading: UNREAD, sure: false }];
  });
  if (!asked) return numbers;
  const namesOne = (at: number, described = 0): boolean => {
    if (!joined(scan, at) || isIn(scan, at, 'group', 'preposition') || numerals.some(({ from }) => from === at))
      return false;
    const singular = !wordAt(scan, at).endsWith('s');
    if (described === 0 ? isCue(at) : labels.has(stem(wordAt(scan, at)))) return singular;
    return described < MAX_DESCRIPTION && hasTag(scan, at, undefined) && namesOne(at + 1, described + 1);
  };
  const implied = everyIndex(scan).flatMap((at) => {
    const none = isIn(scan, at, 'zero') ? isCue(at + 1) : hasTag(scan, at, 'none') && scan.tokens.length <= 3;
    return none || (isIn(scan, at, 'article') && namesOne(at + 1)) ? [counted(at, at + 1, none ? 0 : 1)] : [];
  });
  return [...numbers, ...implied, ...findParty(scan, field)];
}
