import type { Run } from './play.ts';
import type { Call } from './tasks.ts';

/** What went wrong in each run that failed or broke. */
export function describeFailures(runs: readonly Run[]): string[] {
  const shown = (label: string, calls: readonly Call[] = []) =>
    calls.map(({ tool, args }) => `  ${label} ${tool} ${JSON.stringify(args)}`);
  return runs
    .filter(({ pass, error }) => pass === false || error !== undefined)
    .flatMap(({ id, ending, error, missing, extra, unsaid = [] }) => [
      `Task ${id} failed (ended by: ${error ?? ending})`,
      ...shown('missing', missing),
      ...shown('extra  ', extra),
      ...unsaid.map((words) => `  unsaid  ${JSON.stringify(words)}`),
    ]);
}

/** The totals, which say nothing of any one task. */
export function describeTotals(runs: readonly Run[]): string[] {
  const count = (fits: (run: Run) => unknown) => runs.filter(fits).length;
  const sum = (of: (run: Run) => number) => runs.reduce((total, run) => total + of(run), 0);
  const mean = (of: (run: Run) => number) =>
    (sum(of) / (runs.length || 1)).toLocaleString('en-US', { maximumFractionDigits: 1 });
  const scored = count(({ pass }) => pass !== undefined);
  const passed = count(({ pass }) => pass);
  const ended = (how: Run['ending']) => count(({ ending }) => ending === how);
  const turns = mean(({ messages }) => messages.filter(({ from }) => from === 'customer').length);
  return [
    scored === 0
      ? `Played ${runs.length} tasks. None has \`actions\`, so none is scored.`
      : `Passed ${passed} of ${scored} (${((100 * passed) / scored).toFixed(1)}%). Runs with a missing write: ${count((run) => run.missing?.length)}, an extra write: ${count((run) => run.extra?.length)}, missing words: ${count((run) => run.unsaid?.length)}.`,
    `For each task: ${mean(({ tokens }) => tokens)} tokens and ${mean(({ modelCalls }) => modelCalls)} model calls of the agent, and ${turns} customer turns.`,
    `Ended by the customer: ${ended('customer')}, the agent: ${ended('agent')}, the limit on turns: ${ended('turns')}, an error: ${ended('error')}. Failed model calls: ${sum((run) => run.failedModelCalls)}.`,
  ];
}
