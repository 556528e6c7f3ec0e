import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** One instruction of a procedure, with all that is nested under it. */
export interface Passage {
  readonly line: number;
  /** Its first line, and then its sub-items as an indented list. */
  readonly text: string;
  /** The heading that stands just above it. */
  readonly heading?: string;
}

/** The marks that word processors put before items, which Markdown does not know. */
const BULLETS = /^([ \t]*)(?:[•◦▪‣●○–]|\(?[a-z]\)|\(\d+\))[ \t]+/gm;
const STEP_LABELS = /^([ \t]*)step[ \t]+(\d+)[:.)][ \t]+/gim;

function sourceOf(node: Nodes, text: string): string {
  return text.slice(node.position?.start.offset, node.position?.end.offset).replace(/\s+/g, ' ').trim();
}

function linesOf(nodes: readonly RootContent[], text: string, depth: number): string[] {
  const own = nodes.filter((node) => node.type !== 'list').map((node) => sourceOf(node, text));
  const items = nodes.flatMap((node) => (node.type === 'list' ? node.children : []));
  const mark = depth === 0 ? '' : `${'  '.repeat(depth - 1)}- `;
  return [mark + own.join(' '), ...items.flatMap((item) => linesOf(item.children, text, depth + 1))];
}

/** A procedure's title and instructions. A list item or a paragraph is one, and a list that a colon announces belongs to it. */
export function passagesOf(procedure: string): { title?: string; passages: Passage[] } {
  const text = procedure
    .replace(/\p{Zs}/gu, ' ')
    .replace(/^---\n[\s\S]*?\n---\n/, (matter) => matter.replace(/.+/g, ''))
    .replace(BULLETS, '$1- ')
    .replace(STEP_LABELS, '$1$2. ');
  const blocks = fromMarkdown(text).children;
  const passages: Passage[] = [];
  let [title, heading]: (string | undefined)[] = [];
  const add = (node: Nodes, parts: readonly RootContent[]) => {
    const words = linesOf(parts, text, 0).join('\n').trim();
    if (words === '') return;
    passages.push({ line: node.position?.start.line ?? 1, text: words, heading });
    heading = undefined;
  };
  const announces = (at: number) => {
    const [block, next] = [blocks[at], blocks[at + 1]];
    return block?.type === 'paragraph' && next?.type === 'list' && !next.ordered && sourceOf(block, text).endsWith(':');
  };
  for (const [at, block] of blocks.entries()) {
    if (block.type === 'heading') {
      const words = block.children.map((child) => sourceOf(child, text)).join(' ');
      if (at === 0 && block.depth === 1) title = words;
      else heading = words;
    } else if (block.type === 'list') {
      if (!announces(at - 1)) for (const item of block.children) add(item, item.children);
    } else if (block.type !== 'thematicBreak') add(block, blocks.slice(at, announces(at) ? at + 2 : at + 1));
  }
  return { title, passages };
}
