import { HeddleError } from '../../errors.ts';
import type { Version } from '../../runtime/catalogue.ts';
import { sourceNamed } from '../../runtime/project.ts';
import { graphOf } from '../../workflow/diagram.ts';
import type { StepOf, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { refusalsIn } from '../overview/refusals.ts';
import { type Route, route, type Site } from '../route.ts';
import { Paging, type Usage, WorkflowDetail, type WorkflowInfo, WorkflowPage } from '../schemas.ts';

/** The lines of the `Otherwise` arms that a run came to: those of each `If` that it reached, up to the one it took. */
function armsReached(ifs: readonly StepOf<'if'>[], path: ReadonlySet<number>): number[] {
  return ifs.flatMap(({ at, branches }) => {
    if (!path.has(at.line)) return [];
    const taken = branches.findIndex(({ steps }) => steps.some((step) => path.has(step.at.line)));
    return branches.slice(1, taken < 0 ? undefined : taken + 1).map((branch) => branch.at.line);
  });
}

/** Each counter is one way through a workflow: its outcome, the line where it left off, and the lines it reached. */
function usageOf(counts: Readonly<Record<string, number>>, workflow: Workflow, refusals: ReadonlySet<number>): Usage {
  const ifs = stepsOf(workflow).filter((step) => step.kind === 'if');
  const outcomes: Record<string, number> = {};
  const steps = new Map<number, Usage['steps'][number]>();
  const stepAt = (line: number) => {
    const step = steps.get(line) ?? { line, reached: 0, droppedOut: 0 };
    steps.set(line, step);
    return step;
  };
  let runs = 0;
  for (const [key, count] of Object.entries(counts)) {
    const [ending = '', leftAt = '0', lines = ''] = key.split(' ');
    const outcome = ending === 'completed' && refusals.has(Number(leftAt)) ? 'refused' : ending;
    runs += count;
    outcomes[outcome] = (outcomes[outcome] ?? 0) + count;
    const path = new Set(lines.split(',').filter(Boolean).map(Number));
    for (const line of new Set([...path, ...armsReached(ifs, path)])) stepAt(line).reached += count;
    if (outcome !== 'completed' && leftAt !== '0') stepAt(Number(leftAt)).droppedOut += count;
  }
  return { runs, outcomes, steps: [...steps.values()].sort((a, b) => a.line - b.line) };
}

/** The project's workflows, and the versions that conversations have pinned. */
export function workflowRoutes({ runtime, edits }: Site): Route[] {
  async function infoOf(
    { workflow }: Version,
    hash: string,
    found = runtime.project.diagnostics,
  ): Promise<WorkflowInfo> {
    const { name, file, title, description, examples, inputs, verify, internal, role } = workflow;
    const diagnostics = found.filter((each) => each.file === file);
    const usage = usageOf(await runtime.store.counts(hash), workflow, refusalsIn(workflow, runtime.project.signatures));
    return { name, hash, file, title, description, examples, inputs, verify, internal, role, diagnostics, usage };
  }

  async function detailOf(
    version: Version,
    hash: string,
    found = runtime.project.diagnostics,
  ): Promise<WorkflowDetail> {
    return { ...(await infoOf(version, hash, found)), text: version.text, graph: graphOf(version.workflow) };
  }

  return [
    route({
      method: 'get',
      path: '/v1/workflows',
      name: 'listWorkflows',
      summary: 'List the workflows, with what `check` finds and how their runs went',
      access: ['operator'],
      query: Paging,
      response: WorkflowPage,
      async handle({ query: { limit, cursor = '' } }) {
        const { project } = runtime;
        const names = [...project.sources.keys()].filter((name) => name > cursor).sort();
        const found = edits.rejected()?.contents?.diagnostics;
        const sources = names.slice(0, limit).map((name) => sourceNamed(project, name));
        const items = await Promise.all(sources.map((source) => infoOf(source, source.hash, found)));
        return { items, next: names.length > limit ? names[limit - 1] : undefined };
      },
    }),
    route({
      method: 'get',
      path: '/v1/workflows/{name}',
      name: 'getWorkflow',
      summary: 'One workflow as it now runs, with its text and graph',
      access: ['operator'],
      response: WorkflowDetail,
      async handle({ params }) {
        const source = sourceNamed(runtime.project, params.name);
        const edit = edits.rejected()?.contents;
        const text = [...(edit?.sources.values() ?? [])].find(({ path }) => path === source.path)?.text;
        const brokenText = text === source.text ? undefined : text;
        return { ...(await detailOf(source, source.hash, edit?.diagnostics)), brokenText };
      },
    }),
    route({
      method: 'get',
      path: '/v1/workflow-versions/{hash}',
      name: 'getWorkflowVersion',
      summary: 'A version of a workflow, by the hash that events give',
      access: ['operator'],
      response: WorkflowDetail,
      async handle({ params: { hash } }) {
        const { project, versions, store } = runtime;
        const current = [...project.sources.values()].find((source) => source.hash === hash);
        if (current) return detailOf(current, hash);
        if (!versions.has(hash) && !(await store.records.get('workflows', hash)))
          throw new HeddleError('No workflow has had that hash. Take one from a `task.started` event.', 'not-found');
        return detailOf(await versions.load(hash), hash, []);
      },
    }),
  ];
}
