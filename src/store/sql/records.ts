import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import type { RecordStore, StoredRecord } from '../store.ts';
import { Batches } from './batches.ts';
import { jsonOf, keyOf, optionalKey } from './columns.ts';
import { type Database, wait } from './database.ts';

type Row = [key: string, name: string, value: string, revision: number];

const SELECT = 'SELECT key, name, value, revision FROM heddle_records';
const INSERT = `INSERT INTO heddle_records (collection, key, value, stream, name, revision) VALUES ($1, $2, $3, $4, $5, 1)
  ON CONFLICT (collection, key) DO`;
const SET = 'SET value = $3, stream = coalesce($4, heddle_records.stream), revision = heddle_records.revision + 1';

function recordOf([, name, value, revision]: Row): StoredRecord {
  return { key: JSON.parse(name), value: JSON.parse(value), revision };
}

type Name = readonly [collection: string, key: string];

const GET_MANY = `SELECT (SELECT json_build_array(key, name, value, revision) FROM heddle_records
    WHERE collection = wanted ->> 0 AND key = wanted ->> 1)
  FROM json_array_elements($1::json) WITH ORDINALITY AS given (wanted, place) ORDER BY place`;

/** Every request reads its token, so on PostgreSQL those that come together share a statement. */
function readerOf(database: Database): (name: Name) => Promise<Row | undefined> {
  if (database.dialect === 'sqlite')
    return (name) => database.read((sql) => wait(sql.get<Row>(`${SELECT} WHERE collection = $1 AND key = $2`, name)));
  const batches = new Batches<Name, Row | undefined>(2, async (names) => {
    const rows = await database.read((sql) => wait(sql.all<[string | null]>(GET_MANY, [jsonOf(names)])));
    return rows.map(([row]) => (row === null ? undefined : JSON.parse(row)));
  });
  return (name) => batches.add(name);
}

/** The small documents of a database. */
export function recordsIn(database: Database): RecordStore {
  const read = readerOf(database);
  return {
    get: (collection, key) => read([keyOf(collection), keyOf(key)]).then((row) => row && recordOf(row)),

    list: (collection, paging = {}) =>
      database.read(function* (sql) {
        const size = sizeOf(paging);
        const where = new Conditions();
        where.add('collection = ?', keyOf(collection));
        if (paging.cursor) where.add('key > ?', ...readCursor(paging.cursor, ['key']));
        const rows = yield* wait(sql.all<Row>(`${SELECT} ${where.page('key', size)}`, where.cells));
        return pageOf(rows, size, recordOf, ([key]) => [key]);
      }),

    put: (collection, key, value, { revision, stream } = {}) =>
      database.write(function* (sql) {
        const cells = [keyOf(collection), keyOf(key), jsonOf(value), optionalKey(stream)];
        const changed = revision
          ? sql.run(`UPDATE heddle_records ${SET} WHERE collection = $1 AND key = $2 AND revision = $5`, [
              ...cells,
              revision,
            ])
          : sql.run(`${INSERT} ${revision === 0 ? 'NOTHING' : `UPDATE ${SET}`}`, [...cells, jsonOf(key)]);
        return (yield* wait(changed)) > 0;
      }),

    delete: (collection, key) =>
      database.write(function* (sql) {
        const text = 'DELETE FROM heddle_records WHERE collection = $1 AND key = $2';
        return (yield* wait(sql.run(text, [keyOf(collection), keyOf(key)]))) > 0;
      }),
  };
}
