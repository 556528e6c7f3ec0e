import type { Json } from '../../json.ts';
import { maskMessage } from '../../secrets/message.ts';
import { createNumbering } from '../../secrets/numbering.ts';
import { maskData } from '../../secrets/records.ts';
import { openingOf, type Run } from '../run.ts';

const MAX_RESULT_LENGTH = 400;
const MAX_CALLS_SHOWN = 30;

/** A run as a model is shown it: the request, and each call with the start of its result. */
export function trajectoryOf(run: Run): Json {
  const { replace } = createNumbering();
  const calls = run.calls.slice(0, MAX_CALLS_SHOWN).map(({ tool, args, result, failed = false }) => {
    // Once it is cut, the half of a secret could not be told.
    const masked = maskData(result, { replace });
    const text = typeof masked === 'string' ? masked : JSON.stringify(masked);
    return { tool, args: maskData(args, { replace }), failed, result: text.slice(0, MAX_RESULT_LENGTH) };
  });
  return { request: maskMessage(openingOf(run), {}, replace), calls };
}
