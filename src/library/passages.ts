import { fromMarkdown } from 'mdast-util-from-markdown';

/** A piece of a knowledge file that can be said as an answer. */
export interface Passage {
  readonly file: string;
  /** The nearest heading above it. */
  readonly heading?: string;
  /** Every heading above it, outermost first. */
  readonly trail: readonly string[];
  readonly text: string;
}

const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/;
/** A line of a list of questions: in bold, after `Q:`, or bare. */
const QUESTION =
  /^(?:(?:\*\*|__)(?:[QP]: *)?([^\n]+\?)(?:\*\*|__)|(?:\*\*)?[QP]:(?:\*\*)? *([^\n]+)|([^\n.]+\?)(?=\n|$))\s*/;
const ANSWER_MARK = /^(?:\*\*)?[AR]:(?:\*\*)? */;

/** Splits Markdown by heading and paragraph. A list or table stays with the sentence that introduces it. */
export function passagesOf(file: string, markdown: string): Passage[] {
  const source = markdown
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(FRONT_MATTER, '');
  const passages: Passage[] = [];
  let headings: { depth: number; text: string }[] = [];
  let previous: Passage | undefined;
  const enter = (depth: number, text: string) => {
    headings = [...headings.filter((heading) => heading.depth < depth), { depth, text }];
    previous = undefined;
  };
  const sourceOf = (first?: { position?: Span | undefined }, last = first) =>
    first ? source.slice(first.position?.start.offset, last?.position?.end.offset) : '';
  for (const node of fromMarkdown(source).children) {
    if (node.type === 'heading') enter(node.depth, sourceOf(node.children[0], node.children.at(-1)));
    if (!['paragraph', 'list', 'blockquote', 'code'].includes(node.type)) continue;
    let text = sourceOf(node).replace(/<!--[\s\S]*?-->/g, '');
    const question = node.type === 'paragraph' ? QUESTION.exec(text) : null;
    if (question) {
      enter(7, question[1] ?? question[2] ?? question[3] ?? '');
      text = text.slice(question[0].length);
    }
    text = text.replace(ANSWER_MARK, '').trim();
    if (text === '') continue;
    if (previous?.text.endsWith(':')) {
      passages.pop();
      text = `${previous.text}\n\n${text}`;
    }
    const heading = headings.at(-1)?.text;
    previous = { file, ...(heading ? { heading } : {}), trail: headings.map((above) => above.text), text };
    passages.push(previous);
  }
  return passages;
}

type Span = Record<'start' | 'end', { offset?: number | undefined }>;
