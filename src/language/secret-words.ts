/**
 * The words by which a language names secrets. Each list holds phrases in lower case and without accents, with `|`
 * between them. A phrase may use the syntax of a regular expression, without capturing groups.
 */
export interface SecretWords {
  /** Names of a PIN, a one-time code or a card's security code, which can mean nothing else. */
  readonly pin: string;
  readonly password: string;
  /** Names of a number that the state gives a person, and that is kept secret. */
  readonly nationalId: string;
  readonly cardNumber: string;
  /** A payment card, which may mean its number or only which one it is. */
  readonly card: string;
  /** What stands before the thing that a question asks for: "what is", "enter". */
  readonly asks: string;
  /** What shows that a sentence asks for something else, or for only a part of the secret: "why", "last four". */
  readonly asksOther: string;
  /** "Which", as in "Which card?". */
  readonly which: string;
  readonly determiner: string;
  /** Words that end a noun phrase: prepositions, conjunctions, pronouns and auxiliary verbs. */
  readonly linking: string;
  /** Words that can follow a secret's name and leave it the same thing: "PIN number", `password_again`. */
  readonly sameThing: string;

  /** Words that make the digits beside them a code, unless `notSecret` says which kind it is. */
  readonly code: string;
  /** Kinds of code or password that are no secret: "zip", "promo". */
  readonly notSecret: string;
  /** What goes on to say which code is meant: "the code of the fare". */
  readonly ofWhat: string;
  /** Things whose numbers must stay readable: "order", "tracking". */
  readonly reference: string;
  /** What may follow such a thing's name: "number", "id". */
  readonly number: string;
  /** Words that show a long number to be a card's, even beside a `reference`. */
  readonly paying: string;
  /** What makes a number after a cue something other than the code: "the code never came, and my phone is". */
  readonly otherNumber: string;
  readonly phone: string;
  readonly currency: string;
  readonly is: string;
  /** What leads to a new value: "change it to". */
  readonly becomes: string;
  /** Whose password it is, where that shows that the password itself may follow: "my", "her". */
  readonly owner: string;
  /** What opens an answer that does not name its subject: "it's". */
  readonly refersBack: string;
  /** What may stand before that: "sure", "ok". */
  readonly courtesy: string;
  /** What stands between a code and a second try at it. */
  readonly retyped: string;
  readonly or: string;
  readonly and: string;
  /** Everyday words. A message made of them is talk, and no password. */
  readonly talk: string;
  /** What such talk is about. One of these by itself says nothing, and so is a password. */
  readonly topics: string;
  /** Words that say how a password is doing: "wrong", "inactive". */
  readonly states: string;
  /** Words that say how a password is doing, by their form: "expired", "failing". */
  readonly describes: string;
}

/** How a language spells digits out. */
export interface SpeltDigits {
  /** The words for 0, 1, 2 and so on, with spaces between them. */
  readonly counting: string;
  /** The words for 20, 30 and so on up to 90. */
  readonly tens: string;
  /** Words that repeat the next digit, and how often. */
  readonly repeats: Readonly<Record<string, number>>;
  /** A word for 0 that is also an exclamation. */
  readonly oh?: string;
}
