import { jsonOf } from '../sql/columns.ts';
import { type Database, type Parameter, type Sql, type Work, wait } from '../sql/database.ts';
import { type Edit, foundFrom, type RowCells, type Rows, rowColumns, wantedCells } from '../sql/rows.ts';
import { newJobsIn, withJobInTime } from './alarms.ts';
import type { Boss, Insertion } from './boss.ts';

/** `OFFSET 0` has each stream looked up by itself, in its index. */
const READ = `SELECT found.*, place FROM json_to_recordset($1::json)
    AS wanted (place int, stream text, input text, known bigint, state_known bigint),
  LATERAL (SELECT ${rowColumns('wanted.input', 'wanted.known', 'wanted.state_known')}
    FROM heddle_streams AS s WHERE s.id = wanted.stream OFFSET 0) AS found`;

const LISTING = ['kind', 'parent', 'customer', 'status', 'workflow', 'created_at', 'search', 'listing'];

/**
 * Saves any number of edits. $1 describes them, and gives each long text as its place in $2. A stream that is locked is
 * passed over like one that has changed, so that it holds up no other. Counters are taken in one order, against deadlock.
 */
const WRITE = `given AS (
    SELECT * FROM json_to_recordset($1::json) AS given (id text, expected bigint, stamp bigint, revision int, sequence int,
      updated_at float8, unread int, received int, wake_at float8, owner text, lease_ms float8, job text, job_in float8,
      kind text, parent text, customer text, status text, workflow text, created_at float8, search text, listing text,
      version int, state int, last_sequence int, events int, consumed int[], added json, replies json, records json, counts json)),
  unchanged AS MATERIALIZED (
    SELECT given.* FROM given,
      LATERAL (SELECT FROM heddle_streams WHERE id = given.id AND stamp = given.expected FOR UPDATE SKIP LOCKED) AS locked
    WHERE expected IS NOT NULL AND (added IS NULL OR
      (SELECT 1 FROM heddle_replies WHERE stream = given.id AND key = added -> 0 ->> 2) IS NULL)),
  updated AS (
    UPDATE heddle_streams AS s SET stamp = e.stamp, revision = e.revision, sequence = e.sequence, updated_at = e.updated_at,
      unread = e.unread, received = e.received, wake_at = e.wake_at, lease_owner = e.owner,
      lease_until = CASE WHEN e.lease_ms > 0 THEN {now} + e.lease_ms ELSE coalesce(e.lease_ms, s.lease_until) END,
      job = e.job, job_at = CASE WHEN e.job = s.job THEN s.job_at ELSE {now} + e.job_in END,
      ${LISTING.map((column) => `${column} = CASE WHEN e.listing IS NULL THEN s.${column} ELSE e.${column} END`)}
    FROM unchanged AS e WHERE s.id = e.id AND s.id = ANY (ARRAY(SELECT id FROM unchanged))
    RETURNING CASE WHEN s.watched AND e.state IS NOT NULL THEN pg_notify('heddle', s.revision || ' ' || s.id) END),
  created AS (
    INSERT INTO heddle_streams (id, stamp, revision, sequence, updated_at, unread, received, wake_at, lease_owner,
      lease_until, job, job_at, ${LISTING})
    SELECT id, stamp, revision, sequence, updated_at, unread, received, wake_at, owner,
      CASE WHEN lease_ms > 0 THEN {now} + lease_ms ELSE 0 END, job, {now} + job_in, ${LISTING}
    FROM given WHERE expected IS NULL ON CONFLICT DO NOTHING RETURNING id),
  saved AS (SELECT * FROM unchanged UNION ALL SELECT * FROM given WHERE expected IS NULL AND id IN (SELECT id FROM created)),
  inputs AS (
    INSERT INTO heddle_inputs (stream, id, seen, key, body)
    SELECT id, (item ->> 0)::int, (item ->> 1)::int, item ->> 2, ($2::text[])[(item ->> 3)::int]
    FROM saved, json_array_elements(added) AS item),
  consumed AS (
    DELETE FROM heddle_inputs AS i USING saved
    WHERE i.stream = saved.id AND i.id = ANY (consumed) AND i.stream = ANY (ARRAY(SELECT id FROM saved WHERE consumed IS NOT NULL))),
  snapshots AS (
    INSERT INTO heddle_snapshots SELECT id, version, ($2::text[])[state] FROM saved WHERE state IS NOT NULL
    ON CONFLICT (stream) DO UPDATE SET version = excluded.version, state = excluded.state),
  events AS (INSERT INTO heddle_events SELECT id, last_sequence, ($2::text[])[events] FROM saved WHERE events IS NOT NULL),
  customers AS (INSERT INTO heddle_customers SELECT customer, id FROM saved WHERE customer IS NOT NULL ON CONFLICT DO NOTHING),
  replies AS (
    INSERT INTO heddle_replies AS r
    SELECT id, item ->> 0, ($2::text[])[(item ->> 1)::int] FROM saved, json_array_elements(replies) AS item
    ON CONFLICT (stream, key) DO UPDATE SET reply = coalesce(excluded.reply, r.reply)),
  records AS (
    INSERT INTO heddle_records AS r (stream, collection, key, name, value, revision)
    SELECT id, item ->> 0, item ->> 1, item ->> 2, item ->> 3, 1 FROM saved, json_array_elements(records) AS item
    ON CONFLICT (collection, key) DO UPDATE SET stream = excluded.stream, value = excluded.value, revision = r.revision + 1),
  counts AS (
    INSERT INTO heddle_counts AS c
    SELECT item ->> 0, item ->> 1, min(item ->> 2), count(*) FROM saved, json_array_elements(counts) AS item
    GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT (family, key) DO UPDATE SET total = c.total + excluded.total)
  SELECT id FROM saved`;

/** The type id of `TEXT`. */
const TEXT = 25;

/** A `text[]` in PostgreSQL's binary format, which spares both sides the escaping of JSON within JSON. */
function textArray(texts: readonly string[]): Buffer {
  const header = [1, 0, TEXT, texts.length, 1];
  const size = texts.reduce((sum, text) => sum + 4 + Buffer.byteLength(text), 4 * header.length);
  const buffer = Buffer.allocUnsafe(size);
  let at = 0;
  for (const word of header) at = buffer.writeInt32BE(word, at);
  for (const text of texts) {
    const length = buffer.write(text, at + 4);
    at = buffer.writeInt32BE(length, at) + length;
  }
  return buffer;
}

const unlessEmpty = <Item>(items: readonly Item[]) => (items.length > 0 ? items : undefined);

/** An edit as `WRITE` takes it. `placeOf` adds a text to the second parameter. */
function describe({ expected, row, leaseMs, added, contents }: Edit, placeOf: (text: string) => number): object {
  const [kind, parent, customer, status, workflow, createdAt, search, listing] = contents?.listing ?? [];
  return {
    id: row.key,
    expected,
    stamp: row.stamp,
    revision: row.revision,
    sequence: row.sequence,
    updated_at: row.updatedAt,
    unread: row.inputs.length,
    received: row.received,
    wake_at: row.wakeAt,
    owner: row.owner,
    lease_ms: leaseMs,
    job: row.job,
    job_in: row.job === null ? null : Math.ceil(row.jobStarts - performance.now()),
    kind,
    parent,
    customer,
    status,
    workflow,
    created_at: createdAt,
    search,
    listing,
    added: unlessEmpty(added)?.map(([id, seen, key, body]) => [id, seen, key, placeOf(body)]),
    version: contents?.version,
    state: contents && placeOf(contents.state),
    last_sequence: contents?.events?.[0],
    events: contents?.events && placeOf(contents.events[1]),
    consumed: contents && unlessEmpty(contents.consumed),
    replies: contents && unlessEmpty([...contents.replies])?.map(([key, reply]) => [key, reply && placeOf(reply)]),
    records: contents && unlessEmpty(contents.records),
    counts: contents && unlessEmpty(contents.counts),
  };
}

/** Streams on PostgreSQL, where a round trip costs much. Each edit is saved with the job that it calls for. */
export function postgresRows(database: Database, boss: Boss, now: () => number): Rows {
  /** By the statements of pg-boss's that are part of it. */
  const statements = new Map<string, string>();

  /** pg-boss's own inserts become part of the statement, so that the whole needs no `BEGIN` and `COMMIT`. */
  function statementWith(insertions: readonly Insertion[]): string {
    const name = insertions.map(({ text }) => text).join('');
    let statement = statements.get(name);
    if (statement === undefined) {
      let taken = 2;
      const parts = insertions.map(({ text, values }, index) => {
        const renumbered = text.replace(/\$(\d+)/g, (_, number) => `$${taken + Number(number)}`);
        taken += values.length;
        return `jobs_${index} AS (${renumbered}), `;
      });
      statement = `WITH ${parts.join('')}${WRITE}`;
      statements.set(name, statement);
    }
    return statement;
  }

  /** The job of an edit that is not saved is one that its stream does not name, and so does nothing. */
  function* statementFor(edits: readonly Edit[], announced: readonly string[]): Work<[string, Parameter[]]> {
    const { soon, later } = newJobsIn(edits);
    const announcements = announced.map((id) => ({ data: { id: jsonOf(id) } }));
    const insertions: Insertion[] = [];
    if (soon.length > 0) insertions.push(yield* wait(boss.insertion('soon', soon)));
    if (later.length > 0) insertions.push(yield* wait(boss.insertion('later', later)));
    if (announcements.length > 0) insertions.push(yield* wait(boss.insertion('announcements', announcements)));

    const texts: string[] = [];
    const described = edits.map((edit) => describe(edit, (text) => texts.push(text)));
    const parameters = [jsonOf(described), textArray(texts), ...insertions.flatMap(({ values }) => values)];
    return [statementWith(insertions), parameters];
  }

  function* save(sql: Sql, edits: readonly Edit[], announced: readonly string[] = []): Work<boolean[]> {
    const saved = new Set((yield* wait(sql.all<[string]>(...(yield* statementFor(edits, announced))))).flat());
    return edits.map(({ row }) => saved.has(row.key));
  }

  return {
    *read(sql, wanted) {
      const asked = wanted.map(wantedCells).map(([stream, input, known, stateKnown], place) => {
        return { place, stream, input, known, state_known: stateKnown };
      });
      const rows = yield* wait(sql.all<RowCells>(READ, [jsonOf(asked)]));
      const byPlace = new Map(rows.map((cells) => [cells.at(-1), cells]));
      return wanted.map((each, place) => {
        const cells = byPlace.get(place);
        return cells && foundFrom(each, cells);
      });
    },
    complete: (edit) => withJobInTime(edit, now()),
    *write(sql, edits, announced = []) {
      if (edits.some(({ expected }) => expected === undefined)) return yield* save(sql, edits, announced);
      // Under their locks they cannot fail. Not waiting sends the commit with them, so a stall cannot keep counters locked.
      if (edits.length + announced.length > 0) sql.run(...(yield* statementFor(edits, announced)));
      return edits.map(() => true);
    },
    save: (edits) => database.writeOne((sql) => save(sql, edits)),
  };
}
