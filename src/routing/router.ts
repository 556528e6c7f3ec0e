import type { EmbeddingsOptions, EmbeddingsSetting } from '../models/embeddings/embeddings.ts';
import { paced } from '../models/embeddings/pace.ts';
import { blend } from './comparison.ts';
import { indexWords } from './lexical.ts';
import { type Candidate, createRanker, TOP } from './rank.ts';
import { createSemanticIndex } from './semantic.ts';
import { type Verdict, verdictOf } from './verdict.ts';
import { hasTopic, joined, phraseOf, type Word, wordsOf } from './words.ts';

export type { EmbeddingsSetting, Verdict };

/** What the router knows of a workflow. */
export interface RouterEntry {
  readonly name: string;
  /** The words to learn in place of the name, where that is only an id. */
  readonly nameInWords?: string | undefined;
  /** What customers are shown in menus. */
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  readonly examples: readonly string[];
}

/** The nearest ten workflows, best first, with scores from 0 to 1, and whether the first can be trusted. */
export interface Routing {
  readonly ranking: readonly { readonly workflow: string; readonly score: number }[];
  readonly verdict: Verdict;
}

/** Finds the workflow for a request. */
export interface Router {
  route(text: string): Promise<Routing>;
  /** Indexes now, so that the first request does not wait. */
  warm(): Promise<void>;
  /** Indexes, and tells how many texts were not in the cache of vectors; `undefined` with no embedding model. */
  embedded(): Promise<number | undefined>;
  close(): Promise<void>;
}

/** The share of embeddings in a score. They gain the most from examples; a description is found best by its words. */
const EMBEDDING_SHARE = { withoutExamples: 0.3, withExamples: 0.88 };

const spokenName = ({ name, nameInWords }: RouterEntry) => nameInWords ?? phraseOf(name);

function textsOf(entry: RouterEntry): string[] {
  const summary = [spokenName(entry), entry.description?.trim()].filter(Boolean).join('. ');
  return [summary, ...new Set([entry.title ?? '', ...entry.examples].map((text) => text.trim()).filter(Boolean))];
}

async function indexEntries(entries: readonly RouterEntry[]) {
  const groups: Word[][][] = [];
  const names: Word[][] = [];
  /** The workflows that have a phrase as their name, description or example. */
  const owners = new Map<string, number[]>();
  await paced(entries, (entry, at) => {
    const [texts, name] = [textsOf(entry).map(wordsOf), wordsOf(spokenName(entry))];
    groups.push(texts);
    names.push(name);
    for (const key of new Set([name, wordsOf(entry.description ?? ''), ...texts].map(joined))) {
      if (key !== '') owners.get(key)?.push(at) ?? owners.set(key, [at]);
    }
  });
  const sizes = groups.map((texts) => texts.length);
  const texts = sizes.reduce((sum, size) => sum + size, 0);
  const examples = entries.reduce((sum, entry) => sum + entry.examples.length, 0);
  const { withExamples, withoutExamples } = EMBEDDING_SHARE;
  return {
    lexical: await indexWords(groups),
    phrasesOf: (group: number) => [names[group] ?? [], ...(groups[group] ?? [])],
    owners,
    /** Without phrases that lack a topic, a greeting or a bare value is not worth an embedding. */
    hasSmallTalk: groups.some((group) => !group.every(hasTopic)),
    texts,
    embeddingShare: withoutExamples + (withExamples - withoutExamples) * Math.min(1, examples / (2 * entries.length)),
    rankByWords: createRanker(sizes),
    rankByBoth: createRanker(sizes),
  };
}

/** A router among these workflows. It is cheap to create, and indexes its entries on first use. */
export function createRouter(options: EmbeddingsOptions & { readonly entries: readonly RouterEntry[] }): Router {
  const { entries } = options;
  const semantic = createSemanticIndex(() => entries.map(textsOf), options);
  let indexing: ReturnType<typeof indexEntries> | undefined;
  const indexed = () => {
    indexing ??= indexEntries(entries);
    return indexing;
  };
  // Only a request that equals a phrase scores 1.
  const rankingOf = (candidates: readonly Candidate[], exact: readonly number[] = []) =>
    [
      ...exact.map((group) => ({ group, score: 1 })),
      ...candidates.flatMap(({ group, score }) =>
        score > 0 && !exact.includes(group) ? [{ group, score: Math.min(score, 0.99) }] : [],
      ),
    ]
      .slice(0, TOP)
      .map(({ group, score }) => ({ workflow: entries[group]?.name ?? '', score }));

  async function route(text: string): Promise<Routing> {
    const words = wordsOf(text);
    if (entries.length === 0 || words.length === 0) return { ranking: [], verdict: 'none' };
    const index = await indexed();
    const byWords = index.lexical.compare(words);
    const exact = index.owners.get(joined(words))?.slice(0, TOP);
    if (exact) {
      return { ranking: rankingOf(index.rankByWords(byWords), exact), verdict: exact.length > 1 ? 'close' : 'clear' };
    }
    const byMeaning = hasTopic(words) || index.hasSmallTalk ? await semantic.compare(text, words) : undefined;
    const embeddingShare = byMeaning ? index.embeddingShare : 0;
    const candidates = byMeaning
      ? index.rankByBoth(blend(byMeaning, byWords, embeddingShare))
      : index.rankByWords(byWords);
    const [best, runnerUp] = candidates;
    const verdict = verdictOf({
      request: words,
      byWords,
      phrases: index.phrasesOf(best?.group ?? 0),
      rivalPhrases: runnerUp ? index.phrasesOf(runnerUp.group) : [],
      best: best?.score ?? 0,
      runnerUp: runnerUp?.score ?? 0,
      embeddingShare,
      texts: index.texts,
    });
    return { ranking: rankingOf(candidates), verdict };
  }

  return {
    route,
    async warm() {
      await Promise.all([indexed(), semantic.warm()]);
    },
    embedded: semantic.warm,
    close: semantic.close,
  };
}
