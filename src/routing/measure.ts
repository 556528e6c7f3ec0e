import type { Progress } from '../files/progress.ts';
import { TOP } from './rank.ts';
import type { Router, Routing } from './router.ts';

/** A request with the workflows that would be right for it. With none, it is out of scope. */
export interface RoutingCase {
  readonly text: string;
  readonly workflows: readonly string[];
}

/** Chooses among the candidates of a close call; null means that none fits. */
export type Reranker = (text: string, candidates: readonly string[]) => Promise<string | null>;

/** Shares from 0 to 1, each null when there is no case of its kind. */
export interface RoutingReport {
  readonly cases: number;
  readonly outOfScope: number;
  /** Cases in scope whose first workflow is right, whatever the verdict. */
  readonly top1: number | null;
  /** The same, counting "nothing fits" as wrong. */
  readonly accuracy: number | null;
  readonly outOfScopeRecall: number | null;
  /** Cases of either kind that would start a wrong workflow without asking. */
  readonly wrongButClear: number | null;
  readonly atK: readonly { k: number; hitRate: number | null; recall: number | null; ndcg: number | null }[];
  readonly verdicts: Record<Routing['verdict'], number>;
  /** Close calls that went to the reranker, and those of them that it could not answer. */
  readonly reranked: { readonly asked: number; readonly failed: number };
  /** Without the reranker's time. */
  readonly medianMs: number | null;
  readonly misses: readonly (RoutingCase & { readonly got: string | null; readonly verdict: Routing['verdict'] })[];
}

const CUTOFFS = [1, 3, 5, TOP];

/** The routing after a reranker's choice. Scores stay as retrieval gave them. */
export function withChoice({ ranking }: Routing, choice: string | null): Routing {
  if (choice === null) return { ranking, verdict: 'none' };
  const chosenFirst = ranking.toSorted((a, b) => Number(b.workflow === choice) - Number(a.workflow === choice));
  return { ranking: chosenFirst, verdict: 'clear' };
}

function mean<T>(items: readonly T[], measure: (item: T) => number | boolean): number | null {
  return items.length === 0 ? null : items.reduce((sum, item) => sum + Number(measure(item)), 0) / items.length;
}

/** The discounted gain of a list of hits. */
function gainOf(hits: readonly boolean[]): number {
  return hits.reduce((sum, hit, at) => sum + Number(hit) / Math.log2(at + 2), 0);
}

/** Routes every case and scores the result. A close call that the reranker fails on stays as it was. */
export async function measureRouting(
  router: Pick<Router, 'route' | 'warm'>,
  cases: readonly RoutingCase[],
  { rerank, progress }: { readonly rerank?: Reranker | undefined; readonly progress?: Progress } = {},
): Promise<RoutingReport> {
  await router.warm();
  const reranked = { asked: 0, failed: 0 };
  const verdicts = { clear: 0, close: 0, none: 0 };
  const results = [];
  for (const { text, workflows } of cases) {
    const started = performance.now();
    let routing = await router.route(text);
    const ms = performance.now() - started;
    if (rerank && routing.verdict === 'close') {
      reranked.asked++;
      const choice = await rerank(
        text,
        routing.ranking.map(({ workflow }) => workflow),
      ).catch(() => undefined);
      if (choice === undefined) reranked.failed++;
      else routing = withChoice(routing, choice);
    }
    const { ranking, verdict } = routing;
    const right = new Set(workflows);
    const hits = ranking.map(({ workflow }) => right.has(workflow));
    const got = verdict === 'none' ? null : (ranking[0]?.workflow ?? null);
    const isRight = got === null ? right.size === 0 : right.has(got);
    verdicts[verdict]++;
    results.push({ text, workflows: [...right], verdict, got, isRight, hits, ms });
    progress?.(results.length, cases.length);
  }
  const inScope = results.filter(({ workflows }) => workflows.length > 0);
  const outOfScope = results.filter(({ workflows }) => workflows.length === 0);
  return {
    cases: cases.length,
    outOfScope: outOfScope.length,
    top1: mean(inScope, ({ hits }) => hits[0] ?? false),
    accuracy: mean(inScope, ({ isRight }) => isRight),
    outOfScopeRecall: mean(outOfScope, ({ isRight }) => isRight),
    wrongButClear: mean(results, ({ verdict, isRight }) => verdict === 'clear' && !isRight),
    atK: CUTOFFS.map((k) => ({
      k,
      hitRate: mean(inScope, ({ hits }) => hits.slice(0, k).includes(true)),
      recall: mean(inScope, ({ hits, workflows }) => hits.slice(0, k).filter(Boolean).length / workflows.length),
      ndcg: mean(
        inScope,
        ({ hits, workflows }) => gainOf(hits.slice(0, k)) / gainOf(workflows.slice(0, k).map(() => true)),
      ),
    })),
    verdicts,
    reranked,
    medianMs: results.map(({ ms }) => ms).sort((a, b) => a - b)[results.length >> 1] ?? null,
    misses: results
      .filter(({ isRight }) => !isRight)
      .map(({ text, workflows, got, verdict }) => ({ text, workflows, got, verdict })),
  };
}
