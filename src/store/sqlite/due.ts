import { isDead } from '../lease.ts';
import { keyOf } from '../sql/columns.ts';
import { type Sql, slots, type Work, wait } from '../sql/database.ts';
import { idOf } from '../sql/rows.ts';

const BUSY = `SELECT listing FROM heddle_streams INDEXED BY heddle_streams_busy
  WHERE kind = $1 AND (unread > 0 OR lease_owner IS NOT NULL) AND lease_until <= {now} ORDER BY lease_owner LIMIT $2`;

const TIMED =
  'SELECT listing FROM heddle_streams WHERE kind = $1 AND wake_at <= $2 AND lease_until <= {now} ORDER BY wake_at LIMIT $3';

/** Streams whose lease has time left, but whose process on this host has ended. */
function* orphaned(sql: Sql, kinds: readonly string[]): Work<[string][]> {
  const held = yield* wait(
    sql.all<[string, string]>(
      `SELECT lease_owner, json_group_array(listing) FROM heddle_streams INDEXED BY heddle_streams_busy
       WHERE kind IN (${slots(kinds.length)}) AND lease_owner IS NOT NULL AND lease_until > {now} GROUP BY lease_owner`,
      kinds,
    ),
  );
  const dead = held.filter(([owner]) => isDead(owner));
  return dead.flatMap(([, listings]) => JSON.parse(listings).map((listing: string) => [listing]));
}

/** See `FindDue`. Input, timers and kinds take turns, so that a backlog of one does not hold up the others. */
export function* due(sql: Sql, kinds: readonly string[], now: number, limit: number): Work<string[]> {
  if (kinds.length === 0) return [];
  const keys = kinds.map(keyOf);
  const lists = [yield* orphaned(sql, keys)];
  for (const kind of keys) {
    lists.push(yield* wait(sql.all<[string]>(BUSY, [kind, limit])));
    lists.push(yield* wait(sql.all<[string]>(TIMED, [kind, now, limit])));
  }
  const ranked = lists.flatMap((rows) => rows.map(([listing], rank) => ({ listing, rank })));
  const listings = new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ listing }) => listing));
  return [...listings].slice(0, limit).map(idOf);
}
