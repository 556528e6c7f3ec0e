import { parse, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { HeddleError } from '../../errors.ts';
import { readText, shownPath } from '../../files/text.ts';
import { checkFree, writeTogether } from '../../files/write-together.ts';
import { isDifyApp } from '../../learn/dify/app.ts';
import { importDify } from '../../learn/dify/import.ts';
import type { Loss } from '../../learn/dify/mark.ts';
import { workflowNameOf } from '../../learn/dify/references.ts';
import { importProse } from '../../learn/prose/import.ts';
import type { ProseOptions } from '../../learn/prose/options.ts';
import type { ChatModel } from '../../models/model.ts';
import { createChatModel } from '../../models/models.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { inspectProject, type Project } from '../../runtime/project.ts';
import { checkAdded, describeProject, pathFor } from '../import/destination.ts';
import { importWholePolicy } from '../import/policy.ts';
import { locateRules, printFindings, printRules } from '../import/report.ts';
import { printLosses } from '../losses.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';

const MAX_IMPORT_BYTES = 8 * 1024 * 1024;

/** A plan or a whole workflow takes far longer than a reply to a customer. */
const DEFAULT_TIMEOUT = '10m';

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

function chooseAuthor({ config, settings }: Project, given: string | undefined): ChatModel | undefined {
  const spec = given ?? config.models?.author ?? config.model;
  const options = { ...config.modelOptions, timeout: config.modelOptions?.timeout ?? DEFAULT_TIMEOUT };
  return spec ? createChatModel(spec, options, 'author', settings.folder) : undefined;
}

async function fromProse(procedure: string, options: ProseOptions) {
  const { text, open, rules } = await importProse(procedure, options);
  const why = options.model
    ? `Every step is left open. ${open[0]?.reason}`
    : 'No model is set, so every step is open. Give one with --model to make them exact.';
  return {
    text,
    rules,
    summary: rules.length === 0 && open.length > 0 ? why : '',
    losses: open.map(({ line, reason }): Loss => ({ place: `${options.file}:${line}`, message: reason })),
  };
}

async function importFile(project: Project, from: string, options: Options): Promise<void> {
  const { force = false, json = false } = options;
  const file = shownPath(resolve(from));
  const source = readText(from, MAX_IMPORT_BYTES);
  if (/^(?:%PDF|PK\p{Cc})|\0/u.test(source))
    throw new HeddleError(`${file} is not plain text. Save it as text or Markdown first.`);
  const name = options.name ?? workflowNameOf(parse(from).name);
  const dify = /\.ya?ml$/i.test(from) || isDifyApp(source);
  const model = dify ? undefined : chooseAuthor(project, options.model);
  if (model && options.name === undefined && options.out === undefined)
    return importWholePolicy(project, source, { file, name, model, force, json });

  const path = resolve(options.out ?? pathFor(project, 'workflows', name));
  checkFree([path], force);
  const { text, summary, losses, rules } = dify
    ? { ...importDify(source, { file, name }), summary: '', rules: [] }
    : await fromProse(source, { ...describeProject(project), name, file, model });
  const files = new Map([[path, text]]);
  const diagnostics = checkAdded(project, files);
  writeTogether(files, force);

  const located = locateRules(rules, (each) => shownPath(each === name ? path : pathFor(project, 'workflows', each)));
  const format = dify ? 'dify' : 'prose';
  if (json) return printJson({ file: shownPath(path), name, format, rules: located, losses, diagnostics });
  console.log(inert(`Wrote ${shownPath(path)}. ${summary}`.trimEnd()));
  printRules(located, file);
  if (dify) printLosses('These did not come over as they are:', losses);
  printFindings(diagnostics);
}

/** `heddle import`. */
export function define(command: Command): void {
  withExamples(
    command,
    'heddle import policy.md --model openai/gpt-5',
    'heddle import refunds.txt --name refund_order',
    'heddle import payment-app.yml',
  )
    .argument('<file>', 'a policy or a procedure as text or Markdown, or a Dify app')
    .option('--name <name>', 'make it one workflow, with this name', workflowName)
    .option('--out <file>', 'make it one workflow, in this file (default: workflows/NAME.md)')
    .option('--model <spec>', "the model that makes prose exact (default: the project's)")
    .option('--force', 'replace files that exist')
    .option('--json', 'print the report as JSON')
    .action(async (file: string, options: Options) => {
      const project = await inspectProject(await loadConfig(projectFolder(command)));
      await project.close();
      await importFile(project, file, options);
    });
}
