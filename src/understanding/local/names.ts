import { blank, covers, matchSpans, outside, overlaps, type Span, type Token, tokenize } from '../../language/text.ts';
import { type Found, read, type Text } from '../../values/parsers/found.ts';
import type { Clause } from '../clauses.ts';

/** The rules by which free text is found in a sentence. */
export const NAME = {
  capitals: 'a name',
  quoted: 'words in quotes',
  reference: 'a reference',
  unknown: 'unknown words',
};

const REFERENCE = /(?<![\w@.$€£-])(?=[a-z_-]*\d)[a-z\d]+(?:[_-][a-z\d]+)*(?![\w@]|[.,:]\d)/g;

/** Runs of tokens that belong together. `bridges` says what may stand between two of them. */
function runs(tokens: readonly Token[], bridges: (gap: Span) => boolean): Token[][] {
  const found: Token[][] = [];
  for (const token of tokens) {
    const last = found.at(-1);
    if (last && bridges({ start: last.at(-1)?.end ?? 0, end: token.start })) last.push(token);
    else found.push([token]);
  }
  return found;
}

const spanOf = (run: readonly Token[]): Span => ({ start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 });

/** The runs of words with capitals, leaving out a capital that only opens a sentence. */
function findCapitalised(
  text: Text,
  tokens: readonly Token[],
  clauses: readonly Clause[],
  isUnknown: (token: Token) => boolean,
): Span[] {
  const { raw, folded, vocabulary } = text;
  const { words } = vocabulary;
  const within = ({ start, end }: Span) => folded.slice(start, end);
  const hasCapital = ({ start }: Span) => /\p{Ll}/u.test(raw) && /^(?!I(?: |'\p{Ll}|$))\p{Lu}/u.test(raw.slice(start));
  const opens = (at: number) => clauses.some(({ start }) => start === at) && /(?:^|[.!?\n] ?)$/.test(raw.slice(0, at));
  const isPlace = (span: Span) => vocabulary.table('country').has(within(span)) || words('state').fills(within(span));
  const capitals = tokens.filter((token, at) => {
    const { word, start, end } = token;
    if (/^\d/.test(word) || (folded[start - 1] === '-' && hasCapital(tokens[at - 1] ?? token))) return true;
    const [next, rest] = [tokens[at + 1], folded.slice(end)];
    const isTitle = words('determiner').fills(word) && !words('article').fills(word);
    const leads = next?.start === end + 1 && hasCapital(next) && (isUnknown(token) || isTitle);
    const isAlone = isUnknown(token) && (/^(?:[.!]|$)/.test(rest) || words('denial').opening(rest));
    return (
      hasCapital(token) && (!opens(start) || leads || isAlone) && !(word.length > 3 && words('courtesy').fills(word))
    );
  });
  const joins = (gap: Span) =>
    /^(?: |-| [&-] |: | #|'s )$/.test(within(gap)) ||
    (within(gap) === '. ' && !opens(gap.end)) ||
    (/^ .* $/.test(within(gap)) && words('nameJoiner').fills(within(gap)));
  const names: Span[] = [];
  for (const run of runs(capitals, joins)) {
    // A small number before a name counts it: "2 Economy tickets". A house number is longer, or has a street after it.
    const isGoal = vocabulary.role('destination', 'before').closing(folded.slice(0, run[0]?.start));
    if (/^\d\d?$/.test(run[0]?.word ?? '') && !isGoal && !words('streetKind').occursIn(within(spanOf(run))))
      run.shift();
    const [span, last] = [spanOf(run), names.at(-1)];
    const isShouted = isPlace(span) && /^\p{Lu}{2}/u.test(raw.slice(span.start));
    if (!run.some(hasCapital) || !(run.length > 1 || run.some(isUnknown) || isShouted)) continue;
    // A state or a country belongs to the place before it: "Portland, OR".
    const continues = last && folded.slice(last.end, span.start) === ', ' && isPlace(span);
    names.push(continues ? { start: names.pop()?.start ?? 0, end: span.end } : span);
  }
  return names;
}

/**
 * The stretches of a text that could be the value of a `text` field. `typed` are the values of other types in it, and
 * `topic` the roots of the words that the task itself uses.
 */
export function findNames(
  text: Text,
  clauses: readonly Clause[],
  typed: readonly Span[],
  topic: ReadonlySet<string>,
): Found[] {
  const { raw, folded, vocabulary } = text;
  const unknown = vocabulary.words('wish', 'question', 'proposal').remove(vocabulary.known.remove(folded));
  const isUnknown = ({ start, word }: Token) => unknown[start] !== ' ' && !topic.has(vocabulary.root(word));
  // "April Smith" and "Friday Harbor" are names, although a word of each is a date.
  const isPart = (token: Token, span: Span) => overlaps(span, token) && (!covers(token, span) || /\d/.test(token.word));
  const tokens = tokenize(folded).filter((token) => !typed.some((span) => isPart(token, span)));
  const inQuotes = matchSpans(/(?<=["“])[^"“”\n]{2,80}(?=["”](?:\W|$))/g, raw);
  // What a thing is "called" runs to the end of its phrase, or to the next value.
  const called = vocabulary
    .words('naming')
    .spans(folded)
    .map(({ end }) => {
      const [phrase = ''] = blank(folded, typed)
        .slice(end + 1)
        .split(/[,.!?;]| {2}/);
      const cut =
        vocabulary.words('link', 'courtesy').spans(phrase)[0] ?? vocabulary.words('preposition').closing(phrase);
      return { start: end + 1, end: end + 1 + phrase.slice(0, cut?.start).trimEnd().length };
    });
  const quoted = [...inQuotes, ...outside(called, inQuotes).filter(({ start, end }) => end > start)];
  const isFree = (span: Span) => !typed.some((other) => covers(other, span));
  const names = outside(findCapitalised(text, tokens, clauses, isUnknown), quoted).filter(isFree);
  const isWord = (token: Token) =>
    isUnknown(token) && !/^\d/.test(token.word) && !vocabulary.table('cardinal').has(token.word);
  const plain = outside(tokens.filter(isWord), [...typed, ...names, ...quoted]);
  // In "my friend Yumi" the name is the value.
  const leadsName = ({ end }: Span) => folded[end] === ' ' && names.some(({ start }) => start === end + 1);
  const others = runs(plain, ({ start, end }) => /^[ -]$/.test(folded.slice(start, end))).map(spanOf);
  const found = (rule: string, spans: readonly Span[]) =>
    spans.map((span) => ({ ...span, rule, reading: read(raw.slice(span.start, span.end)), marked: false }));
  const unled = others.filter((span) => !leadsName(span));
  const references = found(NAME.reference, matchSpans(REFERENCE, blank(folded, typed)));
  return [...found(NAME.quoted, quoted), ...found(NAME.capitals, names), ...references, ...found(NAME.unknown, unled)];
}
