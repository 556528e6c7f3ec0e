import type { EmbeddingsSetting } from '../models/embeddings/embeddings.ts';
import { indexWords } from './lexical.ts';
import { wordsOf } from './words.ts';

/** A passage that answers a question. */
export interface Answer {
  readonly file: string;
  readonly heading?: string;
  readonly text: string;
  readonly score: number;
}

/** A project's approved answers to side questions. */
export interface Knowledge {
  find(question: string): Promise<Answer[]>;
}

/** Knowledge that indexes its documents on first use. */
export function createKnowledge(options: {
  readonly documents: readonly { readonly file: string; readonly text: string }[];
  readonly embeddings?: EmbeddingsSetting | undefined;
  readonly folder: string;
  readonly warn: (message: string) => void;
}): Knowledge {
  const build = async () => {
    const { passagesOf } = await import('./passages.ts');
    const passages = options.documents.flatMap(({ file, text }) => passagesOf(file, text));
    return { passages, index: await indexWords(passages.map(({ trail, text }) => [[...trail, text].join('. ')])) };
  };
  let indexing: ReturnType<typeof build> | undefined;
  return {
    async find(question) {
      indexing ??= build();
      const { passages, index } = await indexing;
      const cosines = index.compare(index.termsOf(index.read(wordsOf(question))));
      return passages
        .map(({ trail: _, ...passage }, at) => ({ ...passage, score: cosines[at] ?? 0 }))
        .filter(({ score }) => score >= 0.2)
        .sort((a, b) => b.score - a.score)
        .slice(0, 3);
    },
  };
}
