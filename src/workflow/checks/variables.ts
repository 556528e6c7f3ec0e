import { own } from '../../json.ts';
import { closest } from '../../suggest.ts';
import { placeIn } from '../diagnostic.ts';
import { type NodeOf, pathOf } from '../expression/node.ts';
import type { Expression } from '../expression.ts';
import type { Step } from '../tree.ts';
import { askedOf, expressionsOf, stepsOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';
import { type Inference, type Locals, NO_LOCALS, TEXT } from './inference.ts';
import { checkArguments, checkComparison } from './mismatches.ts';
import { checkSecretUse } from './secret-use.ts';
import { ANY, fieldOf, itemsOf, type Shapes } from './shapes.ts';

function checkField(
  node: NodeOf<'field'>,
  of: Shapes,
  { at }: Expression,
  { report }: Subject,
  context: Context,
): void {
  if (fieldOf(of, node.name)) return;
  const owner = node.of.kind === 'local' ? node.of.name : pathOf(node.of)?.join('.');
  const path = (name: string) => `\`${owner === undefined ? '' : `${owner}.`}${name}\``;
  const place = placeIn(at, node.offset);
  const objects = of.filter((shape) => shape.kind === 'object');
  const [first] = objects;
  if (!first) {
    const subject = owner === undefined ? 'This' : `\`${owner}\``;
    const [shape] = of;
    const list = owner ?? 'list';
    const remedy = /^(?:length|size|count)$/.test(node.name)
      ? `Write \`size(${list})\`.`
      : shape?.kind === 'list'
        ? `Pick one element, as in \`${list}[0].${node.name}\`, or use \`For each\`.`
        : `Remove \`.${node.name}\`.`;
    const what = shape?.kind === 'plain' ? shape.what : 'a list';
    report.error(place, 'unknown-field', `${subject} is ${what}, so it has no field \`${node.name}\`. ${remedy}`);
    return;
  }
  const names = new Set(objects.flatMap(({ fields }) => [...fields.keys()]));
  const likely = closest(node.name, names);
  // A schema that is silent about further fields allows them, so there only a near miss is a mistake.
  const silent = objects.some(({ others }) => others === 'unsaid');
  if (silent && names.size === 0) return;
  const remedy = likely === undefined ? context.remedy(node.name, () => names) : `Did you mean ${path(likely)}?`;
  if (silent && likely === undefined)
    report.warning(place, 'unknown-field', `${path(node.name)} is not listed as ${first.origin}. ${remedy}`);
  else report.error(place, 'unknown-field', `${path(node.name)} is not ${first.origin}. ${remedy}`);
}

const BOUND_ONLY: Readonly<Record<string, string>> = {
  it: 'It exists only in `shown as`. In `where`, use the name of the answer.',
  error: 'It exists only after `If it fails:` and in `On failure`.',
  outcome: 'It exists only in `Finally`.',
};

/** Checks every variable and field that a workflow reads. */
export function checkVariables(subject: Subject, { known, infer }: Inference, context: Context): void {
  const { workflow, report } = subject;

  function check(expression: Expression, step: Step, locals: Locals): void {
    infer(expression.node, locals, (node, parts) => {
      if (node.kind === 'field') checkField(node, parts[0] ?? ANY, expression, subject, context);
      checkComparison(node, parts, expression, report);
      if (node.kind !== 'variable' || known.has(node.name)) return;
      const remedy = own(BOUND_ONLY, node.name) ?? context.remedy(node.name, () => known.keys());
      report.error(placeIn(expression.at, node.offset), 'unknown-name', `No step sets \`${node.name}\`. ${remedy}`);
    });
    checkSecretUse(expression, step, known, report);
  }

  for (const section of workflow.sections) {
    const locals: Locals =
      section.role === 'finally' && !known.has('outcome') ? new Map([['outcome', TEXT]]) : NO_LOCALS;
    for (const step of stepsOf(section.steps)) {
      const labels = new Map<unknown, Locals>();
      for (const { type } of askedOf(step)) {
        if (type.kind !== 'list' || !type.shownAs) continue;
        const withIt = new Map(locals).set('it', itemsOf(infer(type.list.node, locals)));
        for (const part of type.shownAs) labels.set(part, withIt);
      }
      for (const expression of expressionsOf(step)) check(expression, step, labels.get(expression) ?? locals);
      if (step.kind === 'call')
        checkArguments(step, own(context.tools, step.tool), (node) => infer(node, locals), report);
    }
  }
}
