import { Fault, placeIn } from '../diagnostic.ts';
import { type Expression, ExpressionError, parseExpression, RESERVED } from '../expression.ts';
import type { Place } from '../place.ts';
import type { Passage } from './blocks.ts';
import { codeSpanAt, straighten } from './code.ts';

/** What a variable may be called. */
export const IDENTIFIER = /^[A-Za-z_]\w*$/;

const UNUSABLE = new Set<string>(RESERVED);
// Emphasis between the parts of a step is only decoration.
const FILLER = /[\s*_\u200b]*/y;
const LETTER = /[\p{L}\p{N}]/u;

/** Returns a name that can be bound, and refuses any other. */
export function checkName(name: string, at: Place): string {
  if (UNUSABLE.has(name))
    throw new Fault(
      at,
      'reserved-name',
      `\`${name}\` is reserved in expressions. Use a name such as \`${name}_value\`.`,
    );
  if (IDENTIFIER.test(name)) return name;
  const remedy = 'Use the letters a to z, digits and underscores, as in `order_id`.';
  throw new Fault(at, 'invalid-name', `\`${name}\` cannot be a variable's name. ${remedy}`);
}

/** A position in the text of one list item. Its methods consume what they recognize, or throw a `Fault`. */
export class Cursor {
  readonly text: string;
  readonly #at: Place;
  offset = 0;
  /** An example of the form being read, which faults give as the remedy. */
  form = '';

  constructor({ text, at }: Passage) {
    this.text = text;
    this.#at = at;
  }

  /** Skips white space and emphasis, and returns the next character. */
  peek(): string {
    FILLER.lastIndex = this.offset;
    if (FILLER.test(this.text)) this.offset = FILLER.lastIndex;
    return this.text.charAt(this.offset);
  }

  /** The place of an offset; by default, of the next character. */
  place(offset?: number): Place {
    if (offset === undefined) this.peek();
    return placeIn(this.#at, offset ?? this.offset);
  }

  fail(cause: string, offset?: number): never {
    throw new Fault(this.place(offset), 'malformed-step', `${cause} Write it like this: ${this.form}`);
  }

  /** Consumes these lower-case words and marks, in any case, if all of them come next. */
  take(phrase: string): boolean {
    const start = this.offset;
    for (const word of phrase.split(' ')) {
      this.peek();
      const end = this.offset + word.length;
      const runsOn = LETTER.test(word) && LETTER.test(this.text.charAt(end));
      if (runsOn || this.text.slice(this.offset, end).toLowerCase() !== word) {
        this.offset = start;
        return false;
      }
      this.offset = end;
    }
    return true;
  }

  expect(phrase: string): void {
    if (!this.take(phrase)) this.fail(`\`${phrase}\` is missing here.`);
  }

  /** Consumes a clause's first words, with or without a comma before them. */
  clause(phrase: string): boolean {
    return this.take(`, ${phrase}`) || this.take(phrase);
  }

  /** Whether only closing punctuation, or a comment, is left. */
  atEnd(): boolean {
    return /^[\s*_.:;!\u200b]*(?:<!--(?:(?!-->).)*-->)?$/.test(this.text.slice(this.offset));
  }

  end(): void {
    if (this.atEnd()) return;
    if (!this.take('.')) this.take(':');
    this.peek();
    const rest = this.text.slice(this.offset);
    this.fail(`The step should end before “${rest.length > 30 ? `${rest.slice(0, 30)}…` : rest}”.`);
  }

  /** The offsets of what the next code span holds, without its padding. */
  span(what: string): { from: number; to: number } {
    if (this.peek() !== '`') this.fail(`${what} in backticks is missing here.`);
    const span = codeSpanAt(this.text, this.offset) ?? this.fail('This backtick is never closed.');
    const inner = this.text.slice(span.from, span.to);
    if (inner.trim() === '') this.fail(`${what} is missing between these backticks.`);
    this.offset = span.end;
    return { from: span.to - inner.trimStart().length, to: span.from + inner.trimEnd().length };
  }

  code(what: string): string {
    const { from, to } = this.span(what);
    return this.text.slice(from, to);
  }

  /** A variable's name in backticks. */
  name(): string {
    const { from, to } = this.span('A name');
    return checkName(this.text.slice(from, to), this.place(from));
  }

  /** An expression in backticks. */
  expression(): Expression {
    const { from, to } = this.span('An expression');
    return this.expressionOf(this.text.slice(from, to), from);
  }

  /** Parses an expression that stands at offset `from`. */
  expressionOf(padded: string, from: number): Expression {
    const source = straighten(padded.trim());
    const start = from + padded.length - padded.trimStart().length;
    const wraps = (this.#at.wraps ?? [])
      .filter(({ offset }) => offset > start && offset < start + source.length)
      .map((wrap) => ({ ...wrap, offset: wrap.offset - start }));
    const at = { ...this.place(start), ...(wraps.length > 0 && { wraps }) };
    try {
      return parseExpression(source, at);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      throw new Fault(placeIn(at, error.offset), 'invalid-expression', error.message);
    }
  }
}
