import { createRouter } from '../../routing/router.ts';
import type { Project } from '../../runtime/project.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { openingOf, type Run, shareOf } from '../run.ts';

/** The workflow that each run's request clearly leads to; null where none comes near, and `undefined` for a close call. */
export async function routesOf(project: Project, runs: readonly Run[]): Promise<Map<Run, string | null | undefined>> {
  const { config, settings } = project;
  const router = createRouter({
    entries: routableIn(project),
    embeddings: config.embeddings,
    folder: settings.folder,
    warn: settings.warn,
  });
  try {
    const routes = new Map<Run, string | null | undefined>();
    for (const run of runs.filter((each) => openingOf(each) !== '')) {
      const { verdict, ranking } = await router.route(openingOf(run));
      routes.set(run, { clear: ranking[0]?.workflow, close: undefined, none: null }[verdict]);
    }
    return routes;
  } finally {
    await router.close();
  }
}

/** The workflow that a run is a run of: as logged, or else the one that has most of its calls, with its route to break a tie. */
export function ownerOf({ workflows }: Project, run: Run, route: string | null | undefined): string | undefined {
  if (run.logged) return run.logged.workflow;
  const scores = workflows.flatMap((workflow) => {
    const tools = new Set(stepsOf(workflow).flatMap((step) => (step.kind === 'call' ? [step.tool] : [])));
    const share = shareOf(run.calls, ({ tool }) => tools.has(tool));
    const isOnly = (tool: string) =>
      tools.has(tool) &&
      workflows.every(
        (other) => other === workflow || !stepsOf(other).some((step) => step.kind === 'call' && step.tool === tool),
      );
    const fits = share > 0.5 || (share > 0 && (route === workflow.name || isOnly(run.calls[0]?.tool ?? '')));
    return fits && !workflow.role ? [{ name: workflow.name, score: share + (route === workflow.name ? 0.2 : 0) }] : [];
  });
  return scores.sort((a, b) => b.score - a.score)[0]?.name;
}
