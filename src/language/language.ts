// What a language tells the readers. All of it is written in lower case and without accents.

/** Alternatives with `|` between them. They may use the syntax of a regular expression, without capturing groups. */
export type Phrases = string;

/** What words stand for. A key holds plain words or phrases, with `|` between them. */
export type Table<T = number> = Readonly<Record<string, T>>;

/**
 * Patterns by name. `{slot}` stands for a word of the table with that name, or for one of `number`, `count`, `day`, `nth`,
 * `year`, `hour` and `minute`. A rule's meaning follows from the slots that it fills, so a new wording needs no code.
 */
export type Rules = Readonly<Record<string, string>>;

/** A half or a part of the day. */
export type Period = 'am' | 'pm' | 'night';

/** The words that fill slots. Months, weekdays, "tomorrow" and currencies' full names also come from `Intl`. */
export interface Tables {
  readonly cardinal: Table;
  readonly ordinal: Table;
  readonly scale: Table;
  /** Words for a number of people or things: "just me". */
  readonly howMany: Table;
  /** People who are named and not counted: "my wife and I". */
  readonly people: Table;
  /** "Double five". */
  readonly repeat: Table;
  /** The codes that a word may mean. The conversation's own currency wins among them. */
  readonly currency: Table<string>;
  /** The currencies that a hundredth belongs to. */
  readonly cent: Table<string>;
  readonly month: Table;
  /** From 1 for Monday. */
  readonly weekday: Table;
  /** Days from today. */
  readonly relative: Table;
  /** "Last", "this" and "next", as -1, 0 and 1. */
  readonly which: Table;
  readonly whichWeek: Table;
  readonly whichMonth: Table;
  readonly whichYear: Table;
  /** "Ago" and "in", as -1 and 1. */
  readonly direction: Table;
  readonly dateUnit: Table<'day' | 'week' | 'fortnight' | 'month' | 'year'>;
  readonly monthEnd: Table<true>;
  /** In minutes. */
  readonly timeUnit: Table;
  readonly period: Table<Period>;
  /** "Noon" and "midnight", as hours. */
  readonly namedHour: Table;
  /** "Quarter" and "half", in minutes. */
  readonly fraction: Table;
  /** "To" and "past", as -1 and 1. */
  readonly side: Table;
  /** Time zones by their short names, and by their cities. */
  readonly zone: Table<string>;
  readonly city: Table<string>;
  readonly country: Table<string>;
  /** "The cheapest": what is compared, and which end is wanted. */
  readonly rank: Table<'lowest price' | 'highest price' | 'earliest' | 'latest'>;
  readonly addressPart: Table<string>;
  /** The "at" and "dot" of a spoken e-mail address. */
  readonly spokenSign: Table<string>;
}

/** The rules for each kind of value. What a `not…` rule matches looks like a value and is none: "half a million". */
export type Grammar = Readonly<
  Record<
    | 'numbers'
    | 'notNumbers'
    | 'money'
    | 'currencies'
    | 'periods'
    | 'dates'
    | 'notDates'
    | 'times'
    | 'bareTimes'
    | 'zones'
    | 'positions'
    | 'ranks',
    Rules
  >
>;

/** The sets of words that readers look for. */
export interface Words {
  // Consent.
  readonly yes: Phrases;
  /** Agreement only where nothing denies it: "that's fine" is no yes in "no, that's fine". */
  readonly approval: Phrases;
  readonly no: Phrases;
  /** What makes a yes less than plain: a condition, a doubt, a second thought. */
  readonly reservation: Phrases;
  /** What may stand beside a yes or a no, and beside no value: "the details", "at this time". */
  readonly formality: Phrases;
  /** What makes agreement a remark about something else: "I'm fine", "it works now". */
  readonly noConsent: Phrases;
  /** What stands before the verb of an offer: "shall I". */
  readonly offer: Phrases;

  // What surrounds a value.
  readonly courtesy: Phrases;
  /** A line that a mail program adds, or that begins a signature. */
  readonly signature: Phrases;
  /** Words that leave a value as it is: "I'd like", "it is". */
  readonly frame: Phrases;
  /** Other words that are in no name, and pick no option. */
  readonly common: Phrases;
  /** Those of them after which a figure is no position: "at 3". */
  readonly preposition: Phrases;
  readonly determiner: Phrases;
  readonly copula: Phrases;
  /** Small words within a name: "Bank of America". */
  readonly nameJoiner: Phrases;
  /** What a name follows, however it is written: "called". */
  readonly naming: Phrases;
  /** What picks the only thing on offer: "that one". */
  readonly pointer: Phrases;
  /** Another person than the one who is named: the "brother" of "Dana's brother". */
  readonly kin: Phrases;
  /** What a question can be answered with that is no value: "the usual". */
  readonly placeholder: Phrases;

  // What a sentence does with a value.
  readonly denial: Phrases;
  /** A denial that follows its value: "Friday won't work". */
  readonly ruledOut: Phrases;
  /** A denial that covers a whole list: "except ham, egg". */
  readonly except: Phrases;
  /** What makes the value after it a limit: "over". */
  readonly bound: Phrases;
  /** A clause that tells of something else than the wish: "I'm busy", "last time". */
  readonly aside: Phrases;
  /** What makes the value before it a part of something else: "20 each", "20 more". */
  readonly share: Phrases;
  /** What makes a value depend on something: "if". */
  readonly condition: Phrases;
  /** What ends a denial: the "but" of "not 50 but 80". */
  readonly contrast: Phrases;
  /** The "for" of "swap the ham for onion". */
  readonly exchange: Phrases;
  /** What marks a request as one more: "also". */
  readonly again: Phrases;
  readonly change: Phrases;
  readonly wrong: Phrases;
  readonly add: Phrases;
  readonly remove: Phrases;
  readonly all: Phrases;
  readonly both: Phrases;
  readonly and: Phrases;
  readonly or: Phrases;
  readonly from: Phrases;
  readonly to: Phrases;
  readonly last: Phrases;
  /** "No", as in "no children". */
  readonly zero: Phrases;

  // The form of a sentence.
  readonly cancel: Phrases;
  /** Wanting to keep a thing, which takes back an agreement to part with it. */
  readonly retain: Phrases;
  /** A way to cancel that is also a reason, where one is asked for: "I changed my mind". */
  readonly reason: Phrases;
  /** Words for a member of staff. */
  readonly staff: Phrases;
  /** What may open a clause and says nothing: "now", "by the way". */
  readonly opener: Phrases;
  /** What opens a request: "I need", "can you". */
  readonly wish: Phrases;
  /** Verbs that open an order: "block my card". */
  readonly order: Phrases;
  /** A wish that is turned down: "I don't want to". */
  readonly unwanted: Phrases;
  /** What opens a question. */
  readonly question: Phrases;
  /** A question that proposes a value: "how about". */
  readonly proposal: Phrases;
  /** A question about rules, and no request: "how long". */
  readonly terms: Phrases;
  /** "My", which makes a question one about the customer's own affairs. */
  readonly own: Phrases;
  /** What joins two clauses. */
  readonly link: Phrases;
  /** A question about the past: "when did". */
  readonly past: Phrases;
  /** Not having or knowing what is asked for. */
  readonly lacking: Phrases;

  // Parts of values.
  readonly minus: Phrases;
  readonly point: Phrases;
  /** Codes of currencies that are known in lower case too. */
  readonly currencyCode: Phrases;
  /** The "and" of "a hundred and five". */
  readonly numberJoiner: Phrases;
  /** Scales that need no number before them: "a grand". */
  readonly loneScale: Phrases;
  readonly ordinalSuffix: Phrases;
  /** "A" as the number one, in "a week". */
  readonly article: Phrases;
  /** The letter that is said for a zero. */
  readonly spokenZero: Phrases;
  readonly streetKind: Phrases;
  /** What begins a street that has its number last, or none: "Calle", "PO Box". */
  readonly streetLead: Phrases;
  readonly compass: Phrases;
  /** What begins an address's second line. */
  readonly unit: Phrases;
  readonly state: Phrases;
}

/** What a field can be about. */
export type Role =
  | 'origin'
  | 'destination'
  | 'start'
  | 'end'
  | 'place'
  | 'recipient'
  | 'ownName'
  | 'firstName'
  | 'lastName'
  | 'maker'
  | 'title'
  | 'reference'
  | 'description'
  | 'amount'
  | 'duration'
  | 'birth'
  | 'headcount';

/** How a role shows: in a field's name or question, and in the words just before and after its value. */
export interface RoleWords {
  readonly named: Phrases;
  readonly before?: Phrases;
  readonly after?: Phrases;
}

/** What a message can do that holds no value. `other` holds sentences that only look like one of these. */
export type Act =
  | 'cancel'
  | 'back'
  | 'keep'
  | 'person'
  | 'repeat'
  | 'wait'
  | 'patience'
  | 'none'
  | 'more'
  | 'lacks'
  | 'menu'
  | 'greeting'
  | 'thanks'
  | 'goodbye'
  | 'acknowledgement'
  | 'other';

/** Example sentences. `(a|b)` in one stands for a sentence with each. */
export type Examples = Readonly<Record<Act, readonly string[]>>;

/** All that the readers know of a language. */
export interface Language {
  readonly tables: Partial<Tables>;
  readonly grammar: Partial<Grammar>;
  readonly words: Partial<Words>;
  readonly roles: Partial<Record<Role, RoleWords>>;
  /** Groups of words that name one thing, each with spaces between its words. */
  readonly synonyms: readonly string[];
  readonly examples: Partial<Examples>;
  /** How a yes and a no are shown. */
  readonly yesOrNo: readonly [string, string];
}
