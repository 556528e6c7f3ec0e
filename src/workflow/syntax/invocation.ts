import { Fault } from '../diagnostic.ts';
import type { Place } from '../place.ts';
import type { Argument } from '../tree.ts';
import { findOutside } from './code.ts';
import { type Cursor, IDENTIFIER } from './cursor.ts';

const NAMED = /^(?:([\p{L}_$@][\p{L}\p{N}_$.-]*)|("(?:[^"\\]|\\.)*"))\s*:/u;

function unquote(cursor: Cursor, quoted: string, offset: number): string {
  try {
    return String(JSON.parse(quoted));
  } catch {
    return cursor.fail("This argument's name has an escape that JSON does not know.", offset);
  }
}

function readArgument(cursor: Cursor, text: string, from: number): Argument {
  const at = cursor.place(from);
  if (IDENTIFIER.test(text)) return { at, name: text, value: cursor.expressionOf(text, from) };
  const [label, plain, quoted = ''] =
    NAMED.exec(text) ?? cursor.fail('Each argument needs its name and a colon before its value.', from);
  const name = plain ?? unquote(cursor, quoted, from);
  if (text === label) cursor.fail(`The argument \`${name}\` has no value.`, from);
  return { at, name, value: cursor.expressionOf(text.slice(label.length), from + label.length) };
}

/** Reads `` `name(a: expr, b)` as `result` ``, as `Call` and `Run` have it. */
export function readInvocation(cursor: Cursor): { name: string; target: Place; args: Argument[]; as?: string } {
  const { from, to } = cursor.span('A call');
  const text = cursor.text.slice(0, to);
  const open = text.indexOf('(', from);
  const name = text.slice(from, open < 0 ? to : open).trim();
  if (name === '') cursor.fail('The name before the parenthesis is missing.', from);
  const args = new Map<string, Argument>();
  let end = open < 0 ? to - 1 : open;
  while (open >= 0 && text[end] !== ')') {
    const start = end + 1;
    end = findOutside(text, start, ',)');
    if (end < 0) cursor.fail('This parenthesis, or a quote or bracket after it, is never closed.', open);
    const piece = text.slice(start, end);
    if (piece.trim() === '' && text[end] === ')') break;
    const arg = readArgument(cursor, piece.trim(), end - piece.trimStart().length);
    if (args.has(arg.name)) throw new Fault(arg.at, 'duplicate', `\`${arg.name}\` is given twice. Remove one.`);
    args.set(arg.name, arg);
  }
  if (end !== to - 1) cursor.fail('Nothing may follow the closing parenthesis inside the backticks.', end + 1);
  return {
    name,
    target: cursor.place(from),
    args: [...args.values()],
    ...(cursor.clause('as') && { as: cursor.name() }),
  };
}
