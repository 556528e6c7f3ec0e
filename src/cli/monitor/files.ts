import { readText, shownPath } from '../../files/text.ts';
import { writeText } from '../../files/write.ts';
import { type Predictor, parsePredictor } from '../../monitor/prediction/xgboost.ts';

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
