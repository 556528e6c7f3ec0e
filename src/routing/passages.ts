import type { Node, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { LANGUAGES } from './words.ts';

/** A piece of a knowledge file that can be said as an answer. */
export interface Passage {
  readonly file: string;
  /** The nearest heading above it. */
  readonly heading?: string;
  /** Every heading above it, outermost first. */
  readonly trail: readonly string[];
  readonly text: string;
}

/** A heading, which has a depth, or a stretch of text. */
type Block = { readonly text: string; readonly depth?: number };

const FRONT_MATTER = /^---\n[\w-]+:[\s\S]*?\n---(?:\n|$)/;
const [Q, A] = (['question', 'answer'] as const).map(
  (part) => `[${LANGUAGES.map(({ marks }) => marks[part]).join('')}]`,
);
/** The start of an entry in a list of questions: in bold, after `Q:`, or bare on its line. */
const QUESTION = new RegExp(
  String.raw`^(?:\*\*(?:${Q}: *)?([^\n*]+\?)\*\*|(?:\*\*)?${Q}:(?:\*\*)? *([^\n]+)|([^\n.]{1,200}\?)(?=\n|$))`,
);
const NEXT_QUESTION = new RegExp(String.raw`\n(?=(?:\*\*)?${Q}:|\*\*[^\n*]+\?\*\*)`);
const ANSWER_MARK = new RegExp(String.raw`^(?:\*\*)?${A}:(?:\*\*)? *`);
const QUESTION_DEPTH = 7;

function blocksOf(source: string): Block[] {
  const sourceOf = (first?: Node, last = first) =>
    first
      ? source.slice(first.position?.start.offset, last?.position?.end.offset).replace(/<!--[\s\S]*?(?:-->|$)/g, '')
      : '';
  const read = (node: RootContent): Block[] => {
    if (node.type === 'heading') return [{ depth: node.depth, text: sourceOf(node.children[0], node.children.at(-1)) }];
    if (node.type === 'list' && node.children.every((item) => QUESTION.test(sourceOf(item.children[0])))) {
      return node.children.flatMap((item) => item.children.flatMap(read));
    }
    if (node.type !== 'paragraph') {
      return ['list', 'blockquote', 'code'].includes(node.type) ? [{ text: sourceOf(node) }] : [];
    }
    return sourceOf(node)
      .split(NEXT_QUESTION)
      .flatMap((entry) => {
        const [asked = '', ...forms] = QUESTION.exec(entry) ?? [];
        const answer = { text: entry.slice(asked.length).trim().replace(ANSWER_MARK, '') };
        return asked ? [{ depth: QUESTION_DEPTH, text: forms.join('') }, answer] : [answer];
      });
  };
  const blocks = fromMarkdown(source)
    .children.flatMap(read)
    .filter(({ text, depth }) => depth || text.trim() !== '');
  // A question that nothing answers is only text.
  const isAnswered = (at: number) => blocks[at + 1] !== undefined && !blocks[at + 1]?.depth;
  return blocks.map((block, at) => (block.depth === QUESTION_DEPTH && !isAnswered(at) ? { text: block.text } : block));
}

/** Splits Markdown by heading and paragraph. A list or table stays with the sentence that introduces it. */
export function passagesOf(file: string, markdown: string): Passage[] {
  const source = markdown
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(FRONT_MATTER, '');
  const passages: Passage[] = [];
  let headings: Block[] = [];
  let introduced = false;
  for (const { text, depth } of blocksOf(source)) {
    if (depth) headings = [...headings.filter((above) => (above.depth ?? 0) < depth), { text, depth }];
    else {
      const trail = headings.map((above) => above.text);
      const heading = trail.at(-1);
      const whole = introduced ? `${passages.pop()?.text}\n\n${text}` : text;
      passages.push({ file, ...(heading ? { heading } : {}), trail, text: whole.trim() });
    }
    introduced = !depth && text.endsWith(':');
  }
  return passages;
}
