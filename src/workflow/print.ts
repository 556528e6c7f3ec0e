import { showDuration } from '../values/duration.ts';
import { Fault } from './diagnostic.ts';
import { anchorSequence, SPECIAL_HEADINGS } from './syntax/headings.ts';
import { printAsked, printBranch, printStep } from './syntax/print-step.ts';
import { isConditional, OTHERWISE } from './syntax/prose.ts';
import { fenceOf, looksStructural } from './syntax/skeleton.ts';
import { quoteString } from './syntax/text.ts';
import { classify } from './syntax/typos.ts';
import type { Section, Step, StepOf, Steps, Workflow } from './tree.ts';
import { stepsOf } from './walk.ts';

export { printStep };

/** A list item to be printed. */
interface Entry {
  readonly text: string;
  readonly guidance?: readonly string[] | undefined;
  /** The rest of an open step, as it is. */
  readonly below?: readonly string[];
  readonly children?: readonly Entry[];
}

/** Old anchors to new ones: they change when a heading that was repeated is gone. */
type Anchors = ReadonlyMap<string, string>;

const NOTHING: Entry = { text: 'Do nothing.' };

function scalar(text: string): string {
  const plain = /^\p{L}[\p{L}\p{N}_ ,.;'’?!()/$%&+-]*$/u.test(text) && !/ $|^(?:true|false|null)$/i.test(text);
  return plain ? text : quoteString(text);
}

function frontMatter(workflow: Workflow): string {
  const { name, title, description, examples, inputs, verify, internal, role, prose } = workflow;
  const lines = [
    `name: ${scalar(name)}`,
    title && `title: ${scalar(title)}`,
    description && `description: ${scalar(description)}`,
    examples.length > 0 && ['examples:', ...examples.map((example) => `  - ${scalar(example)}`)].join('\n'),
    inputs.length > 0 && `inputs: [${inputs.join(', ')}]`,
    !verify && 'verify: false',
    internal && 'internal: true',
    role && `role: ${role}`,
    prose && 'prose: true',
  ];
  return ['---', ...lines.filter(Boolean), '---'].join('\n');
}

/** A paragraph's lines, with a backslash before any that would be read as something else. */
function paragraph(text: string, aboveList: boolean): string[] {
  const lines = text.trim().split(/\r\n?|\n/);
  const fence = fenceOf(lines[0] ?? '');
  if (fence && lines.length > 1 && lines.at(-1)?.trim().startsWith(fence)) return lines;
  const quoted = lines[0]?.startsWith('>');
  return lines.map((padded, index) => {
    const line = padded.trim();
    const misread = looksStructural(line) || line.startsWith('\\') || (line.startsWith('>') && !quoted);
    return misread || (index === 0 && aboveList && isConditional(text)) ? `\\${line}` : line;
  });
}

/** Whether an open step's first line would be read back as just that. */
function readsAsOpen(text: string, nests: boolean, previous: Step | undefined): boolean {
  if (/^(?:\\|\[[ xX]\]\s|<!--|[-*_\s]*$)/.test(text) || (previous?.kind === 'if' && OTHERWISE.test(text)))
    return false;
  const head = classify({ text, at: { line: 1, column: 1 } });
  if (head instanceof Fault || head.kind !== 'branch') return !(head instanceof Fault) && head.kind === 'prose';
  return head.prose !== undefined && (nests ? !head.otherwise : !/:[*_]*$/.test(text));
}

function openEntry(step: StepOf<'open'>, previous: Step | undefined): Entry {
  const text = printStep(step);
  const [, ...below] = step.prose.text.trim().split(/\r\n?|\n/);
  const nests = below.some((line) => looksStructural(line.trim()));
  return { text: readsAsOpen(text, nests, previous) ? text : `\\${text}`, below };
}

function entriesOf(steps: Steps, anchors: Anchors): Entry[] {
  const block = (text: string, nested: Steps): Entry => ({
    text,
    children: nested.length > 0 ? entriesOf(nested, anchors) : [NOTHING],
  });
  function own(step: Step, previous: Step | undefined): Entry[] {
    if (step.kind === 'open') return [openEntry(step, previous)];
    if (step.kind === 'go-to')
      return [{ text: printStep({ ...step, anchor: anchors.get(step.anchor) ?? step.anchor }) }];
    if (step.kind === 'repeat' || step.kind === 'for-each') return [block(printStep(step), step.steps)];
    if (step.kind === 'if') {
      return step.branches.map((branch, index) => {
        const entry = block(printBranch(branch, index === 0), branch.steps);
        // With only prose under it, a lone open condition would be read back as one open step.
        const allProse = step.branches.length === 1 && branch.prose && !branch.steps.some(hasExact);
        return allProse && branch.steps.length > 0
          ? { ...entry, children: [...(entry.children ?? []), NOTHING] }
          : entry;
      });
    }
    const children: Entry[] =
      step.kind === 'ask' && step.grouped ? step.fields.map((field) => ({ text: printAsked(field) })) : [];
    if (step.kind === 'confirm' && step.onDeclined) children.push(block('If declined:', step.onDeclined));
    if (step.kind === 'ask-team' && step.timeout)
      children.push(block(`If nobody answers in ${showDuration(step.timeout.ms)}:`, step.timeout.steps));
    if ('onFailure' in step && step.onFailure) children.push(block('If it fails:', step.onFailure));
    return [{ text: printStep(step), children }];
  }
  return steps.flatMap((step, index) =>
    own(step, steps[index - 1]).map((entry, arm) => (arm === 0 ? { ...entry, guidance: step.guidance } : entry)),
  );
}

function hasExact(step: Step): boolean {
  if (step.kind !== 'if') return step.kind !== 'open';
  return step.branches.some(({ condition, steps }) => condition || steps.length === 0 || steps.some(hasExact));
}

function write(entries: readonly Entry[], indent: string, marker: () => string, lines: string[]): void {
  const add = (prefix: string, own: readonly string[]) => {
    for (const line of own) lines.push(line === '' ? '' : prefix + line);
  };
  for (const { text, guidance = [], below = [], children = [] } of entries) {
    guidance.forEach((words, index) => {
      if (lines.length > 0 && lines.at(-1) !== '') lines.push('');
      add(indent, [...paragraph(words, index === guidance.length - 1), '']);
    });
    const mark = marker();
    const inner = indent + ' '.repeat(mark.length);
    lines.push(indent + mark + text);
    add(inner, below);
    write(children, inner, () => '- ', lines);
  }
}

function titleOf({ heading, role }: Section): string | undefined {
  return heading?.text.replace(/[\n\r]/g, ' ') ?? (role === 'main' ? undefined : SPECIAL_HEADINGS[role]);
}

function printSections(sections: readonly Section[]): string[] {
  const nextAnchor = anchorSequence();
  const anchors = new Map<string, string>();
  for (const { heading } of sections) if (heading) anchors.set(heading.anchor, nextAnchor(heading.text));
  let number = 0;
  let specialDepth = 6;
  return sections.flatMap((section) => {
    const main = section.role === 'main';
    const title = titleOf(section);
    const depth = Math.min(section.heading?.depth ?? 2, main ? specialDepth : 6);
    specialDepth = main ? 6 : depth;
    const lines: string[] = [];
    write(entriesOf(section.steps, anchors), '', () => (main ? `${++number}. ` : '- '), lines);
    return [
      title === undefined ? '' : `${'#'.repeat(depth)} ${title}${/(?:^|\s)#+$/.test(title) ? ' #' : ''}`.trim(),
      lines.join('\n'),
      ...(section.guidance ?? []).map((words) => paragraph(words, false).join('\n')),
    ];
  });
}

/** A workflow as tidy Markdown, with its steps renumbered. Parsing the result gives the same workflow. */
export function printWorkflow(workflow: Workflow): string {
  const body = workflow.prose
    ? stepsOf(workflow).map((step) => (step.kind === 'open' ? step.prose.text : printStep(step)))
    : printSections(workflow.sections);
  return `${[frontMatter(workflow), ...body].filter((part) => part !== '').join('\n\n')}\n`;
}
