import { editDistance } from '../suggest.ts';
import { attempt, byPlace, Fault, type Report, reportTo, WorkflowError } from './diagnostic.ts';
import { MAX_WORKFLOW_LENGTH } from './limits.ts';
import { type Block, readBlocks } from './syntax/blocks.ts';
import { readFrontMatter } from './syntax/front-matter.ts';
import { anchorSequence, roleOf, SPECIAL_HEADINGS } from './syntax/headings.ts';
import { proseOf } from './syntax/prose.ts';
import { type Reading, readSteps } from './syntax/steps.ts';
import type { Diagnostic, Section, Workflow } from './tree.ts';

/** `file` is named in diagnostics, and gives the workflow its default name. */
export interface ParseOptions {
  readonly file?: string;
}

type Part = Pick<Section, 'heading' | 'role'> & { readonly blocks: Block[] };

function checkHeading({ text, at }: Block, parts: readonly Part[], report: Report): void {
  const role = roleOf(text);
  const earlier = role === 'main' ? undefined : parts.find((part) => part.role === role)?.heading;
  if (earlier) report.error(at, 'duplicate', `\`${text}\` already begins on line ${earlier.at.line}. Merge the two.`);
  if (role !== 'main' || text.length > 12) return;
  const words = text.toLowerCase().replace(/^on (?:errors?|fail)$/, 'on failure');
  const meant = Object.values(SPECIAL_HEADINGS).find((title) => editDistance(words, title.toLowerCase()) <= 1);
  if (meant) report.warning(at, 'misspelt-heading', `\`${text}\` is an ordinary section. Did you mean \`${meant}\`?`);
}

function readSections(blocks: readonly Block[], report: Report): Section[] {
  const nextAnchor = anchorSequence();
  const parts: Part[] = [];
  for (const block of blocks) {
    const current = parts.at(-1);
    if (block.kind !== 'heading') {
      if (current) current.blocks.push(block);
      else parts.push({ role: 'main', blocks: [block] });
      continue;
    }
    const { at, text, depth } = block;
    const [anchor, role] = [nextAnchor(text), roleOf(text)];
    if (role === 'main' && current?.heading && current.role !== 'main' && depth > current.heading.depth) {
      // A subheading of a special section does not end it.
      current.blocks.push({ kind: 'code', at, text: `**${text}**` });
      continue;
    }
    checkHeading(block, parts, report);
    parts.push({ heading: { at, text, depth, anchor }, role, blocks: [] });
  }
  return parts.map(({ blocks: own, ...section }) => {
    const reading: Reading = { report, guidance: [], heads: new Map() };
    const steps = readSteps(own, reading);
    return { ...section, steps, ...(reading.guidance.length > 0 && { guidance: reading.guidance }) };
  });
}

function proseSection(lines: readonly string[], first: number): Section {
  const blank = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ''),
  );
  const prose = proseOf(lines.slice(blank).join('\n').trimEnd());
  return { role: 'main', steps: [{ kind: 'open', at: { line: first + blank, column: 1 }, prose }] };
}

function linesOf(markdown: string): string[] {
  const at = { line: 1, column: 1 };
  if (markdown.length > MAX_WORKFLOW_LENGTH) {
    const limit = MAX_WORKFLOW_LENGTH.toLocaleString('en-US');
    throw new Fault(at, 'too-large', `A workflow may have ${limit} characters. Split it, and \`Run\` the parts.`);
  }
  if (markdown.includes('\0')) throw new Fault(at, 'not-text', 'This is not a text file. Save it as plain UTF-8 text.');
  const lines = markdown
    .normalize()
    .replace(/^\ufeff+/, '')
    .split(/\r\n?|[\n\v]/);
  const coloured = lines.findIndex((line) => line.includes('\u001b'));
  if (coloured < 0) return lines;
  const message = "This line holds a terminal's colour codes, which hide its keywords. Remove them.";
  throw new Fault({ line: coloured + 1, column: 1 }, 'not-text', message);
}

/** Parses as much of a workflow as can be read, and says what is wrong with the rest. It never throws. */
export function readWorkflow(
  markdown: string,
  { file }: ParseOptions = {},
): { workflow: Workflow; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics, file);
  const lines = attempt(report, () => linesOf(markdown)) ?? [];
  const { settings, body } = attempt(report, () => readFrontMatter(lines, report)) ?? { body: lines.length };
  const sections = settings?.prose
    ? [proseSection(lines.slice(body), body + 1)]
    : readSections(attempt(report, () => readBlocks(lines.slice(body), body + 1, report)) ?? [], report);
  const workflow: Workflow = {
    name:
      file
        ?.normalize()
        .split(/[\\/]/)
        .at(-1)
        ?.replace(/\.(?:md|markdown|txt)$/i, '') || 'workflow',
    examples: [],
    inputs: [],
    verify: true,
    internal: false,
    prose: false,
    ...settings,
    sections,
    ...(file !== undefined && { file }),
  };
  return { workflow, diagnostics: diagnostics.sort(byPlace) };
}

/** Parses a workflow's Markdown. Throws a `WorkflowError` that lists every mistake, each with its place and fix. */
export function parseWorkflow(markdown: string, options?: ParseOptions): Workflow {
  const { workflow, diagnostics } = readWorkflow(markdown, options);
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new WorkflowError(diagnostics);
  return workflow;
}
