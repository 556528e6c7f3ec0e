import type { Subscribe } from '../signals.ts';
import { jsonOf, keyOf } from '../sql/columns.ts';
import { wait } from '../sql/database.ts';
import type { PostgresDatabase } from './database.ts';

/** A connection that has died in silence would bring nothing, so it is asked this often. */
const CHECK_MS = 10_000;

/** Commits that notify are made one at a time by the server, so only those to a stream that was ever watched do. */
const MARK = `UPDATE heddle_streams SET watched = TRUE
  WHERE id IN (SELECT id FROM heddle_streams WHERE id IN {list} AND NOT watched ORDER BY id {lock})`;

/** Commits by way of `LISTEN`, which a pooler may not pass on. Each notification is a revision, a space and a key. */
export function subscribeTo(database: PostgresDatabase): Subscribe {
  return async (heard, lost) => {
    const client = await database.borrowDirect();
    if (!client) return undefined;
    let isOpen = true;
    function close(): void {
      if (isOpen) client?.release(true);
      isOpen = false;
      clearInterval(timer);
    }
    function fail(): void {
      if (isOpen) lost();
      close();
    }
    const timer = setInterval(() => client.query('SELECT 1').catch(fail), CHECK_MS);
    client.on('error', fail).on('notification', ({ payload = '' }) => {
      heard(payload.slice(payload.indexOf(' ') + 1), Number.parseInt(payload, 10));
    });
    await client.query('LISTEN heddle').catch((error) => {
      close();
      throw error;
    });
    return { add: (streams) => database.write((sql) => wait(sql.run(MARK, [jsonOf(streams.map(keyOf))]))), close };
  };
}
