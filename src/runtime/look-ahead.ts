import { randomUUID } from 'node:crypto';
import type { Call, EarlyFact } from '../conversation/calls.ts';
import { workflowOf } from '../conversation/draft.ts';
import { wantsFacts } from '../conversation/facts.ts';
import { isTrusted } from '../conversation/identity.ts';
import type { InputOf, Personalization } from '../conversation/inputs.ts';
import type { CustomerId, State, Task, View } from '../conversation/state.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { messageOf } from '../errors.ts';
import { type Known, personalize } from '../personalize/personalize.ts';
import { printWorkflow } from '../workflow/print.ts';
import { makeCall } from './calls.ts';
import { Expiring } from './expiring.ts';
import { type Fetching, fetchFacts } from './facts.ts';
import type { Runtime } from './runtime.ts';

const HELD = { ms: 10 * 60_000, conversations: 5000 };

interface Work {
  /** Which task, claim and number of writes it is for. */
  readonly key: string;
  readonly fetching: Fetching;
  readonly usage: ModelUsage[];
  result?: Personalization['result'];
  /** The conversation may be given the result as soon as there is one. */
  trusted: boolean;
}

/** Personalizes tasks in the background. Until the claim is proved, what it finds exists in memory only. */
export interface LookAhead {
  /** Starts or drops work to suit the state, and returns a finished result that the conversation may now have. */
  observe(state: State): InputOf<'personalized'> | undefined;
  /** Whatever has come in so far. */
  soFar(state: State): InputOf<'personalized'>;
  /** The early look-up that a step is now asking for, if it was started. */
  join(state: State, call: Call): Promise<EarlyFact | undefined> | undefined;
  forget(conversation: string): void;
  close(): void;
}

/** The look-ahead of one process. */
export function createLookAhead(runtime: () => Runtime): LookAhead {
  const works = new Expiring<Work>(HELD.ms, HELD.conversations);

  async function finish(task: Task, known: Known, startedAt: number): Promise<Personalization['result']> {
    const { context, project } = runtime();
    const { workflow, tools, decisions } = personalize(workflowOf(context, task), known);
    const view: View | undefined =
      context.mode === 'guided' && !workflow.prose ? { text: printWorkflow(workflow), tools } : undefined;
    return { decisions, tools, view, startedAt, ms: project.settings.now() - startedAt };
  }

  function begin(state: State, task: Task, claim: CustomerId, key: string): Work {
    const { context, project, driver } = runtime();
    const { now, warn, types } = project.settings;
    const workflows = Object.fromEntries(Object.keys(task.pins).map((name) => [name, workflowOf(context, task, name)]));
    const known = {
      customerId: claim,
      tools: context.tools,
      inputs: task.inputs,
      workflows,
      types: Object.keys(types),
    };
    const startedAt = now();
    let dropped = () => false;
    const fetching = fetchFacts(workflowOf(context, task), known, {
      call: (tool, args) => makeCall(runtime(), state, { tool, args, key: `${state.id}:${randomUUID()}` }),
      now,
      wanted: () => !dropped(),
    });
    const work: Work = { key, fetching, usage: [], trusted: false };
    works.set(state.id, work);
    dropped = () => works.get(state.id) !== work;
    fetching.done
      .then(async (all) => {
        if (dropped()) return;
        work.result = await finish(task, all, startedAt);
        if (work.trusted && !dropped()) driver.nudge(state.id);
      })
      .catch((error) => warn(`${state.id}: ${task.workflow} runs without personalization: ${messageOf(error)}`));
    return work;
  }

  function current(state: State): (Pick<Personalization, 'task' | 'claim'> & { readonly work: Work }) | undefined {
    const { context } = runtime();
    const wanted = wantsFacts(state, context);
    if (!wanted) {
      works.delete(state.id);
      return undefined;
    }
    const { task, claim } = wanted;
    const key = `${task.id} ${state.writes} ${claim}`;
    const before = works.get(state.id);
    const work = before?.key === key ? before : begin(state, task, claim, key);
    work.trusted = isTrusted(state, context);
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
    forget: (conversation) => works.delete(conversation),
    close: () => works.close(),
  };
}
