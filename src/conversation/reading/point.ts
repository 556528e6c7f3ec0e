import { cuesOf } from '../../values/cues.ts';
import type { Candidate, Mention } from '../../values/mentions.ts';
import { hasTag, indexesOf, isIn, joined, type Scan, type Span, startsSentence, wordAt } from '../../values/scan.ts';
import { stem, wordsOf } from '../../values/tokens.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Situation } from '../commands.ts';

/** A value whose fields have been narrowed by the words around it. */
export interface Pointed extends Mention {
  /** Whether a word of the field's name stands near, or only a word that goes with it. */
  readonly by: 'label' | 'cue' | undefined;
  /** Whether a mere cue led away from a field that is being asked for. */
  readonly diverted: boolean;
}

/** How many words before and after a value are searched for its label. */
const REACH = { before: 8, after: 4 };

/** The words that follow a value in the same breath, up to the next preposition. */
function wordsAfter(scan: Scan, { to }: Span, bounds: Span, stopAtPreposition: boolean): number[] {
  const after = indexesOf({ from: to, to: Math.min(bounds.to, to + REACH.after) });
  const end = after.findIndex(
    (at) => !joined(scan, at) || isIn(scan, at, 'and') || (stopAtPreposition && isIn(scan, at, 'preposition')),
  );
  return end < 0 ? after : after.slice(0, end);
}

/** Whether the noun after a number is something that the field counts: "3 nights" is not a number of tickets. */
function fitsNoun(
  scan: Scan,
  nouns: readonly number[],
  { field, sure }: Candidate,
  question: string | undefined,
): boolean {
  const [first] = nouns;
  const counts =
    first !== undefined &&
    (hasTag(scan, first, undefined, 'everyday') || wordAt(scan, first) === 'times') &&
    !isIn(scan, first, 'adverb');
  if (!counts || sure || field.type === 'text' || field.choices?.some(({ label }) => !/^\d+$/.test(label))) return true;
  const asked = wordsOf(field.question ?? question ?? '');
  const many = asked.findIndex((word) => scan.words.sets.many.has(word));
  const counted = many < 0 ? [] : asked.slice(many + 1, many + 3).map(stem);
  const { cues } = cuesOf(field, scan.words);
  const roots = (isIn(scan, first, 'duration') ? [first] : nouns).map((at) => stem(wordAt(scan, at)));
  if (roots.some((root) => cues.has(root) || counted.includes(root))) return true;
  const generic = wordsOf(field.name).every((word) => scan.words.sets.generic.has(word) || word.length === 1);
  return (
    (field.type === 'integer' || field.type === 'number') &&
    generic &&
    counted.length === 0 &&
    !isIn(scan, first, 'duration')
  );
}

/** The word whose amount a value is, as "fee" is in "the $2 fee" and "a fee of $2". */
function ownerOf(scan: Scan, { from, to }: Span): number | undefined {
  const owner =
    joined(scan, to) && hasTag(scan, to, 'request') ? to : isIn(scan, from - 1, 'of', 'copula') ? from - 2 : undefined;
  return owner !== undefined && hasTag(scan, owner, 'request') ? owner : undefined;
}

const headCount = patternOf((patterns) => `\\b${patterns.headCount} +$`);

/** Whether the words before a number are those that lead to a number of people. */
export function followsHeadCount(scan: Scan, at: number): boolean {
  return headCount(scan.words).test(scan.folded.slice(0, scan.tokens[at]?.start));
}

/** Whether a bare number is a count and no hour, as in "a table for 3" and "we are 5", unless the time is the very question. */
function countsHeads(scan: Scan, { from, candidates }: Mention, { asking }: Situation): boolean {
  const counted = candidates.some(({ field }) => field.type === 'integer' && asking.includes(field));
  return counted && asking[0]?.type !== 'time' && followsHeadCount(scan, from);
}

/** Narrows a value's fields by the words around it, the nearest first. `bounds` ends at the neighbouring values. */
export function point(scan: Scan, mention: Mention, bounds: Span, situation: Situation): Pointed {
  const has = ({ field }: Candidate, word: string) => cuesOf(field, scan.words).cues.has(stem(word));
  const isAsked = ({ field }: Candidate) => situation.asking.includes(field);
  const nouns = wordsAfter(scan, mention, bounds, true);
  const owner = ownerOf(scan, mention);
  const earlier = indexesOf({ from: Math.max(bounds.from, mention.from - REACH.before), to: mention.from }).reverse();
  const opening = [mention.from, ...earlier].findIndex((at) => startsSentence(scan, at));
  const before = opening < 0 ? earlier : earlier.slice(0, opening);
  const adjacent = before.find(
    (at) => isIn(scan, at, 'preposition') || !isIn(scan, at, 'determiner', 'title', 'relative'),
  );
  const changing = before.some((at) => hasTag(scan, at, 'change'));
  const preposition = adjacent !== undefined && !changing && isIn(scan, adjacent, 'preposition') ? adjacent : -1;
  // "From Dana" is not the recipient, and "to Paris" is not the origin.
  const opposite = isIn(scan, preposition, 'away') ? 'to' : isIn(scan, preposition, 'toward') ? 'from' : '';
  const numbered = joined(scan, mention.from) && isIn(scan, mention.from - 1, 'numbered');
  const heads = countsHeads(scan, mention, situation);
  // In "no, I've got one" and "I'd love one", that is the thing on offer.
  const thing =
    situation.asking[0]?.type === 'yes/no' &&
    isIn(scan, mention.from, 'standIn') &&
    joined(scan, mention.from) &&
    !joined(scan, mention.to) &&
    hasTag(scan, mention.from - 1, 'filler', 'past');
  let candidates = mention.candidates.filter(
    (each) =>
      fitsNoun(scan, nouns, each, situation.question) &&
      !(heads && each.field.type === 'time' && !each.sure) &&
      !(thing && !isAsked(each) && !each.sure) &&
      !(numbered && each.field.type === 'money' && !each.sure) &&
      (owner === undefined || isAsked(each) || has(each, wordAt(scan, owner))) &&
      (!has(each, opposite) || has(each, wordAt(scan, preposition))),
  );
  const wasAsked = candidates.some(isAsked);
  const last = bounds.to === scan.tokens.length;
  // In "3 adults" and "LHR is my destination" the label comes after the value.
  const labelsAfter =
    isIn(scan, mention.to, 'copula') ||
    candidates.some(({ field }) => field.type === 'integer' || field.type === 'number');
  const after = last ? wordsAfter(scan, mention, bounds, false) : [];
  let by: Pointed['by'];
  for (const at of [...(labelsAfter ? nouns : []), ...before, ...after]) {
    if (isIn(scan, at, 'preposition') && at !== preposition) continue;
    const pointed = candidates.filter((each) => has(each, wordAt(scan, at)));
    if (pointed.length === 0 || (pointed.length === candidates.length && pointed.length > 1)) continue;
    // The "number" of "flight number" does not point to a passport number.
    if (isIn(scan, at, 'generic', 'reference') && candidates.some(isAsked) && !pointed.some(isAsked)) continue;
    const labelled =
      at !== preposition && pointed.every(({ field }) => cuesOf(field, scan.words).labels.has(stem(wordAt(scan, at))));
    by = labelled || by === 'label' ? 'label' : 'cue';
    candidates = pointed;
  }
  return {
    from: mention.from,
    to: mention.to,
    candidates,
    by,
    diverted: wasAsked && !candidates.some(isAsked) && by === 'cue',
  };
}
