import { isList, isObject, type Json } from '../../json.ts';
import { closest } from '../../suggest.ts';
import { placeIn, type Report } from '../diagnostic.ts';
import { type Node, partsOf, pathOf } from '../expression/node.ts';
import type { Expression } from '../expression.ts';
import type { ToolSignature } from '../signature.ts';
import type { StepOf } from '../tree.ts';
import { ANY, fieldOf, itemsOf, listOf, objectOf, oneOf, type Shape, type Shapes, shapesOf, union } from './shapes.ts';

/** Why a value is not what it has to be. `certain` is false where a schema may convert it. */
type Mismatch = { readonly message: string; readonly certain: boolean };

/** What pasting leaves in a text: spaces that do not break or have no width, and soft hyphens. */
const UNSEEN = /[\u00a0\u00ad\u200b\u202f\ufeff]/;
const MAX_DEPTH = 3;
const MAX_LISTED = 8;

const quoted = (value: Json) => `\`${typeof value === 'string' ? `'${value}'` : JSON.stringify(value)}\``;
const bare = (value: Json) =>
  String(value)
    .normalize('NFKD')
    .replace(/[\p{M}\s_-]/gu, '')
    .toLowerCase();
const isUnknown = (shapes: Shapes) => shapes.length === 0 || shapes.some(({ kind }) => kind === 'any');
const valuesOf = (shapes: Shapes) => [...new Set(shapes.flatMap((shape) => ('values' in shape && shape.values) || []))];

/** A secret reaches a tool as text. */
function typeOf(shape: Shape): string {
  if (shape.kind !== 'plain') return shape.kind === 'list' ? 'a list' : 'an object';
  return shape.what === 'a number' || shape.what === 'true or false' ? shape.what : 'text';
}

const typesOf = (shapes: Shapes) => [...new Set(shapes.map(typeOf))].join(' or ');
const alike = (shapes: Shapes, shape: Shape) => shapes.filter((each) => typeOf(each) === typeOf(shape));

function allows(shapes: Shapes, value: Json): boolean {
  const candidates = oneOf([value]).flatMap((shape) => alike(shapes, shape));
  return candidates.some(
    (shape) =>
      !('values' in shape) || shape.values?.some((each) => String(each).normalize() === String(value).normalize()),
  );
}

/** The allowed value that is this one but for case, accents, spaces or quotes. */
function twinOf(shapes: Shapes, value: Json): Json | undefined {
  return valuesOf(shapes).find((each) => bare(each) === bare(value));
}

/** The allowed value of which this one is a misspelling. Short codes, such as `A` and `B`, are all alike. */
function meantBy(shapes: Shapes, value: Json): Json | undefined {
  const words = valuesOf(shapes).filter((each) => typeof each === 'string');
  return twinOf(shapes, value) ?? (/^\D{4,}$/.test(String(value)) ? closest(String(value), words) : undefined);
}

function remedyFor(shapes: Shapes, value: Json): string {
  const [values, likely] = [valuesOf(shapes), meantBy(shapes, value)];
  if (likely !== undefined) return `Did you mean ${quoted(likely)}?`;
  if (values.length > 0)
    return `Use one of ${values.slice(0, MAX_LISTED).map(quoted).join(', ')}${values.length > MAX_LISTED ? ', …' : '.'}`;
  const type = typesOf(shapes);
  if (type === 'true or false') return 'Write `true` or `false`, with no quotes.';
  if (type === 'text') return 'Put the value in quotes.';
  return type === 'a number' ? 'Write a number, with no quotes.' : 'Compare one of its parts.';
}

/** The constants that a node is, or that it lists. */
function constantsIn(node: Node | undefined, listed: boolean): Json[] {
  if (node?.kind === 'list' && listed) return node.items.flatMap((item) => constantsIn(item, false));
  if (node?.kind !== 'value' || isList(node.value) !== listed) return [];
  return (isList(node.value) ? node.value : [node.value]).filter((value) => typeof value !== 'object');
}

/** Reports an `==`, `!=`, `in` or `contains` with a constant that the other side can never be. */
export function checkComparison(
  node: Node,
  parts: readonly Shapes[],
  { at, source }: Expression,
  report: Report,
): void {
  function compare(subject: Node | undefined, shapes: Shapes, constant: Node | undefined, listed: boolean, what = '') {
    const unseen = constantsIn(constant, listed).flatMap((value) => UNSEEN.exec(String(value))?.[0] ?? []);
    const char = unseen.find((each) => source.includes(each));
    if (char) {
      const code = `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
      const message = `This text holds a character that cannot be seen, so it equals no typed text. Type it again, or write \`${code}\` if that is meant.`;
      report.error(placeIn(at, source.indexOf(char)), 'never-equal', message);
      return;
    }
    const passed = shapes.some((shape) => 'passed' in shape);
    for (const value of isUnknown(shapes) ? [] : constantsIn(constant, listed)) {
      if (allows(shapes, value) || (passed && twinOf(shapes, value) === undefined)) continue;
      const path = subject && pathOf(subject)?.join('.');
      const name = path ? `${what}\`${path}\`` : 'This';
      const type = valuesOf(shapes).length > 0 ? '' : ` is ${typesOf(shapes)}, so it`;
      const message = `${name}${type} is never ${quoted(value)}. ${remedyFor(shapes, value)}`;
      // A value that is like none of the listed ones may be one that the tool is yet to return.
      const certain = type !== '' || meantBy(shapes, value) !== undefined;
      report[certain ? 'error' : 'warning'](placeIn(at, constant?.offset ?? 0), 'never-equal', message);
    }
  }

  const test = node.kind === 'binary' ? node.operator : node.kind === 'call' ? node.name : undefined;
  const [[left, right], [first = ANY, second = ANY]] = [partsOf(node), parts];
  if (test === '==' || test === '!=') {
    compare(left, first, right, false);
    compare(right, second, left, false);
  } else if (test === 'in') {
    compare(left, first, right, true);
    compare(right, itemsOf(second), left, false, 'An element of ');
  } else if (test === 'contains') compare(left, itemsOf(first), right, false, 'An element of ');
}

function constantShapes(value: Json): Shapes {
  if (isList(value)) return listOf(union(value.map(constantShapes)));
  if (!isObject(value)) return oneOf([value]);
  return objectOf(
    Object.entries(value).map(([name, field]) => [name, constantShapes(field)]),
    '',
  );
}

/** An argument's shapes, with what its constants say. A variable's shapes leave those out, as steps may set others. */
function argumentShapes(node: Node, infer: (node: Node) => Shapes): Shapes {
  const part = (inner: Node) => argumentShapes(inner, infer);
  if (node.kind === 'value') return constantShapes(node.value);
  if (node.kind === 'list') return listOf(union(node.items.map(part)));
  if (node.kind === 'choice') return union([part(node.yes), part(node.no)]);
  if (node.kind !== 'object') return infer(node);
  const fields = node.entries.flatMap(([key, value]) =>
    key.kind === 'value' ? [[String(key.value), part(value)] as const] : [],
  );
  return fields.length < node.entries.length ? ANY : objectOf(fields, '');
}

function wrongType(given: Shape, wanted: Shapes, name: string): Mismatch {
  const certain = given.kind !== 'plain' || wanted.every(({ kind }) => kind !== 'plain');
  const [field] = given.kind === 'object' ? given.fields.keys() : [];
  const remedy = wanted.some((shape) => shape.kind === 'list' && alike(shape.item(), given).length > 0)
    ? 'Put it in square brackets.'
    : given.kind === 'object'
      ? `Pass one of its fields${field ? `, such as \`.${field}\`` : ''}, or join them with \`+\`.`
      : given.kind === 'list'
        ? 'Pass one element, or use `join` or `For each`.'
        : 'Change the type of the value, or that of the argument.';
  return { certain, message: `\`${name}\` as ${typesOf(wanted)}, and this is ${typeOf(given)}. ${remedy}` };
}

function mismatchOfOne(given: Shape, wanted: Shapes, name: string, depth: number): Mismatch | undefined {
  const fitting = alike(wanted, given);
  if (fitting.length === 0) return wrongType(given, wanted, name);
  if (given.kind === 'list') return mismatch(given.item(), itemsOf(fitting), `${name}[]`, depth + 1);
  if (given.kind === 'object') {
    const [only, ...others] = fitting;
    if (only?.kind !== 'object' || others.length > 0) return undefined;
    const missing = given.others === 'none' ? only.required.find((field) => !given.fields.has(field)) : undefined;
    const remedy = `Build the object, as in \`{"${missing}": value}\`.`;
    if (missing)
      return { certain: true, message: `\`${name}\` with a field \`${missing}\`, and this has none. ${remedy}` };
    return [...given.fields]
      .map(([field, shapes]) => mismatch(shapes(), fieldOf(fitting, field) ?? ANY, `${name}.${field}`, depth + 1))
      .find((found) => found);
  }
  // An `If` may keep some of the values from the call, so one of them must be misspelt, or none allowed.
  const values = valuesOf([given]);
  const refused = values.filter((value) => !allows(fitting, value));
  const [value] =
    refused.length === values.length ? refused : refused.filter((each) => twinOf(fitting, each) !== undefined);
  if (value === undefined) return undefined;
  return { certain: true, message: `no ${quoted(value)} as \`${name}\`. ${remedyFor(fitting, value)}` };
}

/** Why none of a value's shapes is wanted, if none is. The message follows "The tool takes". */
function mismatch(given: Shapes, wanted: Shapes, name: string, depth = 0): Mismatch | undefined {
  if (isUnknown(given) || isUnknown(wanted) || depth > MAX_DEPTH) return undefined;
  const found: Mismatch[] = [];
  for (const shape of given) {
    const one = mismatchOfOne(shape, wanted, name, depth);
    if (!one) return undefined;
    found.push(one);
  }
  return found.find(({ certain }) => !certain) ?? found[0];
}

/** Reports the arguments of a call that its tool's input schema would refuse. */
export function checkArguments(
  step: StepOf<'call'>,
  tool: ToolSignature | undefined,
  infer: (node: Node) => Shapes,
  report: Report,
): void {
  const input = shapesOf(tool?.input, '');
  for (const { name, value, at } of step.args) {
    const found = mismatch(argumentShapes(value.node, infer), fieldOf(input, name) ?? ANY, name);
    if (found) report[found.certain ? 'error' : 'warning'](at, 'wrong-argument', `${step.tool} takes ${found.message}`);
  }
}
