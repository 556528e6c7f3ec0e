import { Server, Socket } from 'node:net';
import { Readable } from 'node:stream';
import * as root from 'heddle';
import * as evaluate from 'heddle/evaluate';
import * as learn from 'heddle/learn';
import * as monitor from 'heddle/monitor';
import * as server from 'heddle/server';
import * as team from 'heddle/team';
import { Hono } from 'hono';
import { transformWithOxc } from 'vite';
import { onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { folderWith } from '../folders.ts';
import { modelServer } from '../models.ts';
import { inRoot, samples } from './pages.ts';

const MODULES = {
  heddle: root,
  'heddle/evaluate': evaluate,
  'heddle/learn': learn,
  'heddle/monitor': monitor,
  'heddle/server': server,
  'heddle/team': team,
  zod: { z },
};

const operation = (operationId) => ({ operationId, responses: { 200: { description: 'Done' } } });
const transcript = (id) => ({
  customer_id: id,
  messages: [
    { role: 'user', content: 'Where is my order?' },
    {
      role: 'assistant',
      tool_calls: [{ id: 'c1', function: { name: 'get_order', arguments: JSON.stringify({ customer_id: id }) } }],
    },
    { role: 'tool', tool_call_id: 'c1', content: '{"status": "sent"}' },
  ],
});

/** The files that the samples name. */
const FILES = {
  'workflows/track_order.md': '---\nexamples: [Where is my order?]\n---\n1. Say "It is on its way."',
  'workflows/refund.md': '1. Ask `supervisors` "May I refund it?" as `approved` (yes/no).',
  'tests/refund.yaml': 'name: A refund waits\nworkflow: refund\nexpect: { status: waiting-for-expert }',
  'crm-server.js': `import(${JSON.stringify(new URL('../mcp-server.mjs', import.meta.url))}).then(async ({ shopServer }) => {
    const sdk = require('node:module').createRequire(${JSON.stringify(inRoot('package.json'))});
    await shopServer().connect(new (sdk('@modelcontextprotocol/sdk/server/stdio.js').StdioServerTransport)());
  });`,
  'orders.yaml': JSON.stringify({
    openapi: '3.1.0',
    servers: [{ url: 'https://orders.example' }],
    paths: { '/order': { get: operation('getOrder'), post: operation('refundOrder') } },
  }),
  OAI_CONFIG_LIST: JSON.stringify([{ model: 'gpt-4o-mini', api_key: 'a-key', tags: ['cheap'] }]),
  'early.json': monitor.printPredictor({
    target: 'success',
    features: [{ column: 'steps' }],
    forest: { base: 0, trees: [{ value: 1, cover: 1 }] },
  }),
  'runs.csv': ['run,steps,target_score', ...Array.from({ length: 12 }, (_, n) => `r${n},${n},${n % 2}`)].join('\n'),
  'ToolBench/data/toolenv/tools/Food/cocktails.json': JSON.stringify({
    tool_name: 'Cocktails',
    api_list: [{ name: 'List' }],
  }),
  'learned/list_cocktails.md': '1. Call `list_for_cocktails()`.',
  'transcripts.jsonl': ['1', '2', '3'].map((id) => JSON.stringify(transcript(id))).join('\n'),
};

/** Lets sockets reach only this origin, and gives every server a free port. Returns the refused addresses. */
function confineTo(origin) {
  const { hostname, port } = new URL(origin);
  const refused = [];
  const { connect } = Socket.prototype;
  const { listen } = Server.prototype;
  vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...args) {
    const [to] = args.flat();
    if (to.host === hostname && String(to.port) === port) return connect.apply(this, args);
    refused.push(`${to.host}:${to.port}`);
    return this.destroy(new Error('A sample may not reach the network.'));
  });
  vi.spyOn(Server.prototype, 'listen').mockImplementation(function (options) {
    return listen.call(this, { ...options, port: 0 });
  });
  return refused;
}

/** `open`, with whatever it gives closed at the end of the test. */
const closing =
  (open) =>
  (...args) => {
    const opened = open(...args);
    onTestFinished(async () => {
      const owner = await Promise.resolve(opened).catch(() => {});
      await (owner?.close ?? owner?.stop)?.call(owner);
    });
    return opened;
  };

/** The values that a page's samples speak of without making them. */
async function given(page, { createHeddle, createMonitor }) {
  const config = { store: ':memory:', model: 'openai/gpt-4o-mini' };
  const agent = { receive() {}, reply: async () => 'A sort.', review: async () => 'passed' };
  if (page === 'docs/personalizing.md')
    return { markdown: samples('markdown').find((each) => each.page === page).value };
  if (page === 'docs/http-api.md') {
    const hono = new Hono();
    return { config, user: { id: '42' }, app: { all: hono.all, use: hono.use } };
  }
  if (page === 'docs/monitoring.md') {
    const heddle = await createHeddle(config);
    return {
      heddle,
      task: 'Write a sort.',
      coder: { ...agent },
      tester: { ...agent },
      monitor: createMonitor({ store: heddle }),
    };
  }
  if (page === 'docs/teams.md') {
    const members = [team.person({ name: 'ann', input: 'terminate' }), team.assistant({ name: 'helper' })];
    const heddle = await createHeddle({ ...config, teams: { homework: team.team({ members }) } });
    await heddle.start({ workflow: 'refund' });
    return { heddle, item: (await heddle.inbox.list())[0] };
  }
  return { config };
}

/** A sample as a function's body. A config, or a part of one, is what it returns. */
function bodyOf(code) {
  const bare = code.replace(/^(\s*\/\/.*\n)*/, '');
  if (bare.startsWith('turbulence:')) return `monitor.register(coder, { input: 'receive', output: 'reply', ${code} });`;
  if (bare.startsWith('{')) return `export default { model: ${code} };`;
  return /^\w+: /.test(bare) ? `export default {\n${code}\n};` : code;
}

/**
 * Runs a sample in a small project, where every model is scripted and the person at the terminal answers nothing. A
 * config that it gives is started and served. Only a sample with no imports may use Heddle's exports unimported.
 * Returns the addresses that it tried to reach.
 */
export async function runSample({ page, value }) {
  const home = process.cwd();
  const model = await modelServer(() => '168. TERMINATE');
  process.chdir(folderWith(FILES));
  onTestFinished(async () => {
    process.chdir(home);
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    await model.close();
  });
  const refused = confineTo(model.origin);
  vi.stubEnv('OPENAI_BASE_URL', model.url);
  for (const name of ['OPENAI_API_KEY', 'HEDDLE_API_KEY', 'HEDDLE_WEBHOOK_SECRET']) vi.stubEnv(name, 'k'.repeat(40));
  for (const name of ['HEDDLE_STORE', 'OAI_CONFIG_LIST']) vi.stubEnv(name, undefined);
  vi.spyOn(process, 'stdin', 'get').mockImplementation(() => Readable.from(['\n']));
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.spyOn(console, 'log').mockReturnValue();

  const owners = {
    createHeddle: closing(root.createHeddle),
    createServer: closing(server.createServer),
    createMonitor: closing(monitor.createMonitor),
    watchSpans: closing(monitor.watchSpans),
  };
  const load = async (name) => {
    const entries = Object.entries(name.startsWith('node:') ? await import(name) : MODULES[name]);
    const exported = Object.fromEntries(entries.map(([key, each]) => [key, owners[key] ?? each]));
    return new Proxy(exported, {
      get(target, key) {
        if (key === 'then' || key in target) return target[key];
        throw new Error(`${name} does not export ${key}.`);
      },
    });
  };
  const unimported = /^import /m.test(value) ? {} : Object.assign({}, ...Object.values(MODULES), owners);
  const scope = { ...unimported, ...(await given(page, owners)), load };
  const { code } = await transformWithOxc(bodyOf(value), 'sample.ts', { typescript: { onlyRemoveTypeImports: true } });
  const body = code
    .replace(/^import (\{[^}]*\}) from (".*");$/gm, 'const $1 = await load($2);')
    .replace(/^export default /m, 'return ')
    .replace(/^export (\{\};)?/gm, '');
  const config = await new Function(...Object.keys(scope), `return (async () => {${body}\n})();`)(
    ...Object.values(scope),
  );
  if (config) owners.createServer(await owners.createHeddle({ ...config, store: ':memory:' }));
  return refused;
}
