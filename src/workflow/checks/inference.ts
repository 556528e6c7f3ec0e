import { isList, isObject, own } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { ADDRESS_PARTS } from '../../values/field.ts';
import { type FunctionName, type Node, partsOf } from '../expression/node.ts';
import type { Asked, Step, StepOf } from '../tree.ts';
import { askedOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';
import {
  ANY,
  fieldOf,
  itemsOf,
  listOf,
  objectOf,
  oneOf,
  plain,
  type Shape,
  type Shapes,
  shapesOf,
  union,
} from './shapes.ts';

/** The names that are bound inside an expression. */
export type Locals = ReadonlyMap<string, Shapes>;
type Visit = (node: Node, parts: readonly Shapes[]) => void;

/** What is known of one workflow's values. */
export interface Inference {
  /** For each variable, whatever any step binds to it. */
  readonly known: ReadonlyMap<string, Shapes>;
  /** A node's shapes. `visit` sees each variable, field, operator and function, with the shapes of its parts. */
  infer(node: Node, locals: Locals, visit?: Visit): Shapes;
}

/** What a workflow gets from others. `depth` counts the variables that are being worked out, in all of them. */
interface Links {
  depth: number;
  input(subject: Subject, name: string): Shapes;
  result(workflow: string): Shapes;
}

/** A text. */
export const TEXT = plain('text');
const secrets = (why: string) => ({
  code: plain(`a code${why}`),
  card: plain(`a card number${why}`),
  secret: plain(`a secret${why}`),
});
/** The secrets that a customer types: those of a secret's type, and those that a field's name or question gives away. */
export const SECRETS = { typed: secrets(''), worded: secrets(', going by its name or question') };
/** The locals of an expression that stands by itself. */
export const NO_LOCALS: Locals = new Map();

const MAX_CHAIN = 16;
const NUMBER = plain('a number');
const ADDRESS = objectOf(
  ADDRESS_PARTS.map((name) => [name, TEXT]),
  'part of an address',
);
const ERROR = objectOf(
  ['message', 'code'].map((name) => [name, TEXT]),
  'part of an error',
);
const NAMED: Readonly<Record<string, Shapes>> = {
  address: ADDRESS,
  ...SECRETS.typed,
  'yes/no': plain('true or false'),
  ...Object.fromEntries(['number', 'integer', 'money'].map((name) => [name, NUMBER])),
  ...Object.fromEntries(['text', 'currency', 'date', 'time', 'phone', 'email'].map((name) => [name, TEXT])),
};

/** Whatever a field of this shape may hold. */
function valuesIn(shape: Shape): Shapes {
  if (shape.kind !== 'object' || shape.others === 'unsaid') return ANY;
  const fields = [...shape.fields.values(), ...(shape.others === 'none' ? [] : [shape.others])];
  return union(fields.map((field) => field()));
}

const areLists = (shapes: Shapes) => shapes.length > 0 && shapes.every(({ kind }) => kind === 'list');

/** What `Set name to name + more` adds. */
function appendedTo(name: string, node: Node): Node | undefined {
  if (node.kind !== 'binary' || node.operator !== '+') return undefined;
  return node.left.kind === 'variable' && node.left.name === name ? node.right : undefined;
}

/** What a function gives, from what its first argument is. */
function resultOf(name: FunctionName, first: Shapes): Shapes {
  switch (name) {
    case 'sort':
    case 'reverse':
    case 'distinct':
      return listOf(itemsOf(first));
    case 'values':
      return listOf(union(first.map(valuesIn)));
    case 'flatten':
      return listOf(union(itemsOf(first).map((shape) => (shape.kind === 'list' ? shape.item() : [shape]))));
    case 'keys':
    case 'split':
      return listOf(TEXT);
    case 'range':
      return listOf(NUMBER);
    case 'hours_between':
      return NUMBER;
    case 'now':
    case 'time':
    case 'replace':
    case 'lower':
    case 'upper':
      return TEXT;
    default:
      return ANY;
  }
}

function inferWithin(subject: Subject, { tools, types }: Context, links: Links) {
  const { workflow, steps } = subject;
  const bindings = new Map<string, (() => Shapes)[]>();
  const known = new Map<string, Shapes>();

  function variable(name: string): Shapes {
    const cached = known.get(name);
    if (cached) return cached;
    if (links.depth >= MAX_CHAIN) return ANY;
    known.set(name, ANY);
    links.depth++;
    const shapes = union((bindings.get(name) ?? [() => ANY]).map((binding) => binding()));
    links.depth--;
    known.set(name, shapes);
    return shapes;
  }

  function infer(node: Node, locals: Locals, visit?: Visit): Shapes {
    const part = (inner: Node) => infer(inner, locals, visit);
    switch (node.kind) {
      case 'value':
        if (isList(node.value) && node.value.length === 0) return listOf([]);
        return node.value === null ? [] : ANY;
      case 'local':
        return locals.get(node.name) ?? ANY;
      case 'variable':
        if (!locals.has(node.name)) visit?.(node, []);
        return locals.get(node.name) ?? variable(node.name);
      case 'field': {
        const of = part(node.of);
        visit?.(node, [of]);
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
        if (node.name === 'filter' || node.name === 'sortBy') return listOf(item);
        return node.name === 'map' ? listOf(body) : ANY;
      }
      default: {
        const parts = partsOf(node).map(part);
        visit?.(node, parts);
        if (node.kind === 'binary' && node.operator === '+' && parts.every(areLists)) return union(parts);
        return node.kind === 'call' ? resultOf(node.name, parts[0] ?? ANY) : ANY;
      }
    }
  }

  function answer({ name, type, question }: Asked, step: Step): Shapes {
    if (type.kind === 'named') {
      if (types.includes(type.name)) return ANY;
      const text = question ?? (step.kind === 'ask' && !step.grouped ? step.text : []);
      const words = text.filter((part) => typeof part === 'string').join('');
      const kind = secretKindOf({ name, type: type.name, question: words });
      return kind && kind !== type.name ? SECRETS.worded[kind] : (own(NAMED, type.name) ?? ANY);
    }
    const item = type.kind === 'list' ? itemsOf(infer(type.list.node, NO_LOCALS)) : oneOf(type.options);
    return type.many ? listOf(item) : item;
  }

  /** A list that a loop collects holds what is added to it, beside what other steps bind. */
  function assigned({ name, value }: StepOf<'set'>): Shapes {
    const added = appendedTo(name, value.node);
    const shapes = infer(added ?? value.node, NO_LOCALS);
    return added && !areLists(shapes) ? ANY : shapes;
  }

  function bind(name: string | undefined, shapes: () => Shapes): void {
    if (name !== undefined) bindings.get(name)?.push(shapes) ?? bindings.set(name, [shapes]);
  }

  bind('customer_id', () => ANY);
  for (const name of workflow.inputs) bind(name, () => links.input(subject, name));
  if (workflow.sections.some(({ role }) => role !== 'main') || steps.some((step) => 'onFailure' in step))
    bind('error', () => ERROR);
  for (const step of steps) {
    if (step.kind === 'set') bind(step.name, () => assigned(step));
    else if (step.kind === 'for-each') bind(step.name, () => itemsOf(infer(step.list.node, NO_LOCALS)));
    else if (step.kind === 'run') bind(step.as, () => links.result(step.workflow));
    else if (step.kind === 'call')
      bind(step.as, () => shapesOf(own(tools, step.tool)?.output, `returned by ${step.tool}`));
    for (const asked of askedOf(step)) bind(asked.name, () => answer(asked, step));
  }
  return { bindings, known, variable, infer };
}

/** Works out what the variables of a project's workflows may hold, following `Run` in both directions. */
export function inferVariables(all: readonly Subject[], context: Context): ReadonlyMap<Subject, Inference> {
  const inferIn = (subject: Subject, node: Node): Shapes => each.get(subject)?.infer(node, NO_LOCALS) ?? ANY;

  function returned(subject: Subject, node: Node): Shapes {
    const origin = `returned by ${subject.workflow.name}`;
    if (node.kind === 'value' && isObject(node.value))
      return objectOf(
        Object.keys(node.value).map((name) => [name, ANY]),
        origin,
      );
    if (node.kind !== 'object') return inferIn(subject, node);
    const fields = node.entries.flatMap(([key, value]) =>
      key.kind === 'value' ? [[String(key.value), inferIn(subject, value)] as const] : [],
    );
    return fields.length < node.entries.length ? ANY : objectOf(fields, origin);
  }

  const results = new Map<string, Shapes>();
  const links: Links = {
    depth: 0,
    input({ workflow }, name) {
      // A workflow that a customer can reach may also be given its inputs by `start`.
      const runs = workflow.internal ? context.callers.get(workflow.name) : undefined;
      const passed = runs?.flatMap(([caller, { args }]) =>
        args.filter((arg) => arg.name === name).map(({ value }) => inferIn(caller, value.node)),
      );
      if (!passed) return ANY;
      return union(passed).map((shape) => ('values' in shape ? { ...shape, passed: true } : shape));
    },
    result(name) {
      const child = context.subjects.get(name);
      if (!child) return ANY;
      const shapes =
        results.get(name) ??
        union(child.steps.map((step) => (step.kind === 'stop' && step.value ? returned(child, step.value.node) : [])));
      results.set(name, shapes);
      return shapes;
    },
  };
  const each = new Map(all.map((subject) => [subject, inferWithin(subject, context, links)]));
  for (const { bindings, variable } of each.values()) for (const name of bindings.keys()) variable(name);
  return each;
}
