import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const KEY = randomUUID();
const agent = new Agent({ keepAlive: true });
const HERE = fileURLToPath(new URL('../..', import.meta.url));

/** What the customer says in the project's one workflow. The last message leads to its write. */
export const scriptFor = (amount: number) => ['I want to send money', 'Dana', `$${amount}`, 'yes'];

/** A `heddle serve` process. */
export interface Worker {
  readonly url: string;
  readonly child: ChildProcess;
}

/** Workers on one store and on loopback, from the build or with HEDDLE_TEST_SOURCE=1 the source. `close` kills them all. */
export function workersOn(store: string, env: Readonly<Record<string, string>> = {}, root = HERE) {
  const inRoot = (path: string) => join(root, path);
  const children = new Set<ChildProcess>();
  const command = ['serve', '--project', inRoot('bench/server/project'), '--store', store, '--port', '0', '--json'];
  const source = ['--import', import.meta.resolve('tsx'), inRoot('src/cli/main.ts')];
  const args = ['--expose-gc', ...(process.env.HEDDLE_TEST_SOURCE ? source : [inRoot('dist/cli/main.js')]), ...command];
  const secrets = { HEDDLE_API_KEY: KEY, HEDDLE_SECRET_KEY: KEY };

  async function kill(child: ChildProcess): Promise<void> {
    if (children.has(child) && child.kill('SIGKILL')) await once(child, 'close');
  }

  async function start(): Promise<Worker> {
    const child = spawn(process.execPath, args, { env: { ...process.env, ...secrets, ...env } });
    children.add(child);
    child.on('close', () => children.delete(child));
    let said = '';
    child.stderr.on('data', (chunk) => {
      said = String(chunk);
    });
    for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, child };
    throw new Error(`heddle serve did not start: ${said}`);
  }

  return { start, kill, close: () => Promise.all([...children].map(kill)) };
}

/** A response that is not a success. */
export class Failed extends Error {
  readonly status: number;

  constructor(status: number, body: string) {
    super(`${status} ${body}`);
    this.status = status;
  }
}

interface Sending {
  /** With one, the request is a POST. */
  readonly body?: object;
  readonly token?: string;
  readonly timeoutMs?: number;
}

/** The body of a response. `node:http` leaves far more of the machine to the server than `fetch` does. */
export function fetchText(url: string, { body, token = KEY, timeoutMs = 30_000 }: Sending = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { agent, method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } };
    const sent = request(url, options, (response) => {
      const { statusCode = 0 } = response;
      let text = '';
      response.setEncoding('utf8').on('error', reject);
      response.on('data', (chunk) => {
        text += chunk;
      });
      response.on('end', () => (statusCode < 300 ? resolve(text) : reject(new Failed(statusCode, text))));
    });
    sent.setTimeout(timeoutMs, () => sent.destroy(new Error('No answer came in time.')));
    sent.on('error', reject).end(body && JSON.stringify(body));
  });
}

/** The body of a JSON response. */
export async function fetchJson<T>(url: string, sending?: Sending): Promise<T> {
  return JSON.parse(await fetchText(url, sending));
}

/** Does the work for each number below `count`, this many at a time. */
export async function inParallel(
  count: number,
  width: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
