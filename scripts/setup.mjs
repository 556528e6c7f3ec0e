// Makes a fresh clone ready to run: installs when the lock file has changed, and builds when the source has.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function modified(path) {
  if (!existsSync(path)) return 0;
  const stat = statSync(path);
  if (!stat.isDirectory()) return stat.mtimeMs;
  return Math.max(0, ...readdirSync(path).map((name) => modified(join(path, name))));
}

function npm(note, command) {
  console.error(note);
  // Output goes to standard error, so that what the script's caller prints stays clean.
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const changed = (...paths) => Math.max(...paths.map((path) => modified(join(root, path))));

if (changed('package-lock.json') > changed('node_modules/.package-lock.json')) {
  npm('Installing dependencies…', 'ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}
if (changed('src', 'console') > changed('dist/.built')) npm('Building…', 'run --silent build');
