import { Fault } from '../diagnostic.ts';
import { MAX_LINES, MAX_NESTING, MAX_STEPS, MAX_WRAPPED_LINES } from '../limits.ts';

/** One line of the body, split into what decides the structure and what it says. */
export interface Line {
  readonly number: number;
  readonly source: string;
  /** The width of its leading white space, and the offset at which that ends. */
  readonly indent: number;
  readonly lead: number;
  /** The offset of what follows the list marker, if it has one. */
  readonly start: number;
  /** The indentation that nests a line under this one. */
  readonly inner: number;
  /** The line as the Markdown parser is given it. */
  readonly skeleton: string;
}

const BULLETS = '•◦▪▫■□●○‣⁃∙·➢➤►✓\\uf0a7\\uf0b7\\uf0d8';
const MARKER = new RegExp(
  `^(?:([-+*–—−]|\\d{1,9}[.)]|\\(?[a-z]\\)|[a-z]\\.|[ivx]{2,4}[.)]|\\(\\d{1,3}\\)|(?:\\d{1,3}\\.){2,6})(\\s+|$)` +
    `|([${BULLETS}])(\\s*)|([o§]|[A-Z][.)]|\\d{1,3}(?:\\.\\d{1,3}){1,5})([\\t\\u00a0]\\s*))`,
);
const RULE = /^(?:[-=]+|(?:[-*_] *){3,})$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^#{1,6}(?=\s|$)/;
const KEYWORD = /^[*_]*(?:say|ask|confirm|call|run|set|if|otherwise|else|repeat|for each|go to|hand|stop|do|mark)\b/i;
const MAX_INDENT = MAX_NESTING * 12;

/** Whether a line of text would be taken for a list item, heading, rule, fence or comment. */
export function looksStructural(text: string): boolean {
  return MARKER.test(text) || HEADING.test(text) || FENCE.test(text) || isRule(text) || text.startsWith('<!--');
}

/** The run of backticks or tildes that opens a fenced block on this line. */
export function fenceOf(text: string): string | undefined {
  return FENCE.exec(text)?.[0];
}

function isRule(text: string): boolean {
  return text.length <= 200 && RULE.test(text.trimEnd());
}

function widthOf(space: string): number {
  let width = 0;
  for (const char of space) width += char === '\t' ? 4 - (width % 4) : 1;
  return Math.min(width, MAX_INDENT);
}

/** Words become one letter, so that the Markdown parser sees no inline syntax, on which it can be quadratic. */
function outlineOf(text: string): string {
  const closes = text.includes('-->') ? ' -->' : '';
  if (text.startsWith('<!--')) return `<!--${closes}`;
  const mark = fenceOf(text) ?? HEADING.exec(text)?.[0];
  if (mark !== undefined) return text.trimEnd() === mark ? mark : `${mark} x${closes}`;
  return text === '' ? '' : `${text.startsWith('>') ? '> ' : ''}x${closes}`;
}

function readLine(source: string, number: number): Line {
  const lead = source.search(/[^\s\u200b]|$/);
  const indent = widthOf(source.slice(0, lead));
  const text = source.slice(lead);
  const line = { number, source, indent, lead, start: lead, inner: indent };
  if (text === '') return { ...line, skeleton: '' };
  if (text.trimEnd() !== '-' && isRule(text)) return { ...line, skeleton: ' '.repeat(indent) + text.trimEnd() };
  const [all, marker, gap = ''] = MARKER.exec(text)?.filter((group) => group !== undefined) ?? [];
  if (all === undefined || marker === undefined) return { ...line, skeleton: ' '.repeat(indent) + outlineOf(text) };

  const words = text.slice(all.length);
  const numbered = /^\d+[.)]$/.test(marker);
  const width = (numbered ? marker.length : 1) + (/^ {1,4}$/.test(gap) ? gap.length : 1);
  // Markdown lets only `1.` interrupt a paragraph. That protects a wrapped number, but must not swallow a step.
  const shown = numbered && !KEYWORD.test(words) ? marker : '-';
  const skeleton = ' '.repeat(indent) + shown.padEnd(width) + (words.includes('-->') ? 'x -->' : 'x');
  return { ...line, start: lead + all.length, inner: indent + width, skeleton };
}

/** Reads the lines of a body that begins at line `first`, and refuses one that is past a limit. */
export function readLines(sources: readonly string[], first: number): Line[] {
  const refuse = (line: number, message: string) => new Fault({ line, column: 1 }, 'too-large', message);
  const split = 'Move a part to a workflow of its own, and `Run` it.';
  if (sources.length > MAX_LINES)
    throw refuse(first + MAX_LINES, `A workflow may have ${MAX_LINES.toLocaleString('en-US')} lines. ${split}`);
  const open: number[] = [];
  let items = 0;
  /** The line at which the item or quotation that is being wrapped began. */
  let wrapping: number | undefined;
  return sources.map((source, index) => {
    const line = readLine(source, first + index);
    const words = line.skeleton.trimStart();
    if (line.start > line.lead) wrapping = line.number;
    else if (words.startsWith('>')) wrapping ??= line.number;
    else if (!words.startsWith('x')) wrapping = undefined;
    if (wrapping !== undefined && line.number - wrapping >= MAX_WRAPPED_LINES)
      throw refuse(wrapping, `A step or quotation may be wrapped over ${MAX_WRAPPED_LINES} lines. Add a blank line.`);
    if (line.start === line.lead) return line;
    while (line.indent < (open.at(-1) ?? 0)) open.pop();
    if (open.push(line.inner) > MAX_NESTING)
      throw refuse(line.number, `Steps may be nested ${MAX_NESTING} deep. ${split}`);
    if (++items > MAX_STEPS)
      throw refuse(line.number, `A workflow may have ${MAX_STEPS.toLocaleString('en-US')} steps. ${split}`);
    return line;
  });
}
