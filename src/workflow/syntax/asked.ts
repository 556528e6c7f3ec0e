import { BUILT_IN_TYPES } from '../../values/field.ts';
import type { Asked, AskedType } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { QUOTE, readTemplate } from './text.ts';

/** Reads up to a comma or the closing parenthesis. Parentheses within are kept. */
function readWords(cursor: Cursor, what: string): string {
  const { text, offset } = cursor;
  let end = offset;
  for (let depth = 0; depth > 0 || !',)'.includes(text.charAt(end)); end++) {
    if (end >= text.length) break;
    depth += text[end] === '(' ? 1 : text[end] === ')' ? -1 : 0;
  }
  const words = text.slice(offset, end).trim().replace(/\s+/g, ' ');
  if (words === '') cursor.fail(`${what} is missing here.`);
  cursor.offset = end;
  return words;
}

function readOption(cursor: Cursor): string {
  const next = cursor.peek();
  if (next === '`') return cursor.code('An option');
  if (!QUOTE.test(next)) return readWords(cursor, 'An option').replace(/\*+$/, '');
  const start = cursor.offset;
  const parts = readTemplate(cursor);
  if (parts.some((part) => typeof part !== 'string'))
    cursor.fail('An option is plain text. To compute the options, give a list: (one of `list`).', start);
  return parts.join('');
}

function readChoice(cursor: Cursor, many: boolean): AskedType {
  cursor.take(':');
  if (cursor.peek() === '`') {
    const start = cursor.offset;
    cursor.span('A list');
    const several = cursor.take(', `') || cursor.take(', or `');
    cursor.offset = start;
    if (!several) {
      const list = cursor.expression();
      return { kind: 'list', many, list, ...(cursor.clause('shown as') && { shownAs: readTemplate(cursor) }) };
    }
  }
  const options = [readOption(cursor)];
  while (cursor.take(',')) {
    if (/^\s+or\s+[^\s,)]/i.test(cursor.text.slice(cursor.offset))) cursor.take('or');
    options.push(readOption(cursor));
  }
  return { kind: 'options', many, options };
}

function readType(cursor: Cursor): AskedType {
  if (cursor.take('one of')) return readChoice(cursor, false);
  if (cursor.take('some of')) return readChoice(cursor, true);
  const name = readWords(cursor, 'A type');
  const plain = name.toLowerCase().replace(/[\s`*]/g, '');
  return { kind: 'named', name: BUILT_IN_TYPES.find((type) => type === plain) ?? name };
}

/** Reads `` `name` (type) `` with its `where`, and under `Ask … for:` its own question. */
export function readAsked(cursor: Cursor, grouped = false): Asked {
  const at = cursor.place();
  const name = cursor.name();
  if (!cursor.take('(')) cursor.fail(`\`${name}\` needs a type in parentheses, such as (text).`);
  const target = cursor.place();
  const type = readType(cursor);
  cursor.expect(')');
  const readQuestion = () => (grouped && QUOTE.test(cursor.peek()) ? readTemplate(cursor) : undefined);
  const before = readQuestion();
  const where = cursor.clause('where') && {
    condition: cursor.expression(),
    ...(cursor.clause('else') && { reason: readTemplate(cursor) }),
  };
  const question = before ?? readQuestion();
  return { at: { ...at, target }, name, type, ...(question && { question }), ...(where && { where }) };
}
