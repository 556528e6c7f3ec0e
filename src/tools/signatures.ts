import { HeddleError, messageOf } from '../errors.ts';
import { isList, isObject, type Json, type JsonObject } from '../json.ts';
import { suggest } from '../suggest.ts';
import { readDuration } from '../values/duration.ts';
import type { Signatures, ToolSignature } from '../workflow/signature.ts';
import { checkOwnedLists, ownershipOf } from './ownership.ts';
import { isZod, jsonSchemaOf } from './schema.ts';
import { type Schema, TOOL_NAME, type Tool, type Tools } from './tool.ts';

const EFFECTS = ['lookup', 'read', 'write'];
const SETTINGS = [
  'description',
  'effect',
  'idempotent',
  'customer',
  'tell',
  'confirm',
  'inputSchema',
  'outputSchema',
  'timeout',
  'limit',
  'execute',
];

/** The types that JSON Schema knows. */
export const SCHEMA_TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

function isPeriod(value: unknown): boolean {
  return (typeof value === 'string' || typeof value === 'number') && (readDuration(value) ?? 0) > 0;
}

/** What is wrong with a tool's settings, with the remedy. */
function faultOf(name: string, tool: Tool): string | undefined {
  if (!TOOL_NAME.test(name)) return 'a workflow cannot call this name. Use letters, digits and `_`, as in `get_order`.';
  if (!isObject(tool)) return 'it is not an object. Write `{ execute: async (input) => … }`.';
  for (const [key, value] of Object.entries(tool)) {
    if (value === undefined || SETTINGS.includes(key)) continue;
    return `\`${key}\` is not a setting. ${suggest(key === 'parameters' ? 'inputSchema' : key, SETTINGS)}`;
  }
  const { execute, description = '', effect = 'write', idempotent = false, confirm = true, timeout, limit } = tool;
  if (typeof execute !== 'function') return '`execute` is not a function. Add `execute: async (input) => …`.';
  if (typeof description !== 'string') return '`description` is not text. Describe the tool in a sentence.';
  if (!EFFECTS.includes(effect)) return `\`${effect}\` is not an effect. ${suggest(String(effect), EFFECTS)}`;
  if (typeof idempotent !== 'boolean') return '`idempotent` is neither true nor false. Write it without quotes.';
  if (typeof confirm !== 'boolean') return '`confirm` is neither true nor false. Write it without quotes.';
  if (timeout !== undefined && !isPeriod(timeout)) {
    return `\`timeout\` is not a duration above zero. Give milliseconds, or text such as '30s'.`;
  }
  if (limit !== undefined && !(Number.isInteger(limit?.calls) && limit.calls > 0 && isPeriod(limit.per))) {
    return `\`limit\` needs a count and a period. Write it like \`{ calls: 5, per: '1 hour' }\`.`;
  }
  return undefined;
}

/** Throws on the slips of a JSON Schema written by hand, which would otherwise show only at the first call. */
function checkJsonSchema(schema: Json | undefined, path: string): void {
  if (schema === undefined || typeof schema === 'boolean') return;
  const at = path === '' ? '' : ` at \`${path}\``;
  if (!isObject(schema)) throw new Error(`${JSON.stringify(schema)}${at} is not a schema such as { type: 'string' }`);
  const { type = [], required = [], properties = {}, items } = schema;
  const wrong = [type].flat().find((each) => typeof each !== 'string' || !SCHEMA_TYPES.includes(each));
  if (wrong !== undefined)
    throw new Error(`the type ${JSON.stringify(wrong)}${at} is none of ${SCHEMA_TYPES.join(', ')}`);
  if (!isList(required)) throw new Error(`\`required\`${at} is not a list of names`);
  if (!isObject(properties)) throw new Error(`\`properties\`${at} is not an object`);
  for (const [name, each] of Object.entries(properties)) checkJsonSchema(each, path === '' ? name : `${path}.${name}`);
  for (const each of [items].flat()) checkJsonSchema(each, `${path}[]`);
}

function convert(schema: Schema, io: 'input' | 'output'): JsonObject {
  if (!isZod(schema)) {
    if (!isObject(schema)) throw new Error('it is not an object');
    if ('_def' in schema) throw new Error('it comes from Zod 3');
    const fields = isObject(schema.properties) ? Object.values(schema.properties) : [];
    if ([...Object.values(schema), ...fields].some(isZod)) throw new Error('its fields are not inside `z.object(…)`');
  }
  const json = jsonSchemaOf(schema, io);
  checkJsonSchema(json, '');
  if (io === 'input' && ![json.type ?? 'object'].flat().includes('object')) {
    throw new Error('arguments have names, so it must describe an object');
  }
  return json;
}

/** Tools often share a result's schema, which can be large. */
type Outputs = Map<Schema, JsonObject>;

function signatureOf(name: string, tool: Tool, outputs: Outputs): ToolSignature {
  const fault = faultOf(name, tool);
  if (fault) throw new HeddleError(`Tool \`${name}\`: ${fault}`);
  const schemaFor = (io: 'input' | 'output'): Pick<ToolSignature, 'input' | 'output'> => {
    const schema = tool[`${io}Schema`];
    try {
      if (schema === undefined) return {};
      if (io === 'input') return { input: convert(schema, io) };
      const output = outputs.get(schema) ?? convert(schema, io);
      outputs.set(schema, output);
      return { output };
    } catch (error) {
      const remedy = 'Give a Zod 4 schema or a JSON Schema object.';
      throw new HeddleError(`Tool \`${name}\`: \`${io}Schema\` cannot be used: ${messageOf(error)}. ${remedy}`);
    }
  };
  const schemas = { ...schemaFor('input'), ...schemaFor('output') };
  return {
    description: tool.description ?? '',
    effect: tool.effect ?? 'write',
    ...(tool.idempotent && { idempotent: true }),
    ...ownershipOf(name, tool, schemas.input),
    ...(tool.confirm === false && { confirm: false }),
    ...schemas,
  };
}

/** What checking and conversations need to know of these tools. Throws on a definition that cannot work. */
export function signaturesOf(tools: Tools): Signatures {
  if (!isObject(tools)) throw new HeddleError('`tools` is not an object. Write `tools: { get_order: { execute } }`.');
  const entries = Object.entries<Tool>(tools);
  const outputs: Outputs = new Map();
  const signatures = Object.fromEntries(entries.map(([name, tool]) => [name, signatureOf(name, tool, outputs)]));
  checkOwnedLists(signatures);
  return signatures;
}
