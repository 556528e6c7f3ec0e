// What a model adds to the local readers, and what it gets past the checks. See docs/understanding.md.
import { createHash } from 'node:crypto';
import { Command } from 'commander';
import { understand } from '../src/agents/understand.ts';
import { wholeNumber } from '../src/cli/options.ts';
import { printJson, table } from '../src/cli/output.ts';
import { readMessage } from '../src/conversation/reading/message.ts';
import type { ModelUsage } from '../src/conversation/usage.ts';
import { isHeddleError } from '../src/errors.ts';
import { showProgress } from '../src/files/progress.ts';
import type { ChatModel } from '../src/models/model.ts';
import { createChatModel } from '../src/models/models.ts';
import { createKnowledge } from '../src/routing/knowledge.ts';
import { createRouter } from '../src/routing/router.ts';
import type { Case } from './reading/case.ts';
import { loadCases } from './reading/cases.ts';
import { mask, type Outcome, outcomeOf, tally } from './reading/score.ts';

const options = new Command('npm run bench:understanding --')
  .description('Reads the public cases with the local readers, and again with a model behind them.')
  .requiredOption('--data <dir>', 'the folder that holds warpp/, sgd/ and nlupp/')
  .option('--model <spec>', 'the chat model; without one, a scripted model that says yes to everything')
  .option('--sample <n>', 'this many cases, from each set in turn and the same each time', wholeNumber())
  .option('--hard', 'only the cases that the local readers do not account for')
  .option('--misses', 'list the wrong cases of the development half')
  .option('--json', 'print the figures as JSON')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ data: string; model?: string; sample?: number; hard?: boolean; misses?: boolean; json?: boolean }>();

/** The worst that a model can do to consent. */
const yesMan: ChatModel = {
  name: 'scripted: always yes',
  chat: async () => ({ text: 'yes', calls: [] }),
  object: async ({ schema }) => schema.parse({ intent: 'yes' }),
};

const empty = { embeddings: false, folder: '.', warn: console.error } as const;
const sources = {
  current: 'task',
  handedOff: false,
  router: createRouter({ ...empty, entries: [] }),
  knowledge: createKnowledge({ ...empty, documents: [] }),
  workflows: new Map(),
};

async function read(each: Case, model: ChatModel | undefined, usage: ModelUsage[]): Promise<Outcome> {
  const { situation } = each;
  const { text, secrets } = mask(each);
  const local = readMessage(text, situation);
  const puzzle = { ...sources, text, local, situation, model, onUsage: (call: ModelUsage) => usage.push(call) };
  const commands = local.rest === '' ? local.commands : await understand(puzzle);
  const outcome = outcomeOf(each, commands, secrets);
  if (options.misses && model && outcome === 'wrong' && each.half === 'development')
    console.error(JSON.stringify({ question: situation.question, text, commands }));
  return outcome;
}

/** Takes from each set in turn, in the order of a hash. */
function sampleOf(cases: readonly Case[]): Case[] {
  const taken = new Map<string, number>();
  return cases
    .map((each) => ({ each, key: createHash('sha256').update(each.id).digest('hex') }))
    .sort((a, b) => a.key.localeCompare(b.key))
    .map(({ each }) => ({ each, round: taken.set(each.set, (taken.get(each.set) ?? 0) + 1).get(each.set) ?? 0 }))
    .sort((a, b) => a.round - b.round)
    .slice(0, options.sample)
    .map(({ each }) => each);
}

try {
  const all = await loadCases(options.data);
  const pool = options.hard ? all.filter((each) => readMessage(mask(each).text, each.situation).rest !== '') : all;
  const cases = sampleOf(pool);
  const model = options.model ? createChatModel(options.model, {}, 'understand') : yesMan;
  const usage: ModelUsage[] = [];
  const results: { set: string; none: Outcome; model: Outcome }[] = [];
  const progress = showProgress('Reading');
  for (const each of cases) {
    results.push({ set: each.set, none: await read(each, undefined, []), model: await read(each, model, usage) });
    progress(results.length, cases.length);
  }
  const rows = [...[...new Set(cases.map(({ set }) => set))].sort(), 'all'].flatMap((set) => {
    const some = results.filter((result) => set === 'all' || result.set === set);
    return (['none', 'model'] as const).map((key) => {
      return { set, model: key === 'none' ? key : model.name, ...tally(some.map((result) => result[key])) };
    });
  });
  const tokens = usage.reduce((sum, call) => sum + call.inputTokens + call.outputTokens, 0);
  const failed = usage.filter((call) => call.error !== undefined).length;
  if (options.json) printJson({ drawnFrom: pool.length, of: all.length, rows, calls: usage.length, failed, tokens });
  else {
    const header = ['Set', 'Model', 'Cases', 'Right', 'Asked again', 'Wrong but accepted'];
    console.log(
      table(
        header,
        rows.map((row) => Object.values(row).map(String)),
      ),
    );
    console.log(`\nDrawn from ${pool.length} of ${all.length} cases.`);
    if (options.model) console.log(`${usage.length} model calls, of which ${failed} failed; ${tokens} tokens.`);
  }
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
