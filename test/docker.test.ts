import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from './folders.ts';

const read = (path) => readFileSync(path, 'utf8');
const dockerfile = read('Dockerfile');

it('keeps every optional peer in the image, and no tool for development', () => {
  const files = ['package.json', 'package-lock.json', 'scripts/keep-peers.mjs'];
  const cwd = folderWith(Object.fromEntries(files.map((file) => [file, read(file)])));
  execSync(`${/^RUN (.*npm prune.*)/m.exec(dockerfile)[1]} --package-lock-only --offline --no-audit`, {
    cwd,
    stdio: 'pipe',
  });
  const { packages } = JSON.parse(read(join(cwd, 'package-lock.json')));
  const isPruned = (name) => packages[`node_modules/${name}`].dev === true;
  expect(Object.keys(JSON.parse(read('package.json')).peerDependencies).filter(isPruned)).toEqual([]);
  expect(isPruned('vitest')).toBe(true);
});

it("gives each worker a named volume for the image's data", () => {
  const { services, volumes } = parse(read('compose.yaml'), { merge: true });
  const [, path] = /^VOLUME (.*)/m.exec(dockerfile);
  const workers = Object.values(services).filter(({ build }) => build);
  expect(workers.map((worker) => worker.volumes.find((each) => each.endsWith(`:${path}`)))).toEqual([
    'data:/data',
    'data:/data',
  ]);
  expect(volumes).toHaveProperty('data');
});
