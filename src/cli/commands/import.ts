import { existsSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { HeddleError } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { readText, shownPath } from '../../files/text.ts';
import { alreadyExists, writeText } from '../../files/write.ts';
import { isDifyApp } from '../../learn/dify/app.ts';
import { importDify } from '../../learn/dify/import.ts';
import type { Loss } from '../../learn/dify/mark.ts';
import { workflowNameOf } from '../../learn/dify/references.ts';
import { importProse } from '../../learn/prose/import.ts';
import { createChatModel } from '../../models/models.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { inspectProject, type Project, pathsOf } from '../../runtime/project.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { formatDiagnostic } from '../../workflow/diagnostic.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { printLosses } from '../losses.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';

const MAX_IMPORT_BYTES = 8 * 1024 * 1024;

interface Options {
  readonly name?: string;
  readonly out?: string;
  readonly model?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

function workflowName(text: string): string {
  if (/^[a-z]\w*$/i.test(text)) return text;
  throw new InvalidArgumentError('Use letters, digits and underscores, and start with a letter.');
}

async function fromProse(project: Project, procedure: string, file: string, name: string, spec: string | undefined) {
  const { config, settings, signatures } = project;
  const model =
    spec === undefined
      ? project.models.for('author')
      : createChatModel(spec, config.modelOptions, 'author', settings.folder);
  const options = {
    name,
    file,
    tools: signatures,
    types: Object.keys(settings.types),
    model,
    progress: showProgress('Importing'),
  };
  const { text, instructions, open } = await importProse(procedure, options);
  const summary = model
    ? `${instructions - open.length} of ${instructions} instructions became exact steps. Read them against the originals, which are quoted above them.`
    : 'No model is set, so every step is open. Give one with --model to make them exact.';
  return {
    text,
    summary,
    losses: open.map(({ line, reason }): Loss => ({ place: `${file}:${line}`, message: reason })),
    listed: model !== undefined,
  };
}

async function importFile(project: Project, from: string, options: Options): Promise<void> {
  const file = shownPath(resolve(from));
  const source = readText(from, MAX_IMPORT_BYTES);
  if (/^(?:%PDF|PK\p{Cc})|\0/u.test(source))
    throw new HeddleError(`${file} is not plain text. Save it as text or Markdown first.`);
  const name = options.name ?? workflowNameOf(parse(from).name);
  const folder =
    pathsOf(project, 'workflows').find((path) => statSync(path).isDirectory()) ??
    join(project.settings.folder, 'workflows');
  const path = resolve(options.out ?? join(folder, `${name}.md`));
  if (!options.force && existsSync(path)) throw alreadyExists(path);
  const dify = /\.ya?ml$/i.test(from) || isDifyApp(source);
  const { text, summary, losses, listed } = dify
    ? { ...importDify(source, { file, name }), summary: '', listed: true }
    : await fromProse(project, source, file, name, options.model);
  const workflow = parseWorkflow(text, { file: shownPath(path) });
  writeText(path, text, options.force ?? false);

  const others = [...project.sources.values()].filter((each) => each.path !== path).map((each) => each.workflow);
  const known = {
    tools: project.signatures,
    types: Object.keys(project.settings.types),
    hasModel: project.models.for('fulfil') !== undefined,
  };
  const diagnostics = checkWorkflows([...others, workflow], known).filter((each) => each.file === workflow.file);
  if (options.json)
    return printJson({ file: workflow.file, name, format: dify ? 'dify' : 'prose', losses, diagnostics });
  console.log(`Wrote ${workflow.file}. ${summary}`.trimEnd());
  if (listed)
    printLosses(
      dify ? 'These did not come over as they are:' : 'These are left open, for a model to carry out:',
      losses,
    );
  if (diagnostics.length > 0)
    console.error(
      inert(['\n`heddle check` finds:', ...diagnostics.map((each) => `  ${formatDiagnostic(each)}`)].join('\n')),
    );
  if (diagnostics.some(({ severity }) => severity === 'error'))
    console.error('\nThe project will not start until those errors are mended.');
}

/** `heddle import`. */
export function define(command: Command): void {
  withExamples(command, 'heddle import refund-policy.txt --model openai/gpt-4o-mini', 'heddle import payment-app.yml')
    .argument('<file>', 'a procedure as text or Markdown, or a Dify app')
    .option('--name <name>', "the workflow's name (default: the file's)", workflowName)
    .option('--out <file>', 'where to write it (default: workflows/NAME.md)')
    .option('--model <spec>', "the model that makes prose exact (default: the project's)")
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the report as JSON')
    .action(async (file: string, options: Options) => {
      const project = await inspectProject(await loadConfig(projectFolder(command)));
      await project.close();
      await importFile(project, file, options);
    });
}
