// Measures routing on public data and at scale. Exits with 1 when a target is missed.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '../src/cli/options.ts';
import { printJson, table } from '../src/cli/output.ts';
import { HeddleError, isHeddleError } from '../src/errors.ts';
import { showProgress } from '../src/files/progress.ts';
import { createChatModel } from '../src/models/models.ts';
import { measureRouting, type RoutingReport } from '../src/routing/measure.ts';
import { createRouter, type Router, type RouterEntry, type Routing } from '../src/routing/router.ts';
import { settleAsFirstMessage } from '../src/understanding/first-message.ts';
import { bm25Router } from './routing/bm25.ts';
import { generatedSet, intentSet, type RoutingSet, SETTING, toolSet } from './routing/sets.ts';

const SETS = ['banking77', 'clinc150', 'stabletoolbench', 'scale'] as const;
const TARGETS = { banking77: 0.87, clinc150: 0.92, stabletoolbench: 0.575, scaleMs: 50 };
const MODEL_TARGETS = { banking77: 0.91, clinc150: 0.96 };

const options = new Command('npm run bench:routing --')
  .option('--data <dir>', 'the folder that holds banking77, clinc150 and stabletoolbench')
  .addOption(new Option('--only <set>', 'one set').choices(SETS))
  .option('--split <name>', 'the file of requests in banking77 and clinc150', 'dev')
  .option('--model <spec>', 'also read each request with this chat model, as a conversation would')
  .option('--sample <n>', 'this many requests of each set, evenly spread', wholeNumber())
  .option('--misses', 'list what the last method got wrong')
  .option('--json', 'print the figures as JSON')
  .parse()
  .opts<{
    data?: string;
    only?: string;
    split: string;
    model?: string;
    sample?: number;
    misses?: boolean;
    json?: boolean;
  }>();

const rows: { set: string; method: string; report: Omit<RoutingReport, 'misses'> }[] = [];
const checks: { target: string; measured: string; met: boolean }[] = [];
const percent = (share: number | null | undefined) => (share == null ? '–' : `${(share * 100).toFixed(1)}%`);
const recallAt5 = (report: Pick<RoutingReport, 'atK'>) => report.atK.find(({ k }) => k === 5)?.recall ?? 0;

async function open(entries: readonly RouterEntry[], embed: boolean): Promise<Router> {
  const router = createRouter({ entries, embeddings: embed ? undefined : false, folder: '.', warn: console.error });
  if (!embed || (await router.embedded()) !== undefined) return router;
  throw new HeddleError('This benchmark needs an embedding model. Check the network and HEDDLE_EMBEDDINGS.');
}

async function measure(set: string, method: string, ...[router, cases, more]: Parameters<typeof measureRouting>) {
  const progress = showProgress(`${set}, ${method}`);
  const { misses, ...report } = await measureRouting(router, cases, { ...more, progress });
  rows.push({ set, method, report });
  return { ...report, misses };
}

async function compareMethods(set: string, { entries, cases: all }: RoutingSet) {
  const size = Math.min(options.sample ?? all.length, all.length);
  const cases = Array.from({ length: size }, (_, at) => all[Math.floor((at * all.length) / size)] ?? []).flat();
  await measure(set, 'BM25', bm25Router(entries), cases);
  await measure(set, 'words', await open(entries, false), cases);
  const router = await open(entries, true);
  const routings = new Map<string, Routing>();
  const route = async (text: string) => {
    const routing = routings.get(text) ?? (await router.route(text));
    routings.set(text, routing);
    return routing;
  };
  const remembering = { route, warm: router.warm };
  const combined = await measure(set, 'combined', remembering, cases);
  const model = options.model ? createChatModel(options.model, {}, 'understand') : undefined;
  const workflows = entries.map((entry) => ({ ...entry, fields: [] }));
  const settle = model && settleAsFirstMessage({ model, workflows, setting: SETTING });
  const read = settle && (await measure(set, 'read by the model', remembering, cases, { settle }));
  await router.close();
  if (options.misses) {
    for (const { text, workflows, got } of (read ?? combined).misses) {
      console.error(`${JSON.stringify(text)}: ${got ?? 'nothing'}, not ${workflows.join(' or ') || 'nothing'}`);
    }
  }
  return { combined, read };
}

async function measureScale() {
  const { entries, cases } = generatedSet();
  const few = { entries: entries.filter((_, at) => at % 1960 === 0), cases: Array(25).fill(cases).flat() };
  const small = await measureRouting(await open(few.entries, false), few.cases);
  console.error(`Words alone, ${few.entries.length} workflows: median ${((small.medianMs ?? 0) * 1000).toFixed(0)} µs`);
  for (const method of ['words', 'combined']) {
    const router = await open(entries, method === 'combined');
    const ms = (await measureRouting(router, cases)).medianMs ?? Number.NaN;
    const target = `10,000 workflows, ${method}: median under ${TARGETS.scaleMs} ms`;
    checks.push({ target, measured: `${ms.toFixed(1)} ms`, met: ms < TARGETS.scaleMs });
    await router.close();
  }
  const changed = entries.map((entry, at) => (at === 0 ? { ...entry, examples: [randomUUID()] } : entry));
  for (const [target, version, expected] of [
    ['Unchanged, it embeds no text again', entries, 0],
    ['With one example changed, it embeds one', changed, 1],
  ] as const) {
    const router = await open(version, true);
    const embedded = await router.embedded();
    checks.push({ target, measured: String(embedded), met: embedded === expected });
    await router.close();
  }
}

async function measureSet(set: (typeof SETS)[number]) {
  if (set === 'scale') return measureScale();
  if (!options.data) throw new HeddleError(`Give --data, the folder that holds ${set}.`, 'usage');
  const [folder, least] = [join(options.data, set), TARGETS[set]];
  if (set === 'stabletoolbench') {
    const recall = recallAt5((await compareMethods(set, await toolSet(folder))).combined);
    checks.push({
      target: `${set}: recall at 5 above ${percent(least)}`,
      measured: percent(recall),
      met: recall > least,
    });
  } else {
    const { combined, read } = await compareMethods(set, await intentSet(folder, options.split));
    for (const [report, goal, how] of [
      [combined, least, 'no chat model'],
      [read, MODEL_TARGETS[set], 'the model'],
    ] as const) {
      if (!report) continue;
      const met = (report.accuracy ?? 0) >= goal && report.reranked.failed === 0;
      checks.push({
        target: `${set}: accuracy of ${percent(goal)} with ${how}`,
        measured: percent(report.accuracy),
        met,
      });
    }
  }
}

function print() {
  const header = [
    'Set',
    'Method',
    'Cases',
    'Top-1',
    'Accuracy',
    'Recall@5',
    'Out of scope',
    'Right and clear',
    'Wrong but clear',
  ];
  const cells = rows.map(({ set, method, report }) => {
    const { cases, top1, accuracy, outOfScopeRecall, rightAndClear, wrongButClear, reranked } = report;
    const shares = [top1, accuracy, recallAt5(report), outOfScopeRecall, rightAndClear, wrongButClear];
    const calls = reranked.asked > 0 ? ` (${reranked.asked} read, ${reranked.failed} failed)` : '';
    return [set, method + calls, cases, ...shares.map(percent)];
  });
  if (rows.length > 0) console.log(`${table(header, cells)}\n`);
  const verdicts = checks.map(({ target, measured, met }) => [target, measured, met ? 'met' : 'MISSED']);
  console.log(table(['Target', 'Measured', ''], verdicts));
}

try {
  for (const set of SETS) if ((options.only ?? set) === set) await measureSet(set);
  if (options.json) printJson({ model: options.model ?? null, rows, checks });
  else print();
  if (checks.some(({ met }) => !met)) process.exitCode = 1;
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = error.code === 'usage' ? 2 : 1;
}
