import { isList, isObject, type Json, type JsonObject, own } from '../json.ts';

/** What OpenAI's strict mode and the grammars of llama.cpp and SGLang all accept. The reply's own parser holds the rest. */
const KEPT = ['type', 'description', 'enum', 'const', '$ref', 'minimum', 'maximum', 'minItems', 'maxItems'];
const NULL = { type: 'null' };

/** Zod gives every integer these bounds, which only swell a grammar. */
function isSafeBound(key: string, value: Json): boolean {
  return (key === 'minimum' || key === 'maximum') && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
}

function listOf(value: Json | undefined): readonly Json[] {
  return isList(value) ? value : [];
}

function optionsOf(schema: JsonObject): readonly Json[] {
  return listOf(schema.anyOf ?? schema.oneOf);
}

function allowsNull(schema: Json | undefined): boolean {
  return isObject(schema) && ([schema.type].flat().includes('null') || optionsOf(schema).some(allowsNull));
}

/** A schema with every object closed and every field required, an optional one being nullable. `strict` is false if it cannot be. */
function tighten(root: JsonObject): { schema: JsonObject; strict: boolean } {
  let strict = true;
  const each = (schemas: JsonObject, change: (schema: Json, name: string) => Json) =>
    Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema, name)]));
  const visit = (schema: Json | undefined): JsonObject => {
    if (!isObject(schema) || schema.allOf || schema.prefixItems) {
      strict = false;
      return {};
    }
    const kept = Object.entries(schema).filter(([key, value]) => KEPT.includes(key) && !isSafeBound(key, value));
    const tight: Record<string, Json> = schema.$ref ? { $ref: schema.$ref } : Object.fromEntries(kept);
    const types = [schema.type].flat();
    for (const key of ['$defs', 'definitions']) if (isObject(schema[key])) tight[key] = each(schema[key], visit);
    if (optionsOf(schema).length > 0) tight.anyOf = optionsOf(schema).map(visit);
    else if (!schema.type && !schema.$ref) strict = false;
    if (types.includes('array')) tight.items = visit(schema.items);
    if (types.includes('object')) {
      const properties = isObject(schema.properties) ? schema.properties : {};
      if (schema.additionalProperties ?? !schema.properties) strict = false;
      tight.properties = each(properties, (field, name) => {
        const isFine = listOf(schema.required).includes(name) || allowsNull(field);
        return isFine ? visit(field) : { anyOf: [visit(field), NULL] };
      });
      Object.assign(tight, { required: Object.keys(properties), additionalProperties: false });
    }
    return tight;
  };
  const schema = visit(root);
  return { schema: strict ? schema : root, strict };
}

/** Drops the nulls that stand for absent fields. */
function loosen(value: Json, schema: Json | undefined, root: JsonObject): Json {
  if (!isObject(schema) || typeof value !== 'object' || value === null) return value;
  const shapes = shapesOf(schema, root, new Set());
  if (isList(value)) return value.map((item) => loosen(item, shapes.find((shape) => shape.items)?.items, root));
  const shape = shapes.find(({ properties }) => {
    if (!isObject(properties)) return false;
    return Object.entries(value).every(([name, item]) => {
      const field = own(properties, name);
      return isObject(field) ? field.const === undefined || field.const === item || item === null : field !== undefined;
    });
  });
  const { properties, required } = shape ?? shapes[0] ?? {};
  if (!isObject(properties)) return value;
  const given = Object.entries(value).filter(([name, item]) => {
    return item !== null || listOf(required).includes(name) || allowsNull(own(properties, name));
  });
  return Object.fromEntries(given.map(([name, item]) => [name, loosen(item, own(properties, name), root)]));
}

/** The plain schemas that one stands for, through references and unions. */
function shapesOf(schema: Json | undefined, root: JsonObject, seen: Set<Json>): readonly JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  if (typeof schema.$ref === 'string') {
    const path = schema.$ref.split('/').slice(1);
    const target = path.reduce<Json | undefined>((at, key) => (isObject(at) ? own(at, key) : undefined), root);
    return shapesOf(target, root, seen);
  }
  const options = optionsOf(schema);
  return options.length > 0 ? options.flatMap((option) => shapesOf(option, root, seen)) : [schema];
}

/** A schema as it is sent, and the way back from a reply to what the original describes. */
export interface WireSchema {
  readonly schema: JsonObject;
  readonly strict: boolean;
  restore(reply: Json): Json;
}

/** A copy in which every reference leads where `move` says. */
export function moveReferences(schema: Json, move: (reference: string) => string): Json {
  if (isList(schema)) return schema.map((item) => moveReferences(item, move));
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]) => {
    return [key, key === '$ref' && typeof value === 'string' ? move(value) : moveReferences(value, move)];
  });
  return Object.fromEntries(entries);
}

/** A schema as the value of the one field of an object, since a reply must be an object at the top. */
function wrap({ $defs, definitions, ...inner }: JsonObject): JsonObject {
  const isRecursive = JSON.stringify([inner, $defs]).includes('"$ref":"#"');
  const named = isRecursive ? { ...(isObject($defs) && $defs), _root: inner } : $defs;
  const properties = { value: isRecursive ? { $ref: '#' } : inner };
  const parts = { properties, ...(named && { $defs: named }), ...(definitions && { definitions }) };
  const moved = moveReferences(parts, (reference) => (reference === '#' ? '#/$defs/_root' : reference));
  return { type: 'object', required: ['value'], additionalProperties: false, ...(isObject(moved) && moved) };
}

/** Fits a schema to OpenAI's strict mode where it can be. One with open objects or untyped values is sent as it is. */
export function wireSchema({ $schema: _, ...original }: JsonObject): WireSchema {
  const isWrapped = original.type !== 'object' || optionsOf(original).length > 0;
  return {
    ...tighten(isWrapped ? wrap(original) : original),
    restore(reply) {
      const isInside = isWrapped && isObject(reply) && Object.keys(reply).join() === 'value';
      return loosen(isInside ? (reply.value ?? null) : reply, original, original);
    },
  };
}
