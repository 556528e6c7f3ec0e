import { longest, outside, overlaps, type Span, tokenize } from '../../language/text.ts';
import type { Choice, Field } from '../field.ts';
import { type Found, oneOf, possibleValues, prepare, type Text, UNREAD } from './found.ts';
import { findAmounts } from './money.ts';
import { readCount } from './numbers.ts';
import { linesOf, readPosition, readTie } from './positions.ts';
import { lookUp, type Match, matchRules } from './rules.ts';
import { findTerms, indexOptions, labelKey, type OptionIndex, type Term } from './terms.ts';

/** The rule of a mention that resembles an option, and names something else: "the green hat" among red and blue ones. */
export const NOT_OFFERED = 'something that is not offered';

/** Some words in a row, and the options that have them all. */
type Mention = Span & { readonly options: readonly number[]; readonly terms: readonly Term[] };

const MAX_LABEL_WORDS = 12;

function findLabels({ folded }: Text, index: OptionIndex): Mention[] {
  const tokens = tokenize(folded);
  const found = tokens.flatMap(({ start }, from) =>
    tokens.slice(from, from + MAX_LABEL_WORDS).flatMap(({ end }) => {
      const words = folded.slice(start, end) + (/^[+#-]+(?![a-z\d])/.exec(folded.slice(end))?.[0] ?? '');
      const options = index.byLabel.get(labelKey(words));
      return options ? { start, end, options, terms: [] } : [];
    }),
  );
  return longest(found);
}

/** Joins terms for as long as some option has them all, and no word such as "and" or "not" stands between. */
function groupTerms(terms: readonly Term[], { folded, vocabulary }: Text, index: OptionIndex): Mention[] {
  const mentions: Mention[] = [];
  for (const term of terms) {
    const having = new Set(term.keys.flatMap((key) => [...(index.byTerm.get(key) ?? [])]));
    if (having.size === 0) continue;
    const last = mentions.at(-1);
    const between = folded.slice(last?.end, term.start);
    const apart = vocabulary.words('and', 'or', 'denial', 'except', 'from', 'to', 'change').occursIn(between);
    const listed = last?.terms.every(isFigure) && isFigure(term);
    const options = apart || listed ? [] : (last?.options.filter((at) => having.has(at)) ?? []);
    if (last && options.length > 0)
      mentions.splice(-1, 1, { ...last, end: term.end, options, terms: [...last.terms, term] });
    else mentions.push({ start: term.start, end: term.end, options: [...having], terms: [term] });
  }
  return mentions;
}

function isFigure({ keys }: Term): boolean {
  return keys.every((key) => key.startsWith('#'));
}

/** Whether a word that no option has stands where the option has another: "the luggage set" for "Dumbbell Set". */
function namesOther(
  { start, end, options, terms }: Mention,
  strangers: readonly Term[],
  text: Text,
  index: OptionIndex,
) {
  const { folded, vocabulary } = text;
  const own = index.terms[options[0] ?? 0] ?? [];
  const previous = own[own.indexOf(terms[0]?.keys[0] ?? '') - 1];
  const figure = /(?:^| )(\d+) $/.exec(folded.slice(0, start))?.[1];
  if (figure && previous?.startsWith('#') && !own.includes(`#${figure}`)) return true;
  const before = strangers.find((term) => term.end + 1 === start && folded[term.end] === ' ');
  const opens = before && (before.start === 0 || vocabulary.words('determiner').closing(folded.slice(0, before.start)));
  if (opens && previous) return true;
  if (folded.startsWith("'s ", end - 2) && vocabulary.words('kin').opening(folded.slice(end))) return true;
  const isNumbered = options.length > 1 && own.some((key) => key[0] === '#') && !terms.some(isFigure);
  return isNumbered && strangers.some((term) => isFigure(term) && /^ (?:\S+ )?$/.test(folded.slice(end, term.start)));
}

/** The options that cost the least or the most, or that are the earliest or the latest. Each must show the measure. */
function ranked(rank: string, pool: readonly number[], choices: readonly Choice[], text: Text): number[] {
  const { terms } = indexOptions(choices, text);
  const measures = pool.map((at) => {
    const year = /\b\d{4}(?=-\d\d-\d\d)/.exec(JSON.stringify(choices[at]))?.[0] ?? '';
    const first = (sign: string) => terms[at]?.find((key) => key[0] === '@' && key.includes(sign)) ?? '';
    if (!rank.endsWith('price')) return Number((year + first('-') + first(':')).replace(/\D/g, '') || Number.NaN);
    const prices = findAmounts(prepare(choices[at]?.label ?? '', text.setting)).filter(({ marked }) => marked);
    return Number(prices.flatMap(({ reading }) => possibleValues(reading))[0]);
  });
  const best = rank === 'lowest price' || rank === 'earliest' ? Math.min(...measures) : Math.max(...measures);
  return pool.filter((_, at) => measures[at] === best);
}

/** Every mention of a field's options: by a label, by words that an option has, by position or by rank. */
export function findOptions(text: Text, field: Field, topic: ReadonlySet<string>): Found[] {
  const { folded, vocabulary } = text;
  const { choices = [] } = field;
  const index = indexOptions(choices, text);
  const { among } = readTie(field.partial);
  const narrowed = (options: readonly number[]) => {
    const offered = options.filter((at) => among.includes(choices[at]?.label ?? ''));
    return offered.length > 0 ? offered : options;
  };
  const found = ({ start, end }: Span, rule: string, options: readonly number[], marked = true): Found => {
    return { start, end, rule, reading: oneOf(narrowed(options).flatMap((at) => choices[at] ?? [])), marked };
  };
  const isKnown = ({ start, end }: Span) => vocabulary.known.fills(folded.slice(start, end));
  const isPrice = ({ start }: Span) => /\p{Sc} ?$/u.test(folded.slice(0, start));

  const labels = findLabels(text, index);
  const ranks = outside(matchRules(text, 'ranks'), labels);
  const terms = outside(findTerms(text), [...labels, ...ranks]);
  const strangers = terms.filter(
    (term) => !isKnown(term) && !term.keys.some((key) => index.byTerm.has(key) || topic.has(key)),
  );
  const mentions = groupTerms(terms, text, index);
  const worded = mentions.filter((mention) => !mention.terms.every(isFigure));
  const others = worded.filter((mention) => namesOther(mention, strangers, text, index));
  // The nouns of the question, and words that every option has, tell none of them apart.
  const tells = ({ terms: own, options }: Mention) =>
    own.some(({ keys }) => !topic.has(keys[0] ?? '')) && options.length < Math.max(2, choices.length);
  const byWords = outside(worded.filter(tells), others);
  const pool = narrowed((byWords.length === 1 && byWords[0]?.options) || [...choices.keys()]);

  const moments = terms.filter(({ keys }) => keys[0]?.startsWith('@'));
  const isPosition = (match: Match) =>
    match.slots.nth
      ? !moments.some((term) => overlaps(term, match) && term.end > match.end)
      : others.length === 0 && !isPrice(match) && terms.some((term) => isFigure(term) && term.end === match.end);
  const figured = worded.filter((mention) => mention.terms.some(isFigure));
  const positions = outside(longest(matchRules(text, 'positions')), [...labels, ...figured]).filter(isPosition);
  const byPosition = positions.flatMap((match, at): Found[] => {
    const { slots, end, rule } = match;
    // "The second hat" counts the hats.
    const kind = slots.nth ? byWords.find(({ start }) => start === end + 1 && folded[end] === ' ') : undefined;
    const nth = kind && narrowed(kind.options)[(readCount(slots.nth, text) ?? 0) - 1];
    if (kind && nth !== undefined) return [found({ ...match, end: kind.end }, rule, [nth])];
    // "1 to 3" and "the first two" are ranges.
    const gap = folded.slice(end, positions[at + 1]?.start ?? end);
    const reading =
      vocabulary.words('to').fills(gap) || (slots.nth && gap === ' ') ? UNREAD : readPosition(slots, field, text);
    const isFigureOfOption = reading.status === 'unread' && mentions.some((mention) => overlaps(mention, match));
    return isFigureOfOption ? [] : [{ ...match, reading, marked: rule !== 'a number' }];
  });
  // "My last order" may be the latest, or the last in the list.
  const isDated = pool.every((at) => index.terms[at]?.some((key) => /^@.*-/.test(key)));
  const lastLine = choices.findIndex(({ label }) => label === linesOf(field).at(-1)?.label);
  const last = () => [...(isDated ? ranked('latest', pool, choices, text) : []), lastLine];
  const isTelling = (label: Span) => /[a-z:]/.test(folded.slice(label.start, label.end)) && !isKnown(label);
  const lasts = outside(vocabulary.words('last').spans(folded), [...labels, ...moments, ...byWords]);
  return longest([
    ...labels.map((label) => found(label, 'a label', label.options, isTelling(label))),
    ...others.map((mention) => found(mention, NOT_OFFERED, [])),
    ...ranks.map((each) => found(each, each.rule, ranked(lookUp(text, each.slots, 'rank') ?? '', pool, choices, text))),
    ...lasts.map((span) => found(span, 'the last', last())),
    ...byPosition,
    ...byWords.map((mention) => found(mention, 'words of an option', mention.options)),
    ...outside(mentions, worded).map((mention) => found(mention, 'a figure', mention.options, isPrice(mention))),
  ]);
}
