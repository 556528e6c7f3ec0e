import { blank, covers, overlaps, type Span, type Token, tokenize } from '../../language/text.ts';
import { type Found, read, type Text } from '../../values/parsers/found.ts';
import type { Clause } from '../clauses.ts';

/** The rules by which free text is found in a sentence. */
export const NAME = {
  capitals: 'a name',
  quoted: 'words in quotes',
  reference: 'a reference',
  unknown: 'unknown words',
};

const REFERENCE = /(?<![\w@.$€£-])#?(?=[a-z_-]*\d)[a-z\d]+(?:[_-][a-z\d]+)*(?![\w@]|[.,:]\d)/g;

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
  const tokens = tokenize(folded);
  const unknownWords = vocabulary.words('wish', 'question', 'proposal').remove(vocabulary.known.remove(folded));
  const isUnknown = (token: Token) => unknownWords[token.start] !== ' ' && !topic.has(vocabulary.root(token.word));
  const hasCapital = ({ start }: Span) =>
    /^\p{Lu}(?!'| )|^\p{Lu}'\p{Lu}|^[^I\P{Lu}] /u.test(`${raw.slice(start, start + 3)} `) && /\p{Ll}/u.test(raw);
  const opensSentence = ({ start }: Span) =>
    start === 0 || (clauses.some((clause) => clause.start === start) && /[.!?\n] ?$/.test(raw.slice(0, start)));
  const words = ({ start, end }: Span) => folded.slice(start, end);
  // "April Smith" and "Friday Harbor" are names, although a word of each is a date.
  const isTyped = (token: Token) =>
    typed.some((span) => overlaps(span, token) && (!covers(token, span) || /\d/.test(token.word)));
  const free = tokens.filter((token) => !isTyped(token));

  const isPlace = (span: Span) =>
    vocabulary.table('country').has(words(span)) || vocabulary.words('state').fills(words(span));
  const capitals = free.filter((token, at) => {
    if (/^\d/.test(token.word)) return true;
    const next = free[at + 1];
    const leads =
      next !== undefined &&
      next.start === token.end + 1 &&
      hasCapital(next) &&
      (isUnknown(token) ||
        (vocabulary.words('determiner').fills(token.word) && !vocabulary.words('article').fills(token.word)));
    const alone =
      isUnknown(token) &&
      (/^(?:[.!]|$)/.test(folded.slice(token.end)) ||
        vocabulary.words('denial').opening(folded.slice(token.end)) !== undefined);
    const isSuffix = folded[token.start - 1] === '-' && hasCapital(free[at - 1] ?? token);
    return isSuffix || (hasCapital(token) && (!opensSentence(token) || leads || alone));
  });
  const joins = (gap: Span) =>
    /^(?: |-| & |: | #|'s )$/.test(words(gap)) ||
    (words(gap) === '. ' && !opensSentence({ ...gap, start: gap.end })) ||
    (/^ .* $/.test(words(gap)) && vocabulary.words('nameJoiner').fills(words(gap)));
  const named = runs(capitals, joins)
    .map((run) =>
      run.slice(
        0,
        run.findLastIndex((token) => !vocabulary.words('courtesy').fills(token.word) || token.word.length < 4) + 1,
      ),
    )
    // A small number before a name counts it: "2 Economy tickets". A house number is longer, or has a street after it.
    .map((run) =>
      /^\d\d?$/.test(run[0]?.word ?? '') &&
      !vocabulary.words('streetKind').occursIn(words(spanOf(run))) &&
      !vocabulary.role('destination', 'before').closing(folded.slice(0, run[0]?.start))
        ? run.slice(1)
        : run,
    )
    .filter(
      (run) =>
        run.some(hasCapital) &&
        (run.length > 1 ||
          run.some(isUnknown) ||
          (isPlace(spanOf(run)) && /^\p{Lu}{2}/u.test(raw.slice(run[0]?.start)))),
    )
    .map(spanOf)
    .filter((span) => !typed.some((other) => covers(other, span)));
  // A state or a country belongs to the place before it: "Portland, OR".
  const places: Span[] = [];
  for (const span of named) {
    const last = places.at(-1);
    const continues = last && words({ start: last.end, end: span.start }) === ', ' && isPlace(span);
    places.push(continues ? { start: places.pop()?.start ?? 0, end: span.end } : span);
  }

  const quoted = [...raw.matchAll(/(?<=["“])[^"“”\n]{2,80}(?=["”](?:\W|$))/g)].map(({ 0: inner, index }) => ({
    start: index,
    end: index + inner.length,
  }));
  const references = [...blank(folded, typed).matchAll(REFERENCE)].map(({ 0: id, index }) => ({
    start: index + (id[0] === '#' ? 1 : 0),
    end: index + id.length,
  }));
  const taken = [...typed, ...places, ...quoted];
  const plain = free.filter(
    (token) =>
      isUnknown(token) &&
      !/^\d/.test(token.word) &&
      !vocabulary.table('cardinal').has(token.word) &&
      !taken.some((span) => overlaps(span, token)),
  );
  const found =
    (rule: string) =>
    (span: Span): Found => ({ ...span, rule, reading: read(raw.slice(span.start, span.end)), marked: false });
  return [
    ...quoted.map(found(NAME.quoted)),
    ...places.filter((span) => !quoted.some((other) => overlaps(other, span))).map(found(NAME.capitals)),
    ...references.map(found(NAME.reference)),
    ...runs(plain, (gap) => /^[ -]$/.test(words(gap)))
      .map(spanOf)
      // In "my friend Yumi" the name is the value.
      .filter(({ end }) => !places.some(({ start }) => start === end + 1 && folded[end] === ' '))
      .map(found(NAME.unknown)),
  ];
}
