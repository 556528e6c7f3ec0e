import { HeddleError } from '../errors.ts';
import type { CsvTable } from './csv.ts';

/** The mark before a number's fraction. */
export type DecimalMark = '.' | ',';

const MISSING = /^(|-|–|—|\?|n\/?a|nan|null|none|#n\/a|#nv|#div\/0!|#value!|#num!)$/i;
const TRUTH = new Map(Object.entries({ true: 1, yes: 1, wahr: 1, vrai: 1, false: 0, no: 0, falsch: 0, faux: 0 }));
const FORMS = {
  '.': /^(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})?(?:\.\d*)?(?:e[+-]?\d+)?$/i,
  ',': /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)?(?:,\d*)?(?:e[+-]?\d+)?$/i,
};

/** Whether a cell is blank, or says that its value is unknown. */
export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

function numberOf(cell: string, mark: DecimalMark): number | undefined {
  const truth = TRUTH.get(cell.toLowerCase());
  if (truth !== undefined) return truth;
  const bare = cell
    .normalize('NFKC')
    .replace(/^="(.*)"$|^'/, '$1')
    .replace(/(?<=\d)[ '’](?=\d{3}(?!\d))|\s?\p{Sc}\s?/gu, '')
    .replace(/^\((.*)\)$|^([\d.,]+)-$/, '-$1$2')
    .replace(/^[−–]/, '-');
  const [, sign, digits = '', percent] = /^([+-]?)([\d.,]+(?:e[+-]?\d+)?) ?(%?)$/i.exec(bare) ?? [];
  if (!/^[.,]?\d/.test(digits) || !FORMS[mark].test(digits)) return undefined;
  const plain = mark === '.' ? digits.replaceAll(',', '') : digits.replaceAll('.', '').replace(',', '.');
  // Moving the exponent, where dividing would round, makes 12.3% the very same number as 0.123.
  const [mantissa, exponent = '0'] = plain.toLowerCase().split('e');
  const value = Number(`${sign}${mantissa}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : undefined;
}

/** The mark shown by most of the cells that can be read in only one way. */
function markOf(cells: readonly string[]): DecimalMark | undefined {
  let lead = 0;
  for (const cell of cells) {
    if (/[.,]/.test(cell))
      lead += Number(numberOf(cell, ',') === undefined) - Number(numberOf(cell, '.') === undefined);
  }
  return lead === 0 ? undefined : lead > 0 ? '.' : ',';
}

const cellsOf = (table: CsvTable, column: number) => table.rows.map(({ cells }) => cells[column] ?? '');

/** Whether most of a column's values are numbers, so that any other is a mistake and not a category. */
export function isNumeric(table: CsvTable, column: number): boolean {
  const values = cellsOf(table, column).filter((cell) => !isMissing(cell));
  const numbers = values.filter((cell) => (numberOf(cell, '.') ?? numberOf(cell, ',')) !== undefined);
  return numbers.length >= values.length * 0.8;
}

/**
 * A column as numbers, with NaN where one is missing. Decimal commas, grouped digits, percent and currency signs, and
 * true and false are understood. A cell that is no number, or that could be two, is an error.
 */
export function numbersOf(table: CsvTable, column: number, decimal?: DecimalMark): number[] {
  const cells = cellsOf(table, column);
  const unclear = cells.some((cell) => /[.,]/.test(cell));
  const mark = unclear ? (decimal ?? markOf(cells) ?? markOf(table.rows.flatMap((row) => row.cells))) : '.';
  return cells.map((cell, index) => {
    if (isMissing(cell)) return Number.NaN;
    const value = numberOf(cell, mark ?? '.');
    const other = mark || table.separator === ',' ? value : numberOf(cell, ',');
    if (value !== undefined && value === other) return value;
    const at = `${table.place}:${table.rows[index]?.line} \`${cell.slice(0, 40)}\` in \`${table.header[column]}\``;
    if (value === undefined || other === undefined) {
      throw new HeddleError(`${at} is not a number like the others. Correct it, or leave the cell blank.`);
    }
    throw new HeddleError(`${at} could be ${value} or ${other}. Save the numbers without thousands separators.`);
  });
}
