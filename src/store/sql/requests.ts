import type { ExpertRequest, InboxItem, RequestStatus } from '../../conversation/request.ts';
import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import type { Page, RequestFilter, RequestStore, Snapshot } from '../store.ts';
import { jsonOf, keyOf, optionalKey } from './columns.ts';
import { type Database, type Sql, type Work, wait } from './database.ts';
import { editOf, withInput } from './edits.ts';
import type { Rows } from './rows.ts';
import { readLocked } from './writer.ts';

type Row = [position: number, status: RequestStatus, claimedBy: string | null, request: string, outcome: string | null];

const SELECT = 'SELECT position, status, claimed_by, request, outcome FROM heddle_requests';

function itemOf([, status, claimedBy, request, outcome]: Row): InboxItem {
  return {
    ...JSON.parse(request),
    status,
    ...(claimedBy !== null && { claimedBy: JSON.parse(claimedBy) }),
    ...(outcome !== null && JSON.parse(outcome)),
  };
}

/** Puts a request in the inbox, as of the commit that opens it. */
export function openRequest(sql: Sql, snapshot: Snapshot, request: ExpertRequest): void {
  const item = { ...request, conversationId: snapshot.id, createdAt: new Date(snapshot.updatedAt).toISOString() };
  const deadline = request.deadline === undefined ? null : Date.parse(request.deadline);
  sql.run(
    `INSERT INTO heddle_requests (id, stream, team, status, deadline, request) VALUES ($1, $2, $3, 'open', $4, $5)
     ON CONFLICT DO NOTHING`,
    [keyOf(request.id), keyOf(snapshot.id), keyOf(request.team), deadline, jsonOf(item)],
  );
}

/** Changes what an open request tells of its conversation. */
export function* reviseRequest(sql: Sql, revision: Pick<ExpertRequest, 'id' | 'summary' | 'context'>): Work<void> {
  const id = keyOf(revision.id);
  const row = yield* wait(sql.get<[string]>('SELECT request FROM heddle_requests WHERE id = $1', [id]));
  if (!row) return;
  const item = { ...JSON.parse(row[0]), ...revision };
  sql.run("UPDATE heddle_requests SET request = $2 WHERE id = $1 AND status = 'open'", [id, jsonOf(item)]);
}

/** Ends a request, if it is still open. */
export function endRequest(sql: Sql, id: string, status: RequestStatus): void {
  sql.run("UPDATE heddle_requests SET status = $2 WHERE id = $1 AND status = 'open'", [keyOf(id), status]);
}

function* list(sql: Sql, filter: RequestFilter): Work<Page<InboxItem>> {
  const { teams, status, stream, cursor } = filter;
  const size = sizeOf(filter);
  if (teams?.length === 0) return { items: [] };
  const where = new Conditions();
  if (teams) where.add(`team IN (${teams.map(() => '?').join(', ')})`, ...teams.map(keyOf));
  if (stream !== undefined) where.add('stream = ?', keyOf(stream));
  // A partial index is used only for a condition that is spelled out.
  if (status === 'open') where.add("status = 'open'");
  else if (status !== undefined) where.add('status = ?', keyOf(status));
  if (cursor) where.add('position > ?', ...readCursor(cursor, ['position']));
  // SQLite has no statistics to tell it which index is narrowest.
  const index = stream !== undefined ? 'stream' : teams && status === 'open' ? 'open' : undefined;
  const hint = index && sql.dialect === 'sqlite' ? `INDEXED BY heddle_requests_${index}` : '';
  const rows = yield* wait(sql.all<Row>(`${SELECT} ${hint} ${where.page('position', size)}`, where.cells));
  return pageOf(rows, size, itemOf, ([position]) => [position]);
}

/** The inbox of a database. */
export function requestsIn(database: Database, rows: Rows): RequestStore {
  return {
    get: (id) =>
      database.read(function* (sql) {
        const row = yield* wait(sql.get<Row>(`${SELECT} WHERE id = $1`, [keyOf(id)]));
        return row && itemOf(row);
      }),

    list: (filter = {}) => database.read((sql) => list(sql, filter)),

    claim: (id, by, release = false) =>
      database.write(function* (sql) {
        const changed = sql.run(
          `UPDATE heddle_requests SET claimed_by = $3
           WHERE id = $1 AND status = 'open' AND (claimed_by IS NULL OR claimed_by = $2)`,
          [keyOf(id), jsonOf(by), release ? null : jsonOf(by)],
        );
        return (yield* wait(changed)) > 0;
      }),

    settle: (id, { status, answer, by, at }, input) =>
      database.write(function* (sql) {
        const row = yield* wait(sql.get<[string]>('SELECT stream FROM heddle_requests WHERE id = $1', [keyOf(id)]));
        // The stream is locked before the request, as in a commit.
        const wanted = row ? [{ key: row[0], input: optionalKey(input.key) ?? undefined }] : [];
        const [found] = yield* readLocked(sql, rows, wanted);
        if (!found) return false;
        const changed = sql.run(
          `UPDATE heddle_requests SET status = $2, outcome = $3
           WHERE id = $1 AND status = 'open' AND (deadline IS NULL OR deadline > $4)`,
          [keyOf(id), status, jsonOf({ answer, answeredBy: by }), at],
        );
        if ((yield* wait(changed)) === 0) return false;
        const edit = withInput(editOf(found.row), input, found.isHandled);
        if (edit) yield* rows.write(sql, [rows.complete(edit)]);
        return true;
      }),
  };
}
