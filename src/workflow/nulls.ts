import { isList, isObject, type JsonObject } from '../json.ts';
import { type Node, partsOf } from './expression/node.ts';
import type { ToolSignature } from './signature.ts';
import type { StepOf, Workflow } from './tree.ts';
import { stepsOf } from './walk.ts';

/** The optional arguments that are null. A tool reads such a null as "any", which makes the call wider. */
export function wideningNulls({ input }: Pick<ToolSignature, 'input'>, args: JsonObject): string[] {
  const { properties, required } = input ?? {};
  const optional = (name: string) =>
    isObject(properties) && Object.hasOwn(properties, name) && !(isList(required) && required.includes(name));
  return Object.keys(args).filter((name) => args[name] === null && optional(name));
}

/** Whether an expression has `null` written as one of the values that it can give. */
function givesNull(node: Node, mayBeNull: (variable: string) => boolean): boolean {
  if (node.kind === 'variable') return mayBeNull(node.name);
  if (node.kind === 'choice')
    return partsOf(node)
      .slice(1)
      .some((part) => givesNull(part, mayBeNull));
  return node.kind === 'value' && node.value === null;
}

/** Whether the author meant an argument to be null at times: they wrote `null`, `Set` it so, or let an `until` leave it. */
export function isNullMeant(workflow: Workflow, call: StepOf<'call'>, argument: string): boolean {
  const mayBeNull = (name: string) =>
    stepsOf(workflow).some((step) => {
      if (step.kind === 'set') return step.name === name && givesNull(step.value.node, () => false);
      return step.kind === 'ask' && step.until !== undefined && step.fields.some((field) => field.name === name);
    });
  return call.args.some(({ name, value }) => name === argument && givesNull(value.node, mayBeNull));
}
