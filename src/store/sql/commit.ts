import type { Commit, CommitResult } from '../store.ts';
import { keyOf, optionalKey } from './columns.ts';
import type { Sql, Work } from './database.ts';
import { advance, editOf, withInput } from './edits.ts';
import { endRequest, openRequest, reviseRequest } from './requests.ts';
import type { Edit, Rows } from './rows.ts';
import { readLocked } from './writer.ts';

/** Whether a commit changes the inbox or queues input, which takes a transaction of several statements. */
export function reachesOut({ opened, revised, ended, sends }: Commit): boolean {
  return Boolean(opened?.length || revised?.length || ended?.length || sends?.length);
}

/** See `Store.commit`. A refusal comes before the first change, so it needs no rollback. */
export function* commit(sql: Sql, rows: Rows, change: Commit): Work<CommitResult> {
  const { snapshot, sends = [], opened = [] } = change;
  const key = keyOf(snapshot.id);
  const addressed = sends.map((send) => ({ key: keyOf(send.stream), input: optionalKey(send.key) ?? undefined }));
  const [found, ...targets] = yield* readLocked(sql, rows, [{ key }, ...addressed]);
  const { edit, result } = advance(found?.row, change, sql.dialect);
  if (!edit) return result;

  let own = edit;
  const others = new Map<string, Edit>();
  for (const [index, send] of sends.entries()) {
    const target = targets[index];
    if (send.stream === snapshot.id) own = withInput(own, send, target?.isHandled ?? false) ?? own;
    else if (target) {
      const sent = withInput(others.get(send.stream) ?? editOf(target.row), send, target.isHandled);
      if (sent) others.set(send.stream, sent);
    }
  }
  // A new stream has no row to lock, so only saving it shows that no other was first.
  if (!found && !(yield* rows.write(sql, [rows.complete(own)]))[0]) return { status: 'stale' };
  for (const request of opened) openRequest(sql, snapshot, request);
  for (const revision of change.revised ?? []) yield* reviseRequest(sql, revision);
  for (const { id, status } of change.ended ?? []) endRequest(sql, id, status);
  const announced = opened.map(({ id }) => id);
  // Last, because other streams wait for the counters until this commit ends.
  yield* rows.write(sql, [...(found ? [own] : []), ...others.values()].map(rows.complete), announced);
  return { status: 'saved', more: own.row.inputs.length > 0 };
}
