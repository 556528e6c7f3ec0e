import { createHash } from 'node:crypto';
import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../../json.ts';
import type { ModelCall, ModelTool } from '../model.ts';

/** What OpenAI, Anthropic and Google all accept as the name of a tool or of an argument. */
const ACCEPTED = /^[A-Za-z_][\w-]{0,63}$/;
const MAX_NAME_LENGTH = 64;

/** For each name that a provider would refuse, one that it accepts and that no other has. */
function acceptedNames(names: readonly string[]): ReadonlyMap<string, string> {
  const taken = new Set(names);
  const renamed = new Map<string, string>();
  for (const name of new Set(names)) {
    if (ACCEPTED.test(name)) continue;
    const plain = name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/[^\w-]+/g, '_')
      .replace(/^(?![A-Za-z_])/, '_');
    const mark = `_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
    const isEnough = ACCEPTED.test(plain) && /[a-z]/i.test(plain) && !taken.has(plain);
    const accepted = isEnough ? plain : plain.slice(0, MAX_NAME_LENGTH - mark.length) + mark;
    taken.add(accepted);
    renamed.set(name, accepted);
  }
  return renamed;
}

const reversed = (names: ReadonlyMap<string, string>) => new Map([...names].map(([from, to]) => [to, from]));
const listOf = (value: Json | undefined): readonly Json[] => (isList(value) ? value : []);

function renameKeys(object: JsonObject, names: ReadonlyMap<string, string> | undefined): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [names?.get(key) ?? key, value]));
}

/** The arguments that a schema allows. */
interface Fields {
  readonly properties: readonly (readonly [name: string, schema: Json])[];
  readonly required: readonly Json[];
  /** What each option of a union requires. */
  readonly choices: readonly (readonly Json[])[];
}

/** Reads through the unions, intersections and references at the top of a schema, where providers refuse them. */
function collectFields(schema: Json | undefined, root: JsonObject, within: readonly Json[] = []): Fields {
  if (!isObject(schema) || within.includes(schema)) return { properties: [], required: [], choices: [] };
  const collect = (part: Json | undefined) => collectFields(part, root, [...within, schema]);
  const path = typeof schema.$ref === 'string' ? schema.$ref.split('/').slice(1) : undefined;
  const target = path?.reduce<Json | undefined>((at, key) => (isObject(at) ? own(at, key) : undefined), root);
  const parts = [target, ...listOf(schema.allOf)].map(collect);
  const options = [...listOf(schema.oneOf), ...listOf(schema.anyOf)].map(collect);
  const inAll = options[0]?.required.filter((name) => options.every(({ required }) => required.includes(name))) ?? [];
  return {
    properties: [
      ...Object.entries(isObject(schema.properties) ? schema.properties : {}),
      ...[...parts, ...options].flatMap(({ properties }) => properties),
    ],
    required: [...listOf(schema.required), ...parts.flatMap(({ required }) => required), ...inAll],
    choices: [...parts.flatMap(({ choices }) => choices), ...options.map(({ required }) => required)],
  };
}

/** Keywords whose values are data, and keywords whose values hold schemas by name. */
const DATA = ['const', 'default', 'enum', 'example', 'examples'];
const NAMED = ['properties', '$defs', 'definitions'];

/** OpenAI and Google refuse a list that does not say what it holds. */
function withItems(schema: Json): Json {
  if (isList(schema)) return schema.map(withItems);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]) => {
    if (DATA.includes(key)) return [key, value];
    if (!NAMED.includes(key) || !isObject(value)) return [key, withItems(value)];
    return [key, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withItems(each)]))];
  });
  return { ...([schema.type].flat().includes('array') && { items: {} }), ...Object.fromEntries(entries) };
}

/** One plain object that allows all that the schema does. The tool's own schema still checks each call. */
function plainInput(input: JsonObject): { schema: JsonObject; names: ReadonlyMap<string, string>; hint?: string } {
  const {
    $schema,
    $ref,
    oneOf,
    anyOf,
    allOf,
    not,
    enum: _,
    const: __,
    properties: ___,
    required: ____,
    ...rest
  } = input;
  const fields = collectFields(input, input);
  const names = acceptedNames(fields.properties.map(([name]) => name));
  const shown = (list: readonly Json[]) => [...new Set(list.map((name) => names.get(String(name)) ?? name))];
  const shapes = new Map<string, Json[]>();
  for (const [name, shape] of fields.properties) {
    const known = shapes.get(name) ?? [];
    if (!known.some((each) => sameJson(each, shape))) shapes.set(name, [...known, shape]);
  }
  const merged = [...shapes].map(([name, anyOf]) => [name, anyOf.length > 1 ? { anyOf } : anyOf[0]]);
  const required = shown(fields.required.filter((name) => shapes.has(String(name))));
  const properties = renameKeys(Object.fromEntries(merged), names);
  const schema = withItems({ ...rest, type: 'object', properties, ...(required.length > 0 && { required }) });
  const sets = new Set(fields.choices.map((choice) => shown(choice).join(' and ') || 'none'));
  const hint = sets.size > 1 ? `Give one of these sets of arguments: ${[...sets].join('; ')}.` : undefined;
  return { schema: isObject(schema) ? schema : {}, names, hint };
}

/** Tools as every provider accepts them, and the way for a call between the two forms. */
export interface WireTools {
  readonly tools: readonly ModelTool[];
  name(tool: string): string;
  toWire(call: ModelCall): ModelCall;
  fromWire(call: ModelCall): ModelCall;
}

/** `called` names the tools of earlier calls, which need not be on offer now. */
export function wireTools(tools: readonly ModelTool[], called: readonly string[]): WireTools {
  const names = acceptedNames([...tools.map(({ name }) => name), ...called]);
  const originals = reversed(names);
  const inputs = new Map(tools.map(({ name, input }) => [name, plainInput(input)]));
  const name = (tool: string) => names.get(tool) ?? tool;
  return {
    tools: tools.map((tool) => {
      const { schema = {}, hint } = inputs.get(tool.name) ?? {};
      const alias = names.has(tool.name) ? `This is the tool called \`${tool.name}\`.` : undefined;
      const description = [tool.description, alias, hint].filter(Boolean).join(' ');
      return { name: name(tool.name), description, input: schema };
    }),
    name,
    // Providers refuse a history whose arguments are not an object.
    toWire: ({ id, tool, args }) => {
      return { id, tool: name(tool), args: isObject(args) ? renameKeys(args, inputs.get(tool)?.names) : {} };
    },
    fromWire({ id, tool: sent, args }) {
      const tool = originals.get(sent) ?? sent;
      return {
        id,
        tool,
        args: isObject(args) ? renameKeys(args, reversed(inputs.get(tool)?.names ?? new Map())) : args,
      };
    },
  };
}
