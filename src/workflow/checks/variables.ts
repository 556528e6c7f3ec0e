import { own } from '../../json.ts';
import { closest } from '../../suggest.ts';
import { placeIn } from '../diagnostic.ts';
import { type Node, type NodeOf, partsOf, pathOf } from '../expression/node.ts';
import type { Expression } from '../expression.ts';
import type { Asked, Step } from '../tree.ts';
import { askedOf, expressionsOf, stepsOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';
import { ANY, fieldOf, itemsOf, listOf, objectOf, plain, type Shapes, shapesOf, union } from './shapes.ts';

type Locals = ReadonlyMap<string, Shapes>;
type Visit = (node: Node, of: Shapes) => void;

const TEXT = plain('text');
const CODE = plain('a code');
const NO_LOCALS: Locals = new Map();
const MAX_CHAIN = 16;
const ADDRESS = objectOf(
  ['street', 'city', 'state', 'zip_code', 'country'].map((name) => [name, TEXT]),
  'part of an address',
);
const ERROR = objectOf(
  ['message', 'code'].map((name) => [name, TEXT]),
  'part of an error',
);
const NAMED: Readonly<Record<string, Shapes>> = {
  address: ADDRESS,
  code: CODE,
  'yes/no': plain('true or false'),
  ...Object.fromEntries(['number', 'integer', 'money'].map((name) => [name, plain('a number')])),
  ...Object.fromEntries(['text', 'currency', 'date', 'time', 'phone', 'email'].map((name) => [name, TEXT])),
};

/** What a workflow's variables may hold: for each, whatever any step binds to it. */
function inferVariables({ workflow, steps }: Subject, { tools, types }: Context) {
  const bindings = new Map<string, (() => Shapes)[]>();
  const known = new Map<string, Shapes>();
  let chain = 0;

  function variable(name: string): Shapes {
    const cached = known.get(name);
    if (cached) return cached;
    if (chain >= MAX_CHAIN) return ANY;
    known.set(name, ANY);
    chain++;
    const shapes = union((bindings.get(name) ?? [() => ANY]).map((binding) => binding()));
    chain--;
    known.set(name, shapes);
    return shapes;
  }

  /** A node's shapes. `visit` sees each read of a variable, and each read of a field with the shapes of its owner. */
  function infer(node: Node, locals: Locals, visit?: Visit): Shapes {
    const part = (inner: Node) => infer(inner, locals, visit);
    switch (node.kind) {
      case 'value':
        return node.value === null ? [] : ANY;
      case 'local':
        return locals.get(node.name) ?? ANY;
      case 'variable':
        if (!locals.has(node.name)) visit?.(node, ANY);
        return locals.get(node.name) ?? variable(node.name);
      case 'field': {
        const of = part(node.of);
        visit?.(node, of);
        return fieldOf(of, node.name) ?? ANY;
      }
      case 'index':
        part(node.index);
        return itemsOf(part(node.of));
      case 'list':
        return listOf(union(node.items.map(part)));
      case 'choice':
        part(node.condition);
        return union([part(node.yes), part(node.no)]);
      case 'each': {
        const item = itemsOf(part(node.of));
        const body = infer(node.body, new Map(locals).set(node.local, item), visit);
        return node.name === 'filter' ? listOf(item) : node.name === 'map' ? listOf(body) : ANY;
      }
      default:
        partsOf(node).forEach(part);
        return ANY;
    }
  }

  function answer({ type }: Asked): Shapes {
    if (type.kind === 'named') return (!types.includes(type.name) && own(NAMED, type.name)) || ANY;
    const item = type.kind === 'list' ? itemsOf(infer(type.list.node, NO_LOCALS)) : TEXT;
    return type.many ? listOf(item) : item;
  }

  function bind(name: string | undefined, shapes: () => Shapes): void {
    if (name !== undefined) bindings.get(name)?.push(shapes) ?? bindings.set(name, [shapes]);
  }

  for (const name of [...workflow.inputs, 'customer_id']) bind(name, () => ANY);
  if (workflow.sections.some(({ role }) => role !== 'main') || steps.some((step) => 'onFailure' in step))
    bind('error', () => ERROR);
  for (const step of steps) {
    if (step.kind === 'set') bind(step.name, () => infer(step.value.node, NO_LOCALS));
    else if (step.kind === 'for-each') bind(step.name, () => itemsOf(infer(step.list.node, NO_LOCALS)));
    else if (step.kind === 'run') bind(step.as, () => ANY);
    else if (step.kind === 'call')
      bind(step.as, () => shapesOf(own(tools, step.tool)?.output, `returned by ${step.tool}`));
    for (const asked of askedOf(step)) bind(asked.name, () => answer(asked));
  }
  for (const name of bindings.keys()) variable(name);
  return { known, infer };
}

const isNull = (node: Node) => node.kind === 'value' && node.value === null;

/** The reads of a secret that would fail, or show nothing. `passed` says that the node goes, as it is, to a tool. */
function misusedCodes(node: Node, passed: boolean, isCode: (name: string) => boolean): NodeOf<'variable'>[] {
  if (node.kind === 'variable') return !passed && isCode(node.name) ? [node] : [];
  const measured = node.kind === 'call' && node.name === 'size';
  const tested = node.kind === 'binary' && /^[=!]=$/.test(node.operator) && [node.left, node.right].some(isNull);
  const carries = (part: Node) =>
    node.kind === 'list' || node.kind === 'object' || (node.kind === 'choice' && part !== node.condition);
  return partsOf(node).flatMap((part) => misusedCodes(part, measured || tested || (passed && carries(part)), isCode));
}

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

/** Checks every variable and field that a workflow reads, and returns the names of its variables. */
export function checkVariables(subject: Subject, context: Context): ReadonlyMap<string, unknown> {
  const { known, infer } = inferVariables(subject, context);
  const { workflow, report } = subject;
  const isCode = (name: string) => known.get(name)?.length === 1 && known.get(name)?.[0] === CODE[0];
  const hasCodes = [...known.keys()].some(isCode);

  function check(expression: Expression, step: Step, locals: Locals): void {
    infer(expression.node, locals, (node, of) => {
      if (node.kind === 'field') checkField(node, of, expression, subject, context);
      if (node.kind !== 'variable' || known.has(node.name)) return;
      const remedy = own(BOUND_ONLY, node.name) ?? context.remedy(node.name, () => known.keys());
      report.error(placeIn(expression.at, node.offset), 'unknown-name', `No step sets \`${node.name}\`. ${remedy}`);
    });
    if (!hasCodes) return;
    for (const { name, offset } of misusedCodes(expression.node, step.kind === 'call' || step.kind === 'run', isCode)) {
      const remedy = `Pass it to a tool that checks it, or measure it with \`size(${name})\`.`;
      report.error(
        placeIn(expression.at, offset),
        'secret-use',
        `\`${name}\` is a code, which stays secret. ${remedy}`,
      );
    }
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
    }
  }
  return known;
}
