import { readDuration } from '../../values/duration.ts';
import { Fault } from '../diagnostic.ts';
import type { Expression } from '../expression.ts';
import { MAX_REPEATS } from '../limits.ts';
import type { Step } from '../tree.ts';
import { readAsked } from './asked.ts';
import type { Passage } from './blocks.ts';
import { Cursor } from './cursor.ts';
import { anchorOf } from './headings.ts';
import { readInvocation } from './invocation.ts';
import { readTemplate } from './text.ts';

/** What the first paragraph of a list item says. Nested steps are not in it yet. */
export type Head =
  | { readonly kind: 'step'; readonly step: Step }
  | { readonly kind: 'branch'; readonly otherwise: boolean; readonly condition?: Expression; readonly prose?: string }
  | { readonly kind: 'handler'; readonly of: 'failure' | 'declined' }
  | { readonly kind: 'handler'; readonly of: 'timeout'; readonly ms: number }
  | { readonly kind: 'prose' };

/** Each keyword that a quote or backtick follows, with an example of its form. */
export const FORMS = {
  say: 'Say "Hello {name}."',
  ask: 'Ask "Which day?" as `day` (date).',
  confirm: 'Confirm "Shall I go ahead?"',
  call: 'Call `tool(order_id: order.id, amount)` as `result`.',
  run: 'Run `workflow(amount: 5)` as `result`.',
  set: 'Set `total` to `price + fee`.',
  if: 'If `amount > 500`: with its steps nested below.',
  'otherwise if': 'Otherwise, if `amount > 500`: with its steps nested below.',
  'for each': 'For each `item` in `order.items`:',
  'hand off to': 'Hand off to `team` "The reason."',
  'stop with': 'Stop with `result`.',
  'go to': 'Go to [Refund](#refund).',
} as const;

/** The steps that are only keywords. */
export const BARE = {
  'stop repeating': 'stop-repeating',
  stop: 'stop',
  'do nothing': 'nothing',
  'mark as verified': 'mark-verified',
} as const;

const OPENER = /^["“”„«`'‘]/;
const COUNTS = 'one two three four five six seven eight nine ten'.split(' ');

/** Consumes a keyword only if a quote or backtick follows, which commits the item to that form. */
function commits(cursor: Cursor, keyword: keyof typeof FORMS, ...spellings: readonly string[]): boolean {
  const start = cursor.offset;
  for (const spelling of [keyword, ...spellings]) {
    if (!cursor.take(spelling)) continue;
    cursor.take(':');
    cursor.form = FORMS[keyword];
    if (OPENER.test(cursor.peek())) return true;
    cursor.offset = start;
  }
  return false;
}

function whole(cursor: Cursor, phrase: string): boolean {
  const start = cursor.offset;
  if (cursor.take(phrase) && cursor.atEnd()) return true;
  cursor.offset = start;
  return false;
}

/** The rest of the item, without emphasis or closing punctuation. */
function remainder(cursor: Cursor): string {
  return cursor.text
    .slice(cursor.offset, cursor.offset + 200)
    .replace(/[\s*_]+/g, ' ')
    .replace(/[ .:]+$/, '')
    .trim();
}

function readAsk(cursor: Cursor): Step {
  const at = cursor.place(0);
  if (cursor.peek() === '`') {
    cursor.form = 'Ask `team` "May I refund this?" as `approved` (yes/no).';
    const [team, text] = [cursor.code('A team'), readTemplate(cursor)];
    cursor.expect('as');
    return { kind: 'ask-team', at, team, text, field: readAsked(cursor) };
  }
  const text = readTemplate(cursor);
  if (cursor.clause('for')) {
    cursor.form = 'Ask "Where and when?" for: with an item such as `day` (date) "Which day?" nested for each value.';
    const until = cursor.clause('until') && cursor.expression();
    return { kind: 'ask', at, text, fields: [], grouped: true, ...(until && { until }) };
  }
  if (!cursor.clause('as')) cursor.fail('The answer needs a name and a type.');
  return { kind: 'ask', at, text, fields: [readAsked(cursor)], grouped: false };
}

function readGoTo(cursor: Cursor): Step {
  cursor.form = FORMS['go to'];
  const target = cursor.place();
  const [link, label = '', anchor = ''] =
    /^\[((?:[^\]\\]|\\.)*)\]\s*\(\s*#([^)]*)\)/.exec(cursor.text.slice(cursor.offset)) ??
    cursor.fail('`Go to` needs a link to a heading of this file.');
  cursor.offset += link.length;
  const decoded = new URLSearchParams(`a=${anchor.trim().replace(/[&+]/g, '')}`).get('a') ?? '';
  const at = { ...cursor.place(0), target };
  return { kind: 'go-to', at, label: label.replace(/\\([[\]\\])/g, '$1'), anchor: anchorOf(decoded) };
}

function readRepeat(cursor: Cursor): Step | undefined {
  const [, count] =
    /^repeat (?:up to |at most )?(-?[\d.,]+|[a-z]+) times?$/.exec(remainder(cursor).toLowerCase()) ?? [];
  if (count === undefined || !(/\d/.test(count) || COUNTS.includes(count))) return undefined;
  const times = COUNTS.indexOf(count) + 1 || Number(count.replace(/,(?=\d{3})/g, ''));
  const at = cursor.place(0);
  if (Number.isInteger(times) && times >= 1 && times <= MAX_REPEATS) return { kind: 'repeat', at, times, steps: [] };
  throw new Fault(
    at,
    'repeat-count',
    `A loop cannot repeat ${count} times. Give a whole number from 1 to ${MAX_REPEATS}.`,
  );
}

function readStep(cursor: Cursor): Step | undefined {
  const at = cursor.place(0);
  if (commits(cursor, 'say')) return { kind: 'say', at, text: readTemplate(cursor) };
  if (commits(cursor, 'ask')) return readAsk(cursor);
  if (commits(cursor, 'confirm')) return { kind: 'confirm', at, text: readTemplate(cursor) };
  const calls = commits(cursor, 'call');
  if (calls || commits(cursor, 'run')) {
    const { name, target, ...rest } = readInvocation(cursor);
    const shared = { at: { ...at, target }, ...rest };
    return calls ? { kind: 'call', tool: name, ...shared } : { kind: 'run', workflow: name, ...shared };
  }
  if (commits(cursor, 'set')) {
    const name = cursor.name();
    cursor.expect('to');
    return { kind: 'set', at, name, value: cursor.expression() };
  }
  if (commits(cursor, 'for each', 'foreach')) {
    const name = cursor.name();
    cursor.expect('in');
    return { kind: 'for-each', at, name, list: cursor.expression(), steps: [] };
  }
  if (commits(cursor, 'hand off to', 'hand-off to', 'handoff to'))
    return { kind: 'hand-off', at, team: cursor.code('A team'), reason: readTemplate(cursor) };
  if (commits(cursor, 'stop with')) return { kind: 'stop', at, value: cursor.expression() };
  if (commits(cursor, 'go to')) return readGoTo(cursor);
  if (cursor.take('go to') || cursor.take('goto')) {
    cursor.peek();
    // A link to a web page is prose. One with no scheme or leading slash is to a file of the project.
    if (/^\[(?:[^\]\\]|\\.)*\]\s*\(\s*<?(?![#/\s<]|www\.|[a-z][\w+.-]*:)/i.test(cursor.text.slice(cursor.offset))) {
      cursor.form = FORMS['go to'];
      cursor.fail('`Go to` leads only to a heading of this file. For another workflow, use `Run`, and then `Stop.`');
    }
    const inFile = /^(?:#|\[(?:[^\]\\]|\\.)*\](?:\s*\(\s*#|[.\s]*$))/.test(cursor.text.slice(cursor.offset));
    return inFile ? readGoTo(cursor) : undefined;
  }
  for (const [phrase, kind] of Object.entries(BARE)) if (whole(cursor, phrase)) return { kind, at };
  return undefined;
}

function readHandler(cursor: Cursor): Head | undefined {
  if (whole(cursor, 'if it fails')) return { kind: 'handler', of: 'failure' };
  if (whole(cursor, 'if declined')) return { kind: 'handler', of: 'declined' };
  if (!cursor.take('if nobody answers in') && !cursor.take('if nobody answers within')) return undefined;
  const ms = readDuration(remainder(cursor));
  cursor.form = 'If nobody answers in 2 hours:';
  if (ms) return { kind: 'handler', of: 'timeout', ms };
  if (/:[*_]*$/.test(cursor.text)) cursor.fail('This is not a length of time.');
  return { kind: 'prose' };
}

function readBranch(cursor: Cursor): Head | undefined {
  const otherwise = cursor.take('otherwise') || cursor.take('else');
  if (otherwise && (cursor.atEnd() || whole(cursor, ','))) return { kind: 'branch', otherwise };
  if (otherwise) cursor.take(',');
  if (commits(cursor, 'if')) {
    if (otherwise) cursor.form = FORMS['otherwise if'];
    const condition = cursor.expression();
    cursor.clause('then');
    if (!whole(cursor, ',')) cursor.end();
    return { kind: 'branch', otherwise, condition };
  }
  if (!cursor.take('if')) return undefined;
  const words = cursor.text
    .slice(cursor.offset)
    .replace(/^[*_]+/, '')
    .replace(/:[*_]{0,3}$/, '')
    .trim();
  return words === '' ? undefined : { kind: 'branch', otherwise, prose: words.replace(/^\\/, '') };
}

/** Reads an item's first paragraph. One that begins like an exact step and then fits no form is a `Fault`. */
export function readHead(passage: Passage): Head {
  const cursor = new Cursor(passage);
  const step = readStep(cursor);
  if (step) {
    cursor.end();
    return { kind: 'step', step };
  }
  cursor.offset = 0;
  const repeat = readRepeat(cursor);
  if (repeat) return { kind: 'step', step: repeat };
  return readHandler(cursor) ?? readBranch(cursor) ?? { kind: 'prose' };
}
