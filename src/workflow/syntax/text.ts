import type { Expression } from '../expression.ts';
import type { Template } from '../tree.ts';
import { findOutside, mapCode } from './code.ts';
import type { Cursor } from './cursor.ts';

/** The characters that open a text. */
export const QUOTE = /^["“”„«]/;

const CURLY_CLOSERS: Readonly<Record<string, string>> = { '“': '”', '”': '”', '„': '“', '«': '»' };
const ESCAPED = '\\"“”';
const INVISIBLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff]+/gu;
const INVISIBLE_LITERAL = /^"(?:\\[nrt]|\\u[0-9a-f]{4})+"$/;

/** The offset of the brace that closes the one at `start`. */
function closingBrace(cursor: Cursor, start: number): number {
  const end = findOutside(cursor.text, start + 1, '}');
  return end < 0 ? cursor.fail('This `{` is never closed. For a brace itself, write `{{`.', start) : end;
}

/** The offset of the quote that matches the opening one or, failing that, of the first of another style. */
function closingQuote(cursor: Cursor, braces: boolean): number {
  const { text, offset } = cursor;
  const opener = text.charAt(offset);
  const closer = CURLY_CLOSERS[opener] ?? '"';
  let depth = 0;
  let other: number | undefined;
  for (let index = offset + 1; index < text.length; index++) {
    const char = text.charAt(index);
    if (char === '\\' && ESCAPED.includes(text.charAt(index + 1))) index++;
    else if (char === '{' && braces) index = text[index + 1] === '{' ? index + 1 : closingBrace(cursor, index);
    else if (char === closer && depth-- === 0) return index;
    else if (char === opener) depth++;
    else if (char === '"' || char === '”') other ??= index;
  }
  return other ?? cursor.fail('This quote is never closed.', offset);
}

function embedded(cursor: Cursor, start: number, end: number): string | Expression {
  const source = cursor.text.slice(start + 1, end);
  if (source.trim() === '') cursor.fail('These braces are empty. For braces themselves, write `{{}}`.', start);
  if (INVISIBLE_LITERAL.test(source)) return String(JSON.parse(source));
  // Inside a text it is natural to escape the quotes of a string too.
  const escaped = /^[^"']*\\"/.test(source);
  return cursor.expressionOf(escaped ? source.replaceAll('\\"', '"') : source, start + 1);
}

/** Reads a text in quotes. Without `braces`, it holds no expressions. */
export function readTemplate(cursor: Cursor, braces = true): Template {
  if (!QUOTE.test(cursor.peek())) cursor.fail('A text in double quotes is missing here.');
  const { text } = cursor;
  const end = closingQuote(cursor, braces);
  const parts: (string | Expression)[] = [];
  let words = '';
  for (let index = cursor.offset + 1; index < end; index++) {
    const [char, next] = [text.charAt(index), text.charAt(index + 1)];
    const doubled = braces && char === next && '{}'.includes(char);
    if (doubled || (char === '\\' && ESCAPED.includes(next))) words += text.charAt(++index);
    else if (char === '{' && braces) {
      const close = closingBrace(cursor, index);
      const part = embedded(cursor, index, close);
      if (typeof part === 'string') words += part;
      else {
        parts.push(words, part);
        words = '';
      }
      index = close;
    } else words += char;
  }
  cursor.offset = end + 1;
  return [...parts, words].filter((part) => part !== '');
}

function escapeInvisible(text: string): string {
  const short: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
  return text.replace(/[\s\S]/g, (char) => short[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A string in double quotes, as both JSON and YAML read it. */
export function quoteString(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, escapeInvisible);
}

/** An expression's source on one line. */
export function printExpression({ source }: Expression): string {
  if (!/[\n\r]/.test(source)) return source.trim();
  return mapCode(source, {
    code: (text) => text.replace(/[\n\r]\s*/g, ' '),
    string: (text) => text.replace(/[\n\r]/g, escapeInvisible),
  }).trim();
}

/** A text in quotes, which `readTemplate` reads back. A line break is written `{"\n"}`. */
export function printTemplate(template: Template): string {
  const parts = template.map((part) => {
    if (typeof part === 'string')
      return part
        .replace(/"|\\(?![\p{L}\p{N} ])/gu, '\\$&')
        .replace(/[{}]/g, '$&$&')
        .replace(INVISIBLE, (run) => `{"${escapeInvisible(run)}"}`);
    const source = printExpression(part);
    return source.startsWith('{') || INVISIBLE_LITERAL.test(source) ? `{ ${source} }` : `{${source}}`;
  });
  return `"${parts.join('')}"`;
}
