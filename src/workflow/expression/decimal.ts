import Big from 'big.js';

// A constructor of our own, so that a project's settings for big.js change nothing here.
const Decimal = Big();
const QUOTIENT_DIGITS = 25;

/** An operator of arithmetic. */
export type Arithmetic = '+' | '-' | '*' | '/' | '%';

function native(operator: Arithmetic, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  return operator === '/' ? a / b : a % b;
}

function decimal(operator: Arithmetic, a: Big, b: Big): Big {
  if (operator === '+') return a.plus(b);
  if (operator === '-') return a.minus(b);
  if (operator === '*') return a.times(b);
  if (operator === '%') return a.mod(b);
  Decimal.DP = Math.max(0, QUOTIENT_DIGITS + b.e - a.e);
  return a.div(b);
}

/** The nearest number to the decimal result, never -0. `spend` is told the work of all but plain integers. */
export function calculate(operator: Arithmetic, a: number, b: number, spend: (work: number) => void): number {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) {
    const result = native(operator, a, b);
    if (Math.abs(result) <= Number.MAX_SAFE_INTEGER) return result + 0;
  }
  const [x, y] = [new Decimal(a), new Decimal(b)];
  spend((operator === '/' || operator === '%' ? 40 : 5) + 2 * Math.abs(x.e - y.e));
  return decimal(operator, x, y).toNumber() + 0;
}

/** Rounds to a number of decimal places, with halves going away from zero. */
export function roundTo(value: number, digits: number): number {
  if (digits >= 0 && Number.isInteger(value)) return value;
  return new Decimal(value).round(digits, Decimal.roundHalfUp).toNumber() + 0;
}
