import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import { jsonOf, keyOf, storable } from '../sql/columns.ts';
import { type Database, type Sql, slots, type Work, wait } from '../sql/database.ts';
import { idOf, infoOf } from '../sql/rows.ts';
import type { Digest, DigestFilter, DigestStore, FactFilter, Paging } from '../store.ts';
import { searchWords } from './words.ts';

// Facts and words belong to a stream by its position, which is also the order of the lists here.

const OWNERS = '(SELECT position FROM heddle_streams WHERE id IN {list})';

const LISTED = 's.listing, s.sequence, s.updated_at, s.position';
type Listed = [listing: string, sequence: number, updatedAt: number, position: number];

const MAX_SEARCH_WORDS = 20;

/** How many of the newest streams a search on SQLite reads, in case they fill its page. */
const READ_FIRST = 500;

function pageFrom(rows: readonly Listed[], paging: Paging) {
  return pageOf(
    rows,
    sizeOf(paging),
    ([listing, sequence, updatedAt]) => infoOf(listing, sequence, updatedAt),
    (row) => [row[3]],
  );
}

function addToTotals(sql: Sql, keys: string, sign: '+' | '-'): void {
  sql.run(
    `INSERT INTO heddle_totals AS t
     SELECT kind, day, label, ${sign}count(*), ${sign}sum(value) FROM heddle_facts WHERE owner IN ${OWNERS}
     GROUP BY kind, day, label
     ON CONFLICT (kind, day, label) DO UPDATE SET facts = t.facts + excluded.facts, total = t.total + excluded.total`,
    [keys],
  );
}

/** Deletes the digests of streams that are locked, and takes their facts off the totals. */
export function removeDigests(sql: Sql, keys: readonly string[]): void {
  const list = jsonOf(keys);
  // Two transactions that change the same totals in different orders would deadlock.
  if (sql.dialect === 'postgres')
    sql.run("SELECT pg_advisory_xact_lock(hashtext('heddle_totals'), hashtext({schemaName}))", []);
  addToTotals(sql, list, '-');
  sql.run('DELETE FROM heddle_totals WHERE facts = 0', []);
  sql.run(`DELETE FROM heddle_facts WHERE owner IN ${OWNERS}`, [list]);
  sql.run(`DELETE FROM heddle_words WHERE rowid IN ${OWNERS}`, [list]);
}

/** See `DigestStore.expire`. */
export function expireDigests(sql: Sql) {
  return sql.run('UPDATE heddle_streams SET digested = 0 WHERE digested > 0', []);
}

function* save(sql: Sql, digests: readonly Digest[]): Work<void> {
  const byKey = new Map(digests.map((digest) => [keyOf(digest.id), digest]));
  const lock = sql.dialect === 'postgres' ? 'FOR UPDATE SKIP LOCKED' : '';
  const text = `SELECT id, position, digested, created_at FROM heddle_streams WHERE id IN {list} ${lock}`;
  const rows = yield* wait(sql.all<[string, number, number, number]>(text, [jsonOf([...byKey.keys()])]));
  const taken = rows.flatMap(([key, owner, digested, createdAt]) => {
    const digest = byKey.get(key);
    // A stream that was erased meanwhile may have left its id to another.
    return digest && digested < digest.sequence && createdAt === digest.createdAt ? [{ key, owner, digest }] : [];
  });
  const keys = taken.map(({ key }) => key);
  removeDigests(sql, keys);
  const facts = taken.flatMap(({ owner, digest }) =>
    digest.facts.map(({ kind, day, label, value, note }, slot) => [
      owner,
      slot,
      kind,
      day,
      storable(label),
      value,
      jsonOf(note),
    ]),
  );
  sql.run(
    `INSERT INTO heddle_facts SELECT CAST(value->>0 AS BIGINT), CAST(value->>1 AS INTEGER), value->>2, value->>3,
       value->>4, CAST(value->>5 AS DOUBLE PRECISION), value->>6 FROM {items}`,
    [jsonOf(facts)],
  );
  addToTotals(sql, jsonOf(keys), '+');
  const words = sql.dialect === 'postgres' ? "array_to_tsvector(string_to_array(value->>1, ' '))" : 'value->>1';
  sql.run(`INSERT INTO heddle_words (rowid, words) SELECT CAST(value->>0 AS BIGINT), ${words} FROM {items}`, [
    jsonOf(taken.map(({ owner, digest }) => [owner, searchWords(digest.text).join(' ')])),
  ]);
  sql.run(
    `UPDATE heddle_streams SET digested = done.upto
     FROM (SELECT value->>0 AS stream, CAST(value->>1 AS INTEGER) AS upto FROM {items}) AS done WHERE id = done.stream`,
    [jsonOf(taken.map(({ key, digest }) => [key, digest.sequence]))],
  );
}

/** A condition on the facts called `f`, and its parameters. */
function fitting({ kind, label, from = '', to = '9999' }: FactFilter): [term: string, ...cells: string[]] {
  const term = 'f.kind = ? AND f.day BETWEEN ? AND ?';
  const cells = [storable(kind), from, to];
  return label === undefined ? [term, ...cells] : [`${term} AND f.label = ?`, ...cells, storable(label)];
}

/** With `after`, a search reads the streams after that position, and does without the index. */
function* select(sql: Sql, filter: DigestFilter, after?: number): Work<Listed[]> {
  const { search, customer, status, cursor, facts = [] } = filter;
  const where = new Conditions();
  let [from, order, toCheck] = ['heddle_streams AS s', 's.position', facts];
  if (search !== undefined) {
    const words = searchWords(search).slice(0, MAX_SEARCH_WORDS);
    if (words.length === 0) return [];
    [from, order] = ['heddle_words AS w CROSS JOIN heddle_streams AS s', 'w.rowid'];
    where.add('s.position = w.rowid');
    if (sql.dialect === 'postgres') where.add('w.words @@ CAST(? AS TSQUERY)', `'${words.join("' & '")}':*`);
    else if (after === undefined) where.add('w.heddle_words MATCH ?', `"${words.join('" "')}"*`);
    else {
      // Numbers are bound as reals, which the index does not take as a bound.
      where.add('w.rowid > CAST(? AS BIGINT)', after);
      for (const word of words)
        where.add("instr(' ' || w.words || ' ', ?) > 0", word === words.at(-1) ? ` ${word}` : ` ${word} `);
    }
  } else if (facts[0] && customer === undefined) {
    [from, order, toCheck] = ['heddle_facts AS f CROSS JOIN heddle_streams AS s', 'f.owner', facts.slice(1)];
    where.add('s.position = f.owner');
    where.add(...fitting(facts[0]));
  }
  for (const [term, ...cells] of toCheck.map(fitting))
    where.add(`EXISTS (SELECT 1 FROM heddle_facts AS f WHERE f.owner = s.position AND ${term})`, ...cells);
  if (customer !== undefined) where.add('s.customer = ?', keyOf(customer));
  if (status !== undefined) where.add('s.status = ?', keyOf(status));
  if (cursor) where.add(`${order} < CAST(? AS BIGINT)`, ...readCursor(cursor, ['position']));
  const [distinct, columns] = order === 'f.owner' ? ['DISTINCT', LISTED.replace('s.position', order)] : ['', LISTED];
  const text = `SELECT ${distinct} ${columns} FROM ${from} ${where.page(`${order} DESC`, sizeOf(filter))}`;
  return yield* wait(sql.all<Listed>(text, where.cells));
}

/** SQLite gathers every match of a word's beginning before it gives one, so a common word is quicker found by reading. */
function* find(sql: Sql, filter: DigestFilter): Work<Listed[]> {
  if (sql.dialect === 'sqlite' && filter.search !== undefined) {
    const [newest] = filter.cursor
      ? readCursor(filter.cursor, ['position'])
      : ((yield* wait(sql.get<[number | null]>('SELECT max(position) FROM heddle_streams', []))) ?? []);
    const rows = yield* select(sql, filter, Number(newest) - READ_FIRST);
    if (rows.length > sizeOf(filter)) return rows;
  }
  return yield* select(sql, filter);
}

/** Digests on SQLite or PostgreSQL. */
export function sqlDigests(database: Database): DigestStore {
  return {
    async stale(kind, paging = {}) {
      const where = new Conditions();
      where.add('kind = ? AND digested < sequence', keyOf(kind));
      if (paging.cursor) where.add('position < ?', ...readCursor(paging.cursor, ['position']));
      // PostgreSQL has no index of them, and reads the table quicker than it follows the order of positions.
      const [index, order] =
        database.dialect === 'sqlite' ? ['INDEXED BY heddle_streams_stale', 'position'] : ['', 'position + 0'];
      const text = `SELECT ${LISTED} FROM heddle_streams AS s ${index} ${where.page(`${order} DESC`, sizeOf(paging))}`;
      return pageFrom(await database.read((sql) => wait(sql.all<Listed>(text, where.cells))), paging);
    },
    save: (digests) => database.write((sql) => save(sql, digests)),
    async expire() {
      await database.write((sql) => wait(expireDigests(sql)));
    },
    async totals(kinds, { from, to }, by, limit = 2 ** 31 - 1) {
      const text = `SELECT kind, ${by}, CAST(sum(facts) AS BIGINT), sum(total) FROM heddle_totals
        WHERE day BETWEEN $1 AND $2 AND kind IN (${slots(kinds.length, 4)}) GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT $3`;
      const rows = await database.read((sql) =>
        wait(sql.all<[string, string, number, number]>(text, [from, to, limit, ...kinds])),
      );
      return rows.map(([kind, key, count, sum]) => ({ kind, key, count, sum }));
    },
    async notes(filter, limit) {
      const where = new Conditions();
      where.add('s.position = f.owner');
      where.add(...fitting(filter));
      const text = `SELECT s.listing, f.note FROM heddle_facts AS f CROSS JOIN heddle_streams AS s
        ${where.page('f.owner DESC', limit - 1)}`;
      const rows = await database.read((sql) => wait(sql.all<[string, string]>(text, where.cells)));
      return rows.map(([listing, note]) => ({ stream: idOf(listing), note: JSON.parse(note) }));
    },
    find: async (filter) => pageFrom(await database.read((sql) => find(sql, filter)), filter),
  };
}
