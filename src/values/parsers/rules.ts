import type { Grammar, Tables, Words } from '../../language/language.ts';
import { everyMatch, LETTER, type Span, WORD_END, WORD_START } from '../../language/text.ts';
import { remembering, type Vocabulary } from '../../language/vocabulary.ts';
import type { Text } from './found.ts';

/** The words that filled a rule's slots, by the slots' names. */
export type Slots = Readonly<Record<string, string | undefined>>;

/** A place where a rule fits. */
export interface Match extends Span {
  readonly rule: string;
  readonly slots: Slots;
}

/** A figure does not start or end inside another, such as "10:30", "50-80" or "ORD-17". */
const FIGURE_START = `(?<!\\d|\\d[.,:/-]|[${LETTER}]-)`;
const FIGURE_END = '(?!\\d|[.,:/-]\\d)';
const DIGITS = `${FIGURE_START}(?:[1-9]\\d{0,2}(?:[ ']\\d{3})+(?:[.,]\\d\\d?)?|\\d+(?:[.,]\\d+)*|(?<![${LETTER}.,])[.,]\\d+)${FIGURE_END}`;

/** Some plain words as a pattern, longest first. */
export function anyOf(words: Iterable<string>): string {
  const escaped = [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  return `(?:${escaped.join('|') || '(?!)'})`;
}

/** The pattern that a slot stands for. */
export function slotPattern(name: string, vocabulary: Vocabulary): string {
  const slot = (other: string) => slotPattern(other, vocabulary);
  const phrases = (set: keyof Words) => vocabulary.words(set).source;
  const cardinals = (fits: (value: number) => boolean) =>
    anyOf([...vocabulary.table('cardinal')].flatMap(([word, value]) => (fits(value) ? word : [])));
  const joiner = `[ -](?:${phrases('numberJoiner')} )?`;
  switch (name) {
    case 'number': {
      const [cardinal, scale] = [slot('cardinal'), slot('scale')];
      const spelt = `(?:${phrases('loneScale')}|${cardinal})(?:${joiner}(?:${cardinal}|${scale}))*`;
      return `${DIGITS}(?: ?${scale}${WORD_END})*|${spelt}(?: ${phrases('point')}(?: ${cardinal})+(?: ${scale})?)?`;
    }
    case 'small': {
      const tens = cardinals((value) => value >= 20 && value < 100 && value % 10 === 0);
      return `(?:${tens}${joiner}${cardinals((value) => value > 0 && value < 10)}|${cardinals((value) => value < 100)})`;
    }
    case 'count':
      return `${FIGURE_START}\\d{1,3}${FIGURE_END}|${slot('small')}|${phrases('article')}(?= )`;
    case 'cents':
      return `${FIGURE_START}\\d\\d?${FIGURE_END}|${slot('small')}`;
    case 'nth':
      return `\\d\\d?${phrases('ordinalSuffix')}|${slot('ordinal')}`;
    case 'day':
      return `${slot('nth')}|(?<![\\d:]|\\d\\.)\\d\\d?(?!\\d|:\\d)|(?<=\\d{4}\\.\\d\\d?\\.)\\d\\d?|${slot('small')}`;
    case 'first':
    case 'second':
    case 'monthNumber':
      return '\\d\\d?';
    case 'year':
      return "[12]\\d{3}|(?<=[/.-])\\d\\d|'\\d\\d|(?:3[2-9]|[4-9]\\d)(?! ?[a-z]|[:.,]\\d)";
    case 'hour':
      return `(?<!\\d[.,:/])\\d\\d?|${cardinals((value) => value <= 24)}`;
    case 'minute':
      return `\\d\\d|${phrases('spokenZero')} ${cardinals((value) => value < 10)}|(?!${cardinals((value) => value < 10)}${WORD_END})${slot('small')}`;
    case 'minus':
      return `^- ?|(?<=[\\s(:\\p{Sc}])-|(?<!\\d )${phrases('minus')} `;
    case 'otherCurrency':
      return slot('currency');
    default:
      // The corpus test compiles every rule, so a slot that is no table is found there.
      return anyOf(vocabulary.table(name as keyof Tables).keys());
  }
}

const compiled = remembering((vocabulary: Vocabulary) => {
  const pattern = remembering((name: string) => slotPattern(name, vocabulary));
  return remembering((kind: keyof Grammar) =>
    vocabulary.rules(kind).map(([rule, source]) => {
      // A slot may stand twice in a rule, and a group's name may not.
      const filled = source.replace(/\{([a-zA-Z]+)\}/g, (_, name, at) => `(?<${name}_${at}>${pattern(name)})`);
      return { rule, regex: new RegExp(`${WORD_START}(?:${filled})${WORD_END}`, 'gu') };
    }),
  );
});

/** Every place where a rule of one kind fits. Matches of different rules may overlap. */
export function matchRules({ folded, vocabulary }: Pick<Text, 'folded' | 'vocabulary'>, kind: keyof Grammar): Match[] {
  return compiled(vocabulary)(kind).flatMap(({ rule, regex }) =>
    everyMatch(regex, folded).map(({ 0: words, index, groups = {} }) => {
      const filled = Object.entries(groups).filter(([, value]) => value !== undefined);
      const slots = Object.fromEntries(filled.map(([name, value]) => [name.split('_')[0], value]));
      return { rule, slots, start: index, end: index + words.length };
    }),
  );
}

/** What the word in a slot stands for, in the table of the same name. */
export function lookUp<Name extends keyof Tables>({ vocabulary }: Text, slots: Slots, name: Name) {
  return vocabulary.table(name).get(slots[name] ?? '');
}

/** Words that only look like a value, as matches with nothing in their slots. */
export function exceptions(text: Text, kind: 'notNumbers' | 'notDates'): Match[] {
  return matchRules(text, kind).map((match) => ({ ...match, slots: {} }));
}
