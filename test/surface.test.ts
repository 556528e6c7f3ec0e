import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createProgram } from '../src/cli/program.ts';
import { project } from './project.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const { exports: entries } = JSON.parse(read('../package.json'));

/** Entry points only re-export, so their names, types included, can be read from their text. */
function exportsOf(path) {
  const lists = read(`../src/${path}/index.ts`).matchAll(/^export (?:type )?\{([^}]*)\}/gm);
  return [...lists]
    .flatMap(([, names]) => names.split(',').flatMap((name) => /\w+\s*$/.exec(name)?.[0].trim() ?? []))
    .sort();
}

function flagsOf(command, before = []) {
  const path = [...before, command.name()];
  const own = [path.join(' '), command.options.map((option) => option.long).sort()];
  return [own, ...command.commands.flatMap((child) => flagsOf(child, path))];
}

async function routes() {
  const { createServer } = await import('heddle/server');
  const key = 'a-key-for-the-surface-test';
  const server = await createServer((await project({})).heddle, { apiKey: key, log: () => {} });
  const response = await server.fetch(
    new Request('http://localhost/openapi.json', { headers: { authorization: `Bearer ${key}` } }),
  );
  const { paths } = await response.json();
  await server.close();
  return Object.entries(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .sort();
}

it('is what surface.json promises: nothing gone, and nothing added unlisted', async () => {
  const paths = Object.keys(entries).filter((path) => !path.endsWith('.json'));
  for (const path of paths)
    expect(exportsOf(path)).toEqual(
      expect.arrayContaining(Object.keys(await import(/* @vite-ignore */ `heddle${path.slice(1)}`))),
    );
  const surface = {
    exports: Object.fromEntries(paths.map((path) => [`heddle${path.slice(1)}`, exportsOf(path)])),
    commands: Object.fromEntries(flagsOf(await createProgram(() => true))),
    routes: await routes(),
  };
  await expect(`${JSON.stringify(surface, null, 2)}\n`).toMatchFileSnapshot('surface.json');
});
