import { paced } from './pace.ts';
import { createSpeller } from './spelling.ts';
import { type Word, wordsOf } from './words.ts';

/** Weighted terms, of length one. */
export type Terms = ReadonlyMap<string, number>;

/** Texts in groups, indexed by their words. A text's number is its place in `groups.flat()`. */
export interface LexicalIndex {
  readonly texts: readonly Terms[];
  /** The words of a request, with slips of the fingers mended. */
  read(words: readonly Word[]): Word[];
  termsOf(words: readonly Word[]): Terms;
  /** The cosine of the terms with each text. */
  compare(terms: Terms): Float32Array;
}

const WEIGHTS = { topic: 1, common: 0.5, function: 0.25, value: 0.25 } as const;
const PAIR_WEIGHT = 0.4;

/** Stems, the synonym groups that they stand for, and pairs of neighbouring words. */
function countTerms(words: readonly Word[]): Map<string, number> {
  const terms = new Map<string, number>();
  const add = (term: string, weight: number) => terms.set(term, Math.hypot(terms.get(term) ?? 0, weight));
  let previous: Word | undefined;
  for (const word of words) {
    const weight = WEIGHTS[word.kind];
    const share = weight / Math.sqrt(1 + word.meanings.length);
    add(word.stem, share);
    for (const meaning of word.meanings) add(meaning, share);
    if (previous) add(`${previous.stem} ${word.stem}`, PAIR_WEIGHT * Math.sqrt(weight * WEIGHTS[previous.kind]));
    previous = word;
  }
  return terms;
}

/** Indexes texts by TF-IDF, where a term is rare if few groups use it. */
export async function indexWords(groups: readonly (readonly string[])[]): Promise<LexicalIndex> {
  const texts: Map<string, number>[] = [];
  const known = new Map<string, Word>();
  const groupsUsing = new Map<string, number>();
  await paced(groups, (group) => {
    const used = new Set<string>();
    for (const text of group) {
      const words = wordsOf(text);
      for (const word of words) known.set(word.text, word);
      const terms = countTerms(words);
      for (const term of terms.keys()) used.add(term);
      texts.push(terms);
    }
    for (const term of used) groupsUsing.set(term, (groupsUsing.get(term) ?? 0) + 1);
  });
  const weigh = (terms: Map<string, number>) => {
    let squares = 0;
    for (const [term, count] of terms) {
      const weight = count * (1 + Math.log((groups.length + 1) / (groupsUsing.get(term) ?? 1)));
      terms.set(term, weight);
      squares += weight * weight;
    }
    for (const [term, weight] of terms) terms.set(term, weight / Math.sqrt(squares));
    return terms;
  };
  const postings = new Map<string, number[]>();
  await paced(texts, (terms, at) => {
    for (const [term, weight] of weigh(terms)) postings.get(term)?.push(at, weight) ?? postings.set(term, [at, weight]);
  });
  const spell = createSpeller(known.values());
  return {
    texts,
    read: (words) => words.map(spell),
    termsOf: (words) => weigh(countTerms(words)),
    compare(terms) {
      const cosines = new Float32Array(texts.length);
      for (const [term, weight] of terms) {
        const found = postings.get(term) ?? [];
        for (let at = 0; at < found.length; at += 2) {
          const text = found[at] ?? 0;
          cosines[text] = (cosines[text] ?? 0) + weight * (found[at + 1] ?? 0);
        }
      }
      return cosines;
    },
  };
}
