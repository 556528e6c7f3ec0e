import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

/** The folder of PostgreSQL's server programs: on the PATH, or where Debian puts them. */
export function findServerPrograms(): string | undefined {
  const debian = '/usr/lib/postgresql';
  const installed = existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...installed.reverse()];
  return folders.find((folder) => existsSync(join(folder, 'initdb')));
}

async function freePort(): Promise<number | undefined> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = probe.address();
  await once(probe.close(), 'close');
  return typeof address === 'object' ? address?.port : undefined;
}

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/**
 * Starts a PostgreSQL server of the caller's own on a free loopback port. `crash` ends it with no checkpoint, `start`
 * brings it back, `restart` does both, and `stop` ends it and deletes its files.
 */
export async function startCluster() {
  const programs = findServerPrograms();
  if (!programs) throw new Error('`initdb` was not found. Install the PostgreSQL server.');
  const folder = mkdtempSync(join(tmpdir(), 'heddle-postgres-'));
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs, program), ['-D', folder, ...args], { ...account, cwd: folder });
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
