import { randomUUID } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import type { CallOutcome } from '../../conversation/calls.ts';
import type { CustomerId } from '../../conversation/state.ts';
import { type JsonObject, own } from '../../json.ts';
import { countTokens } from '../../models/tokens.ts';
import { explainDecision, personalize } from '../../personalize/personalize.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { fetchFacts } from '../../runtime/facts.ts';
import { loadProject, type Project, sourceNamed } from '../../runtime/project.ts';
import { performCall } from '../../tools/perform.ts';
import { printWorkflow } from '../../workflow/print.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { customerIdOf } from '../customer-id.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';

function someText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError("Give the customer's id.");
  return text.trim();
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
  const known = await fetchFacts(workflow, given, { call, now: project.settings.now }).done;
  const { workflow: smaller, tools, decisions } = personalize(workflow, known);
  const text = printWorkflow(smaller);
  return {
    name,
    customerId,
    workflow: text,
    tools,
    decisions,
    failures,
    steps: { before: stepsOf(workflow).length, after: stepsOf(smaller).length },
    tokens: { before: await countTokens(printWorkflow(workflow)), after: await countTokens(text) },
  };
}

function print({ workflow, tools, decisions, steps, tokens }: Awaited<ReturnType<typeof reportOn>>): void {
  const reasons = decisions.map((decision) => `  ${inert(explainDecision(decision))}`);
  const sizes = Object.entries({ Steps: steps, Tokens: tokens }).map(([name, size]) => [name, size.before, size.after]);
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
    .option('--json', 'print the result as JSON')
    .action(async (name: string, options: { customer: string; json?: boolean }) => {
      const project = await loadProject(await loadConfig(projectFolder(command)));
      try {
        const report = await reportOn(project, name, customerIdOf(project, options.customer));
        if (options.json) printJson(report);
        else print(report);
        for (const { tool, message } of report.failures) {
          console.error(inert(`The look-up ${tool} failed, so it stays in the workflow: ${message}`));
        }
        if (report.failures.length > 0) process.exitCode = 1;
      } finally {
        await project.close();
      }
    });
  withExamples(command, 'heddle personalize process_payment --customer 1001 --project examples/support');
}
