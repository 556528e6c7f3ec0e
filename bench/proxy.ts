// What the proxy adds to a request, in a real `heddle serve` that records to SQLite. The model is scripted and answers at once.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { showProgress } from '../src/files/progress.ts';
import { loadRecording } from '../src/monitor/runs.ts';
import { openStore } from '../src/store/open.ts';
import { fromSource, sourceEnv } from '../test/cli.ts';
import { modelServer } from '../test/models.ts';

const { values: options } = parseArgs({ options: { requests: { type: 'string', default: '2000' } } });
const count = Number(options.requests);
if (!Number.isInteger(count) || count < 1) throw new Error('--requests must be a whole number, 1 or more.');
const WARM_UP = 500;
const token = randomUUID();

const sentence = 'The function should return the total of all the values that it is given. ';
const messages = [
  { role: 'system', content: `You are a coder. ${sentence.repeat(5)}` },
  ...Array.from({ length: 9 }, (_, at) => ({ role: at % 2 ? 'assistant' : 'user', content: sentence.repeat(5) })),
];

const quantile = (times: readonly number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? Number.NaN;

async function post(url: string, body: object): Promise<void> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const [response] = await once(request(url, { method: 'POST', headers }).end(JSON.stringify(body)), 'response');
  const reply = await text(response);
  if (response.statusCode >= 300) throw new Error(`${url} answered ${response.statusCode}: ${reply}`);
}

async function timed(base: string, stream: boolean): Promise<number> {
  const began = performance.now();
  await post(`${base}/chat/completions`, { model: 'scripted', messages, stream });
  return performance.now() - began;
}

const folder = mkdtempSync(join(tmpdir(), 'heddle-proxy-'));
const file = join(folder, 'heddle.db');
const model = await modelServer(() => sentence.repeat(4));
const monitor = { proxy: { agents: { guarded: { guards: [{ kind: 'secrets' }] } } } };
writeFileSync(
  join(folder, 'heddle.config.mjs'),
  `export default ${JSON.stringify({ model: model.spec, workflows: [], embeddings: false, monitor })}`,
);
const command = ['serve', '--project', folder, '--store', file, '--port', '0', '--json', '--log-level', 'warn'];
const server = spawn(process.execPath, [...fromSource('src/cli/main.ts'), ...command], {
  env: { ...sourceEnv, HEDDLE_API_KEY: token },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(server, 'close');

try {
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), ended]);
  if (typeof line !== 'string') throw new Error('heddle serve did not start.');
  const { url } = JSON.parse(line);
  const rows = [];
  for (const [agent, stream] of [
    ['plain', false],
    ['plain', true],
    ['guarded', false],
    ['guarded', true],
  ] as const) {
    const name = `${agent}${stream ? ', streamed' : ''}`;
    const run = `${url}/v1/runs/run-${rows.length}`;
    const progress = showProgress(name);
    const [direct, proxied]: [number[], number[]] = [[], []];
    // Taking turns gives both the same machine.
    for (let done = 1; done <= WARM_UP + count; done++) {
      direct.push(await timed(model.url, stream));
      proxied.push(await timed(`${run}/agents/${agent}`, stream));
      model.requests.length = 0;
      progress(done, WARM_UP + count);
    }
    await post(`${run}/end`, {});
    const store = await openStore(file);
    const { entries } = await loadRecording(store, `run-${rows.length}`).finally(() => store.close());
    const recorded = entries.filter(({ type }) => type === 'output').length;
    if (recorded !== WARM_UP + count) throw new Error(`Only ${recorded} of ${WARM_UP + count} replies were recorded.`);
    const added = (share: number) => quantile(proxied.slice(WARM_UP), share) - quantile(direct.slice(WARM_UP), share);
    const shown = (ms: number) => Number(ms.toFixed(2));
    rows.push({
      reply: name,
      'direct p50 ms': shown(quantile(direct.slice(WARM_UP), 0.5)),
      'added p50 ms': shown(added(0.5)),
      'added p99 ms': shown(added(0.99)),
    });
  }
  console.log(
    `${count} requests each, one at a time: ten messages (4 KB) in, 56 words out. The target is under 3 ms at p50.`,
  );
  console.table(rows);
} finally {
  server.kill();
  await Promise.all([ended, model.close()]);
  rmSync(folder, { recursive: true, force: true });
}
