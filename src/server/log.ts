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

/** A log of JSON lines on standard error, from one level up. */
export function jsonLog(least: LogEntry['level'] = 'info'): Log {
  return (entry) => {
    if (LEVELS.indexOf(entry.level) < LEVELS.indexOf(least)) return;
    process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`);
  };
}

/** A log that is given no card number or password, whatever an error quotes. */
export function maskedLog(log: Log): Log {
  return (entry) => {
    const texts = Object.entries(entry).flatMap(([name, value]) =>
      typeof value === 'string' ? [[name, withDots(value)]] : [],
    );
    log({ ...entry, ...Object.fromEntries(texts) });
  };
}
