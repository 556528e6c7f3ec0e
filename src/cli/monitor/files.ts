import { readText, shownPath } from '../../files/text.ts';
import { writeText } from '../../files/write.ts';
import type { AgentGraph } from '../../monitor/graph/graph.ts';
import { type Predictor, parsePredictor } from '../../monitor/prediction/xgboost.ts';
import { inert } from '../output.ts';

/** Writes a result to a file, or without one to standard output. */
export function deliver(text: string, path: string | undefined): void {
  if (path === undefined) {
    process.stdout.write(text);
    return;
  }
  writeText(path, text, true);
  console.error(`Wrote ${shownPath(path)}`);
}

/** A model file that `heddle monitor train --out` or XGBoost wrote. */
export function readPredictor(path: string): Predictor {
  return parsePredictor(readText(path), shownPath(path));
}

/** Says which messages a graph leaves out. */
export function warnOfUntraced({ untraced }: AgentGraph): void {
  const counts = untraced.map(({ to, messages }) => `${messages} to ${to}`).join(', ');
  if (counts) console.error(inert(`Messages whose sender was not found, and that have no arrow: ${counts}.`));
}
