import { wordsOf } from '../texts.ts';

/** How alike an agent's outputs are, from 0 to 1: among themselves, and against everyone else's. */
export interface Redundancy {
  /** Missing when it spoke only once. */
  readonly self: number | undefined;
  /** Missing when nobody else spoke. */
  readonly cross: number | undefined;
}

type Vector = Map<string, number>;

function add(vector: Vector, word: string, amount: number): void {
  vector.set(word, (vector.get(word) ?? 0) + amount);
}

function dot(a: Vector, b: Vector): number {
  let total = 0;
  for (const [word, amount] of a) total += amount * (b.get(word) ?? 0);
  return total;
}

/**
 * Mean TF-IDF cosines for each agent that spoke. The sum over all pairs is the product of two sums, so no pair is
 * ever formed.
 */
export function redundancyOf(outputs: readonly { agent: string; text: string }[]): Map<string, Redundancy> {
  const documents: Vector = new Map();
  const counted = outputs.map(({ agent, text }) => {
    const counts: Vector = new Map();
    for (const word of wordsOf(text)) add(counts, word, 1);
    for (const word of counts.keys()) add(documents, word, 1);
    return { agent, counts };
  });
  const everyone: Vector = new Map();
  const agents = new Map<string, { readonly sum: Vector; count: number; worded: number }>();
  for (const { agent, counts } of counted) {
    for (const [word, count] of counts) {
      counts.set(word, count * (1 + Math.log((1 + outputs.length) / (1 + (documents.get(word) ?? 0)))));
    }
    const length = Math.sqrt(dot(counts, counts));
    const own = agents.get(agent) ?? { sum: new Map(), count: 0, worded: 0 };
    agents.set(agent, own);
    own.count++;
    if (counts.size > 0) own.worded++;
    for (const [word, weight] of counts) for (const sum of [own.sum, everyone]) add(sum, word, weight / length);
  }
  return new Map(
    [...agents].map(([agent, { sum, count, worded }]) => {
      const [within, others] = [dot(sum, sum), outputs.length - count];
      const cross = others > 0 ? Math.max(0, dot(sum, everyone) - within) / (count * others) : undefined;
      // Each output that has words adds 1 for its likeness to itself.
      const self = count > 1 ? Math.max(0, within - worded) / (count * (count - 1)) : undefined;
      return [agent, { self, cross }];
    }),
  );
}
