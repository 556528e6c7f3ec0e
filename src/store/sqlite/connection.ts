import Libsql from 'libsql';
import { type Cell, type Sql, translate, type Work } from '../sql/database.ts';

/** Filters combine into many statements, though far fewer than this. */
const MAX_STATEMENTS = 500;

/** libsql aborts the whole process on a value of another type, such as a boolean from an untyped caller. */
export function checkCells(cells: readonly Cell[]): void {
  for (const cell of cells) {
    if (typeof cell !== 'string' && typeof cell !== 'number' && cell !== null)
      throw new TypeError(`The store was given a value of type ${typeof cell} where it needs text or a number.`);
  }
}

/** One libsql connection with its prepared statements. It wraps every call to libsql, which needs care. */
export class SqliteConnection implements Sql {
  readonly dialect = 'sqlite';
  readonly #native: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<[readonly Cell[]]>>();

  constructor(path: string) {
    this.#native = new Libsql(path);
  }

  get<Row>(text: string, cells: readonly Cell[]): Row | undefined {
    try {
      // Here and in `all`, the caller knows the columns that its query selects.
      return this.#prepared(text, cells).get(cells) as Row | undefined;
    } catch (error) {
      // After a failed `get`, libsql ignores new parameters and runs the statement with the old ones.
      this.#statements.delete(text);
      throw error;
    }
  }

  all<Row>(text: string, cells: readonly Cell[]): Row[] {
    return this.#prepared(text, cells).all(cells) as Row[];
  }

  run(text: string, cells: readonly Cell[]): number {
    return this.#prepared(text, cells).run(cells).changes;
  }

  /** Runs statements that have no parameters and whose rows are not needed. */
  exec(text: string): void {
    this.#native.exec(text);
  }

  /** Does work to its end. */
  finish<T>(work: (sql: Sql) => Work<T>): T {
    const step = work(this).next();
    if (!step.done) throw new Error('Work on SQLite cannot wait for a promise.');
    return step.value;
  }

  /** Makes all of `change` or none of it. */
  transaction<T>(change: () => T): T {
    this.#native.exec('BEGIN IMMEDIATE');
    try {
      const result = change();
      this.#native.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#native.inTransaction) this.#native.exec('ROLLBACK');
      throw error;
    }
  }

  /** libsql lets go of the file only when the statements have been collected as garbage. */
  close(): void {
    this.#statements.clear();
    this.#native.close();
  }

  #prepared(text: string, cells: readonly Cell[]): Libsql.Statement<[readonly Cell[]]> {
    checkCells(cells);
    let statement = this.#statements.get(text);
    if (!statement) {
      if (this.#statements.size >= MAX_STATEMENTS) this.#statements.clear();
      statement = this.#native.prepare<[readonly Cell[]]>(translate(text, 'sqlite'));
      if (statement.columns().length > 0) statement.raw();
      this.#statements.set(text, statement);
    }
    return statement;
  }
}
