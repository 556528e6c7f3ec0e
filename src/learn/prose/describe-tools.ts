import { isList, isObject, type Json, type JsonObject } from '../../json.ts';
import { resolveReference } from '../../workflow/checks/shapes.ts';
import type { Signatures, ToolSignature } from '../../workflow/signature.ts';

const MAX_DEPTH = 8;

/** An object of fewer fields is shorter than the words that would point at its first showing. */
const MIN_SHARED_FIELDS = 3;

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** A schema's place: the document that its references point into, and how a reader would name it. */
interface Position {
  readonly root: JsonObject;
  readonly path: string;
  readonly depth: number;
  /** The path at which each object was first spelt out, by its schema's text. */
  readonly shown: Map<string, string>;
}

const inside = (at: Position, step: string): Position => ({ ...at, path: at.path + step, depth: at.depth + 1 });

function describeFields(schema: JsonObject, at: Position): string[] {
  const required = isList(schema.required) ? schema.required : [];
  return Object.entries(isObject(schema.properties) ? schema.properties : {}).map(([name, field]) => {
    const note = isObject(field) && typeof field.description === 'string' ? ` /* ${oneLine(field.description)} */` : '';
    return `${name}${required.includes(name) ? '' : '?'}: ${describeType(field, inside(at, `.${name}`))}${note}`;
  });
}

function describeObject(schema: JsonObject, at: Position): string {
  const { properties, additionalProperties: others } = schema;
  if (isObject(properties) && Object.keys(properties).length >= MIN_SHARED_FIELDS) {
    const key = JSON.stringify(properties);
    const first = at.shown.get(key);
    if (first !== undefined) return `<like ${first}>`;
    at.shown.set(key, at.path);
  }
  const keyed = isObject(others) ? [`[key]: ${describeType(others, inside(at, '[key]'))}`] : [];
  const fields = [...describeFields(schema, at), ...keyed];
  return fields.length > 0 ? `{${fields.join(', ')}}` : 'object';
}

function describeType(schema: Json | undefined, at: Position): string {
  if (!isObject(schema) || at.depth > MAX_DEPTH) return 'any';
  if (typeof schema.$ref === 'string') return describeType(resolveReference(at.root, schema.$ref), inside(at, ''));
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (isList(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  const parts = [schema.anyOf, schema.oneOf, schema.allOf].find(isList);
  if (parts && !schema.properties)
    return parts.map((part) => describeType(part, inside(at, ''))).join(parts === schema.allOf ? ' & ' : '|');
  const implied = schema.properties ? 'object' : schema.items ? 'array' : 'any';
  return (isList(schema.type) ? schema.type : [schema.type ?? implied])
    .map((type) => {
      if (type === 'object') return describeObject(schema, at);
      return type === 'array' ? `[${describeType(schema.items, inside(at, '[]'))}]` : String(type);
    })
    .join('|');
}

function describeTool(name: string, signature: ToolSignature, shown: Position['shown']): string {
  const { description, effect, customer, tell, input, output } = signature;
  const args = input ? describeFields(input, { root: input, path: `${name}'s arguments`, depth: 0, shown }) : ['…'];
  const result = output && describeType(output, { root: output, path: `${name}()`, depth: 0, shown });
  const notes = [effect === 'write' ? 'write' : 'read', customer && `${customer} is customer_id`, tell && 'told'];
  const head = `- ${name}(${args.join(', ')})${result ? ` -> ${result}` : ''}`;
  return `${head}\n  (${notes.filter(Boolean).join('; ')}) ${oneLine(description)}`.trimEnd();
}

/** Tools for a model that writes workflows: their arguments and results as types, each object spelt out once. */
export function describeTools(tools: Signatures): string {
  const shown = new Map<string, string>();
  const described = Object.entries(tools).map(([name, signature]) => describeTool(name, signature, shown));
  return `<tools>\n${described.join('\n')}\n</tools>`;
}
