import { own } from '../json.ts';
import type { Workflow } from '../workflow/tree.ts';
import { analyse } from './analyse.ts';
import type { Findings } from './flow.ts';
import type { Known, Lookup } from './known.ts';

export { factKey } from './known.ts';

/** The most `Run` steps that are looked into for one wave, however many ways there are to reach a workflow. */
const MAX_RUNS = 64;

/** The look-ups that a workflow wants, and then those of the workflows that it runs. */
function wantedBelow(findings: Findings, known: Known) {
  const analyses = [{ findings, held: false }];
  for (const outer of analyses) {
    for (const [step, { inputs, held }] of outer.findings.entered) {
      const child = known.workflows && own(known.workflows, step.workflow);
      if (child && analyses.length <= MAX_RUNS)
        analyses.push({ findings: analyse(child, { ...known, inputs }), held: held || outer.held });
    }
  }
  return analyses.flatMap(({ findings, held }) =>
    [...findings.wanted.values()].map((lookup) => (held ? { ...lookup, held } : lookup)),
  );
}

/**
 * The next wave of look-ups: those with known arguments and no fact yet, that can be reached and that no write can
 * precede. One that this wave's results may show to be needless waits for the next. Empty when there is no more to fetch.
 */
export function earlyLookups(workflow: Workflow, known: Known, findings = analyse(workflow, known)): Lookup[] {
  const wanted = wantedBelow(findings, known);
  // In a loop, a look-up can be held back for one that then turns out not to be early, and would wait for ever.
  const wave = wanted.some(({ held }) => !held) ? wanted.filter(({ held }) => !held) : wanted;
  return [...new Map(wave.map(({ key, tool, args }) => [key, { tool, args }])).values()];
}
