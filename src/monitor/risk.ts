import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { ExpertRequest } from '../conversation/request.ts';
import { HeddleError } from '../errors.ts';
import { ALERT } from '../runtime/notices.ts';
import type { Page, Paging, Store, StreamInfo } from '../store/store.ts';
import type { Capabilities } from './indicators/capability.ts';
import { predictRun } from './indicators/columns.ts';
import { type Indicators, indicatorsOf } from './indicators/indicators.ts';
import { type PollOptions, poll, type StoreSource, type Watcher } from './polling.ts';
import type { Predictor } from './prediction/xgboost.ts';
import { detailsOf, stepsIn } from './recording.ts';
import { eachRun, loadRecording } from './runs.ts';

/** When a run in progress goes to the inbox. */
export interface RiskOptions extends PollOptions {
  readonly predictor: Predictor;
  /** A run is at risk when its predicted score is below this. */
  readonly threshold: number;
  /** Whose inbox: `monitor` unless given. */
  readonly team?: string | undefined;
  /** A run is not scored before it has taken this many steps: 3 unless given. */
  readonly minSteps?: number | undefined;
  /** The grades that the predictor was trained with. */
  readonly capabilities?: Capabilities | undefined;
}

const ScoreSchema = z.object({
  run: z.string(),
  predicted: z.number(),
  steps: z.number(),
  atRisk: z.boolean(),
  /** Epoch milliseconds. */
  scoredAt: z.number(),
});

/** The latest prediction for a run, beside its status and, once it has one, its outcome. */
export type RunScore = Readonly<z.infer<typeof ScoreSchema>> & {
  readonly status: string;
  readonly inProgress: boolean;
  readonly actual: number | undefined;
};

const SCORES = 'monitor-scores';
const IN_PROGRESS = ['running', 'waiting', 'waiting-for-expert'];
/** The most runs of one status that are watched, newest first. */
const MAX_WATCHED = 10_000;

function requestFor(
  id: string,
  run: StreamInfo,
  predicted: number,
  { activity }: Indicators,
  options: RiskOptions,
): ExpertRequest {
  const { threshold, team = 'monitor' } = options;
  const counts = Object.entries(activity).filter(
    ([name, count]) => count > 0 && /^(steps|errors|repeated|failed|guarded)/.test(name),
  );
  return {
    id,
    kind: 'question',
    team,
    question: `The ${run.kind} ${run.id} is at risk: its predicted score is ${predicted.toFixed(2)}, below ${threshold}. Look at it, and note what you did.`,
    type: 'text',
    summary: counts.map(([name, count]) => `${name.replaceAll('_', ' ')}: ${count}`).join('\n'),
    context: { run: run.id, kind: run.kind, workflow: run.workflow ?? null, predicted, threshold },
  };
}

/** Only the first commit can create the alert's stream, which is what makes it happen once among any watchers. */
async function raise(store: Store, run: StreamInfo, request: (id: string) => ExpertRequest): Promise<void> {
  const id = `alert-${createHash('sha256').update(run.id).digest('hex').slice(0, 20)}`;
  const now = Date.now();
  const listing = { id, kind: ALERT, parent: run.id, status: 'open', title: `At risk: ${run.id}` };
  const snapshot = { ...listing, sequence: 0, createdAt: now, updatedAt: now, revision: 1, version: 1, state: {} };
  await store.commit({ snapshot, events: [], opened: [request(id)] });
}

/** Scores every run in progress as it grows, and puts each that falls below the threshold in the inbox, once. */
export function watchRisk(source: StoreSource, options: RiskOptions): Watcher {
  const { predictor, threshold, minSteps = 3, capabilities } = options;
  if (!Number.isFinite(threshold)) throw new HeddleError('`threshold` must be a number, such as 0.4.');
  let scored = new Map<string, number>();

  async function score(store: Store, run: StreamInfo): Promise<void> {
    const recording = await loadRecording(store, run.id);
    const steps = stepsIn(recording);
    if (steps < minSteps) return;
    const indicators = indicatorsOf([recording], { capabilities });
    const predicted = predictRun(predictor, indicators);
    const atRisk = predicted < threshold;
    if (atRisk) await raise(store, run, (id) => requestFor(id, run, predicted, indicators, options));
    await store.records.put(
      SCORES,
      run.id,
      { run: run.id, predicted, steps, atRisk, scoredAt: Date.now() },
      { stream: run.id },
    );
  }

  return poll(
    source,
    async (store) => {
      const seen = new Map<string, number>();
      const faults: unknown[] = [];
      for (const status of IN_PROGRESS) {
        let count = 0;
        for await (const run of eachRun(store, { status })) {
          if (++count > MAX_WATCHED) break;
          try {
            if (scored.get(run.id) !== run.sequence) await score(store, run);
            seen.set(run.id, run.sequence);
          } catch (error) {
            faults.push(error);
          }
        }
      }
      scored = seen;
      if (faults.length > 0) throw faults[0];
    },
    options,
  );
}

/** A page of the scores that watchers have kept, for showing runs at risk and predicted against actual. */
export async function listScores(store: Store, paging?: Paging): Promise<Page<RunScore>> {
  const { items: records, next } = await store.records.list(SCORES, paging);
  const items: RunScore[] = [];
  for (const { key, value } of records) {
    const score = ScoreSchema.safeParse(value).data;
    const status = (await store.snapshot(key))?.status;
    if (!score || status === undefined) continue;
    const inProgress = IN_PROGRESS.includes(status);
    const actual = inProgress ? undefined : detailsOf(await loadRecording(store, key)).outcome;
    items.push({ ...score, status, inProgress, actual });
  }
  return { items, next };
}
