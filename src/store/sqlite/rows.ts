import { type Cell, type Sql, type Work, wait } from '../sql/database.ts';
import { type Edit, type Found, foundFrom, type RowCells, type Rows, rowColumns, wantedCells } from '../sql/rows.ts';
import type { SqliteDatabase } from './database.ts';
import type { Script } from './thread.ts';

/** Fewer edits than this are saved sooner on this thread than by way of the other. */
const MIN_EDITS_FOR_THREAD = 4;

const READ = `SELECT ${rowColumns('$2', '$3', '$4')} FROM heddle_streams AS s WHERE id = $1`;

const SQL = {
  create: `INSERT INTO heddle_streams (id, stamp, revision, sequence, updated_at, unread, received, wake_at, lease_owner,
      lease_until, kind, parent, customer, status, workflow, created_at, search, listing)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, iif($10 > 0, {now} + $10, 0), $11, $12, $13, $14, $15, $16, $17, $18)
    ON CONFLICT DO NOTHING`,
  update: `UPDATE heddle_streams SET stamp = $2, revision = $3, sequence = $4, updated_at = $5, unread = $6, received = $7,
      wake_at = $8, lease_owner = $9, lease_until = iif($10 > 0, {now} + $10, coalesce($10, lease_until))
    WHERE id = $1 AND stamp = $11
      AND ($12 IS NULL OR NOT EXISTS (SELECT 1 FROM heddle_replies WHERE stream = $1 AND key = $12))`,
  relist: `UPDATE heddle_streams SET kind = $2, parent = $3, customer = $4, status = $5, workflow = $6, created_at = $7,
      search = $8, listing = $9 WHERE id = $1`,
  customer: 'INSERT INTO heddle_customers VALUES ($1, $2) ON CONFLICT DO NOTHING',
  input: 'INSERT INTO heddle_inputs (stream, id, seen, key, body) VALUES ($1, $2, $3, $4, $5)',
  consume: 'DELETE FROM heddle_inputs WHERE stream = $1 AND id = $2',
  snapshot: 'INSERT INTO heddle_snapshots VALUES ($1, $2, $3) ON CONFLICT DO UPDATE SET version = $2, state = $3',
  events: 'INSERT INTO heddle_events VALUES ($1, $2, $3)',
  reply: 'INSERT INTO heddle_replies VALUES ($1, $2, $3) ON CONFLICT DO UPDATE SET reply = coalesce($3, reply)',
  record: `INSERT INTO heddle_records (stream, collection, key, name, value, revision) VALUES ($1, $2, $3, $4, $5, 1)
    ON CONFLICT DO UPDATE SET stream = $1, value = $5, revision = revision + 1`,
  count: 'INSERT INTO heddle_counts VALUES ($1, $2, $3, 1) ON CONFLICT DO UPDATE SET total = total + 1',
};

function scriptOf({ expected, row, leaseMs, added, contents }: Edit): Script {
  const { key, stamp, revision, sequence, updatedAt, inputs, received, wakeAt, owner } = row;
  const head: Cell[] = [key, stamp, revision, sequence, updatedAt, inputs.length, received, wakeAt, owner];
  const listing = contents?.listing;
  const script: [string, readonly Cell[]][] = [
    expected === undefined
      ? [SQL.create, [...head, leaseMs ?? 0, ...(listing ?? [])]]
      : [SQL.update, [...head, leaseMs ?? null, expected, added[0]?.[2] ?? null]],
  ];
  for (const input of added) script.push([SQL.input, [key, ...input]]);
  if (!contents) return script;
  script.push([SQL.snapshot, [key, contents.version, contents.state]]);
  if (listing && expected !== undefined) script.push([SQL.relist, [key, ...listing]]);
  if (listing && listing[2] !== null) script.push([SQL.customer, [listing[2], key]]);
  if (contents.events) script.push([SQL.events, [key, ...contents.events]]);
  for (const id of contents.consumed) script.push([SQL.consume, [key, id]]);
  for (const reply of contents.replies) script.push([SQL.reply, [key, ...reply]]);
  for (const record of contents.records) script.push([SQL.record, [key, ...record]]);
  for (const count of contents.counts) script.push([SQL.count, count]);
  return script;
}

function* write(sql: Sql, edits: readonly Edit[]): Work<boolean[]> {
  const saved: boolean[] = [];
  for (const [guard, ...rest] of edits.map(scriptOf)) {
    const passed = guard !== undefined && (yield* wait(sql.run(...guard))) > 0;
    if (passed) for (const statement of rest) sql.run(...statement);
    saved.push(passed);
  }
  return saved;
}

/** Streams in a SQLite file, where a statement costs little and a commit much. */
export function sqliteRows(database: SqliteDatabase): Rows {
  return {
    *read(sql, wanted) {
      const found: (Found | undefined)[] = [];
      for (const each of wanted) {
        const cells = yield* wait(sql.get<RowCells>(READ, wantedCells(each)));
        found.push(cells && foundFrom(each, cells));
      }
      return found;
    },
    complete: (edit) => edit,
    write,
    save: (edits) =>
      edits.length < MIN_EDITS_FOR_THREAD
        ? database.writeOne((sql) => write(sql, edits))
        : database.writeOnThread(edits.map(scriptOf)),
  };
}
