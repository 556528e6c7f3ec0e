import { randomUUID } from 'node:crypto';
import { isHeddleError } from '../../errors.ts';
import { type Database, wait } from './database.ts';

/** A failure counts for this long, so that a process which gets no more requests because of it can come back. */
const REMEMBERED_MS = 5000;

/** Longer than a page, so that it needs room as a turn does. */
const FILLING = 'x'.repeat(9000);

/** Whether a database takes writes. A trial write may pass where turns fail, as when one table is damaged, so those count too. */
export class Health {
  readonly #database: Database;
  #failure: { readonly error: unknown; readonly at: number } | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Passes on the result of a write, and takes note of how it went. */
  async note<Result>(writing: Promise<Result>): Promise<Result> {
    try {
      const result = await writing;
      this.#failure = undefined;
      return result;
    } catch (error) {
      if (isHeddleError(error) && error.code === 'unavailable') this.#failure = { error, at: performance.now() };
      throw error;
    }
  }

  /** See `Store.checkWrites`. */
  async check(): Promise<void> {
    if (this.#failure && performance.now() - this.#failure.at < REMEMBERED_MS) throw this.#failure.error;
    // Each has its own key, so that processes do not wait for each other.
    const name = ['trials', randomUUID()];
    await this.#database.write(function* (sql) {
      sql.run('INSERT INTO heddle_records (collection, key, name, value, revision) VALUES ($1, $2, $3, $3, 1)', [
        ...name,
        FILLING,
      ]);
      yield* wait(sql.run('DELETE FROM heddle_records WHERE collection = $1 AND key = $2', name));
    });
  }
}
