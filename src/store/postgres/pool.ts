import type { Pool, PoolConfig } from 'pg';
import type { PostgresLocation } from '../location.ts';
import { loadPeer } from './faults.ts';

const CONNECT_MS = 10_000;

/** The server ends a transaction whose process has stalled, and so frees its row locks. */
const IDLE_IN_TRANSACTION_MS = 5000;

const STATEMENT_MS = 30_000;

/** For a server that has gone silent, and so cannot report its own time-out. */
const SILENCE_MS = STATEMENT_MS + 5000;

/** A pool whose connections time out, and whose loss never crashes the process. Settings in the URL win. */
export async function createPool({ url, place }: PostgresLocation, settings: PoolConfig): Promise<Pool> {
  const { default: pg } = await loadPeer('pg', place, () => import('pg'));
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'heddle',
    connectionTimeoutMillis: CONNECT_MS,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
    statement_timeout: STATEMENT_MS,
    query_timeout: SILENCE_MS,
    keepAlive: true,
    allowExitOnIdle: true,
    ...settings,
  });
  // A query on a lost connection rejects, and the pool drops an idle one, so these events need no more than a listener.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}
