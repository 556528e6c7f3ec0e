import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';

/** What is known of a value. Parts are functions, since a schema may refer to itself. */
export type Shape =
  | { readonly kind: 'any' }
  | {
      readonly kind: 'plain';
      readonly what: string;
      /** All that it can be, as an `enum` or a `one of` says. */
      readonly values?: readonly Json[];
      /** The values are those of today's callers, and the workflow may be ready for others. */
      readonly passed?: boolean;
    }
  | { readonly kind: 'list'; readonly item: () => Shapes }
  | {
      readonly kind: 'object';
      readonly fields: ReadonlyMap<string, () => Shapes>;
      /** What other fields hold. `unsaid` means that the schema neither allows nor forbids them. */
      readonly others: 'none' | 'unsaid' | (() => Shapes);
      readonly required: readonly string[];
      /** Completes "`a.b` is not …". */
      readonly origin: string;
    };

/** The shapes that a value may have, beside null. */
export type Shapes = readonly Shape[];

/** A value of which nothing is known. */
export const ANY: Shapes = [{ kind: 'any' }];

const MAX_ALTERNATIVES = 64;
const MAX_SCHEMA_DEPTH = 24;
const PLAIN: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  integer: 'a number',
  boolean: 'true or false',
};

/** A value with no fields, such as `text`. */
export const plain = (what: string): Shapes => [{ kind: 'plain', what }];

/** A value that is one of these, or anything if one of them is a list or an object. */
export function oneOf(all: readonly Json[]): Shapes {
  const types = new Set(all.flatMap((value) => (value === null ? [] : typeof value)));
  return union(
    [...types].map((type): Shapes => {
      const what = own(PLAIN, type);
      return what ? [{ kind: 'plain', what, values: all.filter((value) => typeof value === type) }] : ANY;
    }),
  );
}

/** A list of these. */
export const listOf = (item: Shapes): Shapes => [{ kind: 'list', item: () => item }];

/** An object with just these fields. */
export function objectOf(fields: readonly (readonly [string, Shapes])[], origin: string): Shapes {
  const entries = fields.map(([name, shapes]) => [name, () => shapes] as const);
  return [{ kind: 'object', fields: new Map(entries), others: 'none', required: [], origin }];
}

/** A value that may have any of these shapes. */
export function union(all: readonly Shapes[]): Shapes {
  const shapes = [...new Set(all.flat())];
  return shapes.length > MAX_ALTERNATIVES || shapes.some(({ kind }) => kind === 'any') ? ANY : shapes;
}

/** The elements of a list, or the values of an object. */
export function itemsOf(shapes: Shapes): Shapes {
  return union(shapes.map((shape) => (shape.kind === 'list' ? shape.item() : ANY)));
}

/** What a field may hold, or `undefined` when no shape has it. */
export function fieldOf(shapes: Shapes, name: string): Shapes | undefined {
  const found = shapes.flatMap((shape) => {
    if (shape.kind === 'any') return [ANY];
    if (shape.kind !== 'object') return [];
    const field = shape.fields.get(name) ?? shape.others;
    return typeof field === 'function' ? [field()] : [];
  });
  return found.length > 0 || shapes.length === 0 ? union(found) : undefined;
}

/** What a `$ref` within `root` points at. */
export function resolveReference(root: JsonObject, reference: string): Json | undefined {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  let found: Json | undefined = root;
  for (const key of reference.split('/').slice(1))
    found = isObject(found) ? own(found, key.replaceAll('~1', '/').replaceAll('~0', '~')) : undefined;
  return found;
}

/** A value that has both shapes: an object then has the fields of both. */
function merge(a: Shape, b: Shape): Shape {
  if (a.kind === 'any' || b.kind === 'any') return a.kind === 'any' ? b : a;
  if (a.kind !== 'object' || b.kind !== 'object') return a.kind === 'plain' ? a : { kind: 'any' };
  const fields = new Map(a.fields);
  for (const [name, field] of b.fields) {
    const other = fields.get(name);
    fields.set(name, other ? () => union([other(), field()]) : field);
  }
  const both = [a.others, b.others];
  const others = both.find((each) => typeof each === 'function') ?? (both.includes('none') ? 'none' : 'unsaid');
  return { ...a, fields, others, required: [...a.required, ...b.required] };
}

/** The shapes that a JSON Schema allows. Whatever it leaves open, or is not understood, is `any`. */
export function shapesOf(root: JsonObject | undefined, origin: string): Shapes {
  const known = new Map<JsonObject, Shapes>();

  function object(schema: JsonObject): Shape {
    const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
    const more = schema.additionalProperties ?? schema.unevaluatedProperties;
    const conditional = ['patternProperties', 'if', 'dependentSchemas', 'dependencies'].some((key) => key in schema);
    const open =
      conditional || (more === undefined ? properties.length === 0 && !('properties' in schema) : more !== false);
    return {
      kind: 'object',
      fields: new Map(properties.map(([name, field]) => [name, () => read(field, 0)])),
      others: open ? () => (conditional ? ANY : read(more, 0)) : more === false ? 'none' : 'unsaid',
      required: (isList(schema.required) ? schema.required : [])
        .map(String)
        .filter((name) => !properties.some(([key, field]) => key === name && isObject(field) && 'default' in field)),
      origin,
    };
  }

  function typed(schema: JsonObject): Shapes {
    if (schema.const !== undefined) return oneOf([schema.const]);
    if (isList(schema.enum) && schema.enum.length > 0) return oneOf(schema.enum);
    const implied = 'properties' in schema ? 'object' : 'items' in schema ? 'array' : 'any';
    return union(
      (isList(schema.type) ? schema.type : [schema.type ?? implied]).map((type): Shapes => {
        if (type === 'null') return [];
        if (type === 'object') return [object(schema)];
        if (type === 'array')
          return [{ kind: 'list', item: () => ('prefixItems' in schema ? ANY : read(schema.items, 0)) }];
        const what = own(PLAIN, String(type));
        return what === undefined ? ANY : plain(what);
      }),
    );
  }

  function read(schema: Json | undefined, depth: number): Shapes {
    if (!isObject(schema) || depth > MAX_SCHEMA_DEPTH) return ANY;
    const cached = known.get(schema);
    if (cached) return cached;
    known.set(schema, ANY);
    const each = (list: Json | undefined) => (isList(list) ? list.map((part) => read(part, depth + 1)) : []);
    const parts = [
      ...each(schema.allOf),
      ...[schema.anyOf, schema.oneOf].filter(isList).map((list) => union(each(list))),
      ...(typeof schema.$ref === 'string' ? [read(root && resolveReference(root, schema.$ref), depth + 1)] : []),
    ];
    const own = typed(schema);
    // Beside a part of which nothing is known, the listed fields are not all that there may be.
    const unknown = parts.some((part) => part[0]?.kind === 'any');
    const bare = parts.length > 0 && !('properties' in schema || 'items' in schema || 'additionalProperties' in schema);
    const shapes = unknown
      ? ANY
      : parts.reduce((all, part) => union(all.map((a) => part.map((b) => merge(a, b)))), bare ? ANY : own);
    known.set(schema, shapes);
    return shapes;
  }

  return read(root, 0);
}
