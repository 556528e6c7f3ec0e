import { everyIndex, gapAt, hasTag, indexesOf, isIn, type Scan, type Span, startsSentence } from '../../values/scan.ts';
import { patternOf } from '../../values/words/vocabulary.ts';

/** A sentence, or the part of one that starts a question or a request of its own. */
export interface Clause extends Span {
  /** A `proposal` is a question in form only: "could you make it 80?" */
  readonly mood: 'statement' | 'proposal' | 'question';
}

function opensQuestion(scan: Scan, at: number): boolean {
  if (gapAt(scan, at).includes('¿')) return true;
  const phrase = scan.phrases[at];
  if (phrase && phrase.to - phrase.from > 1 && !hasTag(scan, at, 'repeat', 'everyday', 'filler')) return false;
  // "When I plug it in" asks nothing, but "what's it for" does.
  if (isIn(scan, at, 'asks')) return /['’]/.test(scan.tokens[at]?.raw ?? '') || !isIn(scan, at + 1, 'pronoun');
  if (!isIn(scan, at, 'auxiliary') || gapAt(scan, at + 1) !== ' ') return false;
  // "Do the first" and "have it sent" are orders.
  if (isIn(scan, at, 'imperative')) return isIn(scan, at + 1, 'pronoun') && scan.tokens[at + 1]?.word !== 'it';
  return (
    isIn(scan, at + 1, 'subject') || (isIn(scan, at, 'copula') && !hasTag(scan, at, 'past') && startsSentence(scan, at))
  );
}

const links = (scan: Scan, at: number) => isIn(scan, at, 'and', 'also') || hasTag(scan, at, 'contrast');

function startsClause(scan: Scan, at: number): boolean {
  if (startsSentence(scan, at)) return true;
  if (links(scan, at - 1)) return false;
  let first = at;
  while (links(scan, first)) first++;
  if (first === at && !/[,-]/.test(gapAt(scan, at)) && !hasTag(scan, at - 1, 'yes', 'no', 'wait', 'thanks', 'greeting'))
    return false;
  const adds =
    first < scan.tokens.length && indexesOf({ from: at, to: first + 2 }).some((each) => isIn(scan, each, 'also'));
  const digresses = isIn(scan, first, 'by') && hasTag(scan, first, 'filler');
  const wants =
    first > at && isIn(scan, first, 'subject') && [0, 1, 2].some((step) => isIn(scan, first + step, 'intent'));
  return adds || digresses || wants || opensQuestion(scan, first);
}

/** The words of some clauses as they were written, with the marks that open and close each. */
export function clauseText(scan: Scan, clauses: readonly Span[]): string {
  const texts = clauses.map(({ from, to }) => {
    const start = (scan.tokens[from]?.start ?? 0) - (gapAt(scan, from).endsWith('¿') ? 1 : 0);
    const closing = /^[.!?)"”]*/.exec(gapAt(scan, to))?.[0].length ?? 0;
    return scan.text.slice(start, (scan.tokens[to - 1]?.end ?? 0) + closing);
  });
  return texts.join(' ');
}

const proposal = patternOf((patterns) => `(?:^|[ ¿])${patterns.proposal}(?![a-z])`);

function moodOf(scan: Scan, { from, to }: Span, values: readonly Span[]): Clause['mood'] {
  const held = values.filter((value) => value.from >= from && value.from < to);
  let first = from;
  while (first < to - 1 && !opensQuestion(scan, first) && (isIn(scan, first, 'opener') || links(scan, first))) first++;
  const inverted = gapAt(scan, first).includes('¿');
  // "May 3" opens no question.
  const opens = opensQuestion(scan, first) && (inverted || !held.some((value) => value.from === first));
  if (!opens && !gapAt(scan, to).includes('?')) return 'statement';
  const proposes = proposal(scan.words).test(scan.folded.slice(scan.tokens[from]?.start, scan.tokens[to - 1]?.end));
  const asksWhat = isIn(scan, first, 'asks') && !isIn(scan, first + 1, 'adverb');
  return held.length > 0 && !asksWhat && (!opens || inverted || proposes) ? 'proposal' : 'question';
}

/** Cuts a message into clauses, but never inside one of its `values`. */
export function clausesOf(scan: Scan, values: readonly Span[]): Clause[] {
  const inside = (at: number) => values.some(({ from, to }) => at > from && at < to);
  const starts = everyIndex(scan).filter((at) => at === 0 || (!inside(at) && startsClause(scan, at)));
  return starts.map((from, index) => {
    const span = { from, to: starts[index + 1] ?? scan.tokens.length };
    return { ...span, mood: moodOf(scan, span, values) };
  });
}
