import type { EmbeddingsOptions } from '../models/embeddings/embeddings.ts';
import { paced } from '../models/embeddings/pace.ts';
import { blend, highest } from './comparison.ts';
import { fitOf } from './fit.ts';
import { indexWords } from './lexical.ts';
import { createSemanticIndex } from './semantic.ts';
import { phraseOf, type Word, wordsOf } from './words.ts';

/** A passage that answers a question, with a score from 0 to 1. */
export interface Answer {
  readonly file: string;
  readonly heading?: string;
  readonly text: string;
  readonly score: number;
}

/** A project's approved answers to side questions. */
export interface Knowledge {
  /**
   * Up to three passages, best first. None when nothing answers the question. `subject` is what the customer is busy
   * with, such as the open workflow's title: it decides among passages that answer about as well.
   */
  find(question: string, subject?: string): Promise<Answer[]>;
  /** The four nearest passages, whether they answer it or not, for a model to choose from. */
  nearest(question: string): Promise<Answer[]>;
  /** Indexes now, so that the first question does not wait. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

/** A Markdown file of answers. */
export interface KnowledgeDocument {
  readonly file: string;
  readonly text: string;
}

const MAX_ANSWERS = 3;
/** How much a passage on the subject gains in the order. */
const ON_SUBJECT = 0.3;
const MAX_NEAREST = 4;
const CANDIDATES = 20;
/** What a passage must score, by words alone and with embeddings. */
const ENOUGH = { words: 0.44, both: 0.4 };
/** A later passage is kept only with this share of the best score. */
const NEARLY = 0.85;

async function indexDocuments(documents: readonly KnowledgeDocument[], options: EmbeddingsOptions) {
  const { passagesOf } = await import('./passages.ts');
  const passages: ReturnType<typeof passagesOf> = [];
  await paced(documents, ({ file, text }) => {
    for (const passage of passagesOf(file, text)) passages.push(passage);
  });
  // A passage is known by its heading, and by its text under all its headings or else its file's name.
  const groups = passages.map(({ file, heading, trail, text }) => {
    const context = heading ? trail : [phraseOf(file.replace(/^.*[\\/]|\.\w+$/g, ''))];
    return [[...context, text].join('. '), ...(heading ? [heading] : [])];
  });
  const words: Word[][][] = [];
  await paced(groups, (texts) => words.push(texts.map(wordsOf)));
  return { passages, words, lexical: await indexWords(words), semantic: createSemanticIndex(() => groups, options) };
}

/** Knowledge from Markdown files. It is cheap to create, and indexes them on first use. */
export function createKnowledge(
  options: EmbeddingsOptions & { readonly documents: readonly KnowledgeDocument[] },
): Knowledge {
  let indexing: ReturnType<typeof indexDocuments> | undefined;
  const indexed = () => {
    indexing ??= indexDocuments(options.documents, options);
    return indexing;
  };

  async function search(question: string, subject = '') {
    const asked = wordsOf(question);
    if (options.documents.length === 0 || !asked.some(({ kind }) => kind === 'topic' || kind === 'common'))
      return { answers: [], enough: 0 };
    const { passages, words, lexical, semantic } = await indexed();
    const byWords = lexical.compare(asked);
    const byMeaning = await semantic.compare(question, asked);
    const nearness = byMeaning ? blend(byMeaning, byWords, 0.8).groups : byWords.groups;
    const onSubject = lexical.compare(wordsOf(subject));
    const answers = highest(nearness, CANDIDATES)
      .flatMap((at) => {
        if (!passages[at]) return [];
        const { trail: _, ...passage } = passages[at];
        // Nearness finds the subject. A passage that answers also speaks of most of what was asked, and does
        // so in its own words rather than in the title of its file.
        const [[whole = [], heading = []] = [], near = 0] = [words[at], nearness[at]];
        const own = passage.heading ? [...heading, ...wordsOf(passage.text)] : whole;
        const explained = (byWords.explainedBy(whole) + 2 * byWords.explainedBy(own)) / 3;
        const score = byMeaning ? 0.75 * near + 0.25 * explained : 0.4 * near + 0.6 * explained;
        const fitted = score * fitOf(asked.map(lexical.spell), { heading, own, whole });
        return [
          { answer: { ...passage, score: fitted }, rank: fitted * (1 + ON_SUBJECT * onSubject.explainedBy(whole)) },
        ];
      })
      .sort((a, b) => b.rank - a.rank)
      .map(({ answer }) => answer);
    return { answers, enough: byMeaning ? ENOUGH.both : ENOUGH.words };
  }

  return {
    async find(question, subject) {
      const { answers, enough } = await search(question, subject);
      const least = Math.max(enough, NEARLY * Math.max(...answers.map(({ score }) => score)));
      return answers.filter(({ score }) => score >= least).slice(0, MAX_ANSWERS);
    },
    nearest: async (question) => (await search(question)).answers.slice(0, MAX_NEAREST),
    async warm() {
      await (await indexed()).semantic.warm();
    },
    async close() {
      await (await indexing)?.semantic.close();
    },
  };
}
