import { paced } from '../models/embeddings/pace.ts';
import type { Comparison } from './comparison.ts';
import { createSpeller } from './spelling.ts';
import { isAmong, type Word } from './words.ts';

/** A request compared by its words. */
export interface WordComparison extends Comparison {
  /** The share of what the request is about that these words mention, from 0 to 1. */
  explainedBy(words: readonly Word[]): number;
  /** The share of what these words are about that the request mentions, from 0 to 1. */
  mentions(words: readonly Word[]): number;
  /** How many of the request's topic words are among these. */
  shares(words: readonly Word[]): number;
}

/** Texts in groups, indexed by their words. */
export interface LexicalIndex {
  compare(words: readonly Word[]): WordComparison;
  /** Reads a mistyped word as the indexed word that was meant. */
  spell(word: Word): Word;
}

/** A sparse vector of length one, sorted by term. */
type Terms = { readonly ids: readonly number[]; readonly weights: readonly number[] };

const WEIGHTS = { topic: 1, common: 0.6, function: 0.45, value: 0.25 } as const;
/** How much each kind of word says of what a text is about. */
const ABOUTNESS = { topic: 1, common: 0.3, function: 0, value: 0 } as const;
const PAIR_WEIGHT = 0.5;
/** About the weight of one topic word. A text with less than this cannot be matched in full. */
const LEAST_SUBSTANCE = 1.6;

/** The squared weights of stems, of the synonym groups that they stand for, and of pairs of neighbouring words. */
function countTerms(words: readonly Word[]): Map<string, number> {
  const terms = new Map<string, number>();
  const add = (term: string, square: number) => terms.set(term, (terms.get(term) ?? 0) + square);
  let previous: Word | undefined;
  for (const word of words) {
    const weight = WEIGHTS[word.kind];
    const share = weight ** 2 / (1 + word.meanings.length);
    add(word.stem, share);
    for (const meaning of word.meanings) add(meaning, share);
    if (previous) add(`${previous.stem} ${word.stem}`, PAIR_WEIGHT ** 2 * weight * WEIGHTS[previous.kind]);
    previous = word;
  }
  return terms;
}

function dot(a: Terms | undefined, b: Terms | undefined): number {
  if (!a || !b) return 0;
  let sum = 0;
  for (let i = 0, j = 0; i < a.ids.length && j < b.ids.length; ) {
    const gap = (a.ids[i] ?? 0) - (b.ids[j] ?? 0);
    if (gap === 0) sum += (a.weights[i] ?? 0) * (b.weights[j] ?? 0);
    if (gap <= 0) i++;
    if (gap >= 0) j++;
  }
  return sum;
}

/** Indexes texts by TF-IDF, where a term is rare if few groups use it. */
export async function indexWords(groups: readonly (readonly (readonly Word[])[])[]): Promise<LexicalIndex> {
  const known = new Map<string, Word>();
  const terms = new Map<string, { id: number; groups: number }>();
  await paced(groups, (texts) => {
    for (const word of texts.flat()) known.set(word.text, word);
    for (const name of new Set(texts.flatMap((words) => [...countTerms(words).keys()]))) {
      const term = terms.get(name);
      if (term) term.groups++;
      else terms.set(name, { id: terms.size, groups: 1 });
    }
  });
  const rarity = (used = 1) => 1 + Math.log((groups.length + 1) / used);

  function termsOf(words: readonly Word[]): Terms {
    const found: [id: number, weight: number][] = [];
    let squares = 0;
    for (const [name, square] of countTerms(words)) {
      const term = terms.get(name);
      const weight = Math.sqrt(square) * rarity(term?.groups);
      squares += weight ** 2;
      if (term) found.push([term.id, weight]);
    }
    found.sort((a, b) => a[0] - b[0]);
    return { ids: found.map((each) => each[0]), weights: found.map((each) => each[1] / Math.sqrt(squares)) };
  }

  const vectors: Terms[] = [];
  /** For each term, the groups that use it, each followed by the term's weight at the group's centre. */
  const postings: number[][] = Array.from({ length: terms.size }, () => []);
  await paced(groups, (texts, group) => {
    const centre = new Map<number, number>();
    for (const words of texts) {
      const vector = termsOf(words);
      vectors.push(vector);
      for (const [at, id] of vector.ids.entries()) centre.set(id, (centre.get(id) ?? 0) + (vector.weights[at] ?? 0));
    }
    const length = Math.sqrt([...centre.values()].reduce((sum, weight) => sum + weight ** 2, 0));
    for (const [id, weight] of centre) postings[id]?.push(group, weight / length);
  });
  const spell = createSpeller(known.values());

  function shareOf(words: readonly Word[], among: readonly Word[]): number {
    let [part, whole] = [0, 0];
    for (const word of words) {
      const weight = ABOUTNESS[word.kind] * rarity(terms.get(word.stem)?.groups);
      whole += weight;
      if (weight > 0 && isAmong(word, among)) part += weight;
    }
    return part / Math.max(whole, LEAST_SUBSTANCE);
  }

  return {
    spell,
    compare(typed) {
      const words = typed.map(spell);
      const request = termsOf(words);
      const cosines = new Float32Array(groups.length);
      for (const [at, id] of request.ids.entries()) {
        const [users = [], weight = 0] = [postings[id], request.weights[at]];
        for (let next = 0; next < users.length; next += 2) {
          const group = users[next] ?? 0;
          cosines[group] = (cosines[group] ?? 0) + weight * (users[next + 1] ?? 0);
        }
      }
      return {
        groups: cosines,
        text: (at) => dot(request, vectors[at]),
        between: (a, b) => dot(vectors[a], vectors[b]),
        explainedBy: (others) => shareOf(words, others),
        mentions: (others) => shareOf(others, words),
        shares: (others) =>
          new Set(words.filter((word) => word.kind === 'topic' && isAmong(word, others)).map(({ stem }) => stem)).size,
      };
    },
  };
}
