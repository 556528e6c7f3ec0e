import type { Progress } from '../files/progress.ts';
import { TOP } from './rank.ts';
import type { Router, Routing } from './router.ts';

/** A request with the workflows that would be right for it. With none, it is out of scope. */
export interface RoutingCase {
  readonly text: string;
  readonly workflows: readonly string[];
}

/** Gives the routing of a request once a model has read it. Scores stay as the router gave them. */
export type Settle = (text: string, routing: Routing) => Promise<Routing>;

/** Shares from 0 to 1, each null when there is no case of its kind. */
export interface RoutingReport {
  readonly cases: number;
  readonly outOfScope: number;
  /** Cases in scope whose first workflow is right, whatever the verdict. */
  readonly top1: number | null;
  /** The same, counting "nothing fits" as wrong. */
  readonly accuracy: number | null;
  /** Cases in scope that would start the right workflow without asking. */
  readonly rightAndClear: number | null;
  readonly outOfScopeRecall: number | null;
  /** Cases of either kind that would start a wrong workflow without asking. */
  readonly wrongButClear: number | null;
  readonly atK: readonly { k: number; hitRate: number | null; recall: number | null; ndcg: number | null }[];
  readonly verdicts: Record<Routing['verdict'], number>;
  /** Requests that were read with a model, and those of them that it could not answer. */
  readonly reranked: { readonly asked: number; readonly failed: number };
  /** Without the model's time. */
  readonly medianMs: number | null;
  readonly misses: readonly (RoutingCase & { readonly got: string | null; readonly verdict: Routing['verdict'] })[];
}

/** How many requests wait for a model together. Its own `concurrency` says how many are sent. */
const AT_ONCE = 200;
const CUTOFFS = [1, 3, 5, TOP];

function mean<T>(items: readonly T[], measure: (item: T) => number | boolean): number | null {
  return items.length === 0 ? null : items.reduce((sum, item) => sum + Number(measure(item)), 0) / items.length;
}

/** The discounted gain of a list of hits. */
function gainOf(hits: readonly boolean[]): number {
  return hits.reduce((sum, hit, at) => sum + Number(hit) / Math.log2(at + 2), 0);
}

/** Routes every case and scores the result. A request that `settle` fails on stays as the router left it. */
export async function measureRouting(
  router: Pick<Router, 'route' | 'warm'>,
  cases: readonly RoutingCase[],
  { settle, progress }: { readonly settle?: Settle | undefined; readonly progress?: Progress } = {},
): Promise<RoutingReport> {
  await router.warm();
  const reranked = { asked: 0, failed: 0 };
  const verdicts = { clear: 0, close: 0, none: 0 };
  const routed: (RoutingCase & { routing: Routing; ms: number })[] = [];
  const steps = cases.length * (settle ? 2 : 1);
  for (const each of cases) {
    const started = performance.now();
    const routing = await router.route(each.text);
    routed.push({ ...each, routing, ms: performance.now() - started });
    progress?.(routed.length, steps);
  }
  for (let from = 0; settle && from < routed.length; from += AT_ONCE) {
    const batch = routed.slice(from, from + AT_ONCE).map(async (each) => {
      const settled = await settle(each.text, each.routing).catch(() => undefined);
      if (settled) each.routing = settled;
      else reranked.failed++;
      reranked.asked++;
      progress?.(cases.length + reranked.asked, steps);
    });
    await Promise.all(batch);
  }
  const results = [];
  for (const { text, workflows, routing, ms } of routed) {
    const { ranking, verdict } = routing;
    const right = new Set(workflows);
    const hits = ranking.map(({ workflow }) => right.has(workflow));
    const got = verdict === 'none' ? null : (ranking[0]?.workflow ?? null);
    const isRight = got === null ? right.size === 0 : right.has(got);
    verdicts[verdict]++;
    results.push({ text, workflows: [...right], verdict, got, isRight, hits, ms });
  }
  const inScope = results.filter(({ workflows }) => workflows.length > 0);
  const outOfScope = results.filter(({ workflows }) => workflows.length === 0);
  return {
    cases: cases.length,
    outOfScope: outOfScope.length,
    top1: mean(inScope, ({ hits }) => hits[0] ?? false),
    accuracy: mean(inScope, ({ isRight }) => isRight),
    rightAndClear: mean(inScope, ({ verdict, isRight }) => verdict === 'clear' && isRight),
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
