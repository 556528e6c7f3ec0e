import type { Nodes } from 'mdast';
import type { Report } from '../diagnostic.ts';
import type { Place } from '../place.ts';
import { fenceOf, type Line, readLines } from './skeleton.ts';
import { structureOf } from './structure.ts';

/** Source text with its wrapped lines joined by spaces. `at` knows where each began. */
export interface Passage {
  readonly text: string;
  readonly at: Place;
}

/** A list item: its first paragraph, and what is nested under it. */
export interface Item extends Passage {
  readonly kind: 'item';
  readonly children: readonly Block[];
  /** The lines after its first paragraph. */
  readonly below: readonly Line[];
  /** The indentation that its children need. */
  readonly inner: number;
}

/** The parts of a Markdown body that matter to a workflow. Lists are replaced by their items. */
export type Block =
  | Item
  | (Passage & { readonly kind: 'paragraph' | 'code' })
  | (Passage & { readonly kind: 'heading'; readonly depth: number });

/** Lines as text, less the indentation that they share with their parent. */
export function dedent(lines: readonly Line[], by: number): string[] {
  return lines.map(({ source, lead, indent }) => (' '.repeat(Math.max(0, indent - by)) + source.slice(lead)).trimEnd());
}

function joined(first: Line, start: number, rest: readonly Line[]): Passage {
  let text = first.source.slice(start).trimEnd();
  const wraps = rest.map(({ number, source, lead }) => {
    const offset = text.length + 1;
    text += ` ${source.slice(lead).trimEnd()}`;
    return { offset, line: number, column: lead + 1 };
  });
  return { text, at: { line: first.number, column: start + 1, ...(wraps.length > 0 && { wraps }) } };
}

function headingText(lines: readonly Line[]): string {
  if (lines.length > 1) return dedent(lines.slice(0, -1), Number.POSITIVE_INFINITY).join(' ');
  return (lines[0]?.source.slice(lines[0].lead) ?? '')
    .trimEnd()
    .replace(/^#+|\s#+$/g, '')
    .trim();
}

/** The blocks of a body that begins at line `first`. Markdown decides the structure; all text comes from the source. */
export function readBlocks(sources: readonly string[], first: number, report: Report): Block[] {
  function blocksOf(node: Nodes, part: readonly Line[]): Block[] {
    const linesOf = ({ position }: Nodes) => part.slice((position?.start.line ?? 1) - 1, position?.end.line);
    const nested = (nodes: readonly Nodes[]) => nodes.flatMap((child) => blocksOf(child, part));
    if (node.type === 'root' || node.type === 'list') return nested(node.children);
    const own = linesOf(node);
    const [line] = own;
    if (!line || node.type === 'thematicBreak') return [];
    const at = { line: line.number, column: line.lead + 1 };
    const last = own.at(-1)?.skeleton.trim() ?? '';
    switch (node.type) {
      case 'listItem': {
        const [head, ...children] = node.children;
        const wrapped = head ? linesOf(head).slice(1) : [];
        // A rule straight under an item would make a heading of it.
        const words = head?.type === 'heading' ? wrapped.slice(0, -1) : wrapped;
        const box = /^\[[ xX]\]\s+/.exec(line.source.slice(line.start))?.[0].length ?? 0;
        const passage = joined(line, line.start + box, words);
        const below = own.slice(1 + wrapped.length);
        return [{ kind: 'item', ...passage, children: nested(children), below, inner: line.inner }];
      }
      case 'heading':
        return [{ kind: 'heading', at, depth: node.depth, text: headingText(own).replaceAll('\u00a0', ' ') }];
      case 'html':
        if (!own.some(({ skeleton }) => skeleton.endsWith('-->')))
          report.error(at, 'unclosed', 'This comment never ends, so it hides what follows. Close it with `-->`.');
        return [];
      case 'code': {
        const fence = fenceOf(line.skeleton.trim()) ?? '';
        if (own.length === 1 || !last.startsWith(fence) || last.includes('x'))
          report.error(at, 'unclosed', `This code block never ends, so it hides what follows. Close it with ${fence}.`);
        return [{ kind: 'code', at, text: dedent(own, line.indent).join('\n') }];
      }
      default:
        return [{ kind: 'paragraph', at, text: dedent(own, Number.POSITIVE_INFINITY).join('\n') }];
    }
  }

  return structureOf(readLines(sources, first)).flatMap(({ root, lines }) => blocksOf(root, lines));
}
