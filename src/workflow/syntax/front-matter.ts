import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { suggest } from '../../suggest.ts';
import { attempt, Fault, type Report } from '../diagnostic.ts';
import { MAX_FRONT_MATTER_LENGTH } from '../limits.ts';
import type { Place } from '../place.ts';
import type { Workflow } from '../tree.ts';
import { checkName } from './cursor.ts';

type Settings = { -readonly [Key in Exclude<keyof Workflow, 'sections' | 'file'>]?: Workflow[Key] };

const KEYS = ['name', 'title', 'description', 'examples', 'inputs', 'verify', 'internal', 'role', 'prose', 'format'];
// Word processors turn three hyphens into a dash.
const FENCE = /^\s*(?:-{3,}|[–—][-–—]*)\s*$/;

/** Gives YAML the indentation and bullets that it wants, without moving any column. */
function plainYaml(line: string): string {
  return line
    .replace(/^\s+/, (space) => ' '.repeat(space.length))
    .replace(/^( *)[-•–—◦·]\s/, '$1- ')
    .replace(/^( *\w+:)\u00a0/, '$1 ');
}

function readSettings(source: string, firstLine: number, report: Report): Settings {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: firstLine + line - 1, column: col };
  };
  const placeOf = (node: unknown) => placeAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const invalid = (node: unknown, message: string) => new Fault(placeOf(node), 'front-matter', message);
  const document = parseDocument(source, { schema: 'failsafe', lineCounter, prettyErrors: false, uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const remedy = 'Write `key: value`, and put a value that holds `:`, `#` or a leading symbol in double quotes.';
    throw new Fault(placeAt(error.pos[0]), 'front-matter', `The front matter is not YAML: ${error.message}. ${remedy}`);
  }
  if (document.contents === null) return {};
  if (!isMap(document.contents))
    throw invalid(document.contents, 'The front matter must be lines of `key: value`, such as `name: refund_order`.');

  function text(key: string, node: unknown): string {
    if (node === null) return '';
    if (isAlias(node)) throw invalid(node, `\`${key}\` cannot be an alias. Put the text in double quotes.`);
    if (!isScalar(node)) throw invalid(node, `\`${key}\` takes text here. Put it in double quotes.`);
    const value = String(node.value ?? '');
    return node.type === 'PLAIN' ? value.replace(/^“([^“”]*)”$/, '$1') : value;
  }
  function flag(key: string, node: unknown): boolean {
    const value = text(key, node);
    if (/^(?:true|yes|false|no)$/i.test(value)) return /^[ty]/i.test(value);
    throw invalid(node, `\`${key}\` must be \`true\` or \`false\`.`);
  }
  const listed = (node: unknown) => (isSeq(node) ? node.items : [node]);

  const settings: Settings = {};
  const at: Record<string, Place> = {};
  function set(key: string, node: unknown): void {
    if (key === 'verify' || key === 'internal' || key === 'prose') settings[key] = flag(key, node);
    else if (key === 'examples') settings.examples = listed(node).flatMap((item) => text(key, item) || []);
    else if (key === 'inputs') {
      const names = (item: unknown) => text(key, item).match(/[^\s,]+/g) ?? [];
      const inputs = listed(node).flatMap((item) => names(item).map((name) => checkName(name, placeOf(item))));
      settings.inputs = [...new Set(inputs)];
    } else if (key === 'description') {
      const description = text(key, node);
      if (description !== '') settings.description = description;
    } else if (key === 'title') {
      const title = text(key, node).trim();
      if (!/^[^\n]{0,80}$/u.test(title))
        throw invalid(node, '`title` must be one line of at most 80 characters, such as `Cancel a flight`.');
      if (title !== '') settings.title = title;
    } else if (key === 'name') {
      const name = text(key, node).trim();
      if (!/^[^\n]{1,200}$/.test(name)) throw invalid(node, '`name` must be one short line, such as `refund_order`.');
      settings.name = name;
    } else if (key === 'role') {
      if (text(key, node).toLowerCase() !== 'verify')
        throw invalid(node, 'The only role is `verify`. Write `role: verify`, or remove the line.');
      settings.role = 'verify';
    } else if (Number(text(key, node)) !== 1)
      throw invalid(node, 'This version of Heddle reads only `format: 1`. Upgrade Heddle, or correct the number.');
  }

  for (const pair of document.contents.items) {
    attempt(report, () => {
      const key = String(pair.key).toLowerCase();
      if (!KEYS.includes(key))
        throw new Fault(
          placeOf(pair.key),
          'unknown-key',
          `\`${key}\` is not a front matter key. ${suggest(key, KEYS)}`,
        );
      if (at[key]) throw invalid(pair.key, `\`${key}\` is already set on line ${at[key].line}. Keep one of the two.`);
      at[key] = placeOf(pair.key);
      set(key, pair.value);
    });
  }
  return { ...settings, at };
}

/** What the front matter sets, and the index of the body's first line. */
export function readFrontMatter(lines: readonly string[], report: Report): { settings: Settings; body: number } {
  const open = lines.findIndex((line) => line.trim() !== '');
  if (!FENCE.test(lines[open] ?? '')) return { settings: {}, body: 0 };
  const at = { line: open + 1, column: 1 };
  const close = lines.findIndex((line, index) => index > open && /^\S/.test(line) && FENCE.test(line));
  if (close < 0) throw new Fault(at, 'unclosed', 'The front matter never ends. Close it with a line of `---`.');
  const source = lines
    .slice(open + 1, close)
    .map(plainYaml)
    .join('\n');
  if (source.length > MAX_FRONT_MATTER_LENGTH) {
    const limit = MAX_FRONT_MATTER_LENGTH.toLocaleString('en-US');
    throw new Fault(at, 'too-large', `The front matter may have ${limit} characters. Keep fewer examples.`);
  }
  return { settings: attempt(report, () => readSettings(source, open + 2, report)) ?? {}, body: close + 1 };
}
