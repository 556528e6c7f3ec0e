import { isHeddleError } from '../../errors.ts';
import { Expiring } from '../../expiring.ts';
import { Batches } from './batches.ts';
import { jsonOf } from './columns.ts';
import type { Database, Sql, Work } from './database.ts';
import type { Decision } from './edits.ts';
import type { Edit, Found, Row, Rows, Wanted } from './rows.ts';

/** The streams that this process worked on last, which it need not read and parse again if they have not changed. */
const REMEMBERED = { ms: 60_000, streams: 500 };

/** Where any process may take the next turn, a row is likely to be current only if it was read this recently. */
const JUST_READ_MS = 200;

/** Reads streams, and locks them until the transaction ends. Locking in one order keeps two such from deadlock. */
export function* readLocked(sql: Sql, rows: Rows, wanted: readonly Wanted[]): Work<(Found | undefined)[]> {
  if (sql.dialect === 'postgres') {
    const keys = wanted.map(({ key }) => key);
    sql.run('SELECT 1 FROM heddle_streams WHERE id IN {list} ORDER BY id {lock}', [jsonOf(keys)]);
  }
  return yield* rows.read(sql, wanted);
}

/** Decides what to do to a stream, which is absent if there is none. It may be called again, on a newer reading. */
export type Decide<Result> = (found: Found | undefined) => Decision<Result>;

/**
 * Changes streams without locking them first: it reads one, decides, and saves the edit if the stream is still the same.
 * So a change is one statement, which concurrent changes share. One that meets a conflict is made again under a lock.
 */
export class Writer {
  readonly #database: Database;
  readonly #rows: Rows;
  readonly #known = new Expiring<{ readonly row: Row; readonly readAt: number }>(REMEMBERED.ms, REMEMBERED.streams);
  /** The last change that was asked of each stream. They are made in order. */
  readonly #turns = new Map<string, Promise<unknown>>();
  readonly #reads: Batches<Wanted, Found | undefined> | undefined;
  readonly #saves: Batches<Edit, boolean>;

  constructor(database: Database, rows: Rows) {
    this.#database = database;
    this.#rows = rows;
    const isRemote = database.dialect === 'postgres';
    this.#reads = isRemote ? new Batches(2, (wanted) => database.read((sql) => rows.read(sql, wanted))) : undefined;
    this.#saves = new Batches(isRemote ? 2 : 1, (edits) =>
      rows.save(edits).catch((error) => {
        // One faulty edit must not fail those that happened to come with it, so each is then made alone.
        if (edits.length > 1 && !isHeddleError(error)) return edits.map(() => false);
        throw error;
      }),
    );
  }

  /** A stream as it is now. */
  async read({ key, withState, input }: Wanted): Promise<Found | undefined> {
    const known = this.#known.get(key);
    const wanted = { key, withState, input, known: known?.row };
    const found = await (this.#reads?.add(wanted) ??
      this.#database.read((sql) => this.#rows.read(sql, [wanted])).then(([only]) => only));
    // A save that has ended meanwhile knows better.
    if (found?.row.snapshot && this.#known.get(key) === known)
      this.#known.set(key, { row: found.row, readAt: performance.now() });
    return found;
  }

  /** Changes a stream that is read first. */
  change<Result>(wanted: Wanted, decide: Decide<Result>): Promise<Result> {
    return this.inTurn(wanted.key, () => this.#readAndSave(wanted, decide));
  }

  /** Changes a stream that is likely to be new, or as this process left it. That saves reading it. */
  changeOwn<Result>(key: string, decide: Decide<Result>): Promise<Result> {
    return this.inTurn(key, () => this.#guess({ key }, decide, this.#known.get(key)?.row));
  }

  /** Changes a stream that any process may have changed. It is not read if it was idle a moment ago. */
  changeIdle<Result>(wanted: Wanted, decide: Decide<Result>): Promise<Result> {
    return this.inTurn(wanted.key, () => {
      const { row, readAt = 0 } = this.#known.get(wanted.key) ?? {};
      const isLikely = this.#database.dialect === 'sqlite' || performance.now() - readAt < JUST_READ_MS;
      // Another's lease can be renewed with no new stamp, so only a reading tells whether it has run out.
      return isLikely && row?.snapshot && row.owner === null
        ? this.#guess(wanted, decide, row)
        : this.#readAndSave(wanted, decide);
    });
  }

  /** Does work on a stream after all that this process has asked of it before. */
  inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = this.#turns.get(key)?.then(work) ?? work();
    const leave = () => this.#turns.get(key) === turn && this.#turns.delete(key);
    const turn: Promise<unknown> = result.then(leave, leave);
    this.#turns.set(key, turn);
    return result;
  }

  forget(key: string): void {
    this.#known.delete(key);
  }

  /** Waits for all that was asked. */
  async close(): Promise<void> {
    await Promise.all([...this.#turns.values(), this.#reads?.drain()]);
    this.#known.close();
  }

  async #save(edit: Edit): Promise<boolean> {
    const whole = this.#rows.complete(edit);
    const isSaved = await this.#saves.add(whole);
    if (isSaved) this.#known.set(whole.row.key, { row: whole.row, readAt: -Infinity });
    return isSaved;
  }

  /** Saving an edit proves the guess right. Nothing would prove a refusal. */
  async #guess<Result>(wanted: Wanted, decide: Decide<Result>, row: Row | undefined): Promise<Result> {
    const { edit, result } = decide(row && { row, isHandled: false });
    return edit && (await this.#save(edit)) ? result : this.#readAndSave(wanted, decide);
  }

  async #readAndSave<Result>(wanted: Wanted, decide: Decide<Result>): Promise<Result> {
    const { edit, result: first } = decide(await this.read(wanted));
    if (!edit || (await this.#save(edit))) return first;
    const rows = this.#rows;
    return this.#database.write(function* (sql) {
      for (;;) {
        const [found] = yield* readLocked(sql, rows, [wanted]);
        const { edit: locked, result } = decide(found);
        // A stream that does not exist cannot be locked, so another may yet be first to create it.
        if (!locked || (yield* rows.write(sql, [rows.complete(locked)]))[0]) return result;
      }
    });
  }
}
