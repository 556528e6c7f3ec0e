import type { EmbeddingsOptions } from '../models/embeddings/embeddings.ts';
import { blend, type Comparison } from './comparison.ts';
import { indexWords } from './lexical.ts';
import { fitRidge, type Regression } from './ridge.ts';
import { createSemanticIndex } from './semantic.ts';
import { joined, wordsOf } from './words.ts';

/** How near a message is to one group of example sentences. */
export interface Match<Group extends string> {
  readonly group: Group;
  /** From 0 to 1. Only a message that equals an example, apart from case, accents and punctuation, scores 1. */
  readonly score: number;
  /** The group's nearest example. */
  readonly example: string;
}

/** Every group, nearest first. Scores by words run lower than scores by meaning. */
export interface Matches<Group extends string> {
  readonly by: 'meaning' | 'words';
  readonly ranking: readonly Match<Group>[];
}

/** Compares a message with groups of example sentences. */
export interface Matcher<Group extends string> {
  match(text: string): Promise<Matches<Group>>;
  /** Indexes now, so that the first message does not wait. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

const EMBEDDING_SHARE = 0.8;

/** A matcher for up to a few hundred sentences. It shares the router's embedding model, and indexes on first use. */
export function createMatcher<Group extends string>(
  options: EmbeddingsOptions & { readonly examples: Readonly<Record<Group, readonly string[]>> },
): Matcher<Group> {
  // `Object.keys` forgets the type of the keys.
  const names = Object.keys(options.examples) as Group[];
  const groups = names.map((name) => options.examples[name]);
  const examples = names.flatMap((group) =>
    options.examples[group].map((text) => ({ group, text, plain: joined(wordsOf(text)) })),
  );
  const semantic = createSemanticIndex(() => groups, options);
  const regressions = new Map<Matches<Group>['by'], Regression>();
  let indexing: ReturnType<typeof indexWords> | undefined;
  const indexed = () => {
    indexing ??= indexWords(groups.map((texts) => texts.map(wordsOf)));
    return indexing;
  };

  function rank(by: Matches<Group>['by'], comparison: Comparison, plain: string): Match<Group>[] {
    const regression = regressions.get(by) ?? fitRidge(examples.length, comparison.between);
    regressions.set(by, regression);
    const cosines = examples.map((_, at) => comparison.text(at));
    const shares = regression(cosines);
    const compared = examples.map((example, at) => ({ ...example, cosine: cosines[at] ?? 0, share: shares[at] ?? 0 }));
    return names
      .map((group) => {
        const own = compared.filter((example) => example.group === group).sort((a, b) => b.cosine - a.cosine);
        const same = plain === '' ? undefined : own.find((example) => example.plain === plain);
        if (same) return { group, score: 1, example: same.text };
        // The regression discounts what the nearest example has in common with other groups.
        const score = ((own[0]?.cosine ?? 0) + own.reduce((sum, { share }) => sum + share, 0)) / 2;
        return { group, score: Math.min(Math.max(score, 0), 0.99), example: own[0]?.text ?? '' };
      })
      .sort((a, b) => b.score - a.score);
  }

  return {
    async match(text) {
      const words = wordsOf(text);
      const byWords = (await indexed()).compare(words);
      const byMeaning = words.length > 0 ? await semantic.compare(text, words) : undefined;
      const by = byMeaning ? 'meaning' : 'words';
      return { by, ranking: rank(by, byMeaning ? blend(byMeaning, byWords, EMBEDDING_SHARE) : byWords, joined(words)) };
    },
    async warm() {
      await Promise.all([indexed(), semantic.warm()]);
    },
    close: semantic.close,
  };
}
