// How start-up compares with a bare Node, how time and memory grow with an input, and how quickly one too large is refused.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { type Config, createHeddle, parseWorkflow, tool } from 'heddle';
import { table } from '../src/cli/output.ts';
import { readJsonLines } from '../src/files/json.ts';
import { HEAP_MIB, refusals } from './limits/refusals.ts';

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const median = (numbers: readonly number[]) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)] ?? 0;
const folder = mkdtempSync(join(tmpdir(), 'heddle-scale-'));

async function timed(work: () => unknown): Promise<number> {
  const from = performance.now();
  await work();
  return performance.now() - from;
}

async function medianOf(runs: number, work: () => unknown, measure = timed): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await measure(work));
  return median(times);
}

/** All the heap that some work allocates, whether or not it is freed again. It bounds what the work holds at once. */
async function kibibytesOf(work: () => unknown): Promise<number> {
  const profiler = new GCProfiler();
  profiler.start();
  const from = getHeapStatistics().used_heap_size;
  await work();
  let bytes = getHeapStatistics().used_heap_size - from;
  for (const { beforeGC, afterGC } of profiler.stop().statistics)
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return bytes / 1024;
}

function projectWith(workflow: string, config: Config = {}) {
  const project = mkdtempSync(join(folder, 'project-'));
  mkdirSync(join(project, 'workflows'));
  writeFileSync(join(project, 'workflows/main.md'), workflow);
  return createHeddle({ folder: project, store: ':memory:', embeddings: false, ...config });
}

async function startUp(): Promise<string> {
  const cli = inRoot('dist/cli/main.js');
  const commands = {
    'node -e 0': ['-e', '0'],
    'heddle --help': [cli, '--help'],
    'heddle check': [cli, 'check', '--project', inRoot('examples/support')],
  };
  const rows: [string, number][] = [];
  for (const [name, args] of Object.entries(commands)) {
    const run = () => {
      if (spawnSync(process.execPath, args).status !== 0) throw new Error(`${name} failed.`);
    };
    rows.push([name, await medianOf(15, run)]);
  }
  return table(
    ['Start-up', 'ms', 'Times bare'],
    rows.map(([name, ms]) => [name, ms.toFixed(0), (ms / (rows[0]?.[1] ?? 1)).toFixed(1)]),
  );
}

async function longConversation(): Promise<string> {
  const workflow =
    '---\nexamples: [pay a bill]\n---\n1. Ask "How much?" as `amount` (money).\n2. Confirm "Pay {amount}?"\n3. Call `pay(amount)`.\n4. Say "Paid."';
  const rows: string[][] = [];
  for (const store of [':memory:', 'long.db']) {
    const heddle = await projectWith(workflow, { store, tools: { pay: tool({ execute: () => null }) } });
    const turnsOf = async (count: number) => {
      const chat = await heddle.start();
      const times: number[] = [];
      for (let turn = 0; turn < count; turn++)
        times.push(await timed(() => chat.send(['pay a bill', '20', 'yes'][turn % 3] ?? '')));
      return times;
    };
    await turnsOf(300);
    const times = await turnsOf(1020);
    await heddle.close();
    const [early, late] = [median(times.slice(0, 21)), median(times.slice(990, 1011))];
    rows.push([
      store === ':memory:' ? 'In memory' : 'SQLite',
      early.toFixed(3),
      late.toFixed(3),
      (late / early).toFixed(2),
    ]);
  }
  return table(['A long conversation', 'ms near turn 10', 'ms near turn 1,000', 'Ratio'], rows);
}

/** Makes work of a size, and says what the usual size is. */
type Sized = readonly [name: string, usual: number, make: (size: number) => Promise<() => unknown>];

async function started(
  workflow: string,
  config: Config,
  then: (send: (text: string) => unknown) => unknown = () => {},
) {
  const heddle = await projectWith(workflow, config);
  opened.push(heddle);
  return async () => {
    const chat = await heddle.start({ workflow: 'main' });
    await then((text) => chat.send(text));
    if ((await chat.latest()).status !== 'done') throw new Error('The workflow did not end.');
  };
}

const opened: { close(): Promise<void> }[] = [];
const rowsOf = (size: number) => Array.from({ length: size }, (_, id) => ({ id, name: `Item ${id}`, price: id % 90 }));
const listing = (size: number) => ({ tools: { list: tool({ effect: 'read', execute: () => rowsOf(size) }) } });
const SIZED: readonly Sized[] = [
  [
    'Steps of a workflow, parsed',
    100,
    async (size) => () => parseWorkflow('- If `a.b > 1`:\n  - Say "Hello {a.name}."\n'.repeat(size / 2)),
  ],
  [
    'Terms of an expression',
    20,
    (size) => started(`1. Set \`n\` to \`1\`.\n2. Say "{sum([${'n * 2, '.repeat(size)}0])}"`, {}),
  ],
  [
    'Rounds of a loop',
    100,
    (size) =>
      started(
        '1. Call `list()` as `all`.\n2. For each `one` in `all`:\n   - Set `last` to `one.price + 1`.',
        listing(size),
      ),
  ],
  ['Rows of a tool result', 1000, (size) => started('1. Call `list()` as `all`.\n2. Say "{size(all)}"', listing(size))],
  [
    'Characters of a message',
    150,
    (size) =>
      started('1. Ask "Describe the problem." as `description` (text).', {}, (send) =>
        send('The lid came loose. '.repeat(size).slice(0, size)),
      ),
  ],
  [
    'Lines of a transcript file',
    2000,
    async (size) => {
      const file = join(folder, `${size}.jsonl`);
      writeFileSync(file, `${JSON.stringify({ messages: rowsOf(10) })}\n`.repeat(size));
      return () => readJsonLines(file, () => null);
    },
  ],
];

async function growth(): Promise<string> {
  const rows: string[][] = [];
  for (const [name, usual, make] of SIZED) {
    const [small, large] = [await make(usual), await make(usual * 10)];
    await medianOf(20, small);
    await medianOf(3, large);
    const [before, after] = [await medianOf(21, small), await medianOf(9, large)];
    const [less, more] = [await medianOf(5, small, kibibytesOf), await medianOf(5, large, kibibytesOf)];
    const ratios = [before.toFixed(2), (after / before).toFixed(1), less.toFixed(0), (more / less).toFixed(1)];
    rows.push([name, String(usual), ...ratios]);
  }
  for (const heddle of opened) await heddle.close();
  return table(['Growth', 'Usual', 'ms', 'Times as long at ten times', 'KiB', 'Times as much'], rows);
}

async function refusing(): Promise<string> {
  const rows = (await refusals()).map(({ input, ms }) => [input, ms.toFixed(0)]);
  return table([`Refused with ${HEAP_MIB} MiB of heap`, 'ms'], rows);
}

try {
  for (const part of [startUp, longConversation, growth, refusing]) console.log(`${await part()}\n`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
