import { HeddleError, isHeddleError, messageOf } from '../../errors.ts';

const AWAY = 'Check that the server is running, and that the host and port in the URL are right.';
const LOGIN = 'Correct the user and password in the URL, or allow this host in pg_hba.conf.';
const CROWDED = 'Check that the server is running. If it is, allow more connections to it or its pooler.';
const UNTRUSTED =
  "Set `sslrootcert` in the URL to the provider's CA file, or use `sslmode=require` to encrypt without checking the certificate.";
const DAMAGED = "Heddle's tables are damaged or were changed by hand. Restore a backup.";

/** By SQLSTATE, or else by its class: the first two characters. */
const REMEDIES: Readonly<Record<string, string>> = {
  '08': AWAY,
  '25006': 'Point the URL at the primary server, with a user who may write.',
  '25P03': 'This process stalled in a transaction, which was undone. Try again.',
  '28': LOGIN,
  '3D': 'Create it with `createdb`, or correct its name in the URL.',
  '3F': 'Add `?schema=heddle` to the URL, and Heddle will create that schema.',
  '40': 'Try again.',
  '42501': 'Grant this user the right to create and change tables there, or add `?schema=` with a schema that it owns.',
  '42703': DAMAGED,
  '42P01': DAMAGED,
  '42P07': 'It belongs to another application, and was left as it is. Add `?schema=heddle` to the URL.',
  '53': 'Give the server more disk, memory or connections, then try again.',
  '55P03': 'Look in pg_stat_activity for the session that holds the lock.',
  '57014': 'Look in pg_stat_activity for a session that holds a lock, or for other load.',
  '57': 'Try again when the server is back.',
  XX: DAMAGED,
};

/** The SQLSTATE of an error from the server, or Node's code for one from the network. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
}

const isFromServer = (error: unknown) => error instanceof Error && 'severity' in error;

/** A failure of the driver or the server with its place, cause and remedy. A fault in a statement is passed on as it is. */
export function explainPostgres(error: unknown, place: string): unknown {
  if (isHeddleError(error)) return error;
  const code = codeOf(error);
  const cause = messageOf(error) || code;
  let remedy: string | undefined = AWAY;
  if (/unsupported startup parameter/.test(cause))
    remedy = 'The pooler refuses it. Take it out of the URL, and set it with `ALTER ROLE … SET` instead.';
  else if (/max_client_conn|query_wait_timeout|^timeout exceeded when trying to connect/.test(cause)) remedy = CROWDED;
  else if (/no encryption|SSL (off|required)/.test(cause))
    remedy = 'Add `sslmode=require` to the URL if the server needs TLS. Otherwise, allow this host in pg_hba.conf.';
  else if (isFromServer(error)) remedy = REMEDIES[code] ?? REMEDIES[code.slice(0, 2)];
  else if (/password|SASL/i.test(cause)) remedy = LOGIN;
  else if (/self.signed|unable to (verify|get local)/i.test(cause)) remedy = UNTRUSTED;
  else if (/SSL|certificate|^ENOENT.* open /i.test(cause))
    remedy = 'Set `sslmode` and `sslrootcert` in the URL to suit the server.';
  return remedy ? new HeddleError(`${place}: ${cause}. ${remedy}`, 'unavailable', { cause: error }) : error;
}

/** Whether a transaction that failed so, before its commit was sent, is worth trying again at once. */
export function isPassing(error: unknown): boolean {
  if (isFromServer(error)) return /^(40|57P0[12])/.test(codeOf(error));
  return /^(ECONNRESET|EPIPE)$/.test(codeOf(error)) || /terminated unexpectedly|not queryable/.test(messageOf(error));
}

/** Loads an optional peer, or says how to install it. */
export async function loadPeer<T>(name: string, place: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!codeOf(error).endsWith('MODULE_NOT_FOUND')) throw error;
    throw new HeddleError(
      `${place}: a PostgreSQL store needs the package ${name}, which is not installed. Run \`npm install pg pg-boss\`.`,
      'unavailable',
      { cause: error },
    );
  }
}
