import { inspect } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { describeWithCluster, queryPostgres, startCluster } from '../../../test/stores.ts';
import { after, create, opened, work } from '../../../test/streams.ts';
import { readLocation } from '../location.ts';
import { openDatabase, openStore } from '../open.ts';
import { wait } from '../sql/database.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 20 });

describeWithCluster('A PostgreSQL store', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster?.stop());
  const query = (text) => queryPostgres(cluster.url, text);

  it('names the place, cause and remedy of a bad set-up, and never the password', async () => {
    await query('CREATE ROLE guest LOGIN; CREATE SCHEMA taken; CREATE TABLE taken.heddle_events (id int)');
    await query("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    await (await openStore(`${cluster.url}?schema=newer`)).close();
    await query("INSERT INTO newer.heddle_migrations VALUES (99, '')");
    const { host } = new URL(cluster.url);
    for (const [user, rest, expected] of [
      ['nobody', 'postgres', 'Correct the user and password'],
      ['postgres', 'typo', 'Create it with `createdb`'],
      ['postgres', 'latin', 'encoding, LATIN1, cannot hold'],
      ['guest', 'postgres?schema=mine', 'Grant this user the right'],
      ['postgres', 'postgres?schema=taken', 'It belongs to another application'],
      ['postgres', 'postgres?schema=newer', 'a newer Heddle wrote this database'],
      ['postgres', 'postgres?options=-c default_transaction_read_only=on', 'the database is read-only'],
      ['postgres', 'postgres?sslmode=verify-full', 'Set `sslmode`'],
      ['postgres', 'postgres?sslmode=verify-full&sslrootcert=missing.pem', 'Set `sslmode`'],
    ]) {
      const error = await openStore(`postgres://${user}:hunter2@${host}/${rest}`).catch((thrown) => thrown);
      expect(error).toMatchObject({ name: 'HeddleError', message: expect.stringContaining(expected) });
      expect(error.message).toContain(`postgres://${user}@${host}/`);
      expect(inspect(error, { depth: 9 })).not.toContain('hunter2');
    }
    expect(await query("SELECT tablename FROM pg_tables WHERE schemaname = 'taken'")).toHaveLength(1);
  });

  it('frees the rows of a process that stalls in a transaction, and undoes its work', async () => {
    const store = await opened(cluster.url);
    const first = await create(store, 'stalled');
    const usual = await openDatabase(readLocation(cluster.url));
    const stalling = await openDatabase(readLocation(`${cluster.url}?idle_in_transaction_session_timeout=300`));
    onTestFinished(() => Promise.all([usual.close(), stalling.close()]));
    expect(await usual.read((sql) => wait(sql.get('SHOW idle_in_transaction_session_timeout', [])))).toEqual(['5s']);
    const stalled = stalling.write(function* (sql) {
      yield* wait(sql.run("UPDATE heddle_streams SET revision = 50 WHERE id = 'stalled'", []));
      yield* wait(store.commit(after(first)));
    });
    await expect(stalled).rejects.toMatchObject({ code: 'unavailable' });
    await eventually(async () => expect((await store.snapshot('stalled')).revision).toBe(2));
  });

  it('keeps its jobs in its own schema for a user who may not create another', async () => {
    await query('CREATE ROLE tenant LOGIN; CREATE SCHEMA tenant AUTHORIZATION tenant');
    const url = `${cluster.url.replace('postgres@', 'tenant@')}?schema=tenant`;
    const store = await opened(url);
    await create(store, 'a', {}, { sends: [{ stream: 'a', body: 'hello' }] });
    const { handled, errors } = work(store);
    await eventually(() => expect(handled).toEqual(['hello']));
    expect(errors).toEqual([]);
    expect(await query('SELECT name FROM tenant.queue')).toContainEqual({ name: 'tenant.soon' });
  });

  it('goes on after the server crashes: the pool, the jobs and the listeners', async () => {
    const [store, other] = [await opened(cluster.url), await opened(cluster.url)];
    await create(store, 'a', {}, { sends: [{ stream: 'a', body: 'before' }] });
    const { handled, errors } = work(store);
    const listener = vi.fn();
    onTestFinished(other.watch('a', listener));
    await eventually(() => expect(handled).toEqual(['before']));

    await cluster.crash();
    await expect(store.enqueue('a', { body: 'during' })).rejects.toThrow('Check that the server is running');
    await eventually(() => expect(errors).not.toEqual([]));
    listener.mockClear();
    await cluster.start();
    await store.enqueue('a', { body: 'after' });
    await eventually(() => expect(handled).toEqual(['before', 'after']));
    await eventually(() => expect(listener).toHaveBeenCalled());
  });
});
