import { isUnknown, type Topic } from './cues.ts';
import {
  gapAt,
  hasCapital,
  hasTag,
  indexesOf,
  isCapitalised,
  isIn,
  joined,
  type Scan,
  type Span,
  spanOf,
  startsSentence,
  textOf,
  wordAt,
} from './scan.ts';
import { fold } from './tokens.ts';
import { patternOf } from './words/vocabulary.ts';

const MAX_NAME_WORDS = 6;

const isWord = (scan: Scan, at: number) => /^\p{L}[^@]*$/u.test(wordAt(scan, at));

const placeholder = patternOf((patterns) => `^${patterns.placeholder}$`);

/** Whether some words only stand where a value should: "the usual", "anywhere", "lol". */
export function isPlaceholder(scan: Scan, span: Span): boolean {
  return placeholder(scan.words).test(fold(textOf(scan, span)));
}

/** Runs of words that could name a person or a place. `taken` says which tokens are other values. */
export function findNames(scan: Scan, topic: Topic, taken: (at: number) => boolean): Span[] {
  const inName = (at: number) => {
    if (taken(at) || !isWord(scan, at) || gapAt(scan, at + 1).includes(':')) return false;
    if (hasTag(scan, at, undefined)) return isUnknown(scan, at, topic) || isCapitalised(scan, at);
    // A listed word is a name, such as Will or Bill, only with a capital in the middle of a phrase.
    return (
      isCapitalised(scan, at) &&
      joined(scan, at) &&
      hasTag(scan, at, 'filler', 'everyday') &&
      scan.phrases[at]?.to === at + 1
    );
  };
  const names: Span[] = [];
  for (let from = 0; from < scan.tokens.length; from++) {
    const opens =
      hasCapital(scan, from) && isIn(scan, from, 'placeWord') && !isIn(scan, from, 'determiner') && inName(from + 1);
    if (!(inName(from) || (opens && !taken(from))) || isIn(scan, from, 'title')) continue;
    let to = from + 1;
    for (;;) {
      const region = gapAt(scan, to) === ', ' && /^[A-Z]{2}$/.test(scan.tokens[to]?.raw ?? '') && !taken(to);
      const follows = joined(scan, to) || (/^(?:\. ?| & )$/.test(gapAt(scan, to)) && !startsSentence(scan, to));
      // "De la Cruz" and "van der Berg".
      const linked = [to + 1, to + 2].find(
        (at) =>
          isCapitalised(scan, at) &&
          inName(at) &&
          indexesOf({ from: to, to: at }).every((each) => isIn(scan, each, 'nameJoiner') && joined(scan, each)),
      );
      if (region || (follows && inName(to) && hasCapital(scan, to) === hasCapital(scan, to - 1))) to++;
      else if (linked !== undefined) to = linked + 1;
      else break;
    }
    // In "I want to complain" the word after "to" is a verb.
    const verb = isIn(scan, from - 1, 'toward') && isIn(scan, from - 2, 'intent', 'trying');
    const introduced = isIn(scan, from - 1, 'preposition') && !verb;
    const begins = !joined(scan, from) || taken(from - 1) || hasTag(scan, from - 1, 'negation');
    const ends =
      !joined(scan, to) || taken(to) || isIn(scan, to, 'preposition', 'and', 'or') || hasTag(scan, to, 'negation');
    if (to - from <= MAX_NAME_WORDS && (isCapitalised(scan, from) || introduced || (begins && ends)))
      names.push({ from, to });
    from = to - 1;
  }
  return names.filter((span) => !isPlaceholder(scan, span));
}

/** Whether the whole of a span could be the name of a person, a firm or a place. */
export function isName(scan: Scan, span: Span): boolean {
  const indexes = indexesOf(span);
  const inner = (at: number) => at > span.from && at < span.to - 1 && isIn(scan, at, 'nameJoiner', 'and');
  const titled = indexes.every((at) => hasCapital(scan, at) || inner(at)) && /\p{Ll}/u.test(scan.text);
  const belongs = (at: number) => {
    if (!isWord(scan, at) || (at > span.from && startsSentence(scan, at))) return false;
    if (hasTag(scan, at, undefined) || inner(at) || isIn(scan, at, 'relative')) return true;
    if (indexes.length === 1) return titled && (hasTag(scan, at, 'everyday') || isIn(scan, at, 'modal'));
    if (isIn(scan, at, 'placeWord') || (at === span.from && isIn(scan, at, 'possessive'))) return true;
    const leadsUp = at === span.from && isIn(scan, at, 'preposition', 'pays', 'subject');
    return titled && !leadsUp && hasTag(scan, at, 'filler', 'everyday', 'request', 'praise');
  };
  const mixed =
    indexes.slice(1).some((at) => isCapitalised(scan, at)) &&
    !titled &&
    !indexes.some((at) => isIn(scan, at, 'nameJoiner'));
  return indexes.length <= MAX_NAME_WORDS && !mixed && indexes.every(belongs);
}

/** Order numbers and the like: unbroken runs of characters with a digit in them. */
export function findReferences(scan: Scan): Span[] {
  const chunks = [...scan.folded.matchAll(/[a-z\d]+(?:[-_/.][a-z\d]+)*/g)].filter(
    ([chunk]) => /\d/.test(chunk) && chunk.length > 2,
  );
  const spans = chunks.map(({ 0: chunk, index }) => spanOf(scan, index, index + chunk.length));
  return spans.filter((span) => span.to > span.from && !/\p{Sc}/u.test(wordAt(scan, span.from - 1)));
}

/** Whether the whole of a span could be an order number, a postcode or the like. */
export function isReference(scan: Scan, span: Span): boolean {
  const glued = (at: number) => at > span.from && at < span.to && /^[-_/.]?$/.test(gapAt(scan, at));
  const coded = (at: number) =>
    /\d/.test(wordAt(scan, at)) || !/\p{Ll}/u.test(scan.tokens[at]?.raw ?? '') || glued(at) || glued(at + 1);
  const indexes = indexesOf(span);
  const lone = indexes.length === 1 && hasTag(scan, span.from, undefined) && scan.tokens.length === 1;
  return lone || (indexes.every(coded) && indexes.some((at) => hasTag(scan, at, undefined)));
}
