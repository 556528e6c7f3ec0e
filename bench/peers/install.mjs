// Installs the peers here, apart from the package. LangGraph's SQLite driver is compiled, which takes a few minutes once.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('.', import.meta.url));
if (!existsSync(`${cwd}node_modules/better-sqlite3/build/Release/better_sqlite3.node`)) {
  console.error('Installing the peers…');
  const { status } = spawnSync('npm ci --no-audit --no-fund --loglevel=error', {
    cwd,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
