import type { Command } from 'commander';
import { HeddleError, messageOf } from '../../errors.ts';
import { loadEnv } from '../../files/env.ts';
import { showProgress } from '../../files/progress.ts';
import { createModels } from '../../models/models.ts';
import { readCases } from '../../routing/cases.ts';
import { createKnowledge } from '../../routing/knowledge.ts';
import { measureRouting, type RoutingReport, type Settle } from '../../routing/measure.ts';
import { readRetrievalSet } from '../../routing/retrieval-set.ts';
import { createRouter, type Router, type Routing } from '../../routing/router.ts';
import { inspectProject, rejectErrors } from '../../runtime/project.ts';
import { startable } from '../../runtime/reading.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { settleAsFirstMessage } from '../../understanding/first-message.ts';
import { loadConfigOrFolder } from '../loose-workflows.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';

interface Options {
  readonly cases?: string;
  readonly corpus?: string;
  readonly qrels?: string;
  readonly model?: string;
  readonly json?: boolean;
}

/** A corpus comes with no project to say where its customers are. */
const DEFAULT_SETTING = { locale: 'en-US', timeZone: 'UTC', currency: 'USD' };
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
    const workflows = set.entries.map((entry) => ({ ...entry, fields: [] }));
    return {
      ...set,
      workflows,
      documents: [],
      ...DEFAULT_SETTING,
      folder,
      embeddings: undefined,
      modelOptions: undefined,
    };
  }
  const config = await loadConfigOrFolder(folder);
  const project = await inspectProject(config);
  await project.close();
  // Routing calls no tool, so workflows can be tried before their tools exist.
  rejectErrors({ ...project, diagnostics: project.diagnostics.filter(({ code }) => code !== 'unknown-tool') });
  const entries = routableIn(project);
  if (entries.length === 0) {
    throw new HeddleError('The project has no workflow to route to. Add one that is not `internal`.', 'not-found');
  }
  const names = entries.map(({ name }) => name);
  const { embeddings, modelOptions } = config;
  const labelled = cases ? await readCases(cases, names) : undefined;
  const workflows = entries.map((workflow) => startable(project, workflow));
  const { documents, settings } = project;
  const { locale, timeZone, currency } = settings;
  return {
    entries,
    workflows,
    documents,
    cases: labelled,
    locale,
    timeZone,
    currency,
    folder: settings.folder,
    embeddings,
    modelOptions,
  };
}

/** Reports each distinct failure of the model once, and fails the run. */
function reportingFailures(settle: Settle): Settle {
  const reported = new Set<string>();
  return (text, routing) =>
    settle(text, routing).catch((error) => {
      if (!reported.has(messageOf(error))) console.error(`The model did not read a request. ${messageOf(error)}`);
      reported.add(messageOf(error));
      process.exitCode = 1;
      throw error;
    });
}

async function routeOne(router: Router, text: string, settle: Settle | undefined) {
  const routing = await router.route(text);
  const settled = await settle?.(text, routing).catch(() => undefined);
  return { ...(settled ?? routing), reranked: settled !== undefined };
}

function printRouting({ ranking, verdict, nearMiss, reranked }: Routing & { reranked: boolean }): void {
  const outcome = {
    clear: `${reranked ? 'The model chose' : 'Clear:'} ${inert(ranking[0]?.workflow ?? '')}`,
    close: nearMiss
      ? 'A near miss: the customer would be asked. If the first workflow is right, add this to its examples.'
      : 'A close call: the customer would be asked to choose.',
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
  if (reranked.asked > 0) console.log(`Read with the model: ${reranked.asked} (${reranked.failed} failed)`);
  console.log(`Accuracy: ${percent(report.accuracy)}`);
  if (outOfScope > 0) console.log(`Out-of-scope recall: ${percent(report.outOfScopeRecall)}`);
  console.log(`Right and clear: ${percent(report.rightAndClear)}`);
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
    .option('--model <spec>', 'let this model read each request, as it would in a conversation')
    .option('--json', 'print JSON')
    .action(async (words: string[], options: Options) => {
      const text = words.join(' ').trim();
      checkCall(text, options);
      const source = await loadSource(projectFolder(command), options);
      const { entries, workflows, documents, cases, folder, embeddings, modelOptions, locale, timeZone, currency } =
        source;
      const model = createModels({ model: options.model, modelOptions }, folder).for('understand');
      const router = createRouter({ entries, embeddings, folder, warn: console.error });
      const knowledge = createKnowledge({ documents, embeddings, folder, warn: console.error });
      const setting = { locale, timeZone, currency, now: Date.now() };
      const settle = model && reportingFailures(settleAsFirstMessage({ model, workflows, knowledge, setting }));
      try {
        if (cases) {
          const report = await measureRouting(router, cases, { settle, progress: showProgress('Routing') });
          (options.json ? printJson : printReport)(report);
        } else (options.json ? printJson : printRouting)(await routeOne(router, text, settle));
      } finally {
        await Promise.all([router.close(), knowledge.close()]);
      }
    });
  withExamples(
    command,
    'heddle route "where is my parcel"',
    'heddle route --cases requests.csv --model openai/gpt-4o-mini',
    'heddle route --cases test.query.txt --corpus corpus.tsv --qrels qrels.test.tsv',
  );
}
