import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { everyItem } from '../../store/paging.ts';
import type { Page, Paging, Store, StoredRecord, StreamInfo } from '../../store/store.ts';
import type { Capabilities } from '../indicators/capability.ts';
import { predictRun } from '../indicators/columns.ts';
import { indicatorsOf } from '../indicators/indicators.ts';
import type { Predictor } from '../prediction/xgboost.ts';
import { detailsOf, stepsIn } from '../recording.ts';
import { eachRun, IN_PROGRESS, loadRecording } from '../runs.ts';
import { raiseAlert } from './alerts.ts';
import { type PollOptions, poll, type StoreSource, type Watcher } from './polling.ts';
import { tidyRuns } from './tidying.ts';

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
/** The scores of the runs at risk once more, so that those few are found without reading all. */
const AT_RISK = 'monitor-at-risk';
/** The most runs of one status that are watched, newest first. */
const MAX_WATCHED = 10_000;

/** Refuses a predictor that did no better than its baseline. `warn` is told of one that was never compared. */
export function checkPredictor({ beatsBaseline }: Predictor, place: string, warn?: (message: string) => void): void {
  if (beatsBaseline === undefined)
    warn?.(`${place} was never compared with a baseline. Train it again with \`heddle monitor train\` to find out.`);
  if (beatsBaseline !== false) return;
  throw new HeddleError(
    `${place} did not beat its baseline on held-out runs, so its alerts would mean nothing. Train it on more runs, until \`heddle monitor train\` says that it does.`,
  );
}

/** Scores every run in progress as it grows, and puts each that falls below the threshold in the inbox, once. */
export function watchRisk(source: StoreSource, options: RiskOptions): Watcher {
  const { predictor, threshold, team = 'monitor', minSteps = 3, capabilities } = options;
  checkPredictor(predictor, 'The predictor');
  if (!Number.isFinite(threshold)) throw new HeddleError('`threshold` must be a number, such as 0.4.');
  let scored = new Map<string, number>();

  async function score(store: Store, run: StreamInfo): Promise<void> {
    const recording = await loadRecording(store, run.id);
    const steps = stepsIn(recording);
    if (steps < minSteps) return;
    const predicted = predictRun(predictor, indicatorsOf([recording], { capabilities }));
    const kept = { run: run.id, predicted, steps, atRisk: predicted < threshold, scoredAt: Date.now() };
    await store.records.put(SCORES, run.id, kept, { stream: run.id });
    if (!kept.atRisk) return void (await store.records.delete(AT_RISK, run.id));
    await store.records.put(AT_RISK, run.id, kept, { stream: run.id });
    await raiseAlert(store, run, recording, { predicted, threshold, team });
  }

  return poll(
    source,
    async (store) => {
      await tidyRuns(store);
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
      for await (const { key } of everyItem((cursor) => store.records.list(AT_RISK, { cursor })))
        if (!seen.has(key) && !IN_PROGRESS.includes((await store.snapshot(key))?.status ?? ''))
          await store.records.delete(AT_RISK, key);
      if (faults.length > 0) throw faults[0];
    },
    options,
  );
}

async function scoreIn(store: Store, record: StoredRecord | undefined): Promise<RunScore | undefined> {
  const score = ScoreSchema.safeParse(record?.value).data;
  const status = score && (await store.snapshot(score.run))?.status;
  if (!score || status === undefined) return undefined;
  const inProgress = IN_PROGRESS.includes(status);
  const actual = inProgress ? undefined : detailsOf(await loadRecording(store, score.run)).outcome;
  return { ...score, status, inProgress, actual };
}

/** The latest prediction for a run, if a watcher has made one. */
export async function scoreOf(store: Store, run: string): Promise<RunScore | undefined> {
  return scoreIn(store, await store.records.get(SCORES, run));
}

/** A page of the scores that watchers have kept, for showing predicted against actual. */
export async function listScores(store: Store, paging?: Paging): Promise<Page<RunScore>> {
  const { items: records, next } = await store.records.list(SCORES, paging);
  const items: RunScore[] = [];
  for (const record of records) items.push(...[await scoreIn(store, record)].filter((score) => score !== undefined));
  return { items, next };
}

/** Every run in progress that is below its threshold, lowest first. */
export async function runsAtRisk(store: Store): Promise<RunScore[]> {
  const scores: RunScore[] = [];
  for await (const record of everyItem((cursor) => store.records.list(AT_RISK, { cursor }))) {
    const score = await scoreIn(store, record);
    if (score?.inProgress) scores.push(score);
  }
  return scores.sort((a, b) => a.predicted - b.predicted);
}
