import type { EmbeddingsSetting } from '../models/embeddings/embeddings.ts';
import { indexWords, type LexicalIndex } from './lexical.ts';
import { phraseOf, wordsOf } from './words.ts';

export type { EmbeddingsSetting };

/** What the library knows of a workflow. */
export interface LibraryEntry {
  readonly name: string;
  readonly description?: string | undefined;
  readonly examples: readonly string[];
}

/** The nearest workflows, best first, and whether the first can be trusted. */
export interface Routing {
  readonly ranking: readonly { readonly workflow: string; readonly score: number }[];
  readonly verdict: 'clear' | 'close' | 'none';
}

/** Finds the workflow for a request. */
export interface Library {
  route(text: string): Promise<Routing>;
  warm(): Promise<void>;
  close(): Promise<void>;
}

/** A library that indexes its entries on first use. */
export function createLibrary(options: {
  readonly entries: readonly LibraryEntry[];
  readonly embeddings?: EmbeddingsSetting | undefined;
  readonly folder: string;
  readonly warn: (message: string) => void;
}): Library {
  const { entries } = options;
  const groups = entries.map((entry) => [phraseOf(entry.name), entry.description ?? '', ...entry.examples]);
  let indexing: Promise<LexicalIndex> | undefined;
  const indexed = () => (indexing ??= indexWords(groups));
  return {
    async route(text) {
      const index = await indexed();
      const cosines = index.compare(index.termsOf(index.read(wordsOf(text))));
      let at = 0;
      const ranking = entries
        .map(({ name, examples }) => ({
          workflow: name,
          score: Math.max(...cosines.subarray(at, (at += examples.length + 2))),
        }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, 10);
      const [best = 0, next = 0] = ranking.map(({ score }) => score);
      return { ranking, verdict: best < 0.25 ? 'none' : next > best * 0.8 ? 'close' : 'clear' };
    },
    warm: async () => void (await indexed()),
    close: async () => {},
  };
}
