/** A request as one kind of index sees it. Texts are numbered through all the groups, in order. */
export interface Comparison {
  /** The cosine of the request with the centre of each group. */
  readonly groups: Float32Array;
  /** The cosine of the request with one text. */
  text(at: number): number;
  /** The cosine of two of the indexed texts. */
  between(a: number, b: number): number;
}

/** Two views of a request as one, in which the first has this share. */
export function blend(first: Comparison, second: Comparison, share: number): Comparison {
  const mix = (a: number, b: number) => share * a + (1 - share) * b;
  return {
    groups: first.groups.map((cosine, at) => mix(cosine, second.groups[at] ?? 0)),
    text: (at) => mix(first.text(at), second.text(at)),
    between: (a, b) => mix(first.between(a, b), second.between(a, b)),
  };
}

/** The places of the highest scores, best first. Ties keep their order. */
export function highest(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let least = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score <= least) continue;
    const place = best.findIndex((other) => (scores[other] ?? 0) < score);
    best.splice(place < 0 ? best.length : place, 0, at);
    if (best.length > count) best.pop();
    if (best.length === count) least = scores[best.at(-1) ?? 0] ?? 0;
  }
  return best;
}
