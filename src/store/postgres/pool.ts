import type { Pool, PoolConfig } from 'pg';
import { HeddleError, messageOf } from '../../errors.ts';
import type { PostgresLocation } from '../location.ts';
import { explainPostgres, loadPeer } from './faults.ts';

const CONNECT_MS = 10_000;

/** In milliseconds. The server ends a transaction whose process has stalled, and so frees its row locks. */
const TIMEOUTS = { idle_in_transaction_session_timeout: 5000, statement_timeout: 30_000, lock_timeout: 0 };

/** For a server that has gone silent, and so cannot report its own time-out. */
const SILENCE_MS = TIMEOUTS.statement_timeout + 5000;

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

/** The server's settings of these names. */
export type Timeouts = Readonly<Record<string, number>>;

/** A socket's URL may name no host, which `URL` refuses, so only the query is taken apart. */
function split(url: string): [base: string, query: URLSearchParams] {
  const at = url.includes('?') ? url.indexOf('?') : url.length;
  return [url.slice(0, at), new URLSearchParams(url.slice(at))];
}

/** The time-outs that a URL sets, and the defaults for the rest. A pooler refuses them as part of connecting. */
export function timeoutsIn({ url, place }: PostgresLocation): Timeouts {
  const [, query] = split(url);
  const entries = Object.entries(TIMEOUTS).flatMap(([name, usual]) => {
    const given = query.get(name);
    if (given === null) return usual > 0 ? [[name, usual]] : [];
    if (/^\d{1,9}$/.test(given)) return [[name, Number(given)]];
    throw new HeddleError(`${place}: \`${name}\` in the URL is not a number. Give it in milliseconds.`);
  });
  return Object.fromEntries(entries);
}

/** The URLs to try, in order. `sslmode` means what it does to `psql`, and so in the URLs that providers hand out. */
function urlsFor({ url, place }: PostgresLocation): string[] {
  const [base, query] = split(url);
  for (const name of Object.keys(TIMEOUTS)) query.delete(name);
  const trustsSystem = query.get('sslrootcert') === 'system';
  if (trustsSystem) query.delete('sslrootcert');
  const mode = trustsSystem ? 'verify-full' : query.get('sslmode');
  if (mode === null) return [`${base}?${query}`];
  if (!SSL_MODES.includes(mode))
    throw new HeddleError(`${place}: \`sslmode\` in the URL is not one of ${SSL_MODES.join(', ')}. Correct it.`);
  query.set('uselibpqcompat', String(mode !== 'no-verify'));
  return (mode === 'allow' || mode === 'prefer' ? ['prefer', 'disable'] : [mode]).map((each) => {
    query.set('sslmode', each);
    return `${base}?${query}`;
  });
}

/** A pool whose connections time out, and whose loss never crashes the process. Settings in the URL win. */
export async function createPool(location: PostgresLocation, settings: PoolConfig): Promise<Pool> {
  const { default: pg } = await loadPeer('pg', location.place, () => import('pg'));
  const poolFor = (connectionString: string | undefined) => {
    const pool = new pg.Pool({
      connectionString,
      fallback_application_name: 'heddle',
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: SILENCE_MS,
      keepAlive: true,
      allowExitOnIdle: true,
      ...settings,
    });
    // A query on a lost connection rejects, and the pool drops an idle one, so these events need no more than a listener.
    pool.on('error', () => {});
    return pool.on('connect', (client) => client.on('error', () => {}));
  };
  const [preferred, plain] = urlsFor(location);
  const pool = poolFor(preferred);
  if (plain === undefined) return pool;
  try {
    (await pool.connect()).release();
    return pool;
  } catch (error) {
    await pool.end();
    if (/does not support SSL/.test(messageOf(error))) return poolFor(plain);
    throw explainPostgres(error, location.place);
  }
}
