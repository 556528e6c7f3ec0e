import { CsvError, parse } from 'csv-parse/sync';
import { HeddleError } from '../errors.ts';
import { suggest } from '../suggest.ts';
import { readTableText, shownPath } from './text.ts';

/** One row, with a cell for each column. `line` is where it starts in the file. */
export interface CsvRow {
  readonly line: number;
  readonly cells: readonly string[];
}

/** A table without the titles, blank rows and empty columns around it. */
export interface CsvTable {
  readonly place: string;
  readonly separator: string;
  readonly header: readonly string[];
  readonly rows: readonly CsvRow[];
}

/** `columns` are names that the header is likely to hold. They help to tell it from a title. */
export interface CsvOptions {
  readonly columns?: readonly string[];
}

/** A value to write. Nothing, and a number that is not finite, leave the cell blank. */
export type CsvCell = string | number | boolean | null | undefined;

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 60;
const FORMULA = /^['\s]*[=+\-@＝＋－＠]|^'*[\t\r\n]/;
/** A table that was copied from a chat or a page with its Markdown fence. Its lines keep their numbers. */
const FENCED = /^```\w*(\n.*\n)```\s*$/s;
/** A cell of the row that gives each column's unit, or says that it has none. */
const UNIT = /^(?:[-–—%]?|\([^\d]+\)|\[[^\d]+\])$/;
const TOTAL = /^(grand )?(totals?|sum|summe|gesamt):?$/i;

const filled = (row: CsvRow) => row.cells.filter((cell) => cell !== '').length;

/** A column's name without the case, spaces and punctuation in which people's spellings differ. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}

function split(text: string, delimiter: string, to?: number): CsvRow[] {
  const rows: CsvRow[] = [];
  let line = 1;
  const on_record = (record: string[], { lines }: { lines: number }) => {
    // Drops the apostrophe that `formatCsv` puts before text that looks like a formula.
    const cells = record.map((cell) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell).trim());
    if (cells.some((cell) => cell !== '')) rows.push({ line, cells });
    line = lines + 1;
    return record.slice(0, 0);
  };
  parse(text, { delimiter, relax_column_count: true, relax_quotes: true, ltrim: true, on_record, ...(to && { to }) });
  return rows;
}

/** The separator under which most rows have the same width. */
function separatorOf(text: string, wanted: ReadonlySet<string>): string {
  let best = { separator: ',', score: 0 };
  for (const separator of SEPARATORS.filter((each) => text.includes(each))) {
    let rows: CsvRow[];
    try {
      rows = split(text, separator, SAMPLE_ROWS);
    } catch {
      continue;
    }
    const widths = new Map<number, number>();
    for (const { cells } of rows) if (cells.length > 1) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
    const alike = Math.max(0, ...widths.values());
    const named = rows.some(({ cells }) => cells.length > 1 && cells.some((cell) => wanted.has(columnKey(cell))));
    const score = (named ? SAMPLE_ROWS : 0) + (named || alike * 3 > rows.length ? alike : 0);
    if (score > best.score) best = { separator, score };
  }
  return best.separator;
}

function headerOf(rows: readonly CsvRow[], wanted: ReadonlySet<string>): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const counts = sample.map(filled).sort((a, b) => a - b);
  const usual = counts[counts.length >> 1] ?? 0;
  const wide = (row: CsvRow) => filled(row) >= Math.min(usual, 2);
  const named = sample.findIndex((row) => wide(row) && row.cells.some((cell) => wanted.has(columnKey(cell))));
  // A table saved with its index has one blank name.
  return named >= 0 ? named : sample.findIndex((row) => wide(row) && filled(row) >= usual - 1);
}

function isTotal(row: CsvRow | undefined): boolean {
  const [label = '', ...rest] = row?.cells.filter((cell) => cell !== '') ?? [];
  return TOTAL.test(label) && rest.length > 0 && rest.every((cell) => !/\p{L}{2}/u.test(cell));
}

/** Reads CSV or TSV text as spreadsheets save it. `place` names it in errors. */
export function parseCsv(source: string, place: string, options: CsvOptions = {}): CsvTable {
  if (source.startsWith('PK\u0003\u0004') || source.includes('\u0000')) {
    throw new HeddleError(`${place} is not a text file. In the spreadsheet, save it as CSV.`);
  }
  const wanted = new Set(options.columns?.map(columnKey));
  const plain = source
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(FENCED, '$1');
  const declared = /^"?sep=(.)"?[,;\t]*$/im.exec(plain.slice(0, plain.indexOf('\n') + 1));
  const text = declared ? plain.slice(declared[0].length) : plain;
  const separator = declared?.[1] ?? separatorOf(text, wanted);
  let all: CsvRow[];
  try {
    all = split(text, separator);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new HeddleError(`${place} is not valid CSV: ${error.message}. Check that every quote is closed.`);
  }
  const at = headerOf(all, wanted);
  const names = all[at]?.cells;
  if (!names) throw new HeddleError(`${place} is empty. Give it a header row, then one row for each record.`);

  const repeatsHeader = ({ cells }: CsvRow) => names.length > 1 && names.every((name, index) => cells[index] === name);
  const body = all.slice(at + 1).filter((row) => !repeatsHeader(row));
  if (names.length > 1 && body[0]?.cells.every((cell) => UNIT.test(cell))) body.shift();
  if (isTotal(body.at(-1))) body.pop();
  const long = body.find(({ cells }) => cells.some((cell, index) => index >= names.length && cell !== ''));
  if (long) {
    throw new HeddleError(
      `${place}:${long.line} has ${long.cells.length} cells, and the header on line ${all[at]?.line} has ${names.length}. ` +
        `Put quotes around any cell that holds ${JSON.stringify(separator)}.`,
    );
  }
  const kept = [...names.keys()].filter((index) => names[index] !== '' || body.some(({ cells }) => cells[index]));
  return {
    place,
    separator,
    header: kept.map((index) => names[index] ?? ''),
    rows: body.map(({ line, cells }) => ({ line, cells: kept.map((index) => cells[index] ?? '') })),
  };
}

/** Reads a CSV or TSV file, however it was saved. */
export function readCsv(path: string, options?: CsvOptions): CsvTable {
  return parseCsv(readTableText(path), shownPath(path), options);
}

/** The index of the column with the first of these names that the table has, in any case or spacing. */
export function findColumn(table: CsvTable, ...names: readonly string[]): number | undefined {
  for (const name of names) {
    const all = [...table.header.keys()];
    const exact = all.filter((index) => table.header[index] === name);
    const found = exact.length > 0 ? exact : all.filter((at) => columnKey(table.header[at] ?? '') === columnKey(name));
    if (found.length > 1) throw new HeddleError(`${table.place} has ${found.length} columns \`${name}\`. Keep one.`);
    if (found.length === 1) return found[0];
  }
  return undefined;
}

/** Like `findColumn`, for a column that must be there. */
export function requireColumn(table: CsvTable, name: string, ...others: readonly string[]): number {
  const index = findColumn(table, name, ...others);
  if (index !== undefined) return index;
  throw new HeddleError(`${table.place} has no column \`${name}\`. ${suggest(name, table.header)}`);
}

function formatCell(cell: CsvCell): string {
  if (typeof cell === 'number') return Number.isFinite(cell) ? String(cell) : '';
  const text = String(cell ?? '');
  const safe = FORMULA.test(text) ? `'${text}` : text;
  // A spreadsheet that splits on another separator ignores the quotes, so what follows one is made text too.
  const inert = safe.replace(/([;\t\r\n])(?=[ "]*[=+@]|[ "]*-[^\s\d])/g, "$1'");
  return /[",;|\t\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** CSV text. Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers stay numbers. */
export function formatCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  return [header, ...rows].map((row) => `${row.map(formatCell).join(',')}\n`).join('');
}
