import type { CallOutcome, EarlyFact } from '../conversation/calls.ts';
import { type JsonObject, own } from '../json.ts';
import { analyse } from '../personalize/analyse.ts';
import type { Findings } from '../personalize/flow.ts';
import { earlyLookups, factKey } from '../personalize/lookups.ts';
import type { Known } from '../personalize/personalize.ts';
import { wideningNulls } from '../workflow/nulls.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';

/** The most look-ups that are made ahead for one task. The rest are made at their steps. */
const MAX_EARLY_LOOKUPS = 64;

/** Early look-ups under way. */
export interface Fetching {
  /** Those that have succeeded so far. */
  readonly facts: readonly EarlyFact[];
  /** The look-up with these arguments, if it was started. It gives `undefined` when it failed. */
  find(tool: string, args: JsonObject): Promise<EarlyFact | undefined> | undefined;
  /** Settles when there is nothing more to fetch, with all that is then known. */
  readonly done: Promise<Known>;
  /** Once it is done: the analysis of the workflow on all that is known, unless it was given up. */
  findings(): Findings | undefined;
}

/** How early look-ups are made. No further wave starts once `wanted` is false. */
export interface Fetcher {
  readonly call: (tool: string, args: JsonObject) => Promise<CallOutcome>;
  readonly now: () => number;
  readonly tools?: Signatures;
  readonly wanted?: () => boolean;
}

/** Makes a workflow's early look-ups concurrently. Each starts as soon as those that it needs have ended. */
export function fetchFacts(
  workflow: Workflow,
  given: Known,
  { call, now, tools = {}, wanted = () => true }: Fetcher,
): Fetching {
  const facts: EarlyFact[] = [];
  const failed: string[] = [];
  const started = new Map<string, Promise<EarlyFact | undefined>>();
  let last: Findings | undefined;
  const known = (): Known => ({ ...given, facts: [...facts], failed: [...failed] });

  async function fetch(tool: string, args: JsonObject): Promise<EarlyFact | undefined> {
    const startedAt = now();
    const outcome = await call(tool, args).catch(() => undefined);
    const fact =
      outcome?.status === 'ok' ? { tool, args, result: outcome.result, startedAt, ms: now() - startedAt } : undefined;
    if (fact) facts.push(fact);
    else failed.push(factKey(tool, args));
    return fact;
  }

  async function fetchAll(): Promise<Known> {
    const running = new Set<Promise<unknown>>();
    while (wanted()) {
      const soFar = known();
      const findings = analyse(workflow, soFar);
      for (const { tool, args } of earlyLookups(workflow, soFar, findings)) {
        const key = factKey(tool, args);
        // Only the step can tell whether a null that widens its call is meant.
        const signature = own(tools, tool);
        if (signature && wideningNulls(signature, args).length > 0) continue;
        if (started.has(key) || started.size >= MAX_EARLY_LOOKUPS) continue;
        const fetching = fetch(tool, args);
        const ending: Promise<unknown> = fetching.then(() => running.delete(ending));
        started.set(key, fetching);
        running.add(ending);
      }
      if (running.size === 0) {
        last = findings;
        return soFar;
      }
      await Promise.race(running);
    }
    return known();
  }

  return { facts, find: (tool, args) => started.get(factKey(tool, args)), done: fetchAll(), findings: () => last };
}
