import type { EmbeddingsOptions, EmbeddingsSetting } from '../models/embeddings/embeddings.ts';
import { paced } from '../models/embeddings/pace.ts';
import { readClauses } from './clauses.ts';
import { blend, type Comparison, highest } from './comparison.ts';
import { indexWords } from './lexical.ts';
import { isNearMiss, readScope, type Scope } from './near-miss.ts';
import { type Candidate, createRanker, TOP } from './rank.ts';
import { createSemanticIndex } from './semantic.ts';
import { type Verdict, verdictOf } from './verdict.ts';
import { hasTopic, joined, namesIn, phraseOf, type Word, wordsOf } from './words.ts';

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

/** A workflow in a ranking. */
export interface RankedWorkflow {
  readonly workflow: string;
  /** From 0 to 1. Only a request that equals a name, title, description or example scores 1. */
  readonly score: number;
  /** Up to five of its examples, nearest to the request first. */
  readonly examples: readonly string[];
}

/** The nearest ten workflows, best first, and whether the first can be trusted. */
export interface Routing {
  readonly ranking: readonly RankedWorkflow[];
  readonly verdict: Verdict;
  /** The call is close because the request is near the first workflow, and seems to be for something else. */
  readonly nearMiss?: true;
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

const SHOWN_EXAMPLES = 5;
/** A customer is offered this many workflows at most, each with this share of the best score at least. */
const OFFERED = { most: 3, share: 0.3 };

/** The workflows to offer a customer when the call is close, best first. */
export function contenders({ ranking, nearMiss }: Routing): string[] {
  const least = OFFERED.share * (ranking[0]?.score ?? 0);
  return ranking
    .flatMap(({ workflow, score }) => (score >= least ? [workflow] : []))
    .slice(0, nearMiss ? 1 : OFFERED.most);
}

const spokenName = ({ name, nameInWords }: RouterEntry) => nameInWords ?? phraseOf(name);

function textsOf(entry: RouterEntry): string[] {
  const summary = [spokenName(entry), entry.description?.trim()].filter(Boolean).join('. ');
  return [summary, ...new Set([entry.title ?? '', ...entry.examples].map((text) => text.trim()).filter(Boolean))];
}

/** An entry's texts, with gaps in place of those that are not examples. */
function examplesAmongTexts(entry: RouterEntry): (string | undefined)[] {
  const examples = new Set(entry.examples.map((text) => text.trim()));
  return textsOf(entry).map((text) => (examples.has(text) ? text : undefined));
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
  let texts = 0;
  const starts = sizes.map((size) => {
    texts += size;
    return texts - size;
  });
  const examples = entries.reduce((sum, entry) => sum + entry.examples.length, 0);
  const { withExamples, withoutExamples } = EMBEDDING_SHARE;
  const examplesIn = new Map<RouterEntry, (string | undefined)[]>();
  const scopes = new Map<RouterEntry, Scope>();
  return {
    scope(entry: RouterEntry): Scope {
      const { title = '', description = '', examples } = entry;
      const scope = scopes.get(entry) ?? readScope({ name: spokenName(entry), titles: [title, description], examples });
      scopes.set(entry, scope);
      return scope;
    },
    lexical: await indexWords(groups),
    phrasesOf: (group: number) => [names[group] ?? [], ...(groups[group] ?? [])],
    nearestExamples(group: number, comparison: Comparison): string[] {
      const [entry, start = 0] = [entries[group], starts[group]];
      if (!entry) return [];
      const own = examplesIn.get(entry) ?? examplesAmongTexts(entry);
      examplesIn.set(entry, own);
      const cosines = Float32Array.from(own, (text, at) =>
        text === undefined ? -Infinity : comparison.text(start + at),
      );
      return highest(cosines, SHOWN_EXAMPLES).flatMap((at) => own[at] ?? []);
    },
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

  async function route(text: string): Promise<Routing> {
    const words = wordsOf(text);
    if (entries.length === 0 || words.length === 0) return { ranking: [], verdict: 'none' };
    const index = await indexed();
    const byWords = index.lexical.compare(words);
    const rankingOf = (candidates: readonly Candidate[], comparison: Comparison, exact: readonly number[] = []) =>
      [
        ...exact.map((group) => ({ group, score: 1 })),
        ...candidates.flatMap(({ group, score }) =>
          score > 0 && !exact.includes(group) ? [{ group, score: Math.min(score, 0.99) }] : [],
        ),
      ]
        .slice(0, TOP)
        .map(({ group, score }) => ({
          workflow: entries[group]?.name ?? '',
          score,
          examples: index.nearestExamples(group, comparison),
        }));
    const exact = index.owners.get(joined(words))?.slice(0, TOP);
    if (exact) {
      return {
        ranking: rankingOf(index.rankByWords(byWords), byWords, exact),
        verdict: exact.length > 1 ? 'close' : 'clear',
      };
    }
    const request = words.map(index.lexical.spell);
    // A slip splits a word into pieces that mean nothing to the model. Beside other topics, it may be a real word.
    const garbled = request.every((word, at) => word.kind !== 'topic' || word.text !== words[at]?.text);
    const mended = garbled && joined(request) !== joined(words) ? joined(request) : text;
    const byMeaning = hasTopic(request) || index.hasSmallTalk ? await semantic.compare(mended, words) : undefined;
    const embeddingShare = byMeaning ? index.embeddingShare : 0;
    const comparison = byMeaning ? blend(byMeaning, byWords, embeddingShare) : byWords;
    const candidates = (byMeaning ? index.rankByBoth : index.rankByWords)(comparison);
    const [best, runnerUp] = candidates;
    const clauses = readClauses(text, index.lexical.spell);
    const verdict = verdictOf({
      request,
      hasVerb: clauses.some((clause) => clause.request?.verb && !clause.request.bare),
      byWords,
      phrases: index.phrasesOf(best?.group ?? 0),
      rivalPhrases: runnerUp ? index.phrasesOf(runnerUp.group) : [],
      best: best?.score ?? 0,
      runnerUp: runnerUp?.score ?? 0,
      embeddingShare,
      texts: index.texts,
    });
    const entry = entries[best?.group ?? 0];
    const missed = verdict === 'clear' && entry && isNearMiss(clauses, index.scope(entry), namesIn(text));
    return { ranking: rankingOf(candidates, comparison), verdict, ...(missed && { verdict: 'close', nearMiss: true }) };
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
