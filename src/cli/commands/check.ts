import type { Command } from 'commander';
import { isHeddleError } from '../../errors.ts';
import { ROLES } from '../../models/model.ts';
import type { Probe } from '../../models/probe.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { inspectProject, type Project } from '../../runtime/project.ts';
import { formatDiagnostic } from '../../workflow/diagnostic.ts';
import type { Diagnostic } from '../../workflow/tree.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson } from '../output.ts';

/** How much of a long line is shown on each side of a mistake. */
const CONTEXT = 80;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A diagnostic's line of source, with a caret under its column. */
function excerpt({ line, column, severity }: Diagnostic, source: string): string[] {
  const [from, to] = [Math.max(0, column - 1 - CONTEXT), column - 1 + CONTEXT];
  const before = inert((from > 0 ? '…' : '') + source.slice(from, column - 1));
  const after = inert(source.slice(column - 1, to) + (source.length > to ? '…' : ''));
  const caret = before.replace(/[^\t]/gu, ' ') + paint(severity === 'error' ? 'red' : 'yellow', '^');
  return [`  ${line} | ${before}${after}`, `  ${' '.repeat(String(line).length)} | ${caret}`];
}

async function tryModels(project: Project): Promise<readonly Probe[]> {
  const [{ probeModels }, { teamModelsOf }] = await Promise.all([
    import('../../models/probe.ts'),
    import('../../team/roster.ts'),
  ]);
  const { model, models, modelOptions: options } = project.config;
  const byRole = ROLES.flatMap((role) => {
    const spec = models?.[role] ?? model;
    return spec ? [{ role, spec, options }] : [];
  });
  return probeModels([...byRole, ...teamModelsOf(project)]);
}

const works = ({ requests }: Probe) => requests.every(({ ok }) => ok);

function printProbes(probes: readonly Probe[]): void {
  for (const { model, roles, requests } of probes) {
    console.log(inert(`\n${model}, for ${roles.join(', ')}`));
    for (const { kind, ms, error } of requests) {
      const outcome =
        error === undefined ? `${paint('green', 'works')} (${ms} ms)` : `${paint('red', 'fails')}: ${inert(error)}`;
      console.log(`  ${kind.padEnd(5)}  ${outcome}`);
    }
  }
  const failing = probes.filter((probe) => !works(probe)).length;
  if (probes.length === 0) console.log('No model is set, so none was tried. Set `model` in the config to use one.');
  else if (failing === 0)
    console.log(paint('green', `\nTried ${counted(probes.length, 'model')}: every request worked.`));
  else console.log(paint('red', `\nTried ${counted(probes.length, 'model')}: ${failing} failed.`));
}

interface Options {
  readonly json?: boolean;
  readonly models?: boolean;
}

async function check(folder: string, options: Options): Promise<void> {
  const project = await inspectProject(await loadConfig(folder));
  await project.close();
  const { workflows, diagnostics, sources } = project;
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  const models = options.models ? await tryModels(project) : undefined;
  const ok = errors === 0 && (models ?? []).every(works);
  if (!ok) process.exitCode = 1;
  if (options.json) return printJson({ ok, workflows: workflows.length, errors, warnings, diagnostics, models });

  const faulty = new Set(diagnostics.map(({ file }) => file));
  const lines = new Map(
    [...sources.values()].flatMap(({ workflow: { file }, text }) =>
      faulty.has(file) ? [[file, text.split(/[\n\v]/)]] : [],
    ),
  );
  for (const diagnostic of diagnostics) {
    const source = lines.get(diagnostic.file)?.[diagnostic.line - 1];
    const shown = source ? excerpt(diagnostic, source) : [];
    console.log([inert(formatDiagnostic(diagnostic)), ...shown, ''].join('\n'));
  }
  const found = diagnostics.length > 0 ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}` : 'no mistakes';
  console.log(paint(errors > 0 ? 'red' : 'green', `Checked ${counted(workflows.length, 'workflow')}: ${found}.`));
  if (models) printProbes(models);
}

/** `heddle check`. */
export function define(command: Command): void {
  withExamples(command, 'heddle check', 'heddle check --models', 'heddle check --project my-agent --json')
    .option('--json', 'print the findings as JSON')
    .option('--models', 'also send each model one small request of each kind, and say what works')
    .action(async (options: Options) => {
      try {
        await check(projectFolder(command), options);
      } catch (error) {
        if (options.json && isHeddleError(error)) {
          const diagnostics = [{ severity: 'error', code: 'project', message: error.message }];
          printJson({ ok: false, workflows: 0, errors: 1, warnings: 0, diagnostics });
        }
        throw error;
      }
    });
}
