import type { z } from 'zod';
import { HeddleError } from '../errors.ts';

/** A schema's complaints as one line, each with the path of its field. */
export function describeIssues(issues: readonly { path?: readonly PropertyKey[]; message: string }[]): string {
  const described = issues.slice(0, 5).map(({ path = [], message }) => {
    return path.length > 0 ? `\`${path.map(String).join('.')}\`: ${message}` : message;
  });
  return described.join('; ');
}

/** The value as its schema reads it, or an error that names `place` and the fields at fault. */
export function conform<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  if (value === null) throw new HeddleError(`${place} is empty. Check that it was saved or exported whole.`);
  throw new HeddleError(`${place}: ${describeIssues(parsed.error.issues)}. Correct it and try again.`);
}
