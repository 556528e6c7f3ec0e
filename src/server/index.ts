export type { LogEntry } from './log.ts';
export { createServer, type HeddleServer, type ServerOptions } from './server.ts';
