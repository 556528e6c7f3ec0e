import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { createServer } from 'heddle/server';
import { Hono } from 'hono';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { gate, project, said } from '../../test/project.ts';
import { callerOf, eventsAt, serve, served } from '../../test/server.ts';
import { begin, shop } from '../../test/service-desk.ts';
import { describeEachSharedStore } from '../../test/stores.ts';
import { endingKey } from '../conversation/calls.ts';
import { HeddleError } from '../errors.ts';
import { runtimeOf } from '../runtime/heddle.ts';
import { MAX_STREAMS } from './event-stream.ts';
import { ConversationDetail, ProjectInfo, WorkflowDetail } from './schemas.ts';

const bearer = (key) => ({ authorization: `Bearer ${key}` });
const isDone = ({ type, data }) => type === 'turn.ended' && data.status === 'done';
const patiently = { timeout: 30_000 };

describeEachSharedStore('two servers', (newLocation) => {
  it('share a conversation, its token and its events, and handle a repeated message once', async () => {
    const first = await served({ ...shop, store: await newLocation() });
    const second = await serve(await first.open());
    const chat = await begin(first.call, 'refund', '$20');
    const stream = await eventsAt(`${second.url}${chat.path}/events`, bearer(chat.token));
    const agree = ({ call }) =>
      call('POST', `${chat.path}/messages`, { key: chat.token, body: { text: 'yes', id: 'm' } });
    const [one, other] = await Promise.all([agree(first), agree(second)]);
    expect(said(one.body)).toContain('Refunded.');
    expect(other.body).toEqual(one.body);
    expect(first.argsOf('refund')).toHaveLength(1);
    expect((await stream.until(isDone)).map(({ data }) => data.text)).toContain('Refunded.');
  });
});

describe('the event stream', () => {
  it('shows a token only messages and the ends of turns, and the operator everything', async () => {
    const { call, url, key } = await served(shop);
    const { path, token } = await begin(call, 'refund', '$20', 'yes');
    const own = await eventsAt(`${url}${path}/events`, bearer(token));
    expect(new Set((await own.until(isDone)).map(({ type }) => type))).toEqual(new Set(['message', 'turn.ended']));
    const transcript = (await call('GET', `${path}/messages`, { key: token })).body;
    expect(transcript.messages.filter(({ from }) => from === 'customer').map(({ text }) => text)).toEqual([
      '$20',
      'yes',
    ]);
    expect(own.text() + JSON.stringify(transcript)).not.toContain('warehouse');
    const all = await eventsAt(`${url}${path}/events`, bearer(key));
    expect(await all.until(isDone)).toEqual((await call('GET', path)).body.events);
    expect(all.text()).toContain('warehouse');
  });

  it('shows dots where a card number was', async () => {
    const { call } = await served(shop);
    const { path, token } = await begin(call, 'refund', 'My card is 4111 1111 1111 1111');
    expect(said((await call('GET', `${path}/messages`, { key: token })).body)).toContain('My card is •••• 1111');
  });

  it('resumes after Last-Event-ID, whatever the URL says', async () => {
    const { call, url } = await served(shop);
    const { path, token, send } = await begin(call, 'refund', '$20');
    const { sequence } = (await call('GET', `${path}/messages`)).body;
    const stream = await eventsAt(`${url}${path}/events?after=1`, { ...bearer(token), 'last-event-id': `${sequence}` });
    await send('yes');
    const events = await stream.until(isDone);
    expect(events[0]).toMatchObject({ sequence: sequence + 1, data: { text: 'yes' } });
    expect(stream.text()).toContain(`id: ${sequence + 1}\nevent: message\n`);
    expect((await call('GET', `${path}/events`, { headers: { 'last-event-id': 'x' } })).status).toBe(400);
  });

  it('ends when its token is replaced, and when its conversation is erased', async () => {
    const { call, url, key } = await served(shop);
    const { path, token } = await begin(call, 'refund');
    const own = await eventsAt(`${url}${path}/events`, bearer(token));
    const all = await eventsAt(`${url}${path}/events`, bearer(key));
    await own.until(({ type }) => type === 'turn.ended');
    await call('POST', `${path}/token`);
    await call('POST', `${path}/messages`, { body: { text: '$20' } });
    expect((await own.until()).filter(({ from }) => from === 'customer')).toEqual([]);
    expect((await call('DELETE', '/v1/customers/42')).body).toEqual({ conversations: 1 });
    await all.until();
    expect((await call('GET', path)).status).toBe(404);
  });

  it('is limited for each conversation, and frees its place when the client leaves', async () => {
    const { call, url } = await served(shop);
    const { path, token } = await begin(call, 'refund');
    const follow = () => eventsAt(`${url}${path}/events`, bearer(token));
    const streams = await Promise.all(Array.from({ length: MAX_STREAMS.customer }, follow));
    expect((await follow()).response.status).toBe(429);
    await Promise.all(streams.map((stream) => stream.close()));
    await vi.waitFor(
      async () => expect((await call('GET', '/metrics')).body).toContain('heddle_event_streams 0'),
      patiently,
    );
    expect((await follow()).response.status).toBe(200);
  });
});

describe('the operator', () => {
  it('pages through conversations, filters and searches them, and erases one', async () => {
    const { call } = await served(shop);
    const chats = [
      await begin(call, 'refund'),
      await begin(call, 'complaint'),
      await begin(call, undefined, '100% odd'),
    ];
    const ids = async (query) => (await call('GET', `/v1/conversations?${query}`)).body.items.map(({ id }) => id);
    const { next } = (await call('GET', '/v1/conversations?limit=2&status=')).body;
    const paged = [...(await ids('limit=2')), ...(await ids(`cursor=${next}`))];
    expect(paged.sort()).toEqual(chats.map(({ id }) => id).sort());
    expect(await ids('status=handed-off')).toEqual([chats[1].id]);
    expect(await ids('search=100%25')).toEqual([chats[2].id]);
    expect(ConversationDetail.parse((await call('GET', chats[0].path)).body).reply).toEqual(chats[0].reply);
    await call('DELETE', chats[0].path);
    expect(await ids('workflow=refund')).toEqual([]);
    expect((await chats[0].send('hello')).status).toBe(401);
  });

  it('sees how many runs reached each step, and where they dropped out', async () => {
    const { call } = await served(shop);
    await begin(call, 'refund', '$20', 'yes');
    await begin(call, 'refund', 'cancel');
    const { usage, graph } = WorkflowDetail.parse((await call('GET', '/v1/workflows/refund')).body);
    const at = (words) =>
      usage.steps.find(({ line }) => line === graph.nodes.find(({ label }) => label.includes(words)).id);
    expect(usage).toMatchObject({ runs: 2, outcomes: { completed: 1, cancelled: 1 } });
    expect(at('How much')).toMatchObject({ reached: 2, droppedOut: 1 });
    expect(at('Refunded')).toMatchObject({ reached: 1, droppedOut: 0 });
    const { items, next } = (await call('GET', '/v1/workflows?limit=3')).body;
    const rest = (await call('GET', `/v1/workflows?cursor=${next}`)).body.items;
    expect([...items, ...rest].map(({ name }) => name)).toEqual(Object.keys(shop.workflows).sort());
  });

  it('gets metrics that name routes, never customers', async () => {
    const { call } = await served(shop);
    const { id } = await begin(call, 'refund', '$20', 'yes');
    const { body } = await call('GET', '/metrics');
    expect(body).toContain(
      'heddle_http_requests_total{method="POST",route="/v1/conversations/{id}/messages",status="200"} 2',
    );
    expect(body).toContain('heddle_tool_calls_total{tool="refund",status="ok"} 1');
    expect(body).not.toContain(id);
  });

  it('saves a conversation as a test that passes, inside the tests folder and over no other', async () => {
    const { call, folder, argsOf } = await served(shop);
    const { path } = await begin(call, 'refund', '$20', 'yes');
    const save = (body) => call('POST', `${path}/scenario`, { body });
    const { yaml } = (await save({ name: '../small refund', save: false })).body;
    expect((await save({ name: '../small refund' })).body).toMatchObject({ yaml, differences: [] });
    expect((await save({ name: '../small refund' })).status).toBe(409);
    const tests = join(folder, 'tests');
    expect(readdirSync(tests).map((name) => readFileSync(join(tests, name), 'utf8'))).toEqual([yaml]);
    expect(argsOf('refund')).toHaveLength(1);
  });

  it("ends a suspended call, whatever ids the customer's messages have had", async () => {
    const refund = { execute: (_, { suspend }) => suspend() };
    const { call, calls } = await served({ ...shop, tools: { ...shop.tools, refund } });
    const { path, send } = await begin(call, 'refund', '$20', 'yes');
    await send('hello', endingKey(calls.at(-1).key));
    const ended = await call('POST', `/v1/calls/${encodeURIComponent(calls.at(-1).key)}`, { body: { result: null } });
    expect(ended.status).toBe(204);
    expect(said((await call('GET', path)).body.reply)).toContain('Refunded.');
  });

  it('is told what is wrong with a request', async () => {
    const { call } = await served(shop);
    const { path } = await begin(call, 'refund');
    expect((await call('POST', `${path}/messages`)).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining('`text`'),
    });
    expect((await call('POST', '/v1/conversations', { body: { workflow: 'refnud' } })).body.detail).toContain(
      '`refund`?',
    );
    expect((await call('POST', '/v1/conversations/nope/messages', { body: { text: 'hi' } })).status).toBe(404);
    expect((await call('PUT', path)).headers.get('allow')).toBe('GET, DELETE');
    for (const address of ['/v1/nope', '/..%2f..%2fpackage.json', '/assets/%2e%2e%5cx'])
      expect((await call('GET', address)).body).toMatchObject({ status: 404, code: 'not-found' });
  });
});

describe('watching', () => {
  it('keeps the last good workflows through a broken edit, and old versions by their hash', async () => {
    const { call, folder } = await served(shop, { watch: true });
    const edit = (text) => writeFileSync(join(folder, 'workflows/refund.md'), text);
    const workflow = async () => (await call('GET', '/v1/workflows/refund')).body;
    const { hash, text } = await workflow();
    const pinned = await begin(call, 'refund');

    edit(text.replace('get_order', 'get_odrer'));
    await vi.waitFor(async () => expect((await workflow()).brokenText).toContain('get_odrer'), patiently);
    const { diagnostics } = ProjectInfo.parse((await call('GET', '/v1/project')).body);
    expect(diagnostics.find(({ severity }) => severity === 'error').message).toContain('get_order');
    expect(said((await begin(call, 'refund')).reply)).toContain('How much');

    edit(text.replace('Refunded.', 'All done.'));
    await vi.waitFor(async () => expect((await workflow()).hash).not.toBe(hash), patiently);
    expect((await workflow()).brokenText).toBeUndefined();
    expect((await call('GET', `/v1/workflow-versions/${hash}`)).body.text).toBe(text);
    await pinned.send('$20');
    expect(said(await pinned.send('yes'))).toContain('Refunded.');
  });
});

describe('the service', () => {
  it('is alive but not ready while the store is away, and keeps its address from callers', async () => {
    const { call, heddle, logged } = await served(shop);
    const away = new HeddleError('postgres://db.internal is away.', 'unavailable');
    vi.spyOn(runtimeOf(heddle).store, 'checkWrites').mockRejectedValueOnce(away);
    const { status, body } = await call('GET', '/readyz');
    expect([status, (await call('GET', '/healthz')).status, (await call('GET', '/readyz')).status]).toEqual([
      503, 200, 200,
    ]);
    expect(body.detail).not.toContain('db.internal');
    expect(logged.at(-1)).toMatchObject({ level: 'error', error: away.message });
  });

  it('finishes the turns under way and ends event streams when it closes', async () => {
    const [began, bank] = [gate(), gate()];
    const execute = () => {
      began.open();
      return bank.opened;
    };
    const { call, url, server } = await served({ ...shop, tools: { ...shop.tools, refund: { execute } } });
    const chat = await begin(call, 'refund', '$20');
    const stream = await eventsAt(`${url}${chat.path}/events`, bearer(chat.token));
    const reply = chat.send('yes');
    await began.opened;
    const closed = server.close();
    await stream.until();
    expect((await server.fetch(new Request(`${url}/readyz`))).status).toBe(503);
    bank.open(null);
    expect(said(await reply)).toContain('Refunded.');
    await closed;
    await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  });

  it('says so when its port is taken', async () => {
    const { server, url } = await served(shop);
    await expect(server.listen({ port: Number(new URL(url).port) })).rejects.toThrow('the port is in use');
  });
});

describe("mounted in a user's own server", () => {
  async function mountable() {
    const { heddle } = await project(shop);
    const server = createServer(heddle, { basePath: '/help/', log() {} });
    onTestFinished(() => server.close());
    return { heddle, server };
  }

  it('works under a prefix in node:http', async () => {
    const { server } = await mountable();
    const own = createHttpServer(server.listener).listen(0, '127.0.0.1');
    onTestFinished(() => own.close().closeAllConnections());
    await once(own, 'listening');
    const url = `http://127.0.0.1:${own.address().port}`;
    const call = callerOf(`${url}/help`, server.apiKey);
    expect(said((await begin(call, 'refund')).reply)).toContain('How much');
    expect((await call('GET', '/openapi.json')).body.servers).toEqual([{ url: '/help' }]);
    expect((await fetch(`${url}/help`, { redirect: 'manual' })).headers.get('location')).toBe('/help/');
  });

  it('redirects to the slash when the prefix has been taken off, as Express does', async () => {
    const { server } = await mountable();
    const own = createHttpServer((request, response) =>
      server.listener(Object.assign(request, { originalUrl: request.url, url: '/' }), response),
    ).listen(0, '127.0.0.1');
    onTestFinished(() => own.close().closeAllConnections());
    await once(own, 'listening');
    const response = await fetch(`http://127.0.0.1:${own.address().port}/help`, { redirect: 'manual' });
    expect(response.headers.get('location')).toBe('/help/');
  });

  it("works in Hono, with a token for a conversation that the user's code started", async () => {
    const { heddle, server } = await mountable();
    const app = new Hono().all('/help/*', (context) => server.fetch(context.req.raw, context.env));
    const { id } = await heddle.start({ customerId: '42', verified: true, workflow: 'refund' });
    const sending = { method: 'POST', headers: bearer(await server.issueToken(id)), body: '{"text":"$20"}' };
    const response = await app.request(`/help/v1/conversations/${id}/messages`, sending);
    expect(said(await response.json())).toContain('Shall I refund $20.00?');
  });
});
