import type { Config } from '../../runtime/config.ts';
import { loadProject } from '../../runtime/project.ts';
import { type Report, reportOf } from '../report/summary.ts';
import { type Experiment, runExperiment } from './experiment.ts';
import { generateProfiles } from './generate.ts';

/** An experiment whose customers are generated from `seed` unless given. `paper` scores by the paper's rules. */
export type EvaluateOptions = Partial<Experiment> & { readonly seed?: number; readonly paper?: boolean };

/** Runs an experiment on a project and scores it, as `heddle eval` does. `stopped` says why some of it is left. */
export async function evaluateProject(
  config: Config,
  options: EvaluateOptions = {},
): Promise<Report & { readonly stopped?: string }> {
  const project = await loadProject(config);
  try {
    const profiles = options.profiles ?? (await generateProfiles(project, { seed: options.seed })).profiles;
    const outcome = await runExperiment(project, { ...options, profiles });
    return { ...reportOf(outcome, options), stopped: outcome.stopped };
  } finally {
    await project.close();
  }
}
