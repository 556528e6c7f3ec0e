import type { PostgresLocation } from '../location.ts';
import { type Database, type Sql, type Work, wait } from '../sql/database.ts';
import { editOf } from '../sql/edits.ts';
import type { Rows } from '../sql/rows.ts';
import { sqlStore } from '../sql/store.ts';
import { readLocked } from '../sql/writer.ts';
import type { Store } from '../store.ts';
import { withJob } from './alarms.ts';
import { type Boss, openBoss } from './boss.ts';
import { openPostgres } from './database.ts';
import { bossJobs } from './jobs.ts';
import { subscribeTo } from './notifications.ts';
import { postgresRows } from './rows.ts';

const ROWS_A_PAGE = 500;

const WAITING = `SELECT position, id FROM heddle_streams
  WHERE position > $1 AND (wake_at IS NOT NULL OR unread > 0 OR lease_owner IS NOT NULL OR job IS NOT NULL)
  ORDER BY position LIMIT ${ROWS_A_PAGE}`;

const OPEN = `SELECT position, request FROM heddle_requests
  WHERE position > $1 AND status = 'open' ORDER BY position LIMIT ${ROWS_A_PAGE}`;

/** Does work on the second column of every row that a query finds, in a transaction for each page. */
async function eachPage(database: Database, query: string, work: (sql: Sql, cells: string[]) => Work<unknown>) {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const page = await database.read((sql) => wait(sql.all<[number, string]>(query, [from])));
    const cells = page.map(([, cell]) => cell);
    if (cells.length > 0) await database.write((sql) => work(sql, cells));
    after = page[ROWS_A_PAGE - 1]?.[0];
  }
}

/**
 * Gives everything that waits its job, if the queues are not those that the streams' jobs were written to: after an
 * upgrade, a copy from SQLite, or a restore without pg-boss's schema. If this is cut off, the next start does it again.
 */
async function fillNewQueues(database: Database, rows: Rows, boss: Boss): Promise<void> {
  const mark = [boss.nameOf('soon'), boss.createdAt];
  const find = 'SELECT 1 FROM heddle_queues WHERE name = $1 AND created_at = $2';
  if (await database.read((sql) => wait(sql.get(find, mark)))) return;
  await eachPage(database, WAITING, function* (sql, keys) {
    const streams = yield* readLocked(
      sql,
      rows,
      keys.map((key) => ({ key })),
    );
    const edits = streams.flatMap((found) => (found ? rows.complete(withJob(editOf(found.row), Infinity)) : []));
    yield* rows.write(sql, edits);
  });
  await eachPage(database, OPEN, (sql, requests) =>
    rows.write(
      sql,
      [],
      requests.map((text) => JSON.parse(text).id),
    ),
  );
  const save = 'INSERT INTO heddle_queues VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET created_at = $2';
  await database.write((sql) => wait(sql.run(save, mark)));
}

/** Opens the store on PostgreSQL, with pg-boss for its background work. */
export async function openPostgresStore(location: PostgresLocation, now: () => number): Promise<Store> {
  const database = await openPostgres(location);
  try {
    const boss = await openBoss(location, database);
    const rows = postgresRows(database, boss, now);
    await fillNewQueues(database, rows, boss).catch(async (error) => {
      await boss.close();
      throw error;
    });
    return sqlStore({
      subscribe: subscribeTo(database),
      database,
      rows,
      jobs: (store, writer) => bossJobs(boss, writer, store, now),
      close: boss.close,
    });
  } catch (error) {
    await database.close();
    throw error;
  }
}
