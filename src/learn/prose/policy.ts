import { HeddleError } from '../../errors.ts';
import type { Diagnostic } from '../../workflow/tree.ts';
import { type Written, writeWorkflow } from './author.ts';
import type { Draft } from './draft.ts';
import type { PolicyOptions } from './options.ts';
import { type Plan, planPolicy } from './plan.ts';
import { type ImportedRule, traceRule } from './rules.ts';

/** Every request holds the whole policy. */
const MAX_POLICY_LENGTH = 100_000;
const MAX_TASKS = 50;

/** What a policy became. Nothing is written to disk. */
export interface ImportedPolicy {
  /** Each passes `check` in the project. */
  readonly workflows: readonly {
    readonly name: string;
    readonly text: string;
    readonly warnings: readonly Diagnostic[];
  }[];
  /** Those that the model could not get right, with its last attempt. */
  readonly failed: readonly { readonly name: string; readonly reason: string; readonly text?: string }[];
  /** A file for `knowledge/`, if the policy has definitions or limits. */
  readonly knowledge?: string;
  readonly rules: readonly ImportedRule[];
}

function printKnowledge({ knowledge }: Plan): string | undefined {
  // A passage ends at a blank line, and a leading `#` would begin another.
  const flat = (text: string) => text.replace(/\s+/g, ' ').replace(/^[# ]+| $/g, '');
  const passages = knowledge.map(({ question, answer }) => `## ${flat(question)}\n\n${flat(answer)}\n`);
  return passages.length > 0 ? passages.join('\n') : undefined;
}

async function writeAll(policy: string, plan: Plan, options: PolicyOptions): Promise<Written[]> {
  let done = 1;
  const report = (note: string) => options.progress?.(done, plan.tasks.length + 1, note);
  report(`Writing ${plan.tasks.map(({ name }) => name).join(', ')}`);
  const stop = new AbortController();
  const onRepair = ({ workflow, faults }: Draft) => report(`Repairing ${workflow.name}: ${faults[0]?.message}`);
  try {
    return await Promise.all(
      plan.tasks.map(async (task) => {
        const written = await writeWorkflow({ kind: 'policy', text: policy }, task, plan, options, {
          signal: stop.signal,
          onRepair,
        });
        done++;
        if (!stop.signal.aborted) report(`${task.name} ${written.status === 'written' ? 'passes check' : 'failed'}`);
        return written;
      }),
    );
  } finally {
    stop.abort();
  }
}

/** Plans, and writes all workflows at once. With `single`, the text is one procedure and becomes one workflow. */
export async function convert(policy: string, options: PolicyOptions, single: boolean): Promise<ImportedPolicy> {
  const { file, tools } = options;
  if (policy.trim() === '') throw new HeddleError(`${file} holds no instructions. Give a policy as text or Markdown.`);
  if (policy.length > MAX_POLICY_LENGTH) {
    const [length, limit] = [policy.length, MAX_POLICY_LENGTH].map((count) => count.toLocaleString('en-US'));
    throw new HeddleError(`${file} has ${length} characters, and the limit is ${limit}. Split it.`, 'too-large');
  }
  options.progress?.(0, 1, `Reading ${file} with ${options.model.name}`);
  const plan = await planPolicy(policy, options, single);
  const knowledge = printKnowledge(plan);
  if (plan.tasks.length === 0 && knowledge === undefined)
    throw new HeddleError(`The model found no task in ${file}. Check that the config has the tools that it needs.`);
  if (plan.tasks.length > MAX_TASKS)
    throw new HeddleError(
      `${file} has ${plan.tasks.length} tasks, and the limit is ${MAX_TASKS}. Split it.`,
      'too-large',
    );
  options.onPlan?.({ workflows: plan.tasks.map(({ name }) => name), knowledge: knowledge !== undefined });

  const written = await writeAll(policy, plan, options);
  const drafts = written.flatMap((each) => (each.status === 'written' ? each.draft : []));
  const kept = options.workflows?.filter(({ name }) => !drafts.some(({ workflow }) => workflow.name === name)) ?? [];
  const project = { tools, workflows: [...kept, ...drafts.map(({ workflow }) => workflow)] };
  return {
    workflows: drafts.map(({ workflow, text, faults }) => ({ name: workflow.name, text, warnings: faults })),
    failed: written.flatMap((each) =>
      each.status === 'failed' ? { name: each.task.name, reason: each.reason, text: each.draft?.text } : [],
    ),
    knowledge,
    rules: plan.rules.map((rule) => traceRule(rule, written, project)),
  };
}

/**
 * Turns a whole policy into a workflow for each task, verification and knowledge, and says what enforces each rule.
 *
 * @example
 * const { workflows, rules } = await importPolicy(text, { name: 'policy', file: 'policy.md', tools, model });
 */
export function importPolicy(policy: string, options: PolicyOptions): Promise<ImportedPolicy> {
  return convert(policy, options, false);
}
