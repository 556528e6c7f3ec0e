import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe } from 'vitest';
import { describeIf, findProgram } from './needs.ts';

const server = process.env.HEDDLE_TEST_POSTGRES;

/** Runs SQL on a PostgreSQL database and gives the rows. */
export async function queryPostgres(url, text, values?) {
  const { default: pg } = await import('pg');
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A suite on the server at `HEDDLE_TEST_POSTGRES`. Each location is a new schema, dropped when the suite ends. */
export function describePostgres(title, suite: (newLocation: () => Promise<string>) => void) {
  describeIf(server, 'set HEDDLE_TEST_POSTGRES to the URL of a PostgreSQL database', title, () => {
    const schemas = [];
    afterAll(async () => {
      for (const name of schemas) await queryPostgres(server, `DROP SCHEMA IF EXISTS ${name}, ${name}_jobs CASCADE`);
    });
    suite(async () => {
      const url = new URL(server);
      schemas.push(`test_${randomUUID().replaceAll('-', '')}`);
      url.searchParams.set('schema', schemas.at(-1));
      return url.href;
    });
  });
}

/** A suite on each store that several connections can share: a SQLite file and PostgreSQL. */
export function describeEachSharedStore(title, suite: (newLocation: () => Promise<string>) => void) {
  describe(`${title}, on a SQLite file`, () => {
    let folder;
    afterAll(() => folder && rmSync(folder, { recursive: true, force: true }));
    suite(async () => {
      folder ??= mkdtempSync(join(tmpdir(), 'heddle-'));
      return join(folder, `${randomUUID()}.db`);
    });
  });
  describePostgres(`${title}, on PostgreSQL`, suite);
}

/** A suite on memory, a SQLite file and PostgreSQL. `newLocation` gives an empty store each time. */
export function describeEachStore(title, suite: (newLocation: () => Promise<string>) => void) {
  describe(`${title}, in memory`, () => suite(async () => ':memory:'));
  describeEachSharedStore(title, suite);
}

function findServerPrograms() {
  const debian = '/usr/lib/postgresql';
  const installed = existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin/initdb')) : [];
  const initdb = findProgram('initdb') ?? installed.findLast((path) => existsSync(path));
  return initdb && dirname(initdb);
}

/** A suite that calls `startCluster`. Like the others, it runs only when PostgreSQL tests are asked for. */
export function describeWithCluster(title, suite) {
  describeIf(
    server && findServerPrograms(),
    'install the PostgreSQL server and set HEDDLE_TEST_POSTGRES',
    title,
    suite,
  );
}

function freePort() {
  return new Promise((resolve, reject) => {
    const probe = createServer().on('error', reject);
    probe.listen(0, '127.0.0.1', () => {
      const { port } = probe.address();
      probe.close(() => resolve(port));
    });
  });
}

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/**
 * Starts a PostgreSQL server of the caller's own on a free loopback port. `crash` ends it with no checkpoint, `start`
 * brings it back, `restart` does both, and `stop` ends it and deletes its files.
 */
export async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-postgres-'));
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(findServerPrograms(), program), ['-D', folder, ...args], { ...account, cwd: folder });
  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () => run('pg_ctl', '-w', '-l', join(folder, 'server.log'), '-o', settings, 'start');
  const crash = () => run('pg_ctl', '-w', '-m', 'immediate', 'stop');
  await run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async restart() {
      await crash();
      await start();
    },
    async stop() {
      if (existsSync(join(folder, 'postmaster.pid'))) await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
