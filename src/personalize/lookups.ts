import type { Workflow } from '../workflow/tree.ts';
import { analyse } from './analyse.ts';
import type { Known, Lookup } from './known.ts';

export { factKey } from './known.ts';

/**
 * The next wave of look-ups: those with known arguments and no fact yet, that can be reached and that no write can
 * precede. One that this wave's results may show to be needless waits for the next. Empty when there is no more to fetch.
 */
export function earlyLookups(workflow: Workflow, known: Known, findings = analyse(workflow, known)): Lookup[] {
  const wanted = [...findings.wanted.values()];
  // In a loop, a look-up can be held back for one that then turns out not to be early, and would wait for ever.
  const wave = wanted.some(({ held }) => !held) ? wanted.filter(({ held }) => !held) : wanted;
  return [...new Map(wave.map(({ key, tool, args }) => [key, { tool, args }])).values()];
}
