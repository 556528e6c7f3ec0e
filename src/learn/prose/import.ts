import { HeddleError } from '../../errors.ts';
import type { Progress } from '../../files/progress.ts';
import { type ChatModel, ModelError, type ModelRequest } from '../../models/model.ts';
import { inWords } from '../../words.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { variablesOf } from '../../workflow/expression.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Signatures } from '../../workflow/signature.ts';
import type { Section, Step, Steps, Workflow } from '../../workflow/tree.ts';
import { bindingsOf, expressionsOf, stepsOf } from '../../workflow/walk.ts';
import { type Passage, passagesOf } from './passages.ts';
import { type Assignment, translate } from './translate.ts';

/** How many times a model may try one instruction. */
export const MAX_ATTEMPTS = 3;

/** The most instructions in one procedure. */
const MAX_PASSAGES = 300;

const AT = { line: 1, column: 1 };

/** What a procedure is imported into, and by which model. */
export interface ProseOptions {
  readonly name: string;
  /** The file that errors name. */
  readonly file: string;
  readonly tools: Signatures;
  /** The names of the project's own value types. */
  readonly types?: readonly string[];
  /** Without one, every step is left open. */
  readonly model?: ChatModel;
  readonly progress?: Progress;
  readonly onUsage?: ModelRequest['onUsage'];
}

/** A workflow that passes `check`, and the instructions that stay in prose. Their lines are those of the procedure. */
export interface ImportedProse {
  readonly text: string;
  readonly instructions: number;
  readonly open: readonly { readonly line: number; readonly text: string; readonly reason: string }[];
}

/** Matches a tool's name however prose spells it: `pull_up_account`, "[Pull up Account]" or "pullUpAccount". */
function mentionOf(tool: string): RegExp {
  const words = inWords(tool)
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
  const name = words.join('[ _.-]?');
  // A single word such as "refund" is only a tool where it is marked as one.
  const bare = words.length > 1 ? `|(?<![\\p{L}\\p{N}_])${name}(?![\\p{L}\\p{N}_])` : '';
  return new RegExp(`\\[${name}\\](?!\\()|\`${name}\`${bare}`, 'giu');
}

/** The instruction with the tools that it mentions in backticks, so that an open step may use them, and nothing else in them. */
function withToolsNamed(text: string, tools: Signatures): { text: string; names: string[] } {
  const names: string[] = [];
  let marked = text.replaceAll('\0', '');
  for (const tool of Object.keys(tools).sort((a, b) => b.length - a.length)) {
    const replaced = marked.replace(mentionOf(tool), `\0${names.length}\0`);
    if (replaced !== marked) names.push(tool);
    marked = replaced;
  }
  return {
    text: marked.replaceAll('`', "'").replace(/\0(\d+)\0/g, (_, index) => `\`${names[Number(index)]}\``),
    names,
  };
}

function workflowWith(name: string, sections: readonly Section[], description?: string): Workflow {
  return { name, description, examples: [], inputs: [], verify: true, internal: false, prose: false, sections };
}

function errorsIn(sections: readonly Section[], { name, tools, types = [] }: ProseOptions): string[] {
  const { workflow, diagnostics } = readWorkflow(printWorkflow(workflowWith(name, sections)));
  const parsed = diagnostics.filter(({ severity }) => severity === 'error');
  const found = parsed.length > 0 ? parsed : checkWorkflows([workflow], { tools, types, hasModel: true });
  // No rewriting of the steps can mend a tool's own settings.
  const mendable = found.filter(({ code }) => code !== 'unknown-customer-argument');
  return mendable.filter(({ severity }) => severity === 'error').map(({ message }) => message);
}

/** What `check` cannot know: a tool that the instruction names is not called, or later instructions are cut off. */
function omissionsIn(steps: Steps, named: readonly string[], isLast: boolean): string[] {
  const called = new Set(stepsOf(steps).flatMap((step) => (step.kind === 'call' ? [step.tool] : [])));
  const ends = (list: Steps): boolean =>
    list.some(
      (step) =>
        step.kind === 'hand-off' ||
        step.kind === 'stop' ||
        (step.kind === 'if' && !step.branches.at(-1)?.condition && step.branches.every((branch) => ends(branch.steps))),
    );
  return [
    ...named
      .filter((tool) => !called.has(tool))
      .map((tool) => `The instruction names \`${tool}\`, which no step calls.`),
    ...(!isLast && ends(steps) ? ['These steps always end the procedure, and more instructions follow.'] : []),
  ];
}

/** `check` accepts a variable that any step sets, but a model may read one before that step, where it is null. */
function prematureIn(steps: Steps, variables: readonly string[]): string[] {
  const bound = new Set(variables);
  return stepsOf(steps).flatMap((step) => {
    const early = expressionsOf(step)
      .flatMap(variablesOf)
      .filter((name) => !bound.has(name));
    for (const name of bindingsOf(step)) bound.add(name);
    return early.map((name) => `\`${name}\` is read before it has a value. Ask for it first, or put a text in quotes.`);
  });
}

async function makeExact(
  model: ChatModel,
  assignment: Omit<Assignment, 'corrections'>,
  faultsOf: (steps: Steps) => string[],
  onUsage: ProseOptions['onUsage'],
): Promise<Steps | string> {
  const corrections: { reply: string; faults: string[] }[] = [];
  try {
    while (corrections.length < MAX_ATTEMPTS) {
      const { reply, markdown } = await translate(model, { ...assignment, corrections }, onUsage);
      if (markdown === undefined) return 'The model was unsure.';
      if (corrections.some((earlier) => earlier.reply === reply)) break;
      const { workflow, diagnostics } = readWorkflow(markdown);
      const steps = workflow.sections.flatMap((section) => section.steps);
      const unparsed = diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
      const faults = unparsed.length > 0 ? unparsed : faultsOf(steps);
      if (faults.length === 0) return steps;
      corrections.push({ reply, faults: [...new Set(faults)] });
    }
  } catch (error) {
    // A model that cannot be reached would fail for every instruction, and the result would only look like its verdict.
    if (!(error instanceof ModelError) || error.fault === 'unreachable' || error.fault === 'rejected') throw error;
    return `The model gave no usable reply (${error.fault}).`;
  }
  return `The model's steps kept a mistake: ${corrections.at(-1)?.faults[0]}`;
}

function appended(sections: readonly Section[], { heading }: Passage, steps: Steps): Section[] {
  const last = sections.at(-1);
  if (last && heading === undefined) return [...sections.slice(0, -1), { ...last, steps: [...last.steps, ...steps] }];
  // These two headings mean more in a workflow than in prose.
  const text = heading?.replace(/^(finally|on failure)\W*$/i, '$1, do this');
  return [...sections, { role: 'main', steps, heading: text ? { at: AT, text, depth: 2, anchor: '' } : undefined }];
}

/**
 * Turns a procedure in prose into a workflow, one instruction at a time. A model proposes exact steps and is told what
 * `check` finds. An instruction that it is unsure of, or cannot get right, stays as an open step.
 */
export async function importProse(procedure: string, options: ProseOptions): Promise<ImportedProse> {
  const { file, tools, types = [], model } = options;
  const { title, passages } = passagesOf(procedure);
  if (passages.length === 0)
    throw new HeddleError(`${file} holds no instructions. Give a procedure as text or Markdown.`);
  if (passages.length > MAX_PASSAGES)
    throw new HeddleError(
      `${file} has ${passages.length} instructions, and the limit is ${MAX_PASSAGES}. Split it by task.`,
      'too-large',
    );
  let sections: Section[] = [];
  const open: ImportedProse['open'][number][] = [];
  for (const [index, passage] of passages.entries()) {
    options.progress?.(index, passages.length);
    const prose = withToolsNamed(passage.text, tools);
    const bound = sections.flatMap(({ steps }) => stepsOf(steps)).flatMap(bindingsOf);
    const assignment = { instruction: prose.text, tools, types, variables: [...new Set(['customer_id', ...bound])] };
    const faultsOf = (steps: Steps) => [
      ...errorsIn(appended(sections, passage, steps), options),
      ...prematureIn(steps, assignment.variables),
      ...omissionsIn(steps, prose.names, index === passages.length - 1),
    ];
    const exact = model ? await makeExact(model, assignment, faultsOf, options.onUsage) : 'No model is set.';
    const oneLine = prose.text.replace(/\n\s*- /g, '; ');
    if (typeof exact === 'string') {
      open.push({ line: passage.line, text: passage.text.replace(/\n.*/s, ''), reason: exact });
      const stepWith = (text: string): Step => ({ kind: 'open', at: AT, prose: { ...prose, text } });
      // A sub-item that looks like a broken exact step is harmless once it is part of a sentence.
      const nested = appended(sections, passage, [stepWith(prose.text)]);
      sections = errorsIn(nested, options).length === 0 ? nested : appended(sections, passage, [stepWith(oneLine)]);
    } else {
      const quoting = exact.map((step, at) => (at === 0 ? { ...step, guidance: [`> ${oneLine}`] } : step));
      sections = appended(sections, passage, quoting);
    }
  }
  options.progress?.(passages.length, passages.length);
  return { text: printWorkflow(workflowWith(options.name, sections, title)), instructions: passages.length, open };
}
