import type { Json } from '../../json.ts';
import { openingOf, type Run } from '../run.ts';

const MAX_RESULT_LENGTH = 400;
const MAX_CALLS_SHOWN = 30;

/** A run as a model is shown it: the request, and each call with the start of its result. */
export function trajectoryOf(run: Run): Json {
  const calls = run.calls.slice(0, MAX_CALLS_SHOWN).map(({ tool, args, result, failed = false }) => {
    const text = typeof result === 'string' ? result : JSON.stringify(result);
    return { tool, args, failed, result: text.slice(0, MAX_RESULT_LENGTH) };
  });
  return { request: openingOf(run), calls };
}
