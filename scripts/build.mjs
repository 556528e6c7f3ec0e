// Compiles the library into dist/, and bundles the console and the chat widget into dist/console/.
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

rmSync('dist', { recursive: true, force: true });
run('tsc -p tsconfig.build.json');
run('vite build console');
chmodSync('dist/cli/main.js', 0o755);
writeFileSync('dist/.built', '');
