import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { type Cell, translate } from '../sql/database.ts';
import { checkCells } from './connection.ts';

/** Statements of which the first is a guard: if it changes no row, the rest are left out. */
export type Script = readonly (readonly [text: string, cells: readonly Cell[]])[];

type Answer = { readonly result: boolean[] } | { readonly message: string; readonly rawCode: number | undefined };

// Kept as text so that it starts alike from the source and from the build: Node 20 cannot run TypeScript in a worker.
const THREAD = `
const { parentPort, workerData } = require('node:worker_threads');
const database = new (require(workerData.driver))(workerData.path);
database.exec(workerData.settings);
const texts = [];
const statements = [];
function transaction(words) {
  database.exec('BEGIN IMMEDIATE');
  const passed = [];
  for (let at = 0; at < words.length; ) {
    const end = at + words[at++];
    for (let isGuard = true; at < end; isGuard = false) {
      const number = words[at];
      const cells = words.slice(at + 2, (at += 2 + words[at + 1]));
      const { changes } = (statements[number] ??= database.prepare(texts[number])).run(cells);
      if (isGuard) passed.push(changes > 0);
      if (isGuard && changes === 0) at = end;
    }
  }
  database.exec('COMMIT');
  return passed;
}
parentPort.on('message', ({ fresh = [], words, command, close }) => {
  if (close) {
    database.close();
    return parentPort.close();
  }
  texts.push(...fresh);
  try {
    if (command) database.exec(command);
    parentPort.postMessage({ result: words ? transaction(words) : [] });
  } catch ({ message, rawCode }) {
    if (database.inTransaction) database.exec('ROLLBACK');
    parentPort.postMessage({ message, rawCode });
  }
});
`;

/**
 * A second connection on a thread of its own, for writes that would hold up the event loop. It takes one piece of work at
 * a time, and holds the process open only while it has one.
 */
export class SqliteThread {
  readonly #worker: Worker;
  /** The statements that the thread has been sent. */
  readonly #numbers = new Map<string, number>();
  /** Settles once it can take work without delay, or has failed to start. */
  readonly started: Promise<unknown>;
  hasEnded = false;

  constructor(path: string, settings: string) {
    const driver = createRequire(import.meta.url).resolve('libsql');
    this.#worker = new Worker(THREAD, { eval: true, execArgv: [], workerData: { driver, path, settings } });
    this.#worker.on('error', () => {
      this.hasEnded = true;
    });
    this.started = this.#ask({}).catch(() => {});
  }

  /** Runs scripts in one transaction, and says of each whether it passed its guard. */
  async run(scripts: readonly Script[]): Promise<boolean[]> {
    for (const script of scripts) for (const [, cells] of script) checkCells(cells);
    const fresh: string[] = [];
    const numberOf = (text: string) => {
      const number = this.#numbers.get(text) ?? this.#numbers.size;
      if (number === this.#numbers.size) fresh.push(translate(text, 'sqlite'));
      this.#numbers.set(text, number);
      return number;
    };
    // One flat list is much the quickest to pass: each script's length, then each statement's number, size and cells.
    const words: Cell[] = [];
    for (const script of scripts) {
      const start = words.push(0) - 1;
      for (const [text, cells] of script) words.push(numberOf(text), cells.length, ...cells);
      words[start] = words.length - start;
    }
    return this.#ask({ words, fresh });
  }

  async exec(command: string): Promise<void> {
    await this.#ask({ command });
  }

  async close(): Promise<void> {
    if (this.hasEnded) return;
    this.#worker.ref();
    this.#worker.postMessage({ close: true });
    await once(this.#worker, 'exit');
  }

  async #ask(message: object): Promise<boolean[]> {
    if (this.hasEnded) throw new Error('The thread that writes to SQLite has ended.');
    this.#worker.ref();
    this.#worker.postMessage(message);
    const [answer]: Answer[] = await once(this.#worker, 'message').finally(() => this.#worker.unref());
    if (answer && 'result' in answer) return answer.result;
    throw Object.assign(new Error(answer?.message), { rawCode: answer?.rawCode });
  }
}
