import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { firstSnapshot } from '../../../test/snapshots.ts';
import { create, leaseOf, opened, work } from '../../../test/streams.ts';
import { isDead, newOwner } from '../lease.ts';
import { openStore } from '../open.ts';
import { openSqlite } from './database.ts';

const newPath = () => join(folderWith(), 'heddle.db');

function edit(path, sql) {
  const database = new Libsql(path);
  database.exec(sql);
  database.close();
}

async function used() {
  const path = newPath();
  const store = await openStore(path);
  await create(store, 'a');
  await store.close();
  return path;
}

async function expectRefused(path, cause) {
  const before = readFileSync(path);
  await expect(openStore(path)).rejects.toMatchObject({
    name: 'HeddleError',
    message: expect.stringContaining(`${path}: ${cause}`),
  });
  expect(readFileSync(path).equals(before)).toBe(true);
}

it('makes a missing folder and a private file, and finds its data again', async () => {
  const path = join(folderWith(), 'a b', 'ü?#%', 'heddle.db');
  const store = await openStore(path);
  const first = await create(store, 'a');
  await store.close();
  expect(await (await opened(path)).snapshot('a')).toEqual(first);
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
});

it.each(['\n', 'notes', 'id,name\n'.repeat(900)])(
  'leaves a file that is not a database as it is (%#)',
  async (text) => {
    const folder = folderWith({ 'notes.db': text });
    await expectRefused(join(folder, 'notes.db'), 'this file is not a SQLite database');
    expect(readdirSync(folder)).toEqual(['notes.db']);
  },
);

it.each(['CREATE TABLE orders (id)', 'PRAGMA application_id = 7'])(
  "leaves another application's database as it is (%s)",
  async (sql) => {
    const path = newPath();
    edit(path, sql);
    await expectRefused(path, 'this database belongs to another application');
  },
);

it("leaves a newer Heddle's database as it is", async () => {
  const path = await used();
  edit(path, "INSERT INTO heddle_migrations VALUES (99, ''); PRAGMA wal_checkpoint(TRUNCATE)");
  await expectRefused(path, 'a newer Heddle wrote this database (format 99');
});

it.each([
  ['cut short', (bytes) => bytes.subarray(0, 9000)],
  ['overwritten', (bytes) => bytes.fill(0xee, 200, 9000)],
])('says that a database is damaged when it was %s', async (_, damage) => {
  const path = newPath();
  writeFileSync(path, damage(readFileSync(await used())));
  await expectRefused(path, 'the database is damaged');
});

it('says so when one of its tables was dropped', async () => {
  const path = await used();
  edit(path, 'DROP TABLE heddle_events');
  await expect((await opened(path)).events('a')).rejects.toThrow(`${path}: the database is damaged`);
});

it('refuses a folder, and a path through a file', async () => {
  const folder = folderWith({ file: '' });
  await expect(openStore(folder)).rejects.toThrow(`${folder}: this is a folder`);
  await expect(openStore(join(folder, 'file', 'heddle.db'))).rejects.toThrow('part of this path is a file');
});

it('says that a database is read-only', async () => {
  const path = newPath();
  const bytes = readFileSync(await used());
  // Root may write to any file, but not to one whose header forbids it.
  if (process.getuid?.() === 0) bytes[18] = 3;
  writeFileSync(path, bytes);
  chmodSync(path, 0o444);
  await expect(opened(path).then((store) => create(store, 'b'))).rejects.toThrow(`${path}: the database is read-only`);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

it('waits for a lock without blocking the process, and says so when it lasts', async () => {
  const path = await used();
  const [store, impatient, other] = [await opened(path), await openSqlite(path, 30), new Libsql(path)];
  onTestFinished(() => impatient.close());
  other.exec('BEGIN IMMEDIATE');
  const waiting = store.enqueue('a', { body: 1 });
  await expect(impatient.write(function* () {})).rejects.toThrow(`${path}: another program keeps the database locked`);
  expect(await store.queued('a')).toEqual([]);
  other.exec('COMMIT');
  other.close();
  expect(await waiting).toEqual({ duplicate: false });
});

it('saves concurrent commits together, and leaves out only the one that is faulty', async () => {
  const store = await opened(newPath());
  const ids = Array.from({ length: 12 }, (_, index) => `s${index}`);
  const results = await Promise.allSettled(ids.map((id) => create(store, id, {}, { wakeAt: id === 's5' ? true : 1 })));
  expect(ids.filter((_, index) => results[index].status === 'rejected')).toEqual(['s5']);
  expect((await store.list()).items).toHaveLength(11);
});

it('rebuilds the file after an erasure while the event loop goes on', async () => {
  const store = await opened(newPath());
  await create(store, 'a');
  const exec = vi.spyOn(Libsql.prototype, 'exec');
  onTestFinished(() => exec.mockRestore());
  await store.erase({ stream: 'a' });
  const onThisThread = exec.mock.calls.flat().join();
  expect(onThisThread).toContain('COMMIT');
  expect(onThisThread).not.toContain('VACUUM');
});

it('rejects a value that would make the driver abort the process', async () => {
  const store = await opened(newPath());
  await expect(create(store, 'a', {}, { wakeAt: true })).rejects.toThrow('a value of type boolean');
  await create(store, 'a');
});

it('frees at once the lease of a process that was killed, and keeps what it saved', async () => {
  const path = newPath();
  const script = `
    const { openStore } = await import(${JSON.stringify(new URL('../open.ts', import.meta.url))});
    const { newOwner } = await import(${JSON.stringify(new URL('../lease.ts', import.meta.url))});
    const store = await openStore(${JSON.stringify(path)});
    await store.commit({ snapshot: ${JSON.stringify(firstSnapshot('a'))}, events: [], lease: { owner: newOwner(), ms: 600000 } });
    console.log('holding');
    setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const [store] = await Promise.all([opened(path), once(child.stdout, 'data')]);
  expect(await store.hold('a', leaseOf(newOwner()))).toBeUndefined();
  const { woken } = work(store);

  child.kill('SIGKILL');
  await expect.poll(() => woken, { timeout: 20_000 }).toEqual(['a']);
});

it('takes an owner for dead only on proof', () => {
  const [host, pid, started, token] = newOwner().split(':');
  expect([newOwner(), 'ann', `elsewhere:99999999:1:${token}`, `${host}:0::`].filter(isDead)).toEqual([]);
  // The same process id, started at another time.
  if (started) expect(isDead([host, pid, `${started}0`, token].join(':'))).toBe(true);
});
