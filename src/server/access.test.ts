import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve, served } from '../../test/server.ts';
import { begin, keyFor, shop } from '../../test/service-desk.ts';
import { runtimeOf } from '../runtime/heddle.ts';
import { addressOf } from './origins.ts';
import { createRateLimit } from './rate.ts';

const flipped = (key) => key.slice(0, -1) + (key.endsWith('0') ? '1' : '0');

const PROXY_KEY = 'the-proxy-key-of-the-tests';

function withProxyKey(key) {
  vi.stubEnv('HEDDLE_PROXY_KEY', key);
  onTestFinished(() => vi.unstubAllEnvs());
}

async function operationsOf(call) {
  const { paths } = (await call('GET', '/openapi.json', { key: null })).body;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, ...operation })),
  );
}

describe('every route of the OpenAPI document', () => {
  it("refuses no key, a wrong key and another conversation's token, and changes nothing", async () => {
    withProxyKey(PROXY_KEY);
    const { call, key, heddle } = await served(shop);
    const victim = await begin(call, 'refund', '$200');
    const other = await begin(call, 'refund');
    const expert = await keyFor(call, 'sam', 'supervisors');
    const item = await victim.request();
    const before = (await call('GET', victim.path)).body;
    const operations = await operationsOf(call);
    const open = operations.filter(({ security }) => security.length === 0);
    expect(open.map(({ path }) => path).sort()).toEqual(['/healthz', '/openapi.json', '/readyz']);
    expect(operations.length).toBeGreaterThan(25);

    for (const { method, path, security } of operations.filter((each) => !open.includes(each))) {
      const address = path.replace(/\{\w+\}/g, path.startsWith('/v1/inbox') ? item.id : victim.id);
      const allows = (role) => security.some((scheme) => role in scheme);
      const tries = [
        [null, 401],
        [flipped(key), 401],
        [flipped(victim.token), 401],
        [flipped(expert.key), 401],
        [other.token.replace(other.id, victim.id), 401],
        [flipped(PROXY_KEY), 401],
        [other.token, 403],
        ...(/\/(completions|responses|embeddings|models(\/{model})?)$/.test(path) ? [] : [[PROXY_KEY, 403]]),
        ...(allows('customer') ? [] : [[victim.token, 403]]),
        ...(allows('expert') ? [] : [[expert.key, 403]]),
      ];
      for (const [tried, status] of tries) {
        const body = method === 'GET' ? undefined : { text: 'cancel', value: true };
        const response = await call(method, address, { key: tried, body });
        expect([method, path, response.status, response.body.status]).toEqual([method, path, status, status]);
        expect(response.headers.get('content-type')).toBe('application/problem+json');
      }
    }
    expect((await call('GET', victim.path)).body).toEqual(before);
    expect(await heddle.inbox.list()).toEqual([item]);
  });

  it('has its own id, and answers nonsense from the operator with no fault', async () => {
    const { call } = await served(shop);
    const operations = await operationsOf(call);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    for (const { method, path } of operations) {
      for (const [name, body] of [
        ['__proto__', '{'],
        ['%00%ff', '[]'],
        ['constructor', '{}'],
      ]) {
        const address = `${path.replace(/\{\w+\}/g, name)}?cursor=${name}`;
        const { status } = await call(method, address, { body: method === 'GET' ? undefined : body });
        expect(status, `${method} ${address}`).toBeLessThan(500);
      }
    }
  });
});

describe('keys and tokens', () => {
  it("let an agent reach the models with the proxy key, which may not be the operator's", async () => {
    withProxyKey(PROXY_KEY);
    const { call, heddle } = await served(shop);
    expect((await call('GET', '/v1/runs/r1/models', { key: PROXY_KEY })).status).toBe(200);
    await expect(serve(heddle, { apiKey: PROXY_KEY })).rejects.toThrow('would reach everything');
  });

  it('are refused at the proxy in words that an OpenAI client can show', async () => {
    const { call } = await served(shop);
    const { body } = await call('POST', '/v1/chat/completions', { key: 'wrong' });
    expect(body).toMatchObject({ status: 401, error: { message: body.detail } });
  });

  it('are stored only as hashes, and are never logged, nor is a message', async () => {
    const { call, key, heddle, logged } = await served(shop);
    const chat = await begin(call, 'refund', 'twelve dollars');
    const expert = await keyFor(call, 'sam', 'care');
    await call('GET', '/v1/me', { key: expert.key });
    await call('POST', `${chat.path}/messages`, { body: '{"text": twelve dollars}' });
    await call('GET', `${chat.path}/messages?token=${chat.token}`);
    const { records } = runtimeOf(heddle).store;
    const stored = [await records.list('tokens'), await records.list('keys')];
    expect(stored.map(({ items }) => items.length)).toEqual([1, 1]);
    expect(logged).toContainEqual(expect.objectContaining({ status: 200, caller: 'customer', conversation: chat.id }));
    for (const secret of [key, chat.token.slice(-40), expert.key.slice(-40), 'twelve'])
      expect(JSON.stringify([stored, logged])).not.toContain(secret);
  });

  it('are taken from a URL only for the event stream of a conversation', async () => {
    const { call, key, url } = await served(shop);
    const { path, token } = await begin(call, 'refund');
    expect((await call('GET', `${path}/events?token=${key}`, { key: null })).status).toBe(401);
    expect((await call('GET', `${path}/messages?token=${token}`, { key: null })).status).toBe(401);
    expect((await fetch(`${url}${path}/events?token=${token}`, { method: 'HEAD' })).status).toBe(200);
  });

  it('stop working when they are replaced or revoked', async () => {
    const { call } = await served(shop);
    const { path, token } = await begin(call, 'refund');
    const expert = await keyFor(call, 'sam', 'care');
    const fresh = (await call('POST', `${path}/token`)).body.token;
    expect((await call('DELETE', `/v1/keys/${expert.id}`)).status).toBe(204);
    expect((await call('GET', `${path}/messages`, { key: token })).status).toBe(401);
    expect((await call('GET', `${path}/messages`, { key: fresh })).status).toBe(200);
    expect((await call('GET', '/v1/inbox', { key: expert.key })).status).toBe(401);
  });

  it('are not an empty operator key', async () => {
    const { call, key } = await served(shop, { apiKey: ' ' });
    expect(key).toMatch(/^hok_\w{48}$/);
    expect((await call('GET', '/v1/me', { key: '' })).status).toBe(401);
  });
});

describe('an anonymous start', () => {
  it('has to prove its claim, and may not set verified, inputs or an internal workflow', async () => {
    const { call } = await served({ ...shop, server: { anonymous: true } });
    const start = (body) => call('POST', '/v1/conversations', { key: null, body });
    const started = await start({ customerId: '42', workflow: 'refund' });
    expect(started.status).toBe(201);
    expect(started.body.reply.asking.fields).toEqual([{ name: 'postcode', type: 'text' }]);
    expect((await start({ customerId: '42', verified: true })).status).toBe(403);
    expect((await start({ workflow: 'refund', inputs: { amount: 1 } })).status).toBe(403);
    const refusals = await Promise.all(['audit', 'verify', 'audi'].map((workflow) => start({ workflow })));
    expect(refusals.map(({ body }) => body)).toEqual(Array(3).fill({ ...refusals[0].body, status: 403 }));
    expect((await call('GET', '/v1/conversations', { key: null })).status).toBe(401);
  });
});

describe('browsers', () => {
  it('are refused under a name that the server does not have', async () => {
    const { url } = await served({ ...shop, server: { hosts: ['Support.Shop.example'] } });
    const under = (host) =>
      new Promise((resolve) => request(`${url}/healthz`, { headers: { host } }, resolve).end()).then(json);
    for (const host of ['localhost:1', '[::1]:1', '10.0.0.7', 'support.shop.example'])
      expect(await under(host)).toEqual({ status: 'ok' });
    for (const host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example'])
      expect(await under(host)).toMatchObject({ status: 403, detail: expect.stringContaining('server.hosts') });
    expect(await under('a b')).toMatchObject({ status: 400 });
  });

  it('on an allowed site reach conversations only, and on any other nothing', async () => {
    const { call, url } = await served({ ...shop, server: { origins: ['https://shop.example/'] } });
    const { path, token } = await begin(call, 'refund');
    const from = (origin, method, address, key) => call(method, address, { key, headers: { origin } });
    const preflight = await from('https://shop.example', 'OPTIONS', `${path}/messages`, null);
    expect(preflight.status).toBe(204);
    expect(preflight.headers.get('access-control-allow-headers')).toContain('Authorization');
    const refused = await from('https://shop.example', 'GET', `${path}/messages`, 'wrong');
    expect(refused.headers.get('access-control-allow-origin')).toBe('https://shop.example');
    expect((await from('https://shop.example', 'GET', `${path}/messages`, token)).status).toBe(200);
    expect((await from('https://shop.example', 'GET', path)).status).toBe(403);
    expect((await from(url, 'GET', path)).status).toBe(200);
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1']) {
      const { status, headers } = await from(origin, 'GET', `${path}/messages`, token);
      expect([status, headers.get('access-control-allow-origin')]).toEqual([403, null]);
    }
  });
});

it('warns once of each site that it refuses, and of no more than ten', async () => {
  const { call, logged } = await served(shop);
  for (const site of [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10])
    await call('OPTIONS', '/v1/conversations', { key: null, headers: { origin: `https://shop${site}.example` } });
  const warnings = logged.filter(({ level }) => level === 'warn').map(({ message }) => message);
  expect(warnings).toHaveLength(10);
  expect(warnings[1]).toMatch(/shop1\.example may not call this server.*`server\.origins`/);
});

describe('limits', () => {
  it('refuse a body that is too large, declared or not, and one nested too deeply', async () => {
    const { call, url, key } = await served(shop);
    const { path } = await begin(call, 'refund');
    const send = (body) => call('POST', `${path}/messages`, { body });
    expect((await send({ text: 'a'.repeat(20_001) })).status).toBe(413);
    expect((await send({ text: 'a'.repeat(3_000_000) })).status).toBe(413);
    const body = new Blob(['"', 'a'.repeat(400_000), '"']).stream();
    const chunked = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body, duplex: 'half' };
    expect((await fetch(`${url}${path}/messages`, chunked)).status).toBe(413);
    expect((await send('['.repeat(50_000) + ']'.repeat(50_000))).body.detail).toContain('nested');
    expect((await send({ text: '$5' })).body.asking.fields[0].type).toBe('confirm');
  });

  it('answer the next request on a connection whose undeclared body was too large', async () => {
    const { url, key } = await served(shop);
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    onTestFinished(() => agent.destroy());
    const headers = { authorization: `Bearer ${key}`, 'transfer-encoding': 'chunked' };
    const start = (body) =>
      new Promise((resolve, reject) => {
        const sent = request(`${url}/v1/conversations`, { method: 'POST', agent, headers });
        sent
          .on('response', (response) => resolve(response.resume().statusCode))
          .on('error', reject)
          .end(body);
      });
    expect([await start(' '.repeat(1_000_000)), await start('{}')]).toEqual([413, 201]);
  });

  it('slow one conversation or address down, and nobody else', async () => {
    const { call } = await served({ ...shop, server: { anonymous: true, perMinute: { customer: 1, anonymous: 1 } } });
    const [busy, calm] = [await begin(call, 'refund', '$5'), await begin(call, 'refund')];
    const refused = await call('GET', `${busy.path}/messages`, { key: busy.token });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await calm.send('$5')).status).toBe('waiting');
    const start = (address) =>
      call('POST', '/v1/conversations', { key: null, headers: { 'x-forwarded-for': address } });
    expect([(await start('192.0.2.1')).status, (await start('192.0.2.2')).status]).toEqual([201, 429]);
  });

  it('give the allowance back evenly', () => {
    let now = 59_000;
    const limit = createRateLimit(() => now);
    for (let count = 0; count < 6; count++) limit('a', 6);
    expect(() => limit('a', 6)).toThrow('again in 10 s');
    now += 10_000;
    limit('a', 6);
    expect(() => limit('a', 6)).toThrow('6 requests a minute');
  });

  it("take a client's address from the server's own proxies only", () => {
    expect(addressOf('10.0.0.1', '192.0.2.9, 192.0.2.1', 0)).toBe('10.0.0.1');
    expect(addressOf('10.0.0.1', '192.0.2.9, 192.0.2.1:5150', 1)).toBe('192.0.2.1');
    expect(addressOf('10.0.0.1', '[2001:db8::1]:80', 1)).toBe(addressOf('2001:db8:0:0:5::2', undefined, 0));
  });
});

it('a mistake in the settings names its place and remedy', async () => {
  const { open } = await served(shop);
  const starting = async (changes) => serve(await open(changes));
  await expect(starting({ server: { origin: [] } })).rejects.toThrow('Did you mean `origins`?');
  await expect(starting({ server: { origins: ['shop.example'] } })).rejects.toThrow('`origins.0`: give a site as');
  await expect(starting({ webhook: { url: 'http://127.0.0.1:1' } })).rejects.toThrow('HEDDLE_WEBHOOK_SECRET');
});
