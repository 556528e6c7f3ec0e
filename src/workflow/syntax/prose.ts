import { Fault } from '../diagnostic.ts';
import type { Asked, Prose, StepOf } from '../tree.ts';
import { readAsked } from './asked.ts';
import { dedent, type Item, type Passage } from './blocks.ts';
import { Cursor } from './cursor.ts';

/** An item that begins with `Otherwise` or `Else`. */
export const OTHERWISE = /^[*_]*(?:otherwise|else)(?![a-z])/i;

const CONDITIONAL =
  /^[*_]*(?:(?:only |but |and )?(?:if|when|whenever)|unless|otherwise|else|in case|for each|repeat)(?![a-z])/i;
const INTRODUCES = /(?::|\bthen|\b(?:the following|these steps|as follows|steps below)\b[^.]{0,20}\.?)[*_]{0,3}$/i;

/** Text for a model, with the names that it holds in backticks. Of `tool(a, b)` the name is `tool`. */
export function proseOf(text: string): Prose {
  const names = [...text.matchAll(/`([^`\n]+)`/g)].flatMap(
    ([, span = '']) => /^([^\s()]+)(?:\(.*\))?$/.exec(span.trim())?.[1] ?? [],
  );
  return { text, names: [...new Set(names)] };
}

/** Text without the backslash that keeps its start from being read as syntax. */
export function unescaped(line: string): string {
  return line.startsWith('\\') ? line.slice(1) : line;
}

/** Whether a paragraph reads as the condition of a list below it. */
export function isConditional(paragraph: string): boolean {
  if (paragraph.startsWith('\\')) return false;
  const sentence =
    paragraph
      .split(/(?<=[.!?])\s/)
      .at(-1)
      ?.trim() ?? '';
  return CONDITIONAL.test(sentence) && (INTRODUCES.test(sentence) || /^\W*if\W+`[^`]*`,?$/i.test(sentence));
}

/** Splits off a trailing ``as `name` (type)``. */
function splitResult(passage: Passage): { text: string; result: Asked } | undefined {
  const found = [...passage.text.matchAll(/\s[*_]{0,2}as[*_]{0,2}\s+(?=`[^`]{1,100}`\s*\()/gi)].at(-1);
  if (!found) return undefined;
  const cursor = new Cursor(passage);
  cursor.offset = found.index + found[0].length;
  cursor.form = 'Find out what broke, as `damage` (text).';
  try {
    const result = readAsked(cursor);
    return cursor.atEnd() ? { text: passage.text.slice(0, found.index).trimEnd(), result } : undefined;
  } catch (error) {
    // In the middle of a sentence these words are only prose.
    if (error instanceof Fault && !/[)`"”][.:]?$/.test(passage.text)) return undefined;
    throw error;
  }
}

/** An item and all that is nested under it, as one open step. Its result may end its first paragraph or its last line. */
export function readOpen(item: Item): StepOf<'open'> {
  const below = dedent(item.below, item.inner);
  while (below.at(-1) === '') below.pop();
  const first = splitResult(item);
  const line = first ? undefined : item.below[below.length - 1];
  const last = line && splitResult({ text: line.source, at: { line: line.number, column: 1 } });
  if (line && last) below.splice(-1, 1, ...dedent([{ ...line, source: last.text }], item.inner));
  const result = (first ?? last)?.result;
  const prose = proseOf([unescaped(first?.text ?? item.text), ...below].join('\n'));
  return { kind: 'open', at: { line: item.at.line, column: item.at.column }, prose, ...(result && { result }) };
}
