import { execFileSync } from 'node:child_process';
import { chownSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import pg from 'pg';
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
      ['postgres', 'postgres?sslmode=on', 'is not one of disable'],
      ['postgres', 'postgres?statement_timeout=5s', 'Give it in milliseconds'],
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

  it('takes each `sslmode` as psql does', async () => {
    async function isEncrypted(settings) {
      const database = await openDatabase(readLocation(`${cluster.url}?${settings}`));
      const text = 'SELECT ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
      const [ssl] = await database.read((sql) => wait(sql.get(text, []))).finally(() => database.close());
      return ssl === 1;
    }
    expect(await isEncrypted('sslmode=prefer')).toBe(false);
    await expect(isEncrypted('sslmode=require')).rejects.toThrow('does not support SSL');

    const [key, certificate] = ['server.key', 'server.crt'].map((name) => join(cluster.folder, name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=database.test'.split(' ');
    execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { stdio: 'ignore' });
    const { uid, gid } = statSync(cluster.folder);
    chownSync(key, uid, gid);
    await query('ALTER SYSTEM SET ssl = on');
    await query('SELECT pg_reload_conf()');
    await eventually(async () => expect(await isEncrypted('sslmode=prefer')).toBe(true));
    expect(await isEncrypted('sslmode=require')).toBe(true);
    expect(await isEncrypted('sslmode=disable')).toBe(false);
    expect(await isEncrypted(`sslmode=verify-ca&sslrootcert=${certificate}`)).toBe(true);
    await expect(isEncrypted(`sslmode=verify-full&sslrootcert=${certificate}`)).rejects.toThrow('does not match');
    for (const strict of ['sslmode=verify-full', 'sslmode=require&sslrootcert=system'])
      await expect(isEncrypted(strict)).rejects.toThrow("Set `sslrootcert` in the URL to the provider's CA file");
    await expect(isEncrypted('sslmode=verify-ca')).rejects.toMatchObject({ name: 'HeddleError' });
  });

  it("opens although another process is making pg-boss's schema at that moment", async () => {
    const other = new pg.Client(cluster.url);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query('BEGIN; CREATE SCHEMA racing_jobs');
    const opening = opened(`${cluster.url}?schema=racing`);
    await eventually(async () => expect(await query('SELECT 1 FROM pg_locks WHERE NOT granted')).toHaveLength(1));
    await other.query('COMMIT');
    expect((await (await opening).list()).items).toEqual([]);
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

  it("refuses a user who cannot reach a store's jobs, rather than start a second set of them", async () => {
    await (await openStore(`${cluster.url}?schema=split`)).close();
    await query(
      'CREATE ROLE clerk LOGIN; GRANT ALL ON SCHEMA split TO clerk; GRANT ALL ON ALL TABLES IN SCHEMA split TO clerk',
    );
    const url = `${cluster.url.replace('postgres@', 'clerk@')}?schema=split`;
    await expect(openStore(url)).rejects.toThrow('may not use or create the schema split_jobs');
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
