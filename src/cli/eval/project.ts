import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { generateProfiles } from '../../evaluate/experiments/generate.ts';
import type { RealTools } from '../../evaluate/experiments/profile.ts';
import { type Profile, readProfiles } from '../../evaluate/experiments/profile.ts';
import { readLines } from '../../evaluate/experiments/results.ts';
import { showProgress } from '../../files/progress.ts';
import { shownPath } from '../../files/text.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { loadProject, type Project, sourceNamed } from '../../runtime/project.ts';
import { checkTargets, present, type ReportOptions } from './reporting.ts';
import { type RunOptions, runInterruptibly } from './running.ts';

/** The options that choose the customers. */
export interface CustomerOptions {
  readonly workflow?: readonly string[];
  readonly seed: number;
  readonly sample?: number;
  readonly profiles?: string;
}

/** The options of `heddle eval run`. */
export type ExperimentOptions = CustomerOptions &
  RunOptions &
  ReportOptions & { readonly results?: string; readonly fresh?: boolean; readonly real?: RealTools };

/** Where a project keeps its results unless told otherwise. */
export function resultsIn(folder: string): string {
  return join(folder, '.heddle', 'eval', 'results.jsonl');
}

async function customersOf(
  project: Project,
  { workflow: workflows, seed, sample, profiles: file }: CustomerOptions,
): Promise<readonly Profile[]> {
  if (file !== undefined) {
    const wanted = workflows?.map((name) => sourceNamed(project, name).workflow.name);
    const counts = new Map<string, number>();
    return (await readProfiles(file)).filter(({ workflow }) => {
      const count = (counts.get(workflow) ?? 0) + 1;
      counts.set(workflow, count);
      return (wanted?.includes(workflow) ?? true) && count <= (sample ?? Infinity);
    });
  }
  const progress = showProgress('Finding paths');
  const { profiles, covered, branches, skipped } = await generateProfiles(project, {
    workflows,
    seed,
    sample,
    progress,
  });
  const remedy = 'With open steps, write profiles that list the `expected` calls, and pass them with --profiles.';
  const none = `No customer could be generated for ${skipped.join(', ') || 'this project, which has no workflow to request'}. ${remedy}`;
  if (profiles.length === 0) throw new HeddleError(none);
  if (skipped.length > 0) console.error(none);
  console.error(`Generated customers: ${profiles.length}. They take ${covered} of ${branches} branches.`);
  return profiles;
}

async function withProject(folder: string, work: (project: Project) => Promise<void>): Promise<void> {
  const project = await loadProject(await loadConfig(folder));
  await work(project).finally(() => project.close());
}

/** Prints generated profiles as JSON Lines. */
export function printProfiles(folder: string, options: CustomerOptions): Promise<void> {
  return withProject(folder, async (project) => {
    for (const profile of await customersOf(project, options)) console.log(JSON.stringify(profile));
  });
}

/** Runs an experiment on a project, and reports it. */
export function evaluate(folder: string, options: ExperimentOptions): Promise<void> {
  return withProject(folder, async (project) => {
    const { results: file = resultsIn(folder), fresh, real } = options;
    checkTargets(options, file, options.profiles);
    const profiles = await customersOf(project, options);
    if (fresh && existsSync(file) && (await readLines(file)).length > 0) {
      const aside = `${file}.${Date.now()}.old`;
      renameSync(file, aside);
      console.error(`The earlier results are now in ${shownPath(aside)}.`);
    }
    const outcome = await runInterruptibly(project, options, { profiles, file, real });
    if (outcome.resumed > 0)
      console.error(`Conversations taken from ${shownPath(file)}: ${outcome.resumed}. Add --fresh to run them again.`);
    present(outcome, options);
    if (outcome.stopped)
      throw new HeddleError(`The experiment is not finished. ${outcome.stopped} Run it again to go on from here.`);
  });
}
