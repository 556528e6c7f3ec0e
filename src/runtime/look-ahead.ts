import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { fetchable, personalizeProse, proseBody } from '../agents/prose-personalizer.ts';
import { workflowOf } from '../conversation/draft.ts';
import { knownOf, wantsFacts } from '../conversation/engine/personalizing.ts';
import type { InputOf, Personalization } from '../conversation/inputs.ts';
import type { CustomerId, State } from '../conversation/state.ts';
import type { Task, View } from '../conversation/task.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { messageOf } from '../errors.ts';
import { Expiring } from '../expiring.ts';
import { analyse } from '../personalize/analyse.ts';
import { type Known, personalizeBy } from '../personalize/personalize.ts';
import type { Workflow } from '../workflow/tree.ts';
import { makeOwnCall } from './calls.ts';
import { type Fetching, fetchFacts } from './facts.ts';
import type { LookAhead, Runtime } from './runtime.ts';

const HELD = { ms: 10 * 60_000, conversations: 5000 };

type Result = NonNullable<Personalization['result']>;

interface Work {
  /** Which task, claim and number of writes it is for. */
  readonly key: string;
  readonly fetching: Fetching;
  readonly usage: ModelUsage[];
  /** Aborted once a model's work on a prose workflow could no longer be used. */
  readonly late: AbortController | undefined;
  result?: Result;
  /** The conversation may be given the result as soon as there is one. */
  trusted: boolean;
}

/** The look-ahead of one process. */
export function createLookAhead(runtime: () => Runtime): LookAhead {
  const works = new Expiring<Work>(HELD.ms, HELD.conversations);
  const closed = new AbortController();
  // Every look-up under way listens for it.
  setMaxListeners(0, closed.signal);

  async function shorten(workflow: Workflow, { facts = [] }: Known, work: Work): Promise<View | undefined> {
    const { context, project, closing } = runtime();
    const model = project.models.for('personalize');
    const { late } = work;
    if (!model || facts.length === 0 || !late || late.signal.aborted) return undefined;
    const stop = () => late.abort();
    closing.addEventListener('abort', stop);
    const { doubt, ...view } = await personalizeProse(model, proseBody(workflow), facts, context.tools, {
      signal: late.signal,
      onUsage: (usage) => work.usage.push(usage),
    }).finally(() => closing.removeEventListener('abort', stop));
    if (doubt === undefined) return view;
    if (!late.signal.aborted)
      project.settings.warn(`${workflow.name} is used whole, and not as the model shortened it: ${doubt}`);
    return undefined;
  }

  async function finish(whole: Workflow, known: Known, work: Work): Promise<Omit<Result, 'startedAt' | 'ms'>> {
    const findings = (whole.prose ? undefined : work.fetching.findings()) ?? analyse(whole, known);
    const { tools, decisions } = personalizeBy(findings, whole, known);
    if (whole.prose) {
      const view = await shorten(whole, known, work);
      return { decisions, tools: view?.tools ?? tools, view };
    }
    return { decisions, tools };
  }

  function begin(state: State, task: Task, claim: CustomerId, key: string): Work {
    const { context, project, driver } = runtime();
    const { now, warn } = project.settings;
    const known = knownOf(context, task, claim);
    const startedAt = now();
    let dropped = () => false;
    const workflow = workflowOf(context, task);
    const fetching = fetchFacts(fetchable(workflow, context.tools), known, {
      call: (tool, args) =>
        makeOwnCall(runtime(), state, { tool, args, key: `${state.id}:${randomUUID()}` }, closed.signal),
      now,
      tools: context.tools,
      wanted: () => !dropped(),
    });
    const late = workflow.prose ? new AbortController() : undefined;
    const work: Work = { key, fetching, usage: [], late, trusted: false };
    works.set(state.id, work);
    dropped = () => works.get(state.id) !== work;
    fetching.done
      .then(async (all) => {
        if (dropped()) return;
        work.result = { ...(await finish(workflow, all, work)), startedAt, ms: now() - startedAt };
        // A turn that is under way usually takes the result itself, and then drops the work.
        driver.nudge(state.id, () => work.trusted && !dropped());
      })
      .catch((error) => warn(`${state.id}: ${task.workflow} runs without personalization: ${messageOf(error)}`));
    return work;
  }

  function forget(conversation: string): void {
    works.get(conversation)?.late?.abort();
    works.delete(conversation);
  }

  function current(state: State): (Pick<Personalization, 'task' | 'claim'> & { readonly work: Work }) | undefined {
    const { context } = runtime();
    const wanted = wantsFacts(state, context);
    if (!wanted) {
      forget(state.id);
      return undefined;
    }
    const { task, claim } = wanted;
    const key = `${task.id} ${state.writesStarted} ${claim}`;
    const before = works.get(state.id);
    const work = before?.key === key ? before : begin(state, task, claim, key);
    if (before !== work) before?.late?.abort();
    if (task.frames[0]?.open) work.late?.abort();
    work.trusted = state.identity.status === 'verified';
    return { task: task.id, claim, work };
  }

  function inputOf({ task, claim, work }: NonNullable<ReturnType<typeof current>>): InputOf<'personalized'> {
    const { fetching, result, usage } = work;
    return {
      type: 'personalized',
      personalization: { task, claim, facts: [...fetching.facts], result },
      ...(result && { usage }),
    };
  }

  return {
    observe(state) {
      const found = current(state);
      return found?.work.trusted && found.work.result ? inputOf(found) : undefined;
    },
    soFar(state) {
      const found = current(state);
      return found?.work.trusted ? inputOf(found) : { type: 'personalized' };
    },
    join(state, { tool, args }) {
      const found = current(state);
      return found?.work.trusted && found.task === state.tasks.at(-1)?.id
        ? found.work.fetching.find(tool, args)
        : undefined;
    },
    forget,
    close() {
      works.close();
      closed.abort();
    },
  };
}
