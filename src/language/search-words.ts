/**
 * What routing and knowledge search know of a language. A small project has too little text to show which words matter,
 * or which mean the same. Lists have spaces between their words. All is in lower case, without accents or apostrophes.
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
