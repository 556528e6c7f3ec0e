// Holds the layering of src/: a folder imports only from the folders before it, the pure ones do no I/O, and no
// files import each other in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

const ORDER = [
  'language',
  'secrets',
  'values',
  'workflow',
  'personalize',
  'conversation',
  'files',
  'store',
  'tools',
  'models',
  'routing',
  'understanding',
  'agents',
  'runtime',
  'team',
  'monitor',
  'evaluate',
  'learn',
  'server',
  'cli',
];
const PURE = ORDER.slice(0, ORDER.indexOf('files'));
const IMPORT = /(?:\bfrom|\bimport\s*\(?)\s*'([^'\n]+)'/g;

const source = resolve(process.argv[2] ?? 'src');

/** The root export sits just after the runtime; other top-level files may be used by every folder. */
function rank(path) {
  const [first, ...rest] = relative(source, path).split(sep);
  if (rest.length > 0) return ORDER.includes(first) ? ORDER.indexOf(first) : Number.NaN;
  return first === 'index.ts' ? ORDER.indexOf('runtime') + 0.5 : -1;
}

/** The shortest chain of imports from a file back to itself, if there is one. Imports of types count. */
function circleFrom(start, imports) {
  const chains = new Map([[start, [start]]]);
  for (const [name, chain] of chains) {
    for (const next of imports.get(name) ?? []) {
      if (next === start) return chain;
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return undefined;
}

const faults = [];
const imports = new Map();
for (const name of readdirSync(source, { recursive: true })) {
  if (!name.endsWith('.ts') || name.endsWith('.test.ts')) continue;
  const file = join(source, name);
  if (Number.isNaN(rank(file))) faults.push(`${name}: its folder has no place in the order. Add it to this script.`);
  imports.set(name, []);
  for (const [, target] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    if (target.startsWith('.')) imports.get(name).push(join(dirname(name), target));
    if (target.startsWith('.') && !(rank(resolve(dirname(file), target)) <= rank(file))) {
      faults.push(`${name}: imports ${target}, which comes later. Move the shared part to an earlier folder.`);
    } else if (target.startsWith('node:') && target !== 'node:module' && PURE.includes(name.split(sep)[0])) {
      faults.push(`${name}: imports ${target} in a pure folder. Make it an effect, or pass the value in.`);
    }
  }
}
const reported = new Set();
for (const name of imports.keys()) {
  const circle = reported.has(name) ? undefined : circleFrom(name, imports);
  if (!circle) continue;
  for (const each of circle) reported.add(each);
  faults.push(`${[...circle, name].join(' → ')}: a circle of imports. Move what they share to a file of its own.`);
}
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exit(1);
console.log('The import order holds, with no circle.');
