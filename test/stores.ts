import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe } from 'vitest';
import { findPooler, findServerPrograms } from './cluster.ts';
import { describeIf } from './needs.ts';

export { startCluster, startPooler } from './cluster.ts';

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

/** A suite that calls `startCluster`. Like the others, it runs only when PostgreSQL tests are asked for. */
export function describeWithCluster(title, suite) {
  describeIf(
    server && findServerPrograms(),
    'install the PostgreSQL server and set HEDDLE_TEST_POSTGRES',
    title,
    suite,
  );
}

/** A suite on PostgreSQL that calls `startPooler`. */
export function describeWithPooler(title, suite: (newLocation: () => Promise<string>) => void) {
  describeIf(findPooler(), 'install PgBouncer', title, () => describePostgres('on PostgreSQL', suite));
}
