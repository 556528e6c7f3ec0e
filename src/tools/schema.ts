import { createRequire } from 'node:module';
import type { Ajv, ErrorObject } from 'ajv';
import type { z } from 'zod';
import { describeIssues } from '../files/shape.ts';
import { isList, type JsonObject } from '../json.ts';
import type { Schema } from './tool.ts';

const require = createRequire(import.meta.url);

/** Arguments as their schema reads them, or what is wrong with them. */
export type Checked = { readonly value: unknown; readonly problem?: undefined } | { readonly problem: string };

type Validator = (value: unknown) => Checked | Promise<Checked>;

/** Whether this is a Zod 4 schema, from any copy of the package. */
export function isZod(schema: unknown): schema is z.ZodType {
  return typeof schema === 'object' && schema !== null && '_zod' in schema;
}

/** A schema as JSON Schema. What JSON Schema cannot say, such as a transform, accepts anything. */
export function jsonSchemaOf(schema: Schema, io: 'input' | 'output'): JsonObject {
  if (!isZod(schema)) return JSON.parse(JSON.stringify(schema));
  const options: z.core.ToJSONSchemaParams = {
    io,
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === 'date') jsonSchema.type = 'string';
    },
  };
  // The schema's own method saves loading a second copy of Zod; `zod/mini` and early releases have none.
  const converted = schema.toJSONSchema?.(options) ?? require('zod').toJSONSchema(schema, options);
  const { $schema: _, ...json } = JSON.parse(JSON.stringify(converted));
  return json;
}

/** A JSON Schema that also allows null. */
export function nullable(schema: JsonObject): JsonObject {
  const { type, enum: choices, anyOf } = schema;
  return {
    ...schema,
    ...(type && { type: [...new Set([type, 'null'].flat())] }),
    ...(isList(choices) && { enum: [...new Set([...choices, null])] }),
    ...(isList(anyOf) && { anyOf: [...anyOf, { type: 'null' }] }),
  };
}

function zodValidator(schema: z.ZodType): Validator {
  type Result = Awaited<ReturnType<z.ZodType['~standard']['validate']>>;
  const read = (result: Result): Checked => {
    if (!result.issues) return { value: result.value };
    const issues = result.issues.map(({ path = [], message }) => {
      return { path: path.map((part) => (typeof part === 'object' ? part.key : part)), message };
    });
    return { problem: describeIssues(issues) };
  };
  return (value) => {
    const result = schema['~standard'].validate(value);
    return result instanceof Promise ? result.then(read) : read(result);
  };
}

function issueOf({ instancePath, message = 'is not valid', params }: ErrorObject) {
  const detail = params.additionalProperty ?? params.allowedValues?.slice(0, 12).join(', ');
  return { path: instancePath.split('/').slice(1), message: detail ? `${message} (${detail})` : message };
}

/** Patterns are often written for other engines, with escapes that JavaScript allows only outside Unicode mode. */
const regExp = Object.assign(
  (pattern: string) => {
    try {
      return new RegExp(pattern, 'u');
    } catch {
      return new RegExp(pattern);
    }
  },
  { code: 'regExp' },
);

function jsonValidator(schema: Readonly<Record<string, unknown>>): Validator {
  // Draft 7 and 2020-12 write tuples in ways that exclude each other, and schemas seldom say which they follow.
  const Compiler: typeof Ajv = /"items":\[/.test(JSON.stringify(schema)) ? require('ajv') : require('ajv/dist/2020');
  const validate = new Compiler({
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
    multipleOfPrecision: 6,
    logger: false,
    code: { regExp },
  }).compile(schema);
  return (value) => (validate(value) ? { value } : { problem: describeIssues((validate.errors ?? []).map(issueOf)) });
}

const validators = new WeakMap<Schema, Validator>();

/** The validator of a schema, compiled on first use. Throws when the schema itself is at fault. */
export function validatorOf(schema: Schema): Validator {
  let validator = validators.get(schema);
  if (!validator) {
    validator = isZod(schema) ? zodValidator(schema) : jsonValidator(schema);
    validators.set(schema, validator);
  }
  return validator;
}
