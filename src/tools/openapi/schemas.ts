import { isList, isObject, type Json, type JsonObject } from '../../json.ts';
import { nullable } from '../schema.ts';
import { SCHEMA_TYPES } from '../signatures.ts';
import { type ApiDocument, targetOf } from './document.ts';

/** The most parts in one schema. In a larger one, less is followed, and what lies deeper accepts anything. */
const MAX_PARTS = 1500;
const DEPTHS = [2, 3, 5, 12];

const COPIED = `description format enum const default pattern minLength maxLength minimum maximum multipleOf minItems
  maxItems uniqueItems minProperties maxProperties`.split(/\s+/);

function propertiesOf(schema: JsonObject): JsonObject {
  return isObject(schema.properties) ? schema.properties : {};
}

/** The parts of an `allOf` as one schema, so that its fields can be listed. Where they differ, the later one holds. */
function merged(parts: readonly JsonObject[]): JsonObject {
  const schema = Object.fromEntries(parts.flatMap((part) => Object.entries(part)));
  if (parts.some((part) => part.properties)) {
    const fields = new Map<string, Json>();
    for (const [name, field] of parts.flatMap((part) => Object.entries(propertiesOf(part)))) {
      const earlier = fields.get(name);
      fields.set(name, isObject(earlier) && isObject(field) ? merged([earlier, field]) : field);
    }
    schema.properties = Object.fromEntries(fields);
  }
  if (schema.required) schema.required = [...new Set(parts.flatMap((part) => part.required ?? []))];
  return schema;
}

/** The keywords that hold no schema, in JSON Schema's form. OpenAPI 3.0 makes a bound exclusive with a flag. */
function plainPart(schema: JsonObject): Record<string, Json> {
  const plain = Object.fromEntries(Object.entries(schema).filter(([key]) => COPIED.includes(key)));
  const types = [schema.type ?? []].flat().filter((type) => SCHEMA_TYPES.includes(String(type)));
  if (types.length > 0) plain.type = types.length > 1 ? types.map(String) : String(types[0]);
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    const limit = schema[exclusive] === true ? schema[bound] : schema[exclusive];
    if (typeof limit === 'number') plain[exclusive] = limit;
  }
  return plain;
}

/** The schemas that one holds: those of the same value, and those of the values inside it. */
function partsOf(schema: JsonObject, document: ApiDocument): { readonly same: Json[]; readonly inner: Json[] } {
  const { $ref, allOf, oneOf, anyOf, items, additionalProperties } = schema;
  const target = typeof $ref === 'string' ? targetOf($ref, document) : null;
  return {
    same: [target, allOf ?? null, oneOf ?? anyOf ?? null].flat(),
    inner: [items ?? null, additionalProperties ?? null, ...Object.values(propertiesOf(schema))],
  };
}

/** The greatest of `DEPTHS` to which a schema can be followed. Counting its parts costs far less than converting them. */
function depthFor(root: Json | undefined, document: ApiDocument): number {
  const open = new Set<Json>();
  const count = (schema: Json | undefined, depth: number, sum: number): number => {
    if (!isObject(schema) || open.has(schema) || sum > MAX_PARTS) return sum;
    const { same, inner } = partsOf(schema, document);
    let total = sum + 1;
    open.add(schema);
    for (const each of same) total = count(each, depth, total);
    if (depth > 0) for (const each of inner) total = count(each, depth - 1, total);
    open.delete(schema);
    return total;
  };
  let deepest = 1;
  for (const depth of DEPTHS) {
    if (count(root, depth, 0) > MAX_PARTS) break;
    deepest = depth;
  }
  return deepest;
}

/**
 * An OpenAPI schema as JSON Schema with no references. Where it contains itself, it accepts anything. A request has no
 * read-only fields, and a response no write-only ones.
 */
export function inlined(root: Json | undefined, document: ApiDocument, side: 'request' | 'response'): JsonObject {
  const absent = side === 'request' ? 'readOnly' : 'writeOnly';
  const open = new Set<Json>();
  let parts = 0;

  const convert = (schema: JsonObject, depth: number): JsonObject => {
    const own = plainPart(schema);
    const inner = (each: Json | undefined) => visit(each, depth - 1);
    const options = schema.oneOf ?? schema.anyOf;
    // Options that were cut short can overlap, which `oneOf` would refuse.
    if (isList(options)) own.anyOf = options.map((each) => visit(each, depth));
    if (isObject(schema.items) && !schema.prefixItems) own.items = inner(schema.items);
    if (isList(schema.required)) own.required = schema.required;
    if (schema[absent] === true) own[absent] = true;
    if (isObject(schema.properties)) {
      own.properties = Object.fromEntries(Object.entries(schema.properties).map(([name, each]) => [name, inner(each)]));
    }
    const extra = schema.patternProperties ? undefined : schema.additionalProperties;
    if (extra !== undefined) own.additionalProperties = typeof extra === 'boolean' ? extra : inner(extra);
    const target = typeof schema.$ref === 'string' ? [targetOf(schema.$ref, document)] : [];
    const bases = [...target, ...(isList(schema.allOf) ? schema.allOf : [])].map((each) => visit(each, depth));
    const whole = merged([...bases, own]);
    return schema.nullable === true ? nullable(whole) : whole;
  };

  const visit = (schema: Json | undefined, depth: number): JsonObject => {
    if (!isObject(schema) || open.has(schema) || depth < 0 || ++parts > MAX_PARTS) return {};
    open.add(schema);
    const converted = convert(schema, depth);
    open.delete(schema);
    return converted;
  };

  /** Done last, since one part of an `allOf` may require a field that another marks. */
  const withoutAbsent = (schema: Json): Json => {
    if (!isObject(schema)) return schema;
    const { properties, required, items, anyOf } = schema;
    const fields = Object.entries(propertiesOf(schema));
    const gone = fields.filter(([, field]) => isObject(field) && field[absent]).map(([name]) => name);
    const kept = fields.filter(([name]) => !gone.includes(name)).map(([name, field]) => [name, withoutAbsent(field)]);
    return {
      ...schema,
      ...(properties && { properties: Object.fromEntries(kept) }),
      ...(isList(required) && { required: required.filter((name) => !gone.includes(String(name))) }),
      ...(items && { items: withoutAbsent(items) }),
      ...(isList(anyOf) && { anyOf: anyOf.map(withoutAbsent) }),
    };
  };

  const schema = withoutAbsent(visit(root, depthFor(root, document)));
  return isObject(schema) ? schema : {};
}
