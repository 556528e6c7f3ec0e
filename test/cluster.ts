import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

/** The path of PgBouncer: on the PATH, or where Debian puts it. */
export function findPooler(): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, 'pgbouncer')).find((path) => existsSync(path));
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
    folder,
    pid: () => Number.parseInt(readFileSync(join(folder, 'postmaster.pid'), 'utf8'), 10),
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

/** Starts a PgBouncer on a free loopback port, in front of the server at a URL, and gives the same URL by way of it. */
export async function startPooler(server: string, mode: 'transaction' | 'session' = 'transaction') {
  const program = findPooler();
  if (!program) throw new Error('`pgbouncer` was not found. Install PgBouncer.');
  const folder = mkdtempSync(join(tmpdir(), 'heddle-pooler-'));
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  const url = new URL(server);
  const port = await freePort();
  const settings = `[databases]
* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${url.password && `password=${url.password}`}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
default_pool_size = ${mode === 'session' ? 50 : 6}
server_round_robin = 1
server_login_retry = 1
`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  const child = spawn(program, ['pgbouncer.ini'], { ...account, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  await new Promise<void>((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (chunk) => {
      said = said.slice(-1000) + chunk;
      if (said.includes('process up')) resolve();
    });
    closed.then(() => reject(new Error(`PgBouncer ended: ${said}`)), reject);
  });
  url.host = `127.0.0.1:${port}`;
  return {
    url: url.href,
    async stop() {
      child.kill('SIGKILL');
      await closed;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
