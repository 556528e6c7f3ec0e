import { randomUUID } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import { fetchable, personalizeProse, proseBody } from '../../agents/prose-personalizer.ts';
import type { CallOutcome } from '../../conversation/calls.ts';
import type { CustomerId } from '../../conversation/state.ts';
import { type JsonObject, own } from '../../json.ts';
import { countTokens } from '../../models/tokens.ts';
import { explainDecision, type Known, personalize } from '../../personalize/personalize.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { fetchFacts } from '../../runtime/facts.ts';
import { loadProject, type Project, sourceNamed } from '../../runtime/project.ts';
import { performCall } from '../../tools/perform.ts';
import { printWorkflow } from '../../workflow/print.ts';
import { proseOf } from '../../workflow/syntax/prose.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { customerIdOf } from '../customer-id.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';

function someText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError("Give the customer's id.");
  return text.trim();
}

/** The smaller workflow. `note` says what became of prose, for which there are no decisions to list. */
async function shorten(project: Project, workflow: Workflow, known: Known) {
  const { workflow: smaller, tools, decisions } = personalize(workflow, known);
  const byCode = { smaller, tools, decisions, note: undefined, failed: false };
  if (!workflow.prose) return byCode;
  const model = project.models.for('personalize');
  if (!model) return { ...byCode, note: 'Only a model can shorten prose, and none is set. Give one with --model.' };
  let failed = false;
  const view = await personalizeProse(model, proseBody(workflow), known.facts ?? [], project.signatures, {
    onUsage: ({ error }) => {
      failed = error !== undefined;
    },
  });
  if (view.doubt !== undefined) return { ...byCode, note: `The whole procedure is used. ${view.doubt}`, failed };
  const step = { kind: 'open', at: { line: 1, column: 1 }, prose: proseOf(view.text) } as const;
  return {
    ...byCode,
    smaller: { ...workflow, sections: [{ role: 'main', steps: [step] } as const] },
    tools: view.tools,
    note: `${model.name} shortened this prose, and gives no reasons. Compare it with the original.`,
  };
}

async function reportOn(project: Project, name: string, customerId: CustomerId) {
  const { workflow } = sourceNamed(project, name);
  const failures: { tool: string; args: JsonObject; message: string }[] = [];

  async function call(tool: string, args: JsonObject): Promise<CallOutcome> {
    const definition = own(project.tools, tool);
    if (!definition) throw new Error(`${tool} passed check, and does not exist.`);
    const outcome = await performCall(definition, args, {
      idempotencyKey: randomUUID(),
      conversationId: 'personalize',
    });
    if (outcome.status === 'ok') return outcome;
    failures.push({ tool, args, message: outcome.status === 'suspended' ? 'It suspended itself.' : outcome.message });
    return outcome;
  }

  const given = {
    customerId,
    tools: project.signatures,
    workflows: Object.fromEntries(project.workflows.map((each) => [each.name, each])),
    types: Object.keys(project.settings.types),
  };
  const known = await fetchFacts(fetchable(workflow, project.signatures), given, { call, now: project.settings.now })
    .done;
  const { smaller, tools, decisions, note, failed } = await shorten(project, workflow, known);
  const text = printWorkflow(smaller);
  return {
    name,
    customerId,
    workflow: text,
    tools,
    decisions,
    ...(note !== undefined && { note, modelFailed: failed }),
    failures,
    steps: { before: stepsOf(workflow).length, after: stepsOf(smaller).length },
    tokens: { before: await countTokens(printWorkflow(workflow)), after: await countTokens(text) },
  };
}

function print({ workflow, tools, decisions, note, steps, tokens }: Awaited<ReturnType<typeof reportOn>>): void {
  const reasons = (note ? [note] : decisions.map(explainDecision)).map((reason) => `  ${inert(reason)}`);
  // Prose is one step, however long.
  const sizes = Object.entries({ ...(!note && { Steps: steps }), Tokens: tokens }).map(([name, size]) => [
    name,
    size.before,
    size.after,
  ]);
  console.log(inert(workflow));
  console.log(`${paint('bold', 'What was cut, and why')}\n${reasons.join('\n') || '  Nothing was cut.'}\n`);
  console.log(`${paint('bold', 'Tools')}\n  ${inert(tools.join(', ')) || 'None.'}\n`);
  console.log(table(['', 'Before', 'After'], sizes));
}

/** `heddle personalize`. */
export function define(command: Command): void {
  command
    .argument('<workflow>', "the workflow's name")
    .requiredOption('--customer <id>', 'whose facts to look up; no other tool is called', someText)
    .option('--model <spec>', "the model that shortens a prose workflow (default: the project's)")
    .option('--json', 'print the result as JSON')
    .action(async (name: string, options: { customer: string; model?: string; json?: boolean }) => {
      const config = await loadConfig(projectFolder(command));
      const models = { ...config.models, ...(options.model && { personalize: options.model }) };
      const project = await loadProject({ ...config, models });
      try {
        const report = await reportOn(project, name, customerIdOf(project, options.customer));
        if (options.json) printJson(report);
        else print(report);
        for (const { tool, message } of report.failures) {
          console.error(inert(`The look-up ${tool} failed, so it stays in the workflow: ${message}`));
        }
        if (report.failures.length > 0 || report.modelFailed) process.exitCode = 1;
      } finally {
        await project.close();
      }
    });
  withExamples(command, 'heddle personalize process_payment --customer 1001 --project examples/support');
}
