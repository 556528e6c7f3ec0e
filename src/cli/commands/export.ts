import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { shownPath } from '../../files/text.ts';
import { writeText } from '../../files/write.ts';
import { exportDify } from '../../learn/dify/export.ts';
import { findWorkflow } from '../loose-workflows.ts';
import { printLosses } from '../losses.ts';
import { projectFolder, withExamples } from '../options.ts';
import { printJson } from '../output.ts';

/** `heddle export`. */
export function define(command: Command): void {
  withExamples(command, 'heddle export refund_order --format dify --out refund.yml')
    .argument('<workflow>', "the workflow's name or file")
    .addOption(new Option('--format <format>', 'what to write').choices(['dify']).default('dify'))
    .option('--out <file>', 'where to write it (default: standard output)')
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the app and what had no counterpart as JSON')
    .action(async (wanted: string, { out, force = false, json }: { out?: string; force?: boolean; json?: boolean }) => {
      const { workflow, settings } = await findWorkflow(projectFolder(command), wanted);
      const { yaml, losses } = exportDify(workflow, settings);
      if (out !== undefined) writeText(out, yaml, force);
      if (json) return printJson({ file: out, yaml, losses });
      if (out === undefined) process.stdout.write(yaml);
      else console.log(`Wrote ${shownPath(resolve(out))}. In Dify, set TOOLS_URL to where your tools are served.`);
      printLosses('These have no counterpart in Dify:', losses);
    });
}
