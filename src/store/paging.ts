import { HeddleError } from '../errors.ts';
import { storable } from './sql/columns.ts';
import type { Cell } from './sql/database.ts';
import type { Page, Paging } from './store.ts';

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;

/** How many items a page holds. A larger limit gets the largest page, and a `next` for the rest. */
export function sizeOf({ limit = DEFAULT_PAGE_SIZE }: Paging): number {
  if (limit >= 1) return Math.min(Math.floor(limit), MAX_PAGE_SIZE);
  throw new HeddleError(`A page cannot hold ${limit} items. Give a limit from 1 to ${MAX_PAGE_SIZE}.`);
}

const FITS = {
  time: (cell: unknown) => Number.isFinite(cell),
  position: (cell: unknown) => Number.isSafeInteger(cell),
  key: (cell: unknown) => typeof cell === 'string' && cell.split('\u0001').every((part) => storable(part) === part),
};

/** The sort key that a cursor holds, which must have these parts. */
export function readCursor(cursor: string, parts: readonly (keyof typeof FITS)[]): Cell[] {
  try {
    const cells = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    if (Array.isArray(cells) && cells.length === parts.length && parts.every((part, at) => FITS[part](cells[at]))) {
      return cells;
    }
  } catch {
    // Refused below, like any other cursor that no page gave.
  }
  throw new HeddleError('The cursor is not from this list. Pass the `next` of the page before, or leave it out.');
}

/** A page from up to `size + 1` rows: the extra one shows that more follow. */
export function pageOf<Row, Item>(
  rows: readonly Row[],
  size: number,
  itemOf: (row: Row) => Item,
  sortKeyOf: (row: Row) => readonly Cell[],
): Page<Item> {
  const items = rows.slice(0, size).map(itemOf);
  const last = rows[size - 1];
  if (rows.length <= size || last === undefined) return { items };
  return { items, next: Buffer.from(JSON.stringify(sortKeyOf(last))).toString('base64url') };
}

/** The conditions of a query, with their parameters. */
export class Conditions {
  readonly cells: Cell[] = [];
  readonly #terms: string[] = [];

  /** Adds a condition in which each `?` stands for the next of `cells`. */
  add(term: string, ...cells: readonly Cell[]): void {
    let slot = this.cells.length;
    this.#terms.push(term.replaceAll('?', () => `$${++slot}`));
    this.cells.push(...cells);
  }

  /** The end of a query for one page, with its extra row. */
  page(order: string, size: number): string {
    const where = this.#terms.length > 0 ? `WHERE ${this.#terms.join(' AND ')}` : '';
    return `${where} ORDER BY ${order} LIMIT $${this.cells.push(size + 1)}`;
  }
}

/** Every item of a list, a page at a time. */
export async function* everyItem<Item>(
  read: (cursor: string | undefined) => Promise<Page<Item>>,
): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield* page.items;
    cursor = page.next;
  } while (cursor !== undefined);
}
