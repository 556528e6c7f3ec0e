import { isScalar, isSeq, parseDocument } from 'yaml';
import { quoteString } from '../../workflow/syntax/text.ts';

const ITEM = /^([ \t]*)(\d+[.)]|[-*+])([ \t]+)/;

const widthOf = (spaces: string) => spaces.replaceAll('\t', '    ').length;
const indentOf = (line: string) => widthOf(/^[ \t]*/.exec(line)?.[0] ?? '');

/** The index of the line after a list item and all that is nested under it. */
function endOf(lines: readonly string[], start: number): number {
  const depth = indentOf(lines[start] ?? '');
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const continues = at === end && !ITEM.test(line) && !/^\s*#/.test(line);
    if (line.trim() === '') continue;
    if (indentOf(line) <= depth && !continues) break;
    end = at + 1;
  }
  return end;
}

/** An item's lines under another marker, with its children still under its text. */
function remarked(item: readonly string[], prefix: string): string[] {
  const [old = ''] = ITEM.exec(item[0] ?? '') ?? [];
  const shift = widthOf(prefix) - widthOf(old);
  const moved = (line: string) =>
    shift === 0 || line.trim() === '' ? line : ' '.repeat(Math.max(0, indentOf(line) + shift)) + line.trimStart();
  return [prefix + (item[0] ?? '').slice(old.length), ...item.slice(1).map(moved)];
}

/** Counts on from `number` through the items from `from` on, for as long as they were counting up themselves. */
function renumber(lines: string[], from: number, depth: number, [was, next]: [was: number, next: number]): void {
  let [expected, number] = [was, next];
  for (let at = from; at < lines.length; at++) {
    const [, indent = '', marker, gap] = ITEM.exec(lines[at] ?? '') ?? [];
    if (marker === undefined || widthOf(indent) > depth) continue;
    if (widthOf(indent) < depth || Number.parseInt(marker, 10) !== expected++) return;
    const item = lines.slice(at, endOf(lines, at));
    lines.splice(at, item.length, ...remarked(item, `${indent}${number++}${marker.at(-1)}${gap}`));
  }
}

/** Where new steps go: before or after the item on a line. With `wraps`, that many items become the children of the last new one. */
export interface Position {
  readonly line: number;
  readonly after: boolean;
  readonly wraps?: number;
  /** The item on the line is taken out. */
  readonly replaces?: boolean;
}

const bulletOf = (text: string) => /^[ \t]+([-*+])[ \t]/m.exec(text.replace(/^---\n.*?\n---/s, ''))?.[1] ?? '-';

/** A workflow's text with steps put under the item on a line, after any that it has. */
export function withChildren(text: string, line: number, steps: readonly string[]): string {
  const lines = text.split('\n');
  const indent = ' '.repeat(widthOf(ITEM.exec(lines[line - 1] ?? '')?.[0] ?? ''));
  const added = steps.map((each) => indent + each.replace('-', bulletOf(text)));
  return lines.toSpliced(endOf(lines, line - 1), 0, ...added).join('\n');
}

/** A workflow's text with steps put in, in the file's own markers. `steps` is a Markdown list marked with `-`. */
export function withSteps(text: string, position: Position, steps: readonly string[]): string {
  const { line, after, wraps = 0, replaces = false } = position;
  const lines = text.split('\n');
  const [, indent = '', marker = '-', gap = ' '] = ITEM.exec(lines[line - 1] ?? '') ?? [];
  const bullet = bulletOf(text);
  const added = steps.map((each) => each.replace(/^( +)-/, `$1${bullet}`));
  let start = line - 1;
  if (after) start = endOf(lines, start);
  if (replaces) lines.splice(start, endOf(lines, start) - start);
  for (let count = 0; count < wraps; count++) {
    while (lines[start]?.trim() === '') lines.splice(start, 1);
    added.push(...remarked(lines.splice(start, endOf(lines, start) - start), `  ${bullet} `));
  }
  const first = Number.parseInt(marker, 10) + Number(after);
  const starts = added.flatMap((each, at) => (each.startsWith('- ') ? [at] : []));
  const items = starts.flatMap((at, index) => {
    const own = Number.isNaN(first) ? marker : `${first + index}${marker.at(-1)}`;
    return remarked(added.slice(at, starts[index + 1]), `${indent}${own}${gap}`);
  });
  lines.splice(start, 0, ...items);
  if (!Number.isNaN(first))
    renumber(lines, start + items.length, widthOf(indent), [first + wraps + Number(replaces), first + starts.length]);
  return lines.join('\n');
}

/** A workflow's text with more routing examples after those that it has. */
export function withExamples(text: string, examples: readonly string[]): string {
  const [, open, yaml] = /^(\s*---[ \t]*\n)(.*?\n|)---/s.exec(text) ?? [];
  const listed = (prefix: string) => examples.map((example) => `${prefix}${quoteString(example)}\n`).join('');
  if (open === undefined || yaml === undefined) return `---\nexamples:\n${listed('  - ')}---\n\n${text}`;
  const put = (offset: number, words: string) =>
    text.slice(0, open.length + offset) + words + text.slice(open.length + offset);
  const known = parseDocument(yaml).get('examples', true);
  const last = isSeq(known) ? known.items.at(-1) : undefined;
  if (known === undefined) return put(yaml.length, `examples:\n${listed('  - ')}`);
  if (!isSeq(known) || !isScalar(last) || !last.range) return text;
  const [from, to] = last.range;
  if (known.flow) return put(to, examples.map((example) => `, ${quoteString(example)}`).join(''));
  return put(yaml.indexOf('\n', to - 1) + 1, listed(yaml.slice(yaml.lastIndexOf('\n', from) + 1, from)));
}
