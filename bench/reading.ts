// How well the local readers understand the public data sets, with no model.
import { parseArgs } from 'node:util';
import { readMessage } from '../src/conversation/reading/message.ts';
import { messageOf } from '../src/errors.ts';
import { loadCases } from './reading/cases.ts';
import { mask, outcomeOf, tally } from './reading/score.ts';

const USAGE = 'Usage: npm run bench:reading -- --data DIR [--json] [--misses]';

async function run(data: string, json: boolean, misses: boolean): Promise<void> {
  const results = (await loadCases(data)).map((each) => {
    const started = performance.now();
    const { text, secrets } = mask(each);
    const { commands } = readMessage(text, each.situation);
    return { ...each, commands, ms: performance.now() - started, outcome: outcomeOf(each, commands, secrets) };
  });
  const rowOf = (set: string, part: string, some: typeof results) => ({
    set,
    part,
    ...tally(some.map(({ outcome }) => outcome)),
  });
  const rows = [...new Set(results.map(({ set }) => set))].sort().flatMap((set) => {
    const all = results.filter((result) => result.set === set);
    const split = (key: 'half' | 'type') =>
      [...new Set(all.map((result) => result[key]))].sort().map((part) =>
        rowOf(
          set,
          part,
          all.filter((result) => result[key] === part),
        ),
      );
    return [rowOf(set, 'all', all), ...split('half'), ...split('type')];
  });
  const medianMs = results.map(({ ms }) => ms).sort((a, b) => a - b)[results.length >> 1] ?? 0;
  for (const { set, half, outcome, text, expected, commands } of misses ? results : []) {
    if (half === 'held-out' || outcome === 'right') continue;
    console.error(
      `${set}, ${outcome}: ${[text, 'values' in expected ? expected.values : expected.kind, commands].map((each) => JSON.stringify(each)).join(' ')}`,
    );
  }
  if (json) return console.log(JSON.stringify({ rows, medianMs }, null, 2));
  const line = (name: string, cells: readonly string[]) =>
    console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(20)).join(''));
  line('', ['cases', 'right', 'asked again', 'wrong but accepted']);
  for (const { set, part, cases, right, askedAgain, wrong } of rows) {
    line(part === 'all' ? set : `  ${part}`, [
      String(cases),
      ...[right, askedAgain, wrong].map((count) => `${count} (${((100 * count) / cases).toFixed(1)}%)`),
    ]);
  }
  console.log(`\nMedian time to mask and read a message: ${medianMs.toFixed(3)} ms`);
}

try {
  const { values } = parseArgs({
    options: { data: { type: 'string' }, json: { type: 'boolean' }, misses: { type: 'boolean' } },
  });
  if (values.data === undefined) throw new Error('Name the folder that holds warpp/, sgd/ and nlupp/ with --data.');
  await run(values.data, values.json ?? false, values.misses ?? false);
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 2;
}
