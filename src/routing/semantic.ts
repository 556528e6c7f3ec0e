import { type Embedder, type EmbeddingsOptions, openEmbedder } from '../models/embeddings/embeddings.ts';
import { paced } from '../models/embeddings/pace.ts';
import type { Comparison } from './comparison.ts';
import { isForeign, type Word } from './words.ts';

/** Texts in groups, indexed by meaning. The model is not touched until it is needed. */
export interface SemanticIndex {
  /** `undefined` when there is no model, or none for the language of the request. */
  compare(text: string, words: readonly Word[]): Promise<Comparison | undefined>;
  /** Indexes now, and tells how many texts had to be embedded; `undefined` when there is no model. */
  warm(): Promise<number | undefined>;
  close(): Promise<void>;
}

function dot(a: Float32Array | undefined, b: Float32Array | undefined): number {
  if (!a || !b) return 0;
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

function centreOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (vector[at] ?? 0);
  const length = Math.sqrt(dot(sum, sum)) || 1;
  return sum.map((value) => value / length);
}

/** An index of the texts that `groupsOf` gives. */
export function createSemanticIndex(
  groupsOf: () => readonly (readonly string[])[],
  options: EmbeddingsOptions,
): SemanticIndex {
  let embedder: Embedder | undefined;
  let indexing: ReturnType<typeof build> | undefined;
  let closed = false;

  async function build() {
    const groups = groupsOf();
    if (closed || groups.length === 0) return undefined;
    embedder = openEmbedder(options);
    const indexed = await embedder?.index(groups.flat());
    if (!indexed) return undefined;
    const centres: Float32Array[] = [];
    let start = 0;
    await paced(groups, ({ length }) => {
      centres.push(centreOf(indexed.vectors.slice(start, start + length)));
      start += length;
    });
    return { ...indexed, centres };
  }

  function built() {
    indexing ??= build();
    return indexing;
  }

  return {
    async compare(text, words) {
      const index = await built();
      // To an English model, any two Spanish sentences look alike.
      if (!index || (isForeign(words) && !(await embedder?.multilingual()))) return undefined;
      const request = await embedder?.query(text);
      if (!request) return undefined;
      const { vectors, centres } = index;
      return {
        groups: new Float32Array(centres.map((centre) => dot(request, centre))),
        text: (at) => dot(request, vectors[at]),
        between: (a, b) => dot(vectors[a], vectors[b]),
      };
    },
    warm: async () => (await built())?.embedded,
    async close() {
      closed = true;
      await embedder?.close();
    },
  };
}
