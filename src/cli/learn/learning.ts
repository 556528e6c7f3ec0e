import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { HeddleError, messageOf } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { shownPath } from '../../files/text.ts';
import { writeWorkflows } from '../../learn/files.ts';
import { type LearnedWorkflow, learnWorkflows } from '../../learn/learn.ts';
import { type Judgement, judgeWorkflow } from '../../learn/model/judge.ts';
import { propose } from '../../learn/proposals.ts';
import { writeRetrievalFiles } from '../../learn/retrieval-files.ts';
import { readCatalogue } from '../../learn/transcripts/catalogue.ts';
import { type ChatModel, ModelError, type Role } from '../../models/model.ts';
import { createModels } from '../../models/models.ts';
import { inspectProject, type Project, pathsOf } from '../../runtime/project.ts';
import type { Store } from '../../store/store.ts';
import { commandLine } from '../next-command.ts';
import { printJson } from '../output.ts';
import { withStore } from '../store.ts';
import { optionalConfig, readRuns, warn } from './inputs.ts';
import { printReport, type Row, rowOf } from './report.ts';

/** The options of `heddle learn`. */
export interface Options {
  readonly out?: string;
  readonly tools?: readonly string[];
  readonly allow?: readonly string[];
  readonly holdOut?: number;
  readonly model?: string;
  readonly sample?: number;
  readonly judge?: boolean | string;
  readonly retrieval?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** A model takes far longer over a workflow than over a customer's message. */
const WRITING_TIME = '10m';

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
  const offerOf = ({ name, text, runs, reproduced, reproducedOwn, missed, leftOut }: LearnedWorkflow) => {
    const path = resolve(home, `${name}.md`);
    const tested =
      runs.heldOut.length > 0
        ? `, and tested on ${runs.heldOut.length} others`
        : '. None was held out, so it was tested on the same';
    return {
      workflow: name,
      text,
      file: relative(folder, path).replaceAll(sep, '/'),
      isTaken: existsSync(path),
      summary: `A new workflow, learned from ${runs.learnedFrom.length} run${runs.learnedFrom.length === 1 ? '' : 's'}${tested}`,
      evidence: [
        ...missed.map(({ place, reason }) => ({ place, note: `not reproduced: ${reason}` })),
        ...runs.learnedFrom.map(({ place }) => ({ place, note: 'learned from' })),
      ],
      leftOut,
      reproduced: { before: 0, after: reproducedOwn ?? reproduced, of: runs.heldOut.length || runs.learnedFrom.length },
    };
  };
  const keep = async (store: Store, workflow: LearnedWorkflow) => {
    const offer = offerOf(workflow);
    const { id, status } = await propose(store, offer, workflow.runs.learnedFrom);
    if (status !== 'open') warn(`The same draft of ${workflow.name} was ${status} before, and stays so.`);
    else if (offer.isTaken)
      warn(`${offer.file} exists, so its draft cannot be accepted. To improve the file, use \`heddle learn refine\`.`);
    return id;
  };
  return withStore(command, project.config, (store) => Promise.all(workflows.map((each) => keep(store, each))), true);
}

/** Learns from files, writes the workflows or keeps them as drafts, and prints how they did. */
export async function learn(files: readonly string[], options: Options, command: Command): Promise<void> {
  const { out, allow, holdOut, sample, retrieval, force } = options;
  if (sample !== undefined && options.model === undefined)
    throw new HeddleError('--sample limits what a model reads. Add --model, or leave it out.', 'usage');
  if (files.length === 0)
    throw new HeddleError('Name the transcripts to learn from: heddle learn FILE... --out DIR', 'usage');
  const config = await optionalConfig(command);
  if (!config && out === undefined)
    throw new HeddleError('Add --out DIR. Drafts need a project to be kept in.', 'usage');
  const project = config && (await inspectProject(config));
  await project?.close();
  const modelOptions = { timeout: WRITING_TIME, ...config?.modelOptions };
  const modelFor = (role: Role, model?: string) =>
    createModels({ model, modelOptions }, config?.folder ?? '.').for(role);
  const judge = options.judge
    ? (modelFor('judge', options.judge === true ? options.model : options.judge) ?? project?.models.for('judge'))
    : undefined;
  if (options.judge && !judge)
    throw new HeddleError('--judge needs a model. Add --model, or set one in the config.', 'usage');

  const catalogue = { ...readCatalogue(options.tools ?? []), ...project?.signatures };
  const read = await readRuns(files, allow);
  // A workflow that called a tool outside the catalogue would not pass `check`.
  const onlyKnownTools = Object.keys(catalogue).length > 0;
  const tools = onlyKnownTools ? catalogue : read.tools;
  const { locale, timeZone, currency, now } = config ?? {};
  const how = {
    tools,
    locale,
    timeZone,
    currency,
    now,
    warn,
    model: modelFor('author', options.model),
    sample,
    onlyKnownTools,
    progress: showProgress('Learning'),
  };
  const learned = await learnWorkflows(read.runs, {
    ...how,
    holdOut: holdOut === undefined ? undefined : holdOut / 100,
  });
  if (learned.workflows.length === 0)
    throw new HeddleError(
      `There is no workflow to learn. Of ${learned.unused[0]?.place}, for one: ${learned.unused[0]?.reason}. Check the files, the tools and --allow.`,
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
  if (retrieval !== undefined)
    warn(
      `Wrote ${writeRetrievalFiles(workflows, retrieval, force)
        .map((path) => shownPath(path))
        .join(', ')}.`,
    );
  const rows: Row[] = [];
  for (const [at, workflow] of workflows.entries())
    rows.push(rowOf(workflow, kept[at] ?? '', await judged(judge, workflow)));

  const guessed = Object.entries(learned.tools).filter(([name]) => !Object.hasOwn(tools, name));
  const reads = guessed.flatMap(([name, { effect }]) => (effect === 'write' ? [] : [name]));
  if (reads.length > 0) warn(`These tools are taken to change nothing and get no Confirm: ${reads.join(', ')}.`);
  const listed = rows.map(({ kept: where, ...row }) => ({ ...row, [out === undefined ? 'draft' : 'file']: where }));
  if (options.json)
    return printJson({ runs: read.total, skipped: read.skipped, workflows: listed, unused: learned.unused });
  printReport(rows, learned.unused, out === undefined ? 'Draft' : 'File');
  if (project && out === undefined)
    console.log(`\nRead a draft with \`${commandLine('learn show ID', project.settings.folder)}\`.`);
}
