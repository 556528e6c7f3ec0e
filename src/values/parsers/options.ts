import { longest, overlaps, type Span, tokenize } from '../../language/text.ts';
import type { Choice, Field } from '../field.ts';
import { type Found, oneOf, possibleValues, prepare, type Text, UNREAD } from './found.ts';
import { findAmounts } from './money.ts';
import { readCount } from './numbers.ts';
import { linesOf, readPosition, readTie } from './positions.ts';
import { lookUp, matchRules } from './rules.ts';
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
  mention: Mention,
  strangers: readonly Term[],
  { folded, vocabulary }: Text,
  index: OptionIndex,
): boolean {
  const own = index.terms[mention.options[0] ?? 0] ?? [];
  const before = strangers.find(({ end }) => end + 1 === mention.start && folded[end] === ' ');
  const figure = /(?:^| )(\d+) $/.exec(folded.slice(0, mention.start))?.[1];
  if (figure && own[own.indexOf(mention.terms[0]?.keys[0] ?? '') - 1]?.startsWith('#') && !own.includes(`#${figure}`))
    return true;
  const opens = before && (before.start === 0 || vocabulary.words('determiner').closing(folded.slice(0, before.start)));
  if (opens && own.indexOf(mention.terms[0]?.keys[0] ?? '') > 0) return true;
  if (/'s $/.test(folded.slice(0, mention.end + 1)) && vocabulary.words('kin').opening(folded.slice(mention.end)))
    return true;
  const after = strangers.filter(
    ({ start }) => start > mention.end && /^ (?:\S+ )?$/.test(folded.slice(mention.end, start)),
  );
  return (
    after.some(isFigure) &&
    !mention.terms.some(isFigure) &&
    mention.options.length > 1 &&
    own.some((key) => key[0] === '#')
  );
}

/** The options that cost the least or the most, or that are the earliest or the latest. Each must show the measure. */
function ranked(
  rank: string,
  options: readonly Choice[],
  terms: (choice: Choice) => readonly string[],
  text: Text,
): Choice[] {
  const measure = (choice: Choice) => {
    if (!rank.endsWith('price')) {
      const year = /\b\d{4}(?=-\d\d-\d\d)/.exec(JSON.stringify(choice))?.[0] ?? '';
      const first = (sign: string) => terms(choice).find((key) => key[0] === '@' && key.includes(sign)) ?? '';
      return Number((year + first('-') + first(':')).replace(/\D/g, '') || Number.NaN);
    }
    const prices = findAmounts(prepare(choice.label, text.setting)).filter(({ marked }) => marked);
    return Number(prices.flatMap(({ reading }) => possibleValues(reading))[0]);
  };
  const measures = options.map(measure);
  const best = rank === 'lowest price' || rank === 'earliest' ? Math.min(...measures) : Math.max(...measures);
  return options.filter((_, at) => measures[at] === best);
}

/** Every mention of a field's options: by a label, by words that an option has, by position or by rank. */
export function findOptions(text: Text, field: Field, topic: ReadonlySet<string>): Found[] {
  const { folded, vocabulary } = text;
  const { choices = [] } = field;
  const index = indexOptions(choices, text);
  const { among } = readTie(field.partial);
  const choicesAt = (options: readonly number[]) => {
    const all = options.flatMap((at) => choices[at] ?? []);
    const offered = all.filter(({ label }) => among.includes(label));
    return offered.length > 0 ? offered : all;
  };
  const labels = findLabels(text, index);
  const outside = <T extends Span>(spans: readonly T[], others: readonly Span[]) =>
    spans.filter((span) => !others.some((other) => overlaps(span, other)));
  const ranks = outside(matchRules(text, 'ranks'), labels);
  const terms = outside(findTerms(text), [...labels, ...ranks]);
  const strangers = terms.filter(({ keys }) => !keys.some((key) => index.byTerm.has(key) || topic.has(key)));
  const isKnown = ({ start, end }: Span) => vocabulary.known.fills(folded.slice(start, end));
  const mentions = groupTerms(terms, text, index);
  const worded = mentions.filter((mention) => !mention.terms.every(isFigure));
  const others = worded.filter((mention) =>
    namesOther(
      mention,
      strangers.filter((term) => !isKnown(term)),
      text,
      index,
    ),
  );
  // The nouns of the question, and words that every option has, tell none of them apart.
  const telling = (mention: Mention) =>
    mention.terms.some(({ keys }) => !topic.has(keys[0] ?? '')) &&
    (mention.options.length < choices.length || choices.length === 1);
  const byWords = worded.filter((mention) => telling(mention) && !others.includes(mention));

  const typed = terms.filter(
    (term) => !isFigure(term) && !/^[a-z]+$/.test(term.keys[0] ?? '') && !/^\d/.test(term.keys[0] ?? ''),
  );
  const counted = outside(longest(matchRules(text, 'positions')), [
    ...labels,
    ...worded.filter(({ terms }) => terms.some(isFigure)),
  ]);
  const positions = counted.filter(({ start, end, slots }) =>
    slots.nth
      ? !typed.some((term) => overlaps(term, { start, end }) && term.end > end)
      : others.length === 0 &&
        !/\p{Sc} ?$/u.test(folded.slice(0, start)) &&
        terms.some((term) => isFigure(term) && term.end === end),
  );
  const within = (span: Span) => byWords.find(({ start }) => start === span.end + 1 && folded[span.end] === ' ');
  const termsOf = (choice: Choice) => index.terms[choices.indexOf(choice)] ?? [];
  const pool = byWords.length === 1 ? choicesAt(byWords[0]?.options ?? []) : choicesAt([...choices.keys()]);
  const found = (span: Span, rule: string, options: readonly Choice[], marked = true): Found => {
    return { start: span.start, end: span.end, rule, reading: oneOf(options), marked };
  };
  return longest([
    ...labels.map((label) =>
      found(
        label,
        'a label',
        choicesAt(label.options),
        /[a-z:]/.test(folded.slice(label.start, label.end)) && !isKnown(label),
      ),
    ),
    ...others.map((mention) => found(mention, NOT_OFFERED, [])),
    ...ranks.map((match) =>
      found(match, match.rule, ranked(lookUp(text, match.slots, 'rank') ?? '', pool, termsOf, text)),
    ),
    ...outside(vocabulary.words('last').spans(folded), [...labels, ...typed, ...byWords]).map((span) => {
      const dated = pool.every((choice) => termsOf(choice).some((key) => /^@.*-/.test(key)));
      return found(span, 'the last', [
        ...(dated ? ranked('latest', pool, termsOf, text) : []),
        ...linesOf(field).slice(-1),
      ]);
    }),
    ...positions
      .map((match): Found => {
        // "The second hat" counts the hats.
        const kind = match.slots.nth ? within(match) : undefined;
        const nth = kind && choicesAt(kind.options)[(readCount(match.slots.nth, text) ?? 0) - 1];
        if (kind && nth) return found({ ...match, end: kind.end }, match.rule, [nth]);
        const runsOn = positions.some(
          (other) =>
            other !== match &&
            vocabulary
              .words('to')
              .remove(folded.slice(match.end, Math.max(match.end + 1, other.start)))
              .trim() === '' &&
            other.start > match.end &&
            (match.slots.nth || other.start > match.end + 1),
        );
        return {
          ...match,
          reading: runsOn ? UNREAD : readPosition(match.slots, field, text),
          marked: match.rule !== 'a number',
        };
      })
      .filter(
        (position) => position.reading.status !== 'unread' || !mentions.some((mention) => overlaps(mention, position)),
      ),
    ...byWords.map((mention) => found(mention, 'words of an option', choicesAt(mention.options))),
    ...outside(mentions, worded).map((mention) =>
      found(
        mention,
        'a figure of an option',
        choicesAt(mention.options),
        /\p{Sc} ?$/u.test(folded.slice(0, mention.start)),
      ),
    ),
  ]);
}
