import { isList, isObject, type Json, type JsonObject, own } from '../../../json.ts';
import type { Project } from '../../../runtime/project.ts';
import { inWords } from '../../../words.ts';
import type { Node } from '../../../workflow/expression/node.ts';
import { askedOf, expressionsOf, stepsOf } from '../../../workflow/walk.ts';
import { DEFAULT_NOW } from '../scenario.ts';
import { type Keys, type Slot, type Tracer, valueAt, type Within, withValueAt } from './slots.ts';

const DAY = 86_400_000;
const MAX_DEPTH = 8;
const NUMERIC = ['size', 'sum', 'min', 'max', 'round', 'days_between', 'hours_between'];

/** The date so many days after the one on which scenarios start. */
export function dayAfter(days: number, from = DEFAULT_NOW): string {
  return new Date(Date.parse(from) + Math.round(days) * DAY).toISOString().slice(0, 10);
}

/** What the workflows treat a value as. */
type Use = 'boolean' | 'number' | 'date' | 'list' | 'text' | 'any';

const TEXTS: readonly (readonly [RegExp, string])[] = [
  [/^date-time$|\b(timestamp|at)$/, DEFAULT_NOW],
  [/\bdate\b/, dayAfter(7)],
  [/\btime$/, '09:30'],
  [/\bemail\b/, 'sam@example.com'],
  [/\b(phone|hotline|mobile)\b/, '+12025550123'],
  [/\b(url|uri|link)\b/, 'https://example.com/'],
  [/\bcurrency$/, 'USD'],
  [/^uuid$/, '3f2b8c1e-5d4a-4b6f-9a7e-1c2d3e4f5a6b'],
];

/** Values differ by name, so that a test notices two arguments that are swapped. */
function numberFor(name: string, seed: number): number {
  const hash = [...`${seed} ${name}`].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
  return 20 + (hash % 37) * 5;
}

function textFor(name: string, seed: number): string {
  const words = inWords(name);
  const known = TEXTS.find(([pattern]) => pattern.test(words))?.[1];
  if (known) return known;
  return /\b(id|number|reference|code)$/.test(words)
    ? `${words[0]?.toUpperCase()}-${numberFor(name, seed)}`
    : `sample ${words}`;
}

function sampleFor(use: Use, name: string, seed: number): Json {
  if (use === 'boolean') return true;
  if (use === 'number') return numberFor(name, seed);
  if (use === 'date') return dayAfter(0);
  return use === 'list' ? [textFor(name, seed)] : textFor(name, seed);
}

/** A schema with its reference or first real alternative in its place. */
function settled(schema: Json | undefined, root: JsonObject, depth = 0): JsonObject {
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  if (typeof schema.$ref === 'string') return settled(valueAt(root, schema.$ref.split('/').slice(1)), root, depth + 1);
  const options = schema.anyOf ?? schema.oneOf;
  if (isList(options))
    return settled(
      options.find((option) => valueAt(option, ['type']) !== 'null'),
      root,
      depth + 1,
    );
  if (!isList(schema.allOf)) return schema;
  const parts = schema.allOf.map((part) => settled(part, root, depth + 1));
  return Object.assign({}, ...parts, { properties: Object.assign({}, ...parts.map((part) => part.properties)) });
}

/** The part of a schema that describes the value at a path. */
export function schemaAt(root: JsonObject | undefined, path: Keys): JsonObject {
  if (!root) return {};
  return path.reduce<JsonObject>(
    (schema, key) => settled(typeof key === 'number' ? schema.items : valueAt(schema.properties, [key]), root),
    settled(root, root),
  );
}

function fromSchema(root: JsonObject, path: Keys, tool: string, seed: number): Json | undefined {
  const schema = schemaAt(root, path);
  const name = path.findLast((key) => typeof key === 'string') ?? tool;
  const listed = [
    schema.const,
    valueAt(schema.enum, [0]),
    valueAt(schema.examples, [0]),
    schema.example,
    schema.default,
  ];
  const fixed = listed.find((value) => value !== undefined);
  if (fixed !== undefined) return fixed;
  if (path.length > MAX_DEPTH) return undefined;
  const bound = (key: string, otherwise: number) => (typeof schema[key] === 'number' ? schema[key] : otherwise);
  switch ([schema.type ?? (schema.properties && 'object')].flat().find((type) => type !== 'null')) {
    case 'boolean':
      return true;
    case 'number':
    case 'integer': {
      const least = bound('minimum', bound('exclusiveMinimum', -Infinity) + 1);
      return Math.min(
        Math.max(numberFor(name, seed), least),
        bound('maximum', bound('exclusiveMaximum', Infinity) - 1),
      );
    }
    case 'string': {
      const text = textFor(
        typeof schema.format === 'string' && schema.format !== 'date-time' ? schema.format : name,
        seed,
      );
      return schema.format === 'date-time'
        ? DEFAULT_NOW
        : text.padEnd(bound('minLength', 0), 'x').slice(0, bound('maxLength', Infinity));
    }
    case 'array': {
      const item = fromSchema(root, [...path, 0], tool, seed);
      return item === undefined ? [] : Array.from({ length: Math.max(1, bound('minItems', 1)) }, () => item);
    }
    case 'object': {
      const required = isList(schema.required) ? schema.required.map(String) : [];
      return Object.fromEntries(required.map((key) => [key, fromSchema(root, [...path, key], tool, seed) ?? null]));
    }
    default:
      return undefined;
  }
}

function useOf(value: Json): Use {
  if (typeof value === 'string') return /^\d{4}-\d\d-\d\d/.test(value) ? 'date' : 'text';
  return typeof value === 'number' ? 'number' : typeof value === 'boolean' ? 'boolean' : 'any';
}

/** What a node's value is, where its form shows that. */
function resultOf(node: Node): Use {
  if (node.kind === 'value') return useOf(node.value);
  if (node.kind === 'list') return node.items[0] ? resultOf(node.items[0]) : 'any';
  if (node.kind === 'call')
    return ['today', 'now'].includes(node.name) ? 'date' : NUMERIC.includes(node.name) ? 'number' : 'any';
  if (node.kind !== 'binary') return 'any';
  return node.operator === '+'
    ? ([node.left, node.right].map(resultOf).find((use) => use !== 'any') ?? 'number')
    : '-*/%'.includes(node.operator)
      ? 'number'
      : 'any';
}

/** What a node needs its operands to be. */
function demandsOf(node: Node): [Node, Use][] {
  if (node.kind === 'unary') return [[node.of, node.operator === '!' ? 'boolean' : 'number']];
  if (node.kind === 'logical') return [node.left, node.right].map((side) => [side, 'boolean']);
  if (node.kind === 'choice') return [[node.condition, 'boolean']];
  if (node.kind === 'each')
    return [
      [node.of, 'list'],
      [node.body, node.name === 'map' || node.name === 'sortBy' ? 'any' : 'boolean'],
    ];
  if (node.kind === 'call') {
    if (['days_between', 'hours_between', 'date'].includes(node.name)) return node.args.map((arg) => [arg, 'date']);
    const aggregates =
      ['size', 'sum', 'join', 'sort', 'reverse', 'flatten', 'distinct'].includes(node.name) ||
      (['min', 'max'].includes(node.name) && node.args.length === 1);
    const use = aggregates ? 'list' : ['money', 'round', 'min', 'max', 'range'].includes(node.name) ? 'number' : 'any';
    return node.args.slice(0, 1).map((arg) => [arg, use]);
  }
  if (node.kind !== 'binary') return [];
  if (node.operator === 'in')
    return [
      [node.right, 'list'],
      [node.left, resultOf(node.right)],
    ];
  const sides = [node.left, node.right];
  const known = sides.map(resultOf).find((use) => use !== 'any');
  return sides.map((side) => [side, known ?? (node.operator === '==' || node.operator === '!=' ? 'any' : 'number')]);
}

function usesIn({ workflows }: Project, tracer: Tracer): [Slot, Use][] {
  const uses: [Slot, Use][] = [];
  const note = (node: Node, use: Use, within: Within) => {
    for (const slot of tracer.slotsOf(node, within)) uses.push([slot, use]);
  };
  for (const each of workflows) {
    const within = { workflow: each.name };
    for (const step of stepsOf(each)) {
      const lists = askedOf(step).flatMap(({ type }) => (type.kind === 'list' ? [type.list] : []));
      const elements = lists
        .flatMap(({ node }) => tracer.slotsOf(node, within))
        .map((slot) => ({ ...slot, path: [...slot.path, 0] }));
      for (const { node } of step.kind === 'for-each' ? [step.list] : lists) note(node, 'list', within);
      for (const { node } of expressionsOf(step)) {
        if (step.kind === 'if') note(node, 'boolean', within);
        for (const part of tracer.unfold(
          node,
          lists.length > 0 ? { ...within, locals: new Map([['it', elements]]) } : within,
        )) {
          note(part.node, 'any', part.within);
          const [summed] =
            part.node.kind === 'call' && ['sum', 'min', 'max'].includes(part.node.name) ? part.node.args : [];
          if (summed?.kind === 'each' && summed.name === 'map') {
            const body = tracer.unfold(summed, part.within).find((inner) => inner.node === summed.body);
            if (body) note(body.node, 'number', body.within);
          }
          for (const [operand, use] of demandsOf(part.node)) note(operand, use, part.within);
        }
      }
    }
  }
  // The deepest paths give a value its form, and a use that says more comes before one that says less.
  return uses.sort(
    ([a, first], [b, second]) => b.path.length - a.path.length || Number(first === 'any') - Number(second === 'any'),
  );
}

/** Ordinary values for tools' results and inputs, from their schemas and from what the workflows do with them. */
export function createSamples(
  project: Project,
  tracer: Tracer,
  seed: number,
): (kind: 'result' | 'input', name: string) => Json {
  const uses = usesIn(project, tracer);
  const made = new Map<string, Json>();
  const make = (kind: Slot['kind'], name: string): Json => {
    const schema = kind === 'result' ? own(project.signatures, name)?.output : undefined;
    let value = schema && fromSchema(schema, [], name, seed);
    for (const [{ path }, use] of uses.filter(([slot]) => slot.kind === kind && slot.name === name)) {
      const present = valueAt(value, path) ?? null;
      const undated = use === 'date' && typeof present === 'string' && useOf(present) !== 'date';
      if (present !== null && !undated) continue;
      const described = schema && use !== 'date' ? fromSchema(schema, path, name, seed) : undefined;
      value = withValueAt(
        value,
        path,
        described ?? sampleFor(use, path.findLast((key) => typeof key === 'string') ?? name, seed),
      );
    }
    return value ?? (kind === 'input' ? textFor(name, seed) : null);
  };
  return (kind, name) => {
    const value = made.get(`${kind} ${name}`) ?? make(kind, name);
    made.set(`${kind} ${name}`, value);
    return value;
  };
}
