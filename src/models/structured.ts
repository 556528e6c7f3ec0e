import { z } from 'zod';
import type { JsonObject } from '../json.ts';
import type { ReplySchema } from './model.ts';

/** A Zod schema as the schema of a model's reply. */
export function structured<T>(schema: z.ZodType<T>): ReplySchema<T> {
  const { $schema: _, ...json } = z.toJSONSchema(schema);
  // A JSON Schema is JSON; Zod's type for it only allows `undefined` in optional keywords.
  return { json: json as JsonObject, parse: (value) => schema.parse(value) };
}
