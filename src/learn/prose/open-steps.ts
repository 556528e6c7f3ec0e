import { HeddleError } from '../../errors.ts';
import { inWords } from '../../words.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Signatures } from '../../workflow/signature.ts';
import type { Section, Step, Workflow } from '../../workflow/tree.ts';
import type { ProseOptions } from './options.ts';
import { type Passage, passagesOf } from './passages.ts';

/** The most instructions in one procedure. */
const MAX_PASSAGES = 300;

const AT = { line: 1, column: 1 };

/**
 * Matches a tool where prose marks it as one, as in "[Pull up Account]", or spells it as no word is spelt. "The order
 * status" and "a refund" are nouns, whatever the tools are called.
 */
function mentionOf(tool: string): RegExp {
  const words = inWords(tool).split(' ');
  const name = words.join('[ _.-]?');
  const bare = words.length > 1 ? `|(?<![\\p{L}\\p{N}_])${tool}(?![\\p{L}\\p{N}_])` : '';
  return new RegExp(`\\[${name}\\](?!\\()|\`(?:${name}|${tool})\`${bare}`, 'giu');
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

function print(name: string, sections: readonly Section[], description?: string): string {
  const settings: Omit<Workflow, 'name' | 'sections'> = {
    examples: [],
    inputs: [],
    verify: true,
    internal: false,
    prose: false,
  };
  return printWorkflow({ ...settings, name, description, sections });
}

function openStep({ text }: Passage, tools: Signatures): Step {
  const prose = withToolsNamed(text, tools);
  const nested: Step = { kind: 'open', at: AT, prose };
  const { diagnostics } = readWorkflow(print('step', [{ role: 'main', steps: [nested] }]));
  if (diagnostics.every(({ severity }) => severity !== 'error')) return nested;
  // A sub-item that looks like a broken exact step is harmless once it is part of a sentence.
  return { ...nested, prose: { ...prose, text: prose.text.replace(/\n\s*- /g, '; ') } };
}

function appended(sections: readonly Section[], { heading }: Passage, step: Step): Section[] {
  const last = sections.at(-1);
  if (last && heading === undefined) return [...sections.slice(0, -1), { ...last, steps: [...last.steps, step] }];
  // These two headings mean more in a workflow than in prose.
  const text = heading?.replace(/^(finally|on failure)\W*$/i, '$1, do this');
  const titled = text ? { at: AT, text, depth: 2, anchor: '' } : undefined;
  return [...sections, { role: 'main', steps: [step], heading: titled }];
}

/** A procedure as a workflow with one open step for each of its instructions. */
export function asOpenSteps(procedure: string, options: ProseOptions): { text: string; passages: Passage[] } {
  const { name, file, tools } = options;
  const { title, passages } = passagesOf(procedure);
  if (passages.length === 0)
    throw new HeddleError(`${file} holds no instructions. Give a procedure as text or Markdown.`);
  if (passages.length > MAX_PASSAGES)
    throw new HeddleError(
      `${file} has ${passages.length} instructions, and the limit is ${MAX_PASSAGES}. Split it by task.`,
      'too-large',
    );
  let sections: Section[] = [];
  for (const passage of passages) sections = appended(sections, passage, openStep(passage, tools));
  return { text: print(name, sections, title), passages };
}
