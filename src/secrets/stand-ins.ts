import { isMistyped } from './cards.ts';
import { HANDLES, hasMark } from './handles.ts';

const DIGITS = [...'0123456789'];

/** A card number with these last digits that is nobody's, and whose check digit is right unless it is to be `mistyped`. */
function madeUpCard(length: number, last: string, mistyped: boolean): string {
  const body = (length === 15 ? '37' : '4').padEnd(length - last.length - 1, '1');
  const numbers = DIGITS.map((digit) => body + digit + last);
  return numbers.find((number) => isMistyped(number) === mistyped) ?? `${body}1${last}`;
}

/**
 * Data with made-up digits in the place of its handles, so that it can be played again. Each is read as the same kind of
 * secret, has the same length, and stands wherever its handle did.
 */
export function withStandIns<Data>(data: Data): Data {
  const serials = new Map<string, number>();
  function digitsFor(name: string, length: number): string {
    const serial = serials.get(name) ?? serials.size;
    serials.set(name, serial);
    return Array.from({ length }, (_, at) => (7 + serial + at * 3) % 10).join('');
  }
  const text = JSON.stringify(data)
    .replace(HANDLES, (handle, kind: string, length: string, last = handle) =>
      kind === 'card'
        ? madeUpCard(Number(length), digitsFor(last, 4), hasMark(handle, 'mistyped'))
        : digitsFor(handle, Number(length)),
    )
    // Replies have shown the last digits of those cards.
    .replace(/(?<=•••• )\d{4}/g, (last) => (serials.has(last) ? digitsFor(last, 4) : last));
  return JSON.parse(text);
}
