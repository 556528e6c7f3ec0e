import { withDots } from '../secrets/records.ts';

/** One line of the server's log. It never holds a key, a token or a request's body. */
export interface LogEntry {
  readonly level: 'info' | 'warn' | 'error';
  readonly message: string;
  readonly [field: string]: string | number | undefined;
}

/** Takes the server's log. */
export type Log = (entry: LogEntry) => void;

/** The levels of the log, lowest first. */
export const LEVELS = ['info', 'warn', 'error'] as const;

/** Fields that only ever hold the server's own words and numbers. */
const OWN_FIELDS = new Set(['level', 'id', 'method', 'route']);

/** A log of JSON lines on standard error, from one level up. Requests that end together share a write. */
export function jsonLog(least: LogEntry['level'] = 'info'): Log {
  let lines = '';
  function flush(): void {
    if (lines) process.stderr.write(lines);
    lines = '';
  }
  return (entry) => {
    if (LEVELS.indexOf(entry.level) < LEVELS.indexOf(least)) return;
    if (!lines) process.nextTick(flush);
    lines += `${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`;
    if (entry.level !== 'info') flush();
  };
}

/** A log that is given no card number or password, whatever an error quotes. */
export function maskedLog(log: Log): Log {
  return (entry) => {
    let masked = entry;
    for (const name in entry) {
      const value = entry[name];
      const safe = typeof value === 'string' && !OWN_FIELDS.has(name) ? withDots(value) : value;
      if (safe !== value) masked = { ...masked, [name]: safe };
    }
    log(masked);
  };
}
