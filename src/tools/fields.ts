import { HeddleError } from '../errors.ts';
import { isList, isObject, type Json, type JsonObject } from '../json.ts';
import { nullable } from './schema.ts';
import { identifierOf } from './source.ts';

/** Another system's arguments as a workflow writes them, and the way back. */
export interface NamedFields {
  readonly schema: JsonObject;
  restore(args: JsonObject): JsonObject;
}

/** The schema with null allowed, if it is plain that it does not allow it yet. */
function withNull(schema: Json): JsonObject | undefined {
  if (!isObject(schema)) return undefined;
  const { type, anyOf, enum: choices } = schema;
  const refusesNull = type ? ![type].flat().includes('null') : isList(anyOf) && anyOf.every(withNull);
  return refusesNull || (!type && isList(choices) && !choices.includes(null)) ? nullable(schema) : undefined;
}

const SIGNS: Readonly<Record<string, string>> = {
  '<': 'lt',
  '>': 'gt',
  '=': 'eq',
  '!': 'not',
  '.': 'dot',
  '-': 'dash',
};

/** An identifier that keeps what a name's signs say: `DateSent<` is `DateSent_lt`. */
function spellOut(name: string): string {
  return identifierOf(name.replace(/\W/gu, (sign) => ` ${SIGNS[sign] ?? `u${sign.codePointAt(0)?.toString(16)}`} `));
}

/** A field's schema, saying what its own system calls it. */
function withOriginalName(field: Json, original: string): Json {
  if (!isObject(field)) return field;
  return { ...field, description: [`\`${original}\`.`, field.description ?? []].flat().join(' ') };
}

/**
 * Gives the fields of an object schema names that are identifiers. A workflow has only null to say "none", so an
 * optional field accepts it, and is then left out.
 */
export function namedFields(schema: JsonObject, place: string): NamedFields {
  const required = isList(schema.required) ? schema.required.map(String) : [];
  const fields = new Map<string, { readonly original: string; readonly schema: Json; readonly dropsNull: boolean }>();
  const given = Object.entries(isObject(schema.properties) ? schema.properties : {});
  const plainNames = given.map(([original]) => identifierOf(original));
  for (const [index, [original, field]] of given.entries()) {
    const plain = plainNames[index] ?? original;
    const name = plainNames.indexOf(plain) === plainNames.lastIndexOf(plain) ? plain : spellOut(original);
    const rival = fields.get(name)?.original;
    if (rival !== undefined) {
      const remedy = 'Leave the tool out with `include`, and define it by hand.';
      throw new HeddleError(`${place}: the arguments \`${rival}\` and \`${original}\` would have one name. ${remedy}`);
    }
    const described = name === plain ? field : withOriginalName(field, original);
    const relaxed = required.includes(original) ? undefined : withNull(described);
    fields.set(name, { original, schema: relaxed ?? described, dropsNull: relaxed !== undefined });
  }
  const properties = Object.fromEntries([...fields].map(([name, field]) => [name, field.schema]));
  const renamed = new Map([...fields].map(([name, { original }]) => [original, name]));
  const named = required.map((name) => renamed.get(name) ?? name);
  return {
    schema: { ...schema, properties, required: named },
    restore(args) {
      const kept = Object.entries(args).filter(([name, value]) => value !== null || !fields.get(name)?.dropsNull);
      return Object.fromEntries(kept.map(([name, value]) => [fields.get(name)?.original ?? name, value]));
    },
  };
}
