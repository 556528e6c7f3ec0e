import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import type { RecordStore, StoredRecord } from '../store.ts';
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

/** The small documents of a database. */
export function recordsIn(database: Database): RecordStore {
  return {
    get: (collection, key) =>
      database.read(function* (sql) {
        const found = sql.get<Row>(`${SELECT} WHERE collection = $1 AND key = $2`, [keyOf(collection), keyOf(key)]);
        const row = yield* wait(found);
        return row && recordOf(row);
      }),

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
