import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { HeddleError } from '../../errors.ts';
import type { Results } from '../../evaluate/experiments/results.ts';
import { csvOf } from '../../evaluate/report/figures.ts';
import { pageOf } from '../../evaluate/report/page.ts';
import { reportOf } from '../../evaluate/report/summary.ts';
import { shownPath } from '../../files/text.ts';
import { checkReplaceable, writeText } from '../../files/write.ts';
import { printJson } from '../output.ts';
import { tablesOf } from './table.ts';

/** The options that say how results are reported. */
export interface ReportOptions {
  readonly paper?: boolean;
  readonly json?: boolean;
  readonly csv?: string;
  readonly html?: string;
  readonly force?: boolean;
  readonly minMatch?: number;
}

function share(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.95.');
}

/** Adds the options of `ReportOptions` to a command. */
export function withReportOptions(command: Command): Command {
  return command
    .option('--paper', 'score as the WARPP paper does: ignore case, and round amounts to integers')
    .option('--json', 'print the report as JSON, with every conversation')
    .option('--csv <file>', 'write the means as CSV')
    .option('--html <file>', 'write a page with charts, intervals and every failure')
    .option('--force', 'replace a file that is not an earlier result of this kind')
    .option('--min-match <share>', "fail if any method's exact match is lower", share);
}

/** Throws if a report would be written over a file that the experiment is read from, or that is no report. */
export function checkTargets({ csv, html, force }: ReportOptions, ...inputs: readonly (string | undefined)[]): void {
  const paths = [csv, html, ...inputs].flatMap((path) => (path === undefined ? [] : resolve(path)));
  const twice = paths.find((path, at) => paths.indexOf(path) !== at);
  if (twice)
    throw new HeddleError(`${shownPath(twice)} is named for two things. Give each a file of its own.`, 'usage');
  checkReplaceable(csv, 'workflow,model,method,conversations,', force);
  checkReplaceable(html, '<title>Heddle evaluation</title>', force);
}

/** Prints a report, writes its files, and fails the command if it falls short of `minMatch`. */
export function present(results: Results, { paper, json, csv, html, minMatch = 0 }: ReportOptions): void {
  const report = reportOf(results, { paper });
  if (json) printJson(report);
  else console.log(tablesOf(report));
  for (const [path, render] of [
    [csv, csvOf],
    [html, pageOf],
  ] as const) {
    if (path === undefined) continue;
    writeText(path, render(report), true);
    console.error(`Wrote ${shownPath(path)}.`);
  }
  const short = report.cells.filter(
    ({ workflow, metrics }) => workflow === null && (metrics.exact_match?.mean ?? 0) < minMatch,
  );
  for (const { method, model } of short)
    console.error(`The exact match of ${method} (model: ${model}) is below ${minMatch}.`);
  const unproved = minMatch > 0 && report.runs.length < report.planned;
  if (unproved) console.error('--min-match cannot be met by an experiment that is not finished.');
  if (short.length > 0 || unproved) process.exitCode = 1;
}
