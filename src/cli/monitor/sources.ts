import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { HeddleError } from '../../errors.ts';
import { readRecordings } from '../../monitor/formats/read.ts';
import type { Recording } from '../../monitor/recording.ts';
import { eachRun, loadRecording } from '../../monitor/runs.ts';
import type { Store } from '../../store/store.ts';
import { withRuns } from './project.ts';

/** How the commands that read runs describe their arguments. */
export const SOURCES = 'ids of stored runs, or log files (default: every stored run)';

const isFile = (source: string) => /\.(jsonl?|ndjson)$/i.test(source) || existsSync(source);

/** Visits the runs that the arguments name, one at a time. `store` is given with those that came from it. */
export async function visitRuns(
  command: Command,
  sources: readonly string[],
  visit: (recording: Recording, progress: { done: number; total: number }, store?: Store) => void | Promise<void>,
): Promise<void> {
  const read = async (store?: Store) => {
    const runs: (Recording | string)[] = [];
    for (const source of sources)
      for (const run of isFile(source) ? await readRecordings(source) : [source]) runs.push(run);
    if (store && sources.length === 0) {
      for await (const { id } of eachRun(store)) runs.push(id);
      runs.reverse();
    }
    if (runs.length === 0) {
      throw new HeddleError(
        'The store has no runs. Record some, or add logs with `heddle monitor import`.',
        'not-found',
      );
    }
    for (const [at, run] of runs.entries()) {
      const progress = { done: at + 1, total: runs.length };
      if (typeof run !== 'string') await visit(run, progress);
      else if (store) await visit(await loadRecording(store, run), progress, store);
    }
  };
  await (sources.length > 0 && sources.every(isFile) ? read() : withRuns(command, read));
}
