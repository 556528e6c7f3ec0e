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
}
