import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HeddleError } from '../errors.ts';
import { readText, shownPath } from '../files/text.ts';
import { filesUnder } from '../files/tree.ts';
import type { Models } from '../models/model.ts';
import { createModels } from '../models/models.ts';
import type { KnowledgeDocument } from '../routing/knowledge.ts';
import { suggest } from '../suggest.ts';
import { signaturesOf } from '../tools/signatures.ts';
import type { Tools } from '../tools/tool.ts';
import { checkWorkflows } from '../workflow/check.ts';
import { byPlace, reportTo, WorkflowError } from '../workflow/diagnostic.ts';
import { readWorkflow } from '../workflow/parse.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Diagnostic, Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { type Config, type Settings, settingsOf } from './config.ts';

/** A workflow with the text that it came from. */
export interface Source {
  readonly workflow: Workflow;
  readonly text: string;
  readonly path: string;
  /** Identifies this version of it. */
  readonly hash: string;
}

/** What a project's Markdown files hold. */
export interface Contents {
  /** By name. */
  readonly sources: ReadonlyMap<string, Source>;
  readonly workflows: readonly Workflow[];
  readonly documents: readonly KnowledgeDocument[];
  /** All that parsing and `check` found, in order of place. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A config with its files read and its tools connected. */
export interface Project extends Contents {
  readonly config: Config;
  readonly settings: Settings;
  readonly tools: Tools;
  readonly signatures: Signatures;
  readonly models: Models;
  /** Disconnects from the tools' sources. */
  close(): Promise<void>;
}

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** The folders and files that hold a project's workflows, or its knowledge. A default folder may be absent. */
export function pathsOf(
  { config, settings }: Pick<Project, 'config' | 'settings'>,
  key: 'workflows' | 'knowledge',
): string[] {
  const paths = [config[key] ?? key].flat().map((path) => resolve(settings.folder, path));
  return config[key] === undefined ? paths.filter((path) => existsSync(path)) : paths;
}

/** Reads and checks a project's workflows and knowledge as they are now. */
export function readContents(project: Omit<Project, keyof Contents | 'close'>): Contents {
  const { settings, signatures, models } = project;
  const files = (key: 'workflows' | 'knowledge') => [
    ...new Set(pathsOf(project, key).flatMap((path) => filesUnder(path, /\.(md|markdown)$/i))),
  ];
  const read = files('workflows').map((path) => {
    const text = readText(path, MAX_FILE_BYTES);
    return { path, text, ...readWorkflow(text, { file: shownPath(path) }) };
  });
  const workflows = read.map(({ workflow }) => workflow);
  const parsed = read.flatMap((each) => each.diagnostics);
  // The tree of a file with a parse error is partial, and checking it would find mistakes that are not there.
  const partial = new Set(parsed.flatMap(({ severity, file }) => (severity === 'error' ? [file] : [])));
  const found = checkWorkflows(workflows, {
    tools: signatures,
    types: Object.keys(settings.types),
    hasModel: models.for('fulfil') !== undefined,
  });
  const sources = read.map(({ workflow, text, path }): [string, Source] => {
    const hash = createHash('sha256').update(`${workflow.name}\n${text}`).digest('hex').slice(0, 20);
    return [workflow.name, { workflow, text, path, hash }];
  });
  return {
    sources: new Map(sources),
    workflows,
    documents: files('knowledge').map((path) => ({ file: shownPath(path), text: readText(path, MAX_FILE_BYTES) })),
    diagnostics: [...parsed, ...found.filter(({ file }) => !partial.has(file))].sort(byPlace),
  };
}

const verifies = (workflow: Workflow) =>
  workflow.role === 'verify' && stepsOf(workflow).some(({ kind }) => kind === 'mark-verified');
const isEmpty = (workflow: Workflow) =>
  stepsOf(workflow).every((step) => step.kind === 'open' && step.prose.text.trim() === '');

/**
 * A running project's files as they are now. Editors empty or delete a file on the way to saving it, so an edit that
 * takes away verification, or all the steps of a workflow, is an error.
 */
export function rereadContents(project: Project): Contents {
  const contents = readContents(project);
  const { workflows, diagnostics } = contents;
  const faulty = new Set(diagnostics.flatMap(({ severity, file }) => (severity === 'error' ? [file] : [])));
  const byFile = new Map(workflows.map((workflow) => [workflow.file, workflow]));
  const losses: Diagnostic[] = [];
  for (const before of project.workflows.filter(({ file }) => !faulty.has(file))) {
    const report = reportTo(losses, before.file);
    const now = byFile.get(before.file);
    if (verifies(before) && !workflows.some(verifies)) {
      const remedy = 'Restore this file, with `role: verify` and `Mark as verified.`, or restart if that is meant.';
      report.error(
        { line: 1, column: 1 },
        'verification-dropped',
        `After this edit nobody could be verified. ${remedy}`,
      );
    } else if (now && isEmpty(now) && !isEmpty(before))
      report.error(
        { line: 1, column: 1 },
        'emptied',
        'This workflow has no steps left. Restore them, or delete the file.',
      );
  }
  return { ...contents, diagnostics: [...diagnostics, ...losses].sort(byPlace) };
}

/** Throws a `WorkflowError` if `check` has found an error. */
export function rejectErrors({ diagnostics }: Contents): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new WorkflowError(errors);
}

async function connectTools(config: Config, folder: string): Promise<Pick<Project, 'tools' | 'close'>> {
  const own = config.tools ?? {};
  if (!config.toolSources?.length) return { tools: own, close: async () => {} };
  const { openToolSources } = await import('../tools/sources.ts');
  const { tools, close } = await openToolSources(config.toolSources, folder);
  const clash = Object.keys(tools).find((name) => Object.hasOwn(own, name));
  if (clash === undefined) return { tools: { ...tools, ...own }, close };
  await close();
  throw new HeddleError(
    `The config: \`${clash}\` is both in \`tools\` and in one of \`toolSources\`. Rename one, or leave it out of the source.`,
  );
}

/** A project, whatever `check` finds in its workflows. Close it when done. */
export async function inspectProject(config: Config): Promise<Project> {
  const settings = settingsOf(config);
  const models = createModels({ ...config, warn: settings.warn }, settings.folder);
  const { tools, close } = await connectTools(config, settings.folder);
  try {
    const base = { config, settings, tools, signatures: signaturesOf(tools), models };
    return { ...base, ...readContents(base), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A project whose workflows pass `check`. Close it when done. */
export async function loadProject(config: Config): Promise<Project> {
  const project = await inspectProject(config);
  try {
    rejectErrors(project);
  } catch (error) {
    await project.close();
    throw error;
  }
  return project;
}

/** A project's workflow by name, or an error that says which there are. */
export function sourceNamed({ sources }: Contents, name: string): Source {
  const source = sources.get(name);
  if (source) return source;
  throw new HeddleError(`There is no workflow \`${name}\`. ${suggest(name, sources.keys())}`, 'not-found');
}

/** Whether a project proves claims itself. If not, its only customers are those whom its application has signed in. */
export function hasVerification({ workflows }: Pick<Contents, 'workflows'>): boolean {
  return workflows.some(({ role }) => role === 'verify');
}
