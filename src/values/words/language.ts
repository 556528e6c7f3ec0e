/** What a word or phrase does in a message. When two lists hold the same phrase, the earlier one counts. */
export const TAGS = [
  'yes',
  // Agrees when said of the proposal ("that's right"), but not before a noun ("the right account").
  'praise',
  'no',
  'negation',
  'hedge',
  'contrast',
  // Replaces something said before: "I meant", "instead".
  'fix',
  // May replace something, or may just lead up to an answer: "actually", "make it".
  'aside',
  'change',
  'wrong',
  // Makes the value beside it a bound or part of a sum: "more than", "half of".
  'bound',
  // Asks for something else than what is on offer: "another", "cheaper".
  'other',
  'maybe',
  'wait',
  'repeat',
  'keep',
  'cancel',
  'quit',
  'none',
  'all',
  'greeting',
  'thanks',
  'goodbye',
  // Belongs to another matter, unless the task is about it.
  'request',
  'past',
  // Harmless anywhere.
  'filler',
  // Harmless beside a value, but not beside consent.
  'everyday',
] as const;

/** One of `TAGS`. */
export type Tag = (typeof TAGS)[number];

/** Small sets of single words that the readers look at by position. */
export const SETS = [
  'article',
  'determiner',
  'preposition',
  'copula',
  'and',
  'or',
  'minus',
  'point',
  'ordinalSuffix',
  'asks',
  'auxiliary',
  'subject',
  'also',
  'intent',
  'title',
  'nameJoiner',
  'option',
  'last',
  'duration',
  'period',
  // A number after one of these is its name: "account 12345".
  'numbered',
  'generic',
  'person',
  'relative',
  'place',
  'description',
  'reference',
  'birth',
  'ending',
  'streetKind',
  'unit',
  'self',
  'possessive',
  'demonstrative',
  'toward',
  'away',
  'of',
  'purpose',
  'within',
  'by',
  'modal',
  'please',
  'opener',
  // "The blue one".
  'standIn',
  'many',
  'besides',
  // After "I am", these tell of a day that does not suit.
  'absent',
  'pronoun',
  'imperative',
  'asked',
  'heard',
  'apology',
  'relation',

  'pair',
  'onDay',
  // Makes a value one of several: "20 each", "every Friday".
  'apiece',
  // Everyday words that are not what a number counts.
  'adverb',
  // Before a noun, a count of none.
  'zero',
  // A spoken zero that is also an exclamation.
  'oh',
  // Scales that are a number by themselves.
  'bareScale',
  // Makes a plain number a day of the month.
  'dayArticle',
  'group',
  'pays',
  // "I have $500" is not an amount to send.
  'holds',
  // Past in form only: "I was planning to".
  'trying',
  // What a customer may want to see before agreeing.
  'paperwork',
  // What "confirm the …" asks to be told, and does not agree to.
  'particulars',
  'confirms',
  // A denial that covers a whole list.
  'excepting',
  // Fillers that make a yes mean something else.
  'unsettling',
  // A yes that may only mean "I heard you".
  'nod',
  // Both "yes" and "if".
  'conditional',
  // Both "yes" and "already".
  'already',
  // Both "no" and "not".
  'negator',
  // Kinds of street that come before the name and number.
  'streetLead',
  'compass',
  // Listed words that are common in the names of places.
  'placeWord',
] as const;

/** One of `SETS`. */
export type SetName = (typeof SETS)[number];

/** Regular expressions over folded text, as source. */
export const PATTERNS = [
  'reach',
  'person',
  'beforeValue',
  'proposal',
  'offer',
  'echo',
  // A whole message that sounds like a yes, and as often declines.
  'demurs',
  // A question in which the agent offers to act, and a reply in which the customer does so instead.
  'volunteers',
  'takesOver',
  'rejects',
  'secret',
  'notSecret',
  'frame',
  'introduction',
  'pause',
  'puzzled',
  'lacking',
  'undelivered',
  'progress',
  'card',
  'is',
  'refersBack',
  'otherNumber',
  'phone',
  // A whole answer that gives no value: it points elsewhere, leaves it open, or only exclaims.
  'placeholder',
  'withdraws',
  'unwanted',
  'goOn',
  'anyMore',
  'headCount',
  'retyped',
] as const;

/** One of `PATTERNS`. */
export type PatternName = (typeof PATTERNS)[number];

/**
 * The words of one language, in lower case and without accents. A list is separated by white space, with `_` inside a
 * phrase. A table's entries are `word|word=value`.
 */
export interface Language {
  readonly tags: Readonly<Record<Tag, string>>;
  readonly sets: Readonly<Record<SetName, string>>;
  readonly patterns: Readonly<Record<PatternName, string>>;
  readonly tables: {
    readonly numbers: string;
    readonly ordinals: string;
    readonly scales: string;
    /** How often the next spoken digit counts. */
    readonly repeats: string;
    /** Several codes, joined by commas, where a name is shared. The first is the usual one. */
    readonly currencies: string;
    /** A symbol of the grammar in dates.ts, then its number. */
    readonly dates: string;
    /** A symbol of the grammar in times.ts, then its number. */
    readonly times: string;
    /** `price` or `time`, `low` or `high`, and `two` for a word that compares only two, joined by commas. */
    readonly extremes: string;
    readonly addressLabels: string;
    /** For a word in a field's name, the other words that point to that field, joined by commas. */
    readonly cues: string;
  };
  /** Groups of words, joined by `|`, that can stand for each other in a question and its answer. */
  readonly synonyms: string;
}
