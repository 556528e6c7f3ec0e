import { HeddleError, isHeddleError, messageOf } from '../../errors.ts';

const BUSY = 5;
const DAMAGED = 11;
const NOT_A_DATABASE = 26;

const NO_ACCESS = 'Give this user the right to write to the file and its folder, or set `store` to another path.';

/** By SQLite's primary result code. */
const FAULTS: Readonly<Record<number, string>> = {
  3: `the database may not be opened. ${NO_ACCESS}`,
  [BUSY]:
    'another program keeps the database locked. Close it (a database browser, or a backup), then try again; nothing was lost.',
  8: `the database is read-only. ${NO_ACCESS}`,
  10: 'the disk could not be read or written. Check the disk, and keep the file off network drives.',
  [DAMAGED]: 'the database is damaged. Restore a backup, or keep a copy and try `sqlite3 FILE .recover`.',
  13: 'the disk is full. Free some space, then try again; what was saved before is intact.',
  14: `the database cannot be opened. ${NO_ACCESS}`,
  [NOT_A_DATABASE]:
    'this file is not a SQLite database, and was left as it is. Set `store` to another path, or move the file away.',
};

function resultCode(error: unknown): number {
  if (!(error instanceof Error)) return 0;
  if (/no such (table|index|column)/.test(error.message)) return DAMAGED;
  if ('rawCode' in error && typeof error.rawCode === 'number') return error.rawCode & 0xff;
  // libsql gives the code of a failure to open only in its message.
  return Number(/^ConnectionFailed.*: (\d+)"\)$/s.exec(error.message)?.[1] ?? 0);
}

/** Whether another connection was in the way. */
export function isBusy(error: unknown): boolean {
  return resultCode(error) === BUSY;
}

/** The error that SQLite gives when another connection is in the way. */
export function busy(): Error {
  return Object.assign(new Error('database is locked'), { rawCode: BUSY });
}

/** The refusal of a file that is not a database. */
export function notADatabase(place: string): HeddleError {
  return new HeddleError(`${place}: ${FAULTS[NOT_A_DATABASE]}`, 'unavailable');
}

/** A failure of SQLite with its place, cause and remedy. Any other error is passed on as it is. */
export function explainSqlite(error: unknown, place: string): unknown {
  const fault = isHeddleError(error) ? undefined : FAULTS[resultCode(error)];
  return fault ? new HeddleError(`${place}: ${fault}`, 'unavailable', { cause: error }) : error;
}

/** A failure to reach the file or make its folder. */
export function explainAccess(error: unknown, place: string): HeddleError {
  if (isHeddleError(error)) return error;
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  const fault =
    code === 'ENOTDIR' || code === 'EEXIST'
      ? 'part of this path is a file, where a folder is needed. Set `store` to another path.'
      : code === 'EACCES' || code === 'EROFS' || code === 'EPERM'
        ? `the database is read-only, or its folder is. ${NO_ACCESS}`
        : `the database cannot be opened (${messageOf(error)}). Set \`store\` to another path.`;
  return new HeddleError(`${place}: ${fault}`, 'unavailable', { cause: error });
}
