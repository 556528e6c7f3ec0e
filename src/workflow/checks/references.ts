import { own } from '../../json.ts';
import { BUILT_IN_TYPES } from '../../values/field.ts';
import type { Place } from '../place.ts';
import type { Argument, Prose, StepOf } from '../tree.ts';
import { askedOf, bindingsOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';
import { fieldOf, shapesOf } from './shapes.ts';

const targetOf = ({ at }: { readonly at: Place }) => at.target ?? at;
const NAME_LIKE = /^[A-Za-z_][\w-]*$/;
const USUAL_TYPES = { string: 'text', boolean: 'yes/no', bool: 'yes/no', int: 'integer', float: 'number' };

function reportArgument(
  arg: Argument,
  callee: string,
  names: readonly string[],
  subject: Subject,
  context: Context,
): void {
  const remedy = names.length > 0 ? context.remedy(arg.name, () => names) : 'It takes none, so remove this one.';
  subject.report.error(arg.at, 'unknown-argument', `${callee} has no argument \`${arg.name}\`. ${remedy}`);
}

function checkCall(step: StepOf<'call'>, subject: Subject, context: Context): void {
  const { tool, args } = step;
  const signature = own(context.tools, tool);
  if (!signature) {
    // A workflow is often named after its tool, and cannot mean itself.
    const isOwnName = tool === subject.workflow.name;
    const remedy =
      context.subjects.has(tool) && !isOwnName
        ? 'It is a workflow, so write `Run` for `Call`.'
        : Object.keys(context.tools).length === 0 || isOwnName
          ? 'Add it to `tools` in the config.'
          : context.remedy(tool, () => Object.keys(context.tools));
    subject.report.error(targetOf(step), 'unknown-tool', `There is no tool \`${tool}\`. ${remedy}`);
    return;
  }
  const shapes = shapesOf(signature.input, '');
  const objects = shapes.filter((shape) => shape.kind === 'object');
  if (objects.length === 0) return;
  const given = new Set(args.map(({ name }) => name));
  const required = new Set(objects.flatMap((shape) => shape.required));
  const unknown = args.filter(({ name }) => !fieldOf(shapes, name) && !required.has(name));
  const names = objects.flatMap(({ fields }) => [...fields.keys()]);
  for (const arg of unknown) reportArgument(arg, tool, names, subject, context);
  const missing = [...required].filter((name) => !given.has(name) && objects.every((o) => o.required.includes(name)));
  // A misspelt argument is one mistake, not two.
  if (missing.length <= unknown.length) return;
  const list = missing.map((name) => `\`${name}\``).join(', ');
  const message = `${tool} needs ${list}. Add ${missing.length > 1 ? 'them' : 'it'}, as in \`${missing[0]}: value\`.`;
  subject.report.error(targetOf(step), 'missing-argument', message);
}

function checkRun(step: StepOf<'run'>, subject: Subject, context: Context): void {
  const { report } = subject;
  const child = context.subjects.get(step.workflow)?.workflow;
  if (!child) {
    const remedy = own(context.tools, step.workflow)
      ? 'It is a tool, so write `Call` for `Run`.'
      : context.remedy(step.workflow, () => context.subjects.keys());
    report.error(targetOf(step), 'unknown-workflow', `There is no workflow \`${step.workflow}\`. ${remedy}`);
    return;
  }
  for (const arg of step.args) {
    if (child.inputs.includes(arg.name)) continue;
    if (arg.name === 'customer_id')
      report.error(arg.at, 'unknown-argument', `${child.name} gets \`customer_id\` by itself. Remove this argument.`);
    else if (child.inputs.length > 0) reportArgument(arg, child.name, child.inputs, subject, context);
    else
      report.error(
        arg.at,
        'unknown-argument',
        `${child.name} takes no \`${arg.name}\`. List it under \`inputs\` there.`,
      );
  }
  const missing = child.inputs.filter((name) => !step.args.some((arg) => arg.name === name));
  // A misspelt argument is one mistake, not two.
  if (missing.length === 0 || child.inputs.length <= step.args.length) return;
  const list = missing.map((name) => `\`${name}\``).join(', ');
  const message = `${child.name} takes ${list}, which will be null. Pass a value, or write \`${missing[0]}: null\`.`;
  report.warning(targetOf(step), 'missing-input', message);
}

/** Checks the tools, workflows, arguments and types that steps name, and the names in prose. */
export function checkReferences(subject: Subject, variables: ReadonlyMap<string, unknown>, context: Context): void {
  const { workflow, steps, report } = subject;
  const types: readonly string[] = [...BUILT_IN_TYPES, ...context.types];
  const teams = new Set(steps.flatMap((step) => ('team' in step ? step.team : [])));

  /** A model gets only the tools that stand in backticks. */
  function checkToolsOf({ names, text }: Prose, at: Place): void {
    // A name such as `refund` is also a word, so only those that are no words count.
    const words = new Set(text.match(/\w+(?:[.-]\w+)*/g));
    const bare = [...words].filter(
      (word) => /_|.[A-Z]/.test(word) && own(context.tools, word) && !names.includes(word),
    );
    const isAction = (name: string) => own(context.tools, name) || context.subjects.has(name);
    if (bare.length > 0) {
      const message = `The model does not get ${bare.join(', ')}. Put a tool's name in backticks, as in \`${bare[0]}\`.`;
      report.warning(at, 'no-tools', message);
    } else if (workflow.prose && !names.some(isAction)) {
      const [example = 'get_order'] = Object.keys(context.tools);
      const cause = 'This prose workflow names no tool, so the model can only talk, and can look up or change nothing.';
      report.warning(at, 'no-tools', `${cause} Name each tool that it may use in backticks, as in \`${example}\`.`);
    }
  }

  function checkProse(prose: Prose, at: Place, what: string): void {
    const { names } = prose;
    checkToolsOf(prose, at);
    if (!context.hasModel) {
      const remedy = 'Set `model` in the config, or rewrite it as exact steps.';
      report.warning(at, 'no-model', `This ${what} needs a model, and reaching it without one hands off. ${remedy}`);
    }
    for (const name of names) {
      const tool = own(context.tools, name);
      if (tool && tool.customer === undefined) {
        const cause = `Heddle cannot tell which argument of ${name} is the customer, so a model could use it on another's account.`;
        const remedy = "Give the tool `customer: 'its_argument'`, or `customer: false` if it has none.";
        report.error(at, 'unknown-customer-argument', `${cause} ${remedy}`);
      }
      const isKnown = tool || context.subjects.has(name) || variables.has(name) || teams.has(name);
      if (isKnown || !NAME_LIKE.test(name) || /^(?:true|false|null|today|outcome)$/.test(name)) continue;
      const remedy = context.remedy(name, () => [
        ...Object.keys(context.tools),
        ...context.subjects.keys(),
        ...variables.keys(),
      ]);
      const advice = remedy.startsWith('Did') ? remedy : 'Define it, or remove the backticks.';
      report.warning(at, 'unknown-prose-name', `\`${name}\` is no tool, workflow or variable. ${advice}`);
    }
  }

  const claim = 'Only the workflow with `role: verify` may set `customer_id`. Use another name.';
  const verifies = workflow.role === 'verify';
  if (!verifies && workflow.inputs.includes('customer_id'))
    report.error(
      workflow.at?.inputs ?? { line: 1, column: 1 },
      'customer-id',
      'Every workflow gets `customer_id` by itself. Remove it from `inputs`.',
    );
  for (const step of steps) {
    if (step.kind === 'call') checkCall(step, subject, context);
    else if (step.kind === 'run') checkRun(step, subject, context);
    else if (step.kind === 'open') checkProse(step.prose, step.at, workflow.prose ? 'prose workflow' : 'open step');
    else if (step.kind === 'if') {
      for (const { prose, at } of step.branches) if (prose) checkProse(prose, at, 'open condition');
    } else if (step.kind === 'mark-verified' && !verifies)
      report.error(
        step.at,
        'not-verification',
        'Only the workflow with `role: verify` may verify. Add that, or remove this step.',
      );
    if (!verifies && bindingsOf(step).includes('customer_id'))
      report.error(askedOf(step).find(({ name }) => name === 'customer_id')?.at ?? step.at, 'customer-id', claim);
    for (const asked of askedOf(step)) {
      const { type } = asked;
      if (type.kind !== 'named' || types.includes(type.name)) continue;
      const usual = own(USUAL_TYPES, type.name.toLowerCase());
      const remedy = usual ? `Did you mean \`${usual}\`?` : context.remedy(type.name, () => types);
      report.error(targetOf(asked), 'unknown-type', `There is no type \`${type.name}\`. ${remedy}`);
    }
  }
}
