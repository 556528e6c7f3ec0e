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

async function httpShop() {
  const sessions = new Map();
  const { origin, close } = await loopback(async ({ headers, body }, response) => {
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
