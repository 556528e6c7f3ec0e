import type { EventOf } from '../../conversation/events.ts';
import type { AskingField, Reply } from '../../conversation/reply.ts';
import { hideHandles } from '../../secrets/handles.ts';
import { inert, paint } from '../output.ts';

const NAME_WIDTH = 8;
const MARGIN = ' '.repeat(NAME_WIDTH);
const MAX_COLUMNS = 110;

/** What stands before the customer's words, typed or replayed. */
export const PROMPT = paint(['bold', 'green'], 'You'.padEnd(NAME_WIDTH));

const HINTS: Readonly<Record<string, string>> = {
  confirm: 'yes or no',
  'yes/no': 'yes or no',
  'one of': 'a number from the list, or your own words',
  'some of': 'one or more from the list',
  money: 'an amount',
  date: 'a date, such as "next Friday"',
};

/** Breaks lines between words to fit a terminal. Piped text stays whole. */
function wrap(text: string, indent: string): string {
  const room = Math.min(process.stdout.columns, MAX_COLUMNS) - indent.length - 1;
  const fits = process.stdout.isTTY && room >= 20 ? new RegExp(`(.{1,${room}})(?: +|$)`, 'g') : undefined;
  const lines = inert(hideHandles(text)).split('\n');
  return lines.flatMap((line) => (fits ? line.replace(fits, '$1\n').trimEnd().split('\n') : line)).join(`\n${indent}`);
}

/** A remark that is not part of the conversation, with a `label` in the margin. */
export function aside(text: string, label = ''): string {
  return `${`${inert(label)} `.padEnd(NAME_WIDTH)}${paint('dim', wrap(text, MARGIN))}`;
}

/** A message, under the name of whoever sent it. */
export function spoken({ from, data }: EventOf<'message'>): string {
  if (from === 'customer') return `${PROMPT}${wrap(data.text, MARGIN)}`;
  const [name, colour] =
    from === 'heddle' ? ['Heddle', 'cyan' as const] : [from.replace(/^expert:/, ''), 'magenta' as const];
  return `${paint(['bold', colour], `${inert(name)} `.padEnd(NAME_WIDTH))}${wrap(data.text, MARGIN)}`;
}

/** A line about Heddle's work, set apart from the messages. */
export function remark(line: string): string {
  return paint('dim', `${MARGIN}· ${wrap(line, `${MARGIN}    `)}`);
}

function hintFor(fields: readonly AskingField[]): string | undefined {
  if (fields.length > 1)
    return `${fields.map(({ name }) => name.replaceAll('_', ' ')).join(', ')}: together or in turn`;
  return Object.entries(HINTS).find(([type]) => type === fields[0]?.type)?.[1];
}

/** What the person at the terminal can do next, when that is not plain. `inbox` is the command that answers for a team. */
export function hintOf({ status, asking }: Omit<Reply, 'messages'>, inbox: string): string | undefined {
  if (status === 'waiting-for-expert' || status === 'handed-off') {
    return `To answer as the colleague, run this in another terminal:\n${inbox}`;
  }
  const hint = hintFor(asking?.fields ?? []);
  return hint && `(${hint})`;
}
