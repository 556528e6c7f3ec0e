// Installs the package outside the checkout, from its tarball and from its git URL, and uses it as a project would.
// Each argument is a Node binary to try it on; the default is the one that runs this.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const nodes = process.argv.length > 2 ? process.argv.slice(2) : [process.execPath];
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const subpaths = Object.keys(manifest.exports).flatMap((path) =>
  path.endsWith('.json') ? [] : [`heddle${path.slice(1)}`],
);
const env = { ...process.env, HEDDLE_EMBEDDINGS: 'off', HEDDLE_API_KEY: 'a-key-for-the-install-check' };

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], timeout: 900_000 });

async function checkServer(folder, node, args) {
  const server = spawn(node, [...args, 'serve', '--port', '0'], { cwd: folder, env, timeout: 120_000 });
  const closed = once(server, 'close');
  try {
    const address = await new Promise((resolve, reject) => {
      let output = '';
      for (const stream of [server.stdout, server.stderr]) {
        stream.on('data', (data) => {
          output += data;
          const [found] = /http:\/\/(?:127\.0\.0\.1|localhost):\d+/.exec(output) ?? [];
          if (found) resolve(found);
        });
      }
      closed.then(() => reject(new Error(`heddle serve ended:\n${output}`)));
    });
    const page = await (await fetch(address)).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)].map(([, path]) => path);
    assert.ok(assets.length > 0, 'The console names no script.');
    for (const path of [...assets, 'widget.js'])
      assert.equal((await fetch(new URL(path, `${address}/`))).status, 200, path);
    const headers = { authorization: `Bearer ${env.HEDDLE_API_KEY}`, 'content-type': 'application/json' };
    const started = await fetch(`${address}/v1/conversations`, { method: 'POST', headers, body: '{}' });
    assert.ok((await started.json()).reply.messages.length > 0);
  } finally {
    server.kill();
    await closed;
  }
}

async function checkCommands(folder, node) {
  const cli = join(folder, 'node_modules/heddle', manifest.bin.heddle);
  const project = mkdtempSync(join(folder, 'agent-'));
  run(folder, node, cli, 'init', project);
  const args = [cli, '--project', project];
  run(folder, node, ...args, 'check');
  assert.match(run(folder, node, ...args, 'test'), /passed/);
  const replies = run(folder, node, ...args, 'chat', '--json')
    .trim()
    .split('\n');
  assert.equal(JSON.parse(replies.at(-1)).status, 'done');
  await checkServer(folder, node, args);
  run(folder, node, 'imports.mjs');
}

async function checkInstall(work, name, source) {
  const folder = join(work, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', source, '@types/node@20');
  const imports = subpaths.map(
    (path, index) =>
      `import * as part${index} from '${path}';\nif (Object.keys(part${index}).length === 0) throw new Error('${path}');\n`,
  );
  writeFileSync(join(folder, 'imports.mjs'), imports.join(''));
  writeFileSync(
    join(folder, 'imports.ts'),
    `${imports.join('')}// @ts-expect-error The types are real.\nawait part0.createHeddle({ mode: 'neither' });\n`,
  );
  run(
    folder,
    join(root, 'node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
    'imports.ts',
  );
  assert.equal(run(folder, 'npx', '--no', '--', 'heddle', '--version').trim(), manifest.version);
  for (const node of nodes) {
    await checkCommands(folder, node);
    console.log(`Installed from the ${name}, it works on Node ${run(folder, node, '--version').trim()}.`);
  }
}

const work = mkdtempSync(join(tmpdir(), 'heddle-install-'));
try {
  run(root, 'npm', 'pack', '--loglevel=error', '--pack-destination', work);
  await checkInstall(work, 'tarball', join(work, `${manifest.name}-${manifest.version}.tgz`));
  await checkInstall(work, 'repository', `git+${pathToFileURL(root).href}`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
