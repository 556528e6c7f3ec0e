import type { Command } from 'commander';
import { isHeddleError } from '../../errors.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { inspectProject } from '../../runtime/project.ts';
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

async function check(folder: string, json: boolean): Promise<void> {
  const project = await inspectProject(await loadConfig(folder));
  await project.close();
  const { workflows, diagnostics, sources } = project;
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  if (errors > 0) process.exitCode = 1;
  if (json) return printJson({ ok: errors === 0, workflows: workflows.length, errors, warnings, diagnostics });

  const faulty = new Set(diagnostics.map(({ file }) => file));
  const lines = new Map(
    [...sources.values()].flatMap(({ workflow: { file }, text }) =>
      faulty.has(file) ? [[file, text.split(/[\n\v]/)]] : [],
    ),
  );
  for (const diagnostic of diagnostics) {
    const source = lines.get(diagnostic.file)?.[diagnostic.line - 1];
    // This one is about the whole project, whatever file it names.
    const shown = source && diagnostic.code !== 'no-verification' ? excerpt(diagnostic, source) : [];
    console.log([inert(formatDiagnostic(diagnostic)), ...shown, ''].join('\n'));
  }
  const found = diagnostics.length > 0 ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}` : 'no mistakes';
  console.log(paint(errors > 0 ? 'red' : 'green', `Checked ${counted(workflows.length, 'workflow')}: ${found}.`));
}

/** `heddle check`. */
export function define(command: Command): void {
  withExamples(command, 'heddle check', 'heddle check --project my-agent --json')
    .option('--json', 'print the findings as JSON')
    .action(async ({ json = false }: { json?: boolean }) => {
      try {
        await check(projectFolder(command), json);
      } catch (error) {
        if (json && isHeddleError(error)) {
          const diagnostics = [{ severity: 'error', code: 'project', message: error.message }];
          printJson({ ok: false, workflows: 0, errors: 1, warnings: 0, diagnostics });
        }
        throw error;
      }
    });
}
