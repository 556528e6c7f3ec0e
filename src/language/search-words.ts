/**
 * What routing and knowledge search know of a language. A small project has too little text to show which words matter,
 * or which mean the same. Lists have spaces between their words, and `wish` and `refusal` are regular expressions.
 * All is in lower case, without accents or apostrophes.
 */
export interface SearchWords {
  /** Words of grammar and courtesy, which name no topic. */
  readonly grammar: string;
  /** Those of them that are as frequent in another language, and so do not show which one a text is in. */
  readonly borrowed: string;
  /** Words found in requests of every kind: they tell two workflows apart, but do not bring one up alone. */
  readonly common: string;
  /** Words that customers use for one another. A group has the same key in every language. */
  readonly synonyms: Readonly<Record<string, string>>;
  /** What stands before the verb or the object of a request: "I want to", "can you", "please". */
  readonly wish: string;
  /** A wish that is turned down: "don't want to". */
  readonly refusal: string;
  /** Words that join two clauses. */
  readonly links: string;
  /** What opens a noun phrase: "my", "the". */
  readonly determiners: string;
  /** Other words that can follow a verb at the head of a sentence: "me", "up", "to". */
  readonly afterVerb: string;
  /** Words that add a noun to the one before it: the "de" of "reserva de hotel". */
  readonly compounding: string;
  /** Verbs that leave it to their object to say what is wanted: "make a payment". */
  readonly lightVerbs: string;
  /** Verbs that each name an act of their own in business, and so are not loose talk for another: "deposit", not "sort". */
  readonly acts: string;
  /** Nouns that each name a kind of goods, service or detail of their own. */
  readonly things: string;
  /** Objects that stand for anything that a business deals in: "item", "something". */
  readonly anything: string;
  /** Somebody who is not the customer. */
  readonly others: string;
  /** Words that describe or measure a thing and leave its kind as it is: "upcoming", unlike the "hotel" of "hotel booking". */
  readonly describing: string;
  /** The endings of more such words. */
  readonly describingEnding: RegExp;
  /** The ending of a verb that tells of the past. */
  readonly pastEnding: RegExp;
  /** Past forms without that ending, each with its verb. */
  readonly irregular: Readonly<Record<string, string>>;
  /** Question words, such as "what" and "where". */
  readonly asking: string;
  /** A text that asks for a reason. */
  readonly why: RegExp;
  /** A text that asks for a length of time. */
  readonly howLong: RegExp;
  /** A text that gives one. */
  readonly duration: RegExp;
  /** The letters that mark a question and its answer in a list, as "Q:" and "A:" do. */
  readonly marks: { readonly question: string; readonly answer: string };
}
