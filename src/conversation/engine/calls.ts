import { type JsonObject, own } from '../../json.ts';
import { evaluate } from '../../workflow/evaluate.ts';
import { isNullMeant, wideningNulls } from '../../workflow/nulls.ts';
import type { StepOf } from '../../workflow/tree.ts';
import type { Call } from '../calls.ts';
import { type Draft, nextSerial, scopeOf } from '../draft.ts';
import { frameOf, type Task } from '../task.ts';
import { StepFailure } from './failure.ts';

/** The arguments that a `Call` or `Run` prescribes. */
export function argumentsOf(draft: Draft, task: Task, step: StepOf<'call' | 'run'>): JsonObject {
  const scope = scopeOf(draft, frameOf(task));
  return Object.fromEntries(step.args.map(({ name, value }) => [name, evaluate(value, scope)]));
}

/** A call with a key of its own. */
export function newCall(draft: Draft, tool: string, args: JsonObject): Call {
  const signature = own(draft.context.tools, tool);
  if (!signature) throw new StepFailure('unknown-tool', `The tool ${tool} no longer exists.`);
  return { tool, args, effect: signature.effect, key: `${draft.state.id}:${nextSerial(draft)}` };
}

/** The call that a `Call` step prescribes. A null that nobody meant fails the step, and does not widen the call. */
export function prescribedCall(draft: Draft, task: Task, step: StepOf<'call'>): Call {
  const call = newCall(draft, step.tool, argumentsOf(draft, task, step));
  const signature = own(draft.context.tools, step.tool);
  const workflow = draft.context.workflows.pinned(frameOf(task).hash);
  const name = signature && wideningNulls(signature, call.args).find((each) => !isNullMeant(workflow, step, each));
  if (name === undefined) return call;
  const source = step.args.find((arg) => arg.name === name)?.value.source;
  throw new StepFailure(
    'null-argument',
    `\`${source}\` is null, so ${step.tool} would run without its \`${name}\`. Test for null first. If it may be left out, pass \`${source} == null ? null : ${source}\`.`,
  );
}
