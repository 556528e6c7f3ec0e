import { type Command, Option } from 'commander';
import { graphOf, mermaidOf, outlineOf } from '../../workflow/diagram.ts';
import { findWorkflow } from '../loose-workflows.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';

const FORMATS = { outline: outlineOf, mermaid: mermaidOf };

/** `heddle show`. Only a mistake in the text of the workflow itself stops it, so a draft can be drawn. */
export function define(command: Command): void {
  withExamples(command, 'heddle show refund_order', 'heddle show refund_order --format mermaid > refund.mmd')
    .argument('<workflow>', "the workflow's name or file")
    .addOption(new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('outline'))
    .option('--json', 'print its settings, nodes and edges as JSON')
    .action(async (wanted: string, { format, json }: { format: keyof typeof FORMATS; json?: boolean }) => {
      const { workflow } = await findWorkflow(projectFolder(command), wanted);
      const { sections: _sections, at: _at, ...settings } = workflow;
      if (json) printJson({ ...settings, ...graphOf(workflow) });
      else console.log(inert(FORMATS[format](workflow)).trimEnd());
    });
}
