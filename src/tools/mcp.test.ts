import { randomUUID } from 'node:crypto';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { shopServer } from '../../test/mcp-server.mjs';
import { httpReply, loopback } from '../../test/models.ts';
import { performCall } from './perform.ts';
import { signaturesOf } from './signatures.ts';
import { mcpTools, openToolSources } from './sources.ts';

const call = (tool, args = {}) => performCall(tool, args, { idempotencyKey: 'k', conversationId: 'c' });

async function open(...options) {
  const { tools, close } = await openToolSources(options.map(mcpTools), 'test');
  onTestFinished(close);
  return tools;
}

async function httpShop(intercept = () => undefined) {
  const sessions = new Map();
  const { origin, close } = await loopback(async ({ url, headers, body }, response) => {
    const own = intercept({ url, body });
    if (own) return own;
    if (headers.authorization !== 'Bearer shop-token') return httpReply(401, `Bad token ${headers.authorization}`);
    let transport = sessions.get(headers['mcp-session-id']);
    if (!transport && headers['mcp-session-id']) return httpReply(404);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await shopServer().connect(transport);
    }
    await transport.handleRequest(response.req, response, body);
  });
  onTestFinished(close);
  return { options: { url: `${origin}/mcp`, headers: { authorization: 'Bearer shop-token' } }, sessions, close };
}

it('starts a server over stdio with only the environment it is given, and again after it dies', async () => {
  vi.stubEnv('SHOP_SECRET', 'private');
  onTestFinished(vi.unstubAllEnvs);
  const tools = await open({ command: process.execPath, args: ['mcp-server.mjs'], env: { GREETING: 'Hello' } });
  expect(await call(tools.greet)).toEqual({ status: 'ok', result: 'Hello undefined' });
  expect(await call(tools.crash)).toMatchObject({ status: 'unknown' });
  expect(await call(tools.refund, { amount: 5 })).toEqual({ status: 'ok', result: { refunded: 5 } });
});

it('gives tools and arguments names that a workflow can write, and takes only declared reads for reads', async () => {
  const tools = await open((await httpShop()).options);
  expect(signaturesOf(tools)).toMatchObject({
    orders_get_latest: { effect: 'read', input: { required: ['customer_id'] }, output: { required: ['id'] } },
    refund: { effect: 'write' },
  });
  const outcome = await call(tools.orders_get_latest, { customer_id: '7', note: null });
  expect(outcome).toEqual({ status: 'ok', result: { id: 'order-of-7' } });
});

it('takes an error in a write for a failure only when the tool cannot have run, or the project promises so', async () => {
  const { options } = await httpShop();
  const tools = await open(options, { ...options, prefix: 'sure_', errorsChangeNothing: true });
  expect(await call(tools.refund, { amount: 13 })).toMatchObject({ status: 'failed' });
  expect(await call(tools.refund, { amount: 500 })).toEqual({ status: 'unknown', message: 'The ledger is locked' });
  expect(await call(tools.sure_refund, { amount: 500 })).toEqual({ status: 'failed', message: 'The ledger is locked' });
  expect(await call(tools.misreport)).toMatchObject({ status: 'unknown' });
  expect(await call(tools.sure_misreport)).toMatchObject({ status: 'unknown' });
});

it('opens a new session when the server has forgotten the old one', async () => {
  const { options, sessions } = await httpShop();
  const tools = await open(options);
  sessions.clear();
  expect(await call(tools.refund, { amount: 5 })).toEqual({ status: 'ok', result: { refunded: 5 } });
});

it('applies `include` and overrides, and refuses names that are unknown or clash', async () => {
  const { options } = await httpShop();
  const overrides = { 'orders.get-latest': { name: 'latest', effect: 'lookup' } };
  const tools = await open({ ...options, include: ['orders_get_latest'], tools: overrides });
  expect(Object.entries(tools)).toMatchObject([['latest', { effect: 'lookup' }]]);
  await expect(open({ ...options, include: ['refnd'] })).rejects.toThrow('Did you mean `refund`?');
  await expect(open({ ...options, tools: { greet: { name: 'refund' } } })).rejects.toThrow('would both be called');
  await expect(open(options, options)).rejects.toThrow('Give one source a `prefix`');
});

it('says why a server cannot be used, without its credentials', async () => {
  const { options } = await httpShop();
  const refused = open({ ...options, headers: async () => ({ authorization: 'Bearer stale-token' }) });
  await expect(refused).rejects.toThrow(/401.*Bearer \[hidden\].*Check `url` and `headers`/);
  await expect(open({ command: './no-such-server' })).rejects.toThrow(/ENOENT.*Check `command`/);
  expect(() => mcpTools({})).toThrow('either `command`');
  expect(() => mcpTools({ command: 'x', includes: [] })).toThrow('Did you mean `include`?');
});

it('follows a redirect within the origin, and names one that leads out of it', async () => {
  const moved = (location) => httpShop(({ url }) => url === '/mcp' && httpReply(307, '', { location }));
  const tools = await open((await moved('/mcp/')).options);
  expect(await call(tools.refund, { amount: 5 })).toEqual({ status: 'ok', result: { refunded: 5 } });

  const seen = vi.fn();
  const { url } = (await httpShop(seen)).options;
  await expect(open((await moved(url)).options)).rejects.toThrow(`a redirect to ${url} that is not followed`);
  expect(seen).not.toHaveBeenCalled();
});

it.each([
  ['stdio', async () => ({ command: process.execPath, args: ['mcp-server.mjs'] })],
  ['HTTP', async () => (await httpShop()).options],
])('tells a server over %s to stop a call that has timed out', async (_, server) => {
  const tools = await open({ ...(await server()), tools: { hang: { timeout: 500 } } });
  expect(await call(tools.hang)).toMatchObject({ status: 'unknown' });
  await vi.waitFor(async () => expect(await call(tools.cancelled)).toEqual({ status: 'ok', result: '1' }), 10_000);
});

it('cancels no call that has been answered', async () => {
  const methods = [];
  const { options } = await httpShop(({ body }) => void methods.push(body?.method));
  const { tools, close } = await openToolSources([mcpTools(options)], '.');
  await call(tools.refund, { amount: 5 });
  await call(tools.greet);
  await close();
  await open(options);
  expect(methods.filter((method) => /call|cancel/.test(method))).toEqual(['tools/call', 'tools/call']);
});

it('waits as long as a busy server asks before it reads again', async () => {
  const times = [];
  const { options } = await httpShop(({ body }) => {
    const isFirstCall = body?.method === 'tools/call' && times.push(performance.now()) === 1;
    return isFirstCall && httpReply(429, 'Slow down', { 'retry-after': '0.3' });
  });
  expect(await call((await open(options)).orders_get_latest, { customer_id: '7' })).toMatchObject({ status: 'ok' });
  expect(times[1] - times[0]).toBeGreaterThan(290);
});

it('takes `customer` and `confirm` for all its tools, or for one', async () => {
  const { options } = await httpShop();
  const overrides = { 'orders.get-latest': { customer: 'customer-id' }, refund: { confirm: true } };
  const signatures = signaturesOf(await open({ ...options, customer: false, confirm: false, tools: overrides }));
  expect(signatures).toMatchObject({
    orders_get_latest: { customer: 'customer_id' },
    refund: { customer: false },
    crash: { customer: false, confirm: false },
  });
  expect(signatures.refund).not.toHaveProperty('confirm');
});

it.each([
  ['{"id":ID}', ['{"id":ID}'], { status: 'ok', result: { id: '9007199254740993' } }],
  ['{"result":[{"id":ID}]}', ['{"id":ID}'], { status: 'ok', result: { result: [{ id: '9007199254740993' }] } }],
  ['{"id":ID}', ['Done'], { status: 'unknown', message: expect.stringContaining('too long to read exactly') }],
  ['{"atoms":6e23}', [], { status: 'ok', result: { atoms: 6e23 } }],
])('never rounds an id in the structured content %s with the text %j', async (structured, texts, outcome) => {
  const content = JSON.stringify(texts.map((text) => ({ type: 'text', text })));
  const result = `{"content":${content},"structuredContent":${structured}}`.replaceAll('ID', '9007199254740993');
  const { options } = await httpShop(
    ({ body }) =>
      body?.method === 'tools/call' && httpReply(200, `{"jsonrpc":"2.0","id":${body.id},"result":${result}}`),
  );
  expect(await call((await open(options)).greet)).toEqual(outcome);
});
