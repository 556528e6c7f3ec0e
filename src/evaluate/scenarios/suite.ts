import type { ConversationEvent } from '../../conversation/events.ts';
import type { Progress } from '../../files/progress.ts';
import type { Config } from '../../runtime/config.ts';
import { loadProject, type Project } from '../../runtime/project.ts';
import { hideHandles } from '../../secrets/handles.ts';
import { showCall } from './compare.ts';
import { type Coverage, coverageOf, takenIn } from './coverage.ts';
import { readScenarios } from './read.ts';
import { withStage } from './stage.ts';

/** How one scenario went. */
export interface ScenarioResult {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly passed: boolean;
  readonly differences: readonly { readonly line: number; readonly message: string }[];
  /** What happened, when it did not pass. */
  readonly transcript: readonly string[];
  readonly ms: number;
}

/** The results of a project's scenarios, and the branches that the passing ones took. */
export interface ScenarioReport {
  readonly results: readonly ScenarioResult[];
  readonly coverage: Coverage;
}

/** Which scenarios to run. */
export interface ScenarioOptions {
  /** Files and folders. The project's `tests` folder unless given. */
  readonly paths?: readonly string[];
  /** Only scenarios whose name or file holds this text, in any case. */
  readonly filter?: string;
  readonly progress?: Progress;
}

function transcriptOf({ sources }: Project, events: readonly ConversationEvent[]): string[] {
  return events.flatMap(({ type, from, data }) => {
    if (type === 'message') return `${from}: ${hideHandles(data.text).replace(/\s+/g, ' ')}`;
    if (type === 'tool.called') return `call: ${showCall(data.tool, data.args)}`;
    if (type === 'request.opened') return `to ${data.team}: ${data.question}`;
    if (type !== 'step.failed') return [];
    return `failed at ${sources.get(data.workflow)?.workflow.file ?? data.workflow}:${data.line}: ${data.message}`;
  });
}

/** Runs a project's scenarios. It rejects, before any is run, if a file is not in the form of scenarios. */
export async function runScenarios(project: Project, options: ScenarioOptions = {}): Promise<ScenarioReport> {
  const wanted = options.filter?.toLowerCase() ?? '';
  const chosen = readScenarios(project, options.paths).filter(({ scenario, file }) =>
    [scenario.name, file].some((text) => text.toLowerCase().includes(wanted)),
  );
  const results: ScenarioResult[] = [];
  const taken = new Set<string>();
  await withStage(project, async (stage) => {
    for (const { scenario, file, lineOf } of chosen) {
      const started = performance.now();
      const { events, mismatches } = await stage.play(scenario);
      const passed = mismatches.length === 0;
      if (passed) for (const id of takenIn(events)) taken.add(id);
      results.push({
        name: scenario.name,
        file,
        line: lineOf([]),
        passed,
        differences: mismatches.map(({ path, message }) => ({ line: lineOf(path), message })),
        transcript: passed ? [] : transcriptOf(project, events),
        ms: Math.round(performance.now() - started),
      });
      options.progress?.(results.length, chosen.length);
    }
  });
  return { results, coverage: coverageOf(project.workflows, taken) };
}

/** Runs the scenarios of the project with this config, as `heddle test` does. */
export async function testProject(config: Config, options?: ScenarioOptions): Promise<ScenarioReport> {
  const project = await loadProject(config);
  try {
    return await runScenarios(project, options);
  } finally {
    await project.close();
  }
}
