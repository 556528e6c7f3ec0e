import { once } from 'node:events';
import { createServer } from 'heddle/server';
import { onTestFinished } from 'vitest';
import { startHeddle } from './cli.ts';
import { project } from './project.ts';

const KEY = 'the-operator-key-of-the-tests';

/** Calls a server with the operator's key, or with `key`; `null` sends none. A JSON response's body is parsed. */
export function callerOf(url, operatorKey) {
  return async (method, path, { body, key = operatorKey, headers } = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key !== null && { authorization: `Bearer ${key}` }), ...headers },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: await response[isJson ? 'json' : 'text']() };
  };
}

/** Serves a Heddle on a free loopback port until the test ends. `logged` holds the server's log. */
export async function serve(heddle, options = {}) {
  const logged = [];
  const server = createServer(heddle, { apiKey: KEY, log: (entry) => logged.push(entry), ...options });
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  return { server, url, key: server.apiKey, call: callerOf(url, server.apiKey), logged };
}

/** A `project` that is served. */
export async function served(config = {}, options = {}) {
  const running = await project(config);
  return { ...running, ...(await serve(running.heddle, options)) };
}

/** A real `heddle serve` on a project's folder, killed when the test ends. `stop` gives its exit code. */
export async function serveProcess(folder, { args = [], env = {} } = {}) {
  const child = startHeddle(['serve', '--project', folder, '--port', '0', ...args], {
    env: { HEDDLE_API_KEY: KEY, ...env },
  });
  const closed = once(child, 'close');
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await closed)[0];
  };
  onTestFinished(() => stop('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  const url = await new Promise((resolve, reject) => {
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
        const found = /(http:\/\/[\d.:]+).*\n/.exec(output.stdout);
        if (found) resolve(found[1]);
      });
    }
    closed.then(() => reject(new Error(`heddle serve ended: ${output.stderr}`)));
  });
  const key = /#key=(\w+)/.exec(output.stdout)?.[1] ?? env.HEDDLE_API_KEY ?? KEY;
  return { url, key, call: callerOf(url, key), child, output, stop };
}

/** Follows an event stream. `until` gives all events up to one that fits, or up to the stream's end. */
export async function eventsAt(url, headers = {}) {
  const response = await fetch(url, { headers });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => reader.cancel().catch(() => {}));
  let text = '';
  const parsed = () => [...text.matchAll(/^data: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
  return {
    response,
    text: () => text,
    close: () => reader.cancel(),
    async until(fits = () => false) {
      while (!parsed().some(fits)) {
        const { done, value } = await reader.read();
        if (done) break;
        text += value;
      }
      return parsed();
    },
  };
}
