import { relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { HeddleError, messageOf } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { shownPath } from '../../files/text.ts';
import { writeWorkflows } from '../../learn/files.ts';
import { type LearnedWorkflow, learnWorkflows, type Miss } from '../../learn/learn.ts';
import { type Judgement, judgeWorkflow } from '../../learn/model/judge.ts';
import { propose } from '../../learn/proposals.ts';
import { groupBy } from '../../learn/run.ts';
import { readCatalogue } from '../../learn/transcripts/catalogue.ts';
import { type ChatModel, ModelError } from '../../models/model.ts';
import { createModels } from '../../models/models.ts';
import { inspectProject, type Project, pathsOf } from '../../runtime/project.ts';
import { commandLine } from '../next-command.ts';
import { inert, printJson, table } from '../output.ts';
import { withStore } from '../store.ts';
import { optionalConfig, readRuns, warn } from './inputs.ts';

/** The options of `heddle learn`. */
export interface Options {
  readonly out?: string;
  readonly tools?: readonly string[];
  readonly allow?: readonly string[];
  readonly holdOut?: number;
  readonly model?: string;
  readonly judge?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

type Row = ReturnType<typeof rowOf>;

const SHOWN_PLACES = 20;

function rowOf(
  { name, runs, reproduced, missed, openConditions }: LearnedWorkflow,
  kept: string,
  judgement?: Judgement,
) {
  return {
    name,
    kept,
    learnedFrom: runs.learnedFrom.length,
    heldOut: runs.heldOut.length,
    reproduced,
    missed,
    openConditions,
    judgement,
  };
}

function printMisses(title: string, misses: readonly Miss[]): void {
  if (misses.length === 0) return;
  console.log(`\n${title}`);
  for (const [reason, alike] of [...groupBy(misses, (miss) => miss.reason)].sort(
    ([, a], [, b]) => b.length - a.length,
  )) {
    const more = alike.length > SHOWN_PLACES ? `, and ${alike.length - SHOWN_PLACES} more that --json lists` : '';
    console.log(
      inert(
        `  ${reason}: ${alike
          .slice(0, SHOWN_PLACES)
          .map(({ place }) => place)
          .join(', ')}${more}`,
      ),
    );
  }
}

function printReport(rows: readonly Row[], unused: readonly Miss[], keptAs: string): void {
  const cells = rows.map((row) => [
    row.name,
    row.learnedFrom,
    row.heldOut,
    row.heldOut > 0 ? row.reproduced : '–',
    row.kept,
  ]);
  console.log(table(['Workflow', 'Learned from', 'Held out', 'Reproduced', keptAs], cells));
  const marks = rows.flatMap(({ name, judgement: by }) =>
    by ? [[name, by.consistency, by.accuracy, by.orderAccuracy, by.readability, by.reusability]] : [],
  );
  if (marks.length > 0)
    console.log(`\n${table(['Judged', 'Consistency', 'Accuracy', 'Order', 'Readability', 'Reusability'], marks)}`);
  for (const { name, missed } of rows) printMisses(`Not reproduced by ${name}:`, missed);
  printMisses('In no workflow:', unused);
  for (const { name, openConditions } of rows) {
    for (const line of openConditions)
      console.log(
        `\n${name}, line ${line}: nothing in the runs explains this fork. Write its condition, or a model will have to decide.`,
      );
  }
}

function judged(
  model: ChatModel | undefined,
  { name, text, runs }: LearnedWorkflow,
): Promise<Judgement | undefined> | undefined {
  const [run] = [...runs.heldOut, ...runs.learnedFrom];
  return (
    model &&
    run &&
    judgeWorkflow(model, text, run).catch((error) => {
      if (!(error instanceof ModelError)) throw error;
      warn(`${name} was not judged. ${messageOf(error)}`);
      process.exitCode = 1;
      return undefined;
    })
  );
}

/** Keeps the workflows as drafts in the project's store, and gives their ids. */
function keepDrafts(command: Command, project: Project, workflows: readonly LearnedWorkflow[]): Promise<string[]> {
  const { folder } = project.settings;
  const home =
    pathsOf(project, 'workflows').find((path) => !/\.(?:md|markdown)$/i.test(path)) ?? resolve(folder, 'workflows');
  const offers = workflows.map(({ name, text, runs, reproduced, missed }) => ({
    workflow: name,
    text,
    file: relative(folder, resolve(home, `${name}.md`)).replaceAll(sep, '/'),
    summary: `A new workflow, learned from ${runs.learnedFrom.length} runs`,
    evidence: [
      ...missed.map(({ place, reason }) => ({ place, note: `not reproduced: ${reason}` })),
      ...runs.learnedFrom.map(({ place }) => ({ place, note: 'learned from' })),
    ],
    reproduced: { before: 0, after: reproduced, of: runs.heldOut.length },
  }));
  return withStore(
    command,
    project.config,
    (store) =>
      Promise.all(
        offers.map(async (offer, at) => (await propose(store, offer, workflows[at]?.runs.learnedFrom ?? [])).id),
      ),
    true,
  );
}

/** Learns from files, writes the workflows or keeps them as drafts, and prints how they did. */
export async function learn(files: readonly string[], options: Options, command: Command): Promise<void> {
  const { out, allow, holdOut, force } = options;
  if (files.length === 0)
    throw new HeddleError('Name the transcripts to learn from: heddle learn FILE... --out DIR', 'usage');
  const config = await optionalConfig(command);
  if (!config && out === undefined)
    throw new HeddleError('Add --out DIR. Drafts need a project to be kept in.', 'usage');
  const project = config && (await inspectProject(config));
  await project?.close();
  const models = createModels({ model: options.model, modelOptions: config?.modelOptions }, config?.folder ?? '.');
  const judge = options.judge ? (models.for('judge') ?? project?.models.for('judge')) : undefined;
  if (options.judge && !judge)
    throw new HeddleError('--judge needs a model. Add --model, or set one in the config.', 'usage');

  const catalogue = { ...readCatalogue(options.tools ?? []), ...project?.signatures };
  const read = await readRuns(files, allow);
  const tools = { ...read.tools, ...catalogue };
  // A workflow that called a tool outside the catalogue would not pass `check`.
  const isKnown = (tool: string) => Object.keys(catalogue).length === 0 || Object.hasOwn(catalogue, tool);
  const unknown = new Set(read.runs.flatMap(({ calls }) => calls.flatMap(({ tool }) => (isKnown(tool) ? [] : [tool]))));
  if (unknown.size > 0)
    warn(
      `Calls of these tools are left out, because the catalogue lacks them: ${[...unknown].slice(0, 50).join(', ')}.`,
    );
  const runs = read.runs.map((run) => ({ ...run, calls: run.calls.filter(({ tool }) => isKnown(tool)) }));
  const { locale, timeZone, currency, now } = config ?? {};
  const how = {
    tools,
    locale,
    timeZone,
    currency,
    now,
    warn,
    model: models.for('author'),
    progress: showProgress('Learning'),
  };
  const learned = await learnWorkflows(runs, { ...how, holdOut: holdOut === undefined ? undefined : holdOut / 100 });
  if (learned.workflows.length === 0)
    throw new HeddleError(
      'No run calls a tool that may be used, so there is no workflow to learn. Check the files and --allow.',
    );

  const isInside = project && (out === undefined || pathsOf(project, 'workflows').includes(resolve(out)));
  const verifier = isInside ? project.workflows.find(({ role }) => role) : undefined;
  const workflows = learned.workflows.filter(({ name }) => !verifier || name !== 'verify_customer');
  if (workflows.length < learned.workflows.length) warn(`Verification is left to the project's own ${verifier?.name}.`);
  const kept =
    out !== undefined
      ? writeWorkflows(workflows, out, { force }).map(shownPath)
      : project
        ? await keepDrafts(command, project, workflows)
        : [];
  const rows: Row[] = [];
  for (const [at, workflow] of workflows.entries())
    rows.push(rowOf(workflow, kept[at] ?? '', await judged(judge, workflow)));

  const guessed = Object.entries(learned.tools).filter(([name]) => !Object.hasOwn(tools, name));
  const reads = guessed.flatMap(([name, { effect }]) => (effect === 'write' ? [] : [name]));
  if (reads.length > 0)
    warn(`By their names, these tools are taken to change nothing and get no Confirm: ${reads.join(', ')}.`);
  const listed = rows.map(({ kept: where, ...row }) => ({ ...row, [out === undefined ? 'draft' : 'file']: where }));
  if (options.json)
    return printJson({ runs: read.total, skipped: read.skipped, workflows: listed, unused: learned.unused });
  printReport(rows, learned.unused, out === undefined ? 'Draft' : 'File');
  if (project && out === undefined)
    console.log(`\nRead a draft with \`${commandLine('learn show ID', project.settings.folder)}\`.`);
}
