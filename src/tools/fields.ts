import { HeddleError } from '../errors.ts';
import { isList, isObject, type Json, type JsonObject } from '../json.ts';
import { identifierOf } from './source.ts';

/** Another system's arguments as a workflow writes them, and the way back. */
export interface NamedFields {
  readonly schema: JsonObject;
  restore(args: JsonObject): JsonObject;
}

/** The schema with null allowed, if it is a simple one that does not allow it yet. */
function withNull(schema: Json): JsonObject | undefined {
  if (!isObject(schema) || !schema.type || [schema.type].flat().includes('null')) return undefined;
  return {
    ...schema,
    type: [schema.type, 'null'].flat(),
    ...(isList(schema.enum) && { enum: [...schema.enum, null] }),
  };
}

/**
 * Gives the fields of an object schema names that are identifiers. A workflow has only null to say "none", so an
 * optional field accepts it, and is then left out.
 */
export function namedFields(schema: JsonObject, place: string): NamedFields {
  const required = isList(schema.required) ? schema.required.map(String) : [];
  const fields = new Map<string, { readonly original: string; readonly schema: Json; readonly dropsNull: boolean }>();
  for (const [original, field] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    const name = identifierOf(original);
    const rival = fields.get(name)?.original;
    if (rival !== undefined) {
      const remedy = 'Leave the tool out with `include`, and define it by hand.';
      throw new HeddleError(`${place}: the arguments \`${rival}\` and \`${original}\` would have one name. ${remedy}`);
    }
    const relaxed = required.includes(original) ? undefined : withNull(field);
    fields.set(name, { original, schema: relaxed ?? field, dropsNull: relaxed !== undefined });
  }
  const properties = Object.fromEntries([...fields].map(([name, field]) => [name, field.schema]));
  const named = required.map((name) => (fields.has(identifierOf(name)) ? identifierOf(name) : name));
  return {
    schema: { ...schema, properties, required: named },
    restore(args) {
      const given = Object.entries(args).filter(([name, value]) => value !== null || !fields.get(name)?.dropsNull);
      return Object.fromEntries(given.map(([name, value]) => [fields.get(name)?.original ?? name, value]));
    },
  };
}
