import type { Command } from 'commander';
import { HeddleError, isHeddleError } from '../../errors.ts';
import { loadEnv } from '../../files/env.ts';
import { readTranscripts, type Transcripts } from '../../learn/transcripts/read.ts';
import type { Config } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import type { Store } from '../../store/store.ts';
import { projectFolder } from '../options.ts';
import { inert } from '../output.ts';

const SHOWN_PROBLEMS = 50;

/** Prints a warning that may hold text from a transcript. */
export function warn(message: string): void {
  console.error(inert(message));
}

/** The project's config. Learning needs none, so only a project that was named has to exist. */
export async function optionalConfig(command: Command): Promise<Config | undefined> {
  const folder = projectFolder(command);
  try {
    return await loadConfig(folder);
  } catch (error) {
    if (folder !== '.' || !isHeddleError(error) || error.code !== 'not-found') throw error;
    loadEnv(folder);
    return undefined;
  }
}

/** Reads transcripts, telling of bad records as they come. It is an error if there is no run at all. */
export async function readRuns(sources: readonly (string | Store)[], allow?: readonly string[]): Promise<Transcripts> {
  let problems = 0;
  const report = (message: string) => {
    if (++problems <= SHOWN_PROBLEMS) warn(`Skipped: ${message}`);
  };
  const read = await readTranscripts(sources, { allow, warn: report });
  if (problems > SHOWN_PROBLEMS) warn(`Skipped ${problems - SHOWN_PROBLEMS} more bad records.`);
  if (read.skipped.lost > 0)
    warn(`ToolBench runs left out because they did not win with an answer: ${read.skipped.lost}.`);
  if (read.total > read.runs.length) warn(`Using a random ${read.runs.length} of the ${read.total} runs.`);
  if (read.total > 0) return read;
  throw new HeddleError(
    'There is no run to learn from. Give JSON Lines of {"messages": […]}, exported conversations or ToolBench answers.',
  );
}
