import { gapAt, indexesOf, isIn, type Scan, type Span, startsSentence, tagAt, wordAt } from '../../values/scan.ts';
import { patternOf } from '../../values/words/vocabulary.ts';

/** A sentence, or the part of one that starts a question or a request of its own. */
export interface Clause extends Span {
  /** A `proposal` is a question in form only: "could you make it 80?" */
  readonly mood: 'statement' | 'proposal' | 'question';
}

function opensQuestion(scan: Scan, at: number): boolean {
  if (gapAt(scan, at).includes('¿')) return true;
  const phrase = scan.phrases[at];
  if (phrase && phrase.to - phrase.from > 1 && !/^(?:repeat|everyday|filler)$/.test(phrase.tag)) return false;
  if (isIn(scan, at, 'asks')) {
    const contracted = /['’]/.test(scan.tokens[at]?.raw ?? '');
    return contracted || !/^(?:i|we|it|you|they)$/.test(wordAt(scan, at + 1));
  }
  if (!isIn(scan, at, 'auxiliary') || gapAt(scan, at + 1) !== ' ') return false;
  // "Do the first" and "have it sent" are orders.
  if (/^(?:do|have|dont)$/.test(wordAt(scan, at))) return /^(?:i|you|u|we|they)$/.test(wordAt(scan, at + 1));
  return (
    isIn(scan, at + 1, 'subject') ||
    (/^(?:is|are|does)$/.test(wordAt(scan, at)) && (at === 0 || startsSentence(scan, at)))
  );
}

function startsClause(scan: Scan, at: number): boolean {
  if (startsSentence(scan, at)) return true;
  const links = (each: number) =>
    isIn(scan, each, 'and') || tagAt(scan, each) === 'contrast' || isIn(scan, each, 'also');
  if (links(at - 1)) return false;
  let first = at;
  while (links(first)) first++;
  const paused =
    first > at || /[,-]/.test(gapAt(scan, at)) || /^(?:yes|no|wait|thanks|greeting)$/.test(tagAt(scan, at - 1) ?? '');
  if (!paused) return false;
  const adds =
    indexesOf({ from: at, to: first + 2 }).some((each) => isIn(scan, each, 'also')) ||
    scan.folded.startsWith('by the way', scan.tokens[first]?.start);
  const wants = first > at && isIn(scan, first, 'subject') && [1, 2].some((step) => isIn(scan, first + step, 'intent'));
  return adds || wants || opensQuestion(scan, first);
}

/** The words of a clause as they were written, with the marks that open and close it. */
export function clauseText(scan: Scan, { from, to }: Span): string {
  const start = (scan.tokens[from]?.start ?? 0) - (gapAt(scan, from).endsWith('¿') ? 1 : 0);
  return scan.text.slice(
    start,
    (scan.tokens[to - 1]?.end ?? 0) + (/^[.!?)"”]*/.exec(gapAt(scan, to))?.[0].length ?? 0),
  );
}

const proposal = patternOf((patterns) => `(?:^|[ ¿])${patterns.proposal}(?![a-z])`);

/** Cuts a message into clauses, but never inside one of its `values`. */
export function clausesOf(scan: Scan, values: readonly Span[]): Clause[] {
  const inside = (at: number) => values.some(({ from, to }) => at > from && at < to);
  const starts = indexesOf({ from: 0, to: scan.tokens.length }).filter(
    (at) => at === 0 || (!inside(at) && startsClause(scan, at)),
  );
  return starts.map((from, index) => {
    const to = starts[index + 1] ?? scan.tokens.length;
    const held = values.filter((value) => value.from >= from && value.from < to);
    let first = from;
    while (
      first < to - 1 &&
      !opensQuestion(scan, first) &&
      (/^(?:and|so|y|please|by|the|way|btw|also|well|oh|first)$/.test(wordAt(scan, first)) ||
        tagAt(scan, first) === 'contrast')
    )
      first++;
    const opens =
      opensQuestion(scan, first) && !held.some((value) => value.from === first && !gapAt(scan, first).includes('¿'));
    if (!opens && !gapAt(scan, to).includes('?')) return { from, to, mood: 'statement' };
    const words = scan.folded.slice(scan.tokens[from]?.start, scan.tokens[to - 1]?.end);
    const asksWhat = isIn(scan, first, 'asks') && wordAt(scan, first + 1) !== 'about';
    const bare = !opens || gapAt(scan, first).includes('¿');
    return {
      from,
      to,
      mood: held.length > 0 && !asksWhat && (bare || proposal(scan.words).test(words)) ? 'proposal' : 'question',
    };
  });
}
