import type { Command } from 'commander';
import { rerank } from '../../agents/rerank.ts';
import { HeddleError, messageOf } from '../../errors.ts';
import { loadEnv } from '../../files/env.ts';
import { showProgress } from '../../files/progress.ts';
import { createModels, type ModelsConfig } from '../../models/models.ts';
import { readCases } from '../../routing/cases.ts';
import { measureRouting, type Reranker, type RoutingReport, withChoice } from '../../routing/measure.ts';
import { readRetrievalSet } from '../../routing/retrieval-set.ts';
import { createRouter, type Router, type RouterEntry, type Routing } from '../../routing/router.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { loadProject } from '../../runtime/project.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';

interface Options {
  readonly cases?: string;
  readonly corpus?: string;
  readonly qrels?: string;
  readonly model?: string;
  readonly json?: boolean;
}

const SHOWN_MISSES = 10;

const percent = (share: number | null) => (share === null ? '–' : `${(share * 100).toFixed(1)}%`);

function checkCall(text: string, { cases, corpus, qrels }: Options): void {
  if (text === '' && !cases) throw new HeddleError('Give a request in quotes, or --cases FILE.', 'usage');
  if (text !== '' && cases) throw new HeddleError('Give a request or --cases, not both.', 'usage');
  if (corpus && !cases) throw new HeddleError('--corpus needs its query file. Add --cases FILE.', 'usage');
  if (qrels && !corpus) throw new HeddleError('--qrels judges the entries of a corpus. Add --corpus FILE.', 'usage');
}

/** The router's entries and the cases, from the project or from a corpus. */
async function loadSource(folder: string, { cases, corpus, qrels }: Options) {
  if (corpus && cases) {
    loadEnv(folder);
    const { unjudged, ...set } = readRetrievalSet({ corpus, queries: cases, qrels });
    if (unjudged > 0) console.error(`Queries left out because ${qrels} does not judge them: ${unjudged}.`);
    return { ...set, folder, embeddings: undefined, modelOptions: undefined };
  }
  const config = await loadConfig(folder);
  const project = await loadProject(config);
  await project.close();
  const entries = routableIn(project);
  if (entries.length === 0) {
    throw new HeddleError('The project has no workflow to route to. Add one that is not `internal`.', 'not-found');
  }
  const names = entries.map(({ name }) => name);
  const { embeddings, modelOptions } = config;
  const labelled = cases ? await readCases(cases, names) : undefined;
  return { entries, cases: labelled, folder: project.settings.folder, embeddings, modelOptions };
}

/** A reranker that reports each distinct failure once, and fails the run. */
function rerankerOf(config: ModelsConfig, folder: string, entries: readonly RouterEntry[]): Reranker | undefined {
  const model = createModels(config, folder).for('understand');
  if (!model) return undefined;
  const descriptions = new Map(entries.map(({ name, description, examples }) => [name, description ?? examples[0]]));
  const reported = new Set<string>();
  return (text, names) => {
    const candidates = names.map((name) => ({ name, description: descriptions.get(name) }));
    return rerank(model, text, candidates).catch((error) => {
      if (!reported.has(messageOf(error))) console.error(`A close call was not reranked. ${messageOf(error)}`);
      reported.add(messageOf(error));
      process.exitCode = 1;
      throw error;
    });
  };
}

async function routeOne(router: Router, text: string, reranker: Reranker | undefined) {
  const routing = await router.route(text);
  const names = routing.ranking.map(({ workflow }) => workflow);
  const choice = routing.verdict === 'close' ? await reranker?.(text, names).catch(() => undefined) : undefined;
  return choice === undefined ? { ...routing, reranked: false } : { ...withChoice(routing, choice), reranked: true };
}

function printRouting({ ranking, verdict, reranked }: Routing & { reranked: boolean }): void {
  const outcome = {
    clear: `${reranked ? 'The model chose' : 'Clear:'} ${inert(ranking[0]?.workflow ?? '')}`,
    close: 'A close call: the customer or a model would be asked to choose.',
    none: `${reranked ? 'The model found that nothing' : 'Nothing'} fits. If a workflow should, add this to its examples.`,
  };
  console.log(paint(verdict === 'clear' ? 'green' : 'yellow', outcome[verdict]));
  const rows = ranking.map(({ workflow, score }) => [workflow, score.toFixed(2)]);
  if (rows.length > 0) console.log(`\n${table(['Workflow', 'Score'], rows)}`);
}

function printReport(report: RoutingReport): void {
  const { cases, outOfScope, verdicts, reranked, misses } = report;
  console.log(`Cases: ${cases} (${outOfScope} out of scope)`);
  console.log(`Verdicts: ${verdicts.clear} clear, ${verdicts.close} close, ${verdicts.none} nothing fits`);
  if (reranked.asked > 0) console.log(`Reranked: ${reranked.asked} (${reranked.failed} failed)`);
  console.log(`Accuracy: ${percent(report.accuracy)}`);
  if (outOfScope > 0) console.log(`Out-of-scope recall: ${percent(report.outOfScopeRecall)}`);
  console.log(`Wrong but clear: ${percent(report.wrongButClear)}\n`);
  const atK = report.atK.map(({ k, hitRate, recall, ndcg }) => [k, ...[hitRate, recall, ndcg].map(percent)]);
  console.log(table(['k', 'Hit rate', 'Recall', 'NDCG'], atK));
  if (misses.length === 0) return;
  const rows = misses.slice(0, SHOWN_MISSES).map(({ text, workflows, got, verdict }) => {
    const request = text.length > 60 ? `${text.slice(0, 59)}…` : text;
    return [request, workflows.join(', ') || '(nothing)', got ?? '(nothing)', verdict];
  });
  console.log(`\n${table(['Missed', 'Expected', 'Got', 'Verdict'], rows)}`);
  if (misses.length > rows.length) console.log(`And ${misses.length - rows.length} more, which --json lists.`);
}

/** `heddle route`: ranks the workflows for one request, or measures routing on many. */
export function define(command: Command): void {
  command
    .argument('[text...]', "a customer's request")
    .option('--cases <file>', 'requests with their workflows, as JSON Lines, CSV or TSV; with --corpus, its query file')
    .option('--corpus <file>', "a corpus.tsv to search in place of the project's workflows")
    .option('--qrels <file>', 'which entries of the corpus answer each query')
    .option('--model <spec>', 'let this model rerank close calls')
    .option('--json', 'print JSON')
    .action(async (words: string[], options: Options) => {
      const text = words.join(' ').trim();
      checkCall(text, options);
      const { entries, cases, folder, embeddings, modelOptions } = await loadSource(projectFolder(command), options);
      const reranker = rerankerOf({ model: options.model, modelOptions }, folder, entries);
      const router = createRouter({ entries, embeddings, folder, warn: console.error });
      try {
        if (cases) {
          const report = await measureRouting(router, cases, { rerank: reranker, progress: showProgress('Routing') });
          (options.json ? printJson : printReport)(report);
        } else (options.json ? printJson : printRouting)(await routeOne(router, text, reranker));
      } finally {
        await router.close();
      }
    });
  withExamples(
    command,
    'heddle route "where is my parcel"',
    'heddle route --cases requests.csv --model openai/gpt-4o-mini',
    'heddle route --cases test.query.txt --corpus corpus.tsv --qrels qrels.test.tsv',
  );
}
