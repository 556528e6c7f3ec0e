import { statSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { gate, said } from '../../test/project.ts';
import { serve, served } from '../../test/server.ts';
import { describeEachStore, describePostgres, queryPostgres } from '../../test/stores.ts';

const workflows = { order: '1. Ask "How many?" as `count` (integer).\n2. Say "{count} it is."' };
const KEY = '0b6f6c0e-5d0b-4f0e-9f55-1c1f0c6a7d11';

const start = (call, key, body = { workflow: 'order' }, more = {}) =>
  call('POST', '/v1/conversations', {
    body,
    ...more,
    headers: { ...(key && { 'idempotency-key': key }), ...more.headers },
  });
const send = (call, { id, token }, text) =>
  call('POST', `/v1/conversations/${id}/messages`, { body: { text }, key: token });

describeEachStore('A start with an Idempotency-Key', (newStore) => {
  it('makes one conversation, however often and wherever it is sent', async () => {
    const store = await newStore();
    const { call, open } = await served({ workflows, store });
    const other = store === ':memory:' ? call : (await serve(await open())).call;
    const answers = await Promise.all([call, other, call, other].map((each) => start(each, KEY)));
    const [{ body: first }] = answers;
    expect(said(first.reply)).toBe('How many?');
    expect([...answers, await start(other, KEY)].map(({ status, body }) => [status, body])).toEqual(
      Array(5).fill([201, first]),
    );
    expect((await call('GET', '/v1/conversations')).body.items).toHaveLength(1);
    expect(said((await send(other, first, '2')).body)).toBe('2 it is.');

    expect((await start(call, KEY, { workflow: 'order', locale: 'es' })).status).toBe(409);
    expect((await start(call, 'another')).body.id).not.toBe(first.id);
  });
});

describe('An anonymous caller', () => {
  const from = (address) => ({ key: null, headers: { 'x-forwarded-for': address } });

  it("cannot reach another's conversation by its Idempotency-Key, nor get back a token that was replaced", async () => {
    const { call } = await served({ workflows, server: { anonymous: true, proxies: 1 } });
    const idOf = async (more) => (await start(call, KEY, undefined, more)).body.id;
    const ids = [
      await idOf({}),
      await idOf(from('10.0.0.1')),
      await idOf(from('10.0.0.2')),
      await idOf(from('10.0.0.1')),
    ];
    expect([new Set(ids).size, ids[3]]).toEqual([3, ids[1]]);
    expect((await start(call, 'short', undefined, from('10.0.0.1'))).status).toBe(400);
    await call('POST', `/v1/conversations/${ids[1]}/token`);
    expect((await start(call, KEY, undefined, from('10.0.0.1'))).status).toBe(409);
  });

  it.each([
    ['long', 'blah '.repeat(4000)],
    ['short', 'blah'],
  ])('stores no more than its allowance in %s messages, over all its conversations', async (_, text) => {
    const store = join(folderWith(), 'heddle.db');
    const server = { anonymous: true, proxies: 1, anonymousBytesPerHour: 500_000 };
    const { call, heddle } = await served({ workflows, store, server });
    const begin = (address) => start(call, undefined, undefined, from(address));
    const empty = statSync(`${store}-wal`).size;
    let last = await begin('10.0.0.1');
    while (last.status === 201) {
      const chat = last.body;
      for (let count = 0; count < 3 && last.status < 300; count++) last = await send(call, chat, text);
      if (last.status < 300) last = await begin('10.0.0.1');
    }
    expect([last.status, last.body.detail]).toEqual([429, expect.stringContaining('Too much has been written')]);
    expect((await send(call, (await begin('10.0.0.2')).body, text)).status).toBe(200);
    expect((await send(call, (await start(call)).body, text)).status).toBe(200);
    await heddle.close();
    expect(statSync(store).size - empty).toBeLessThan(500_000);
  });
});

it('works on no more turns at once than `concurrency`', async () => {
  const [running, bank] = [[], gate()];
  const tools = { wait: { effect: 'read', execute: () => running.push(1) && bank.opened } };
  const slow = { workflow: 'slow' };
  const { call } = await served({ workflows: { slow: '1. Call `wait()`.' }, tools, server: { concurrency: 2 } });
  const starts = Promise.all([1, 2, 3].map(() => start(call, undefined, slow)));
  await expect.poll(async () => (await call('GET', '/v1/conversations')) && running.length).toBe(2);
  await call('GET', '/v1/conversations');
  expect(running).toHaveLength(2);
  bank.open(null);
  expect((await starts).map(({ status }) => status)).toEqual([201, 201, 201]);
});

describe('Readiness on SQLite', () => {
  async function servedFile() {
    const store = join(folderWith(), 'heddle.db');
    const { call } = await served({ workflows, store });
    const other = new Libsql(store);
    onTestFinished(() => other.close());
    return { call, other, ready: async () => (await call('GET', '/readyz')).status };
  }

  it('fails while another program keeps the file locked', async () => {
    const { other, ready } = await servedFile();
    other.exec('BEGIN IMMEDIATE');
    expect(await ready()).toBe(503);
    other.exec('COMMIT');
    expect(await ready()).toBe(200);
  });

  it('fails when turns do, though a small write would pass', async () => {
    const { call, other, ready } = await servedFile();
    other.exec('DROP TABLE heddle_events');
    expect([(await start(call)).status, await ready()]).toEqual([503, 503]);
  });
});

describePostgres('Readiness on PostgreSQL', (newStore) => {
  it('fails when the user may read and not write', async () => {
    const owner = await newStore();
    const url = new URL(owner);
    const name = url.searchParams.get('schema');
    await queryPostgres(
      owner,
      `CREATE ROLE ${name} LOGIN PASSWORD 'test'; CREATE SCHEMA ${name} AUTHORIZATION ${name}`,
    );
    onTestFinished(() => queryPostgres(owner, `DROP OWNED BY ${name} CASCADE; DROP ROLE ${name}`));
    Object.assign(url, { username: name, password: 'test' });
    const { call } = await served({ workflows, store: url.href });
    await queryPostgres(owner, `REVOKE INSERT ON ALL TABLES IN SCHEMA ${name} FROM ${name}`);
    expect([(await call('GET', '/v1/conversations')).status, (await call('GET', '/readyz')).status]).toEqual([
      200, 503,
    ]);
    await queryPostgres(owner, `GRANT INSERT ON ALL TABLES IN SCHEMA ${name} TO ${name}`);
    expect((await call('GET', '/readyz')).status).toBe(200);
  });
});
