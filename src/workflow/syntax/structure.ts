import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Line } from './skeleton.ts';

// Indentation never makes code: word processors indent whole lists.
const OPTIONS = { extensions: [{ disable: { null: ['codeIndented'] } }] };
const MAX_REMEMBERED = 2000;
const MAX_REMEMBERED_LENGTH = 2000;
const remembered = new Map<string, Root>();

/** Skeletons hold no words, so a few of them make up most files, and each is parsed once. */
function parse(skeleton: string): Root {
  const root = remembered.get(skeleton) ?? fromMarkdown(skeleton, OPTIONS);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  if (skeleton.length <= MAX_REMEMBERED_LENGTH) remembered.set(skeleton, root);
  return root;
}

/**
 * The Markdown structure of a body, in parts that each begin at an unindented item or heading, since the parser is
 * quadratic in the length of a list. Positions count from a part's first line.
 */
export function structureOf(lines: readonly Line[]): { root: Root; lines: readonly Line[] }[] {
  const parts: Line[][] = [];
  /** What closes the fence or comment that hides the lines now passing. */
  let hidden: RegExp | undefined;
  for (const line of lines) {
    const { skeleton } = line;
    const part = !hidden && /^(?:- +x|#)/.test(skeleton) ? undefined : parts.at(-1);
    if (part) part.push(line);
    else parts.push([line]);
    const opener = hidden ? undefined : /^ *(`+|~+|<!--$)/.exec(skeleton)?.[1];
    if (opener) hidden = opener === '<!--' ? /-->$/ : new RegExp(`^ *${opener}+$`);
    else if (hidden?.test(skeleton)) hidden = undefined;
  }
  return parts.map((part) => ({ root: parse(part.map(({ skeleton }) => skeleton).join('\n')), lines: part }));
}
