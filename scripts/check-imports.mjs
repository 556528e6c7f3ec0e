// Holds the layering of src/: a folder imports only from the folders before it, and the pure ones do no I/O.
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

const faults = [];
for (const name of readdirSync(source, { recursive: true })) {
  if (!name.endsWith('.ts') || name.endsWith('.test.ts')) continue;
  const file = join(source, name);
  if (Number.isNaN(rank(file))) faults.push(`${name}: its folder has no place in the order. Add it to this script.`);
  for (const [, target] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    if (target.startsWith('.') && !(rank(resolve(dirname(file), target)) <= rank(file))) {
      faults.push(`${name}: imports ${target}, which comes later. Move the shared part to an earlier folder.`);
    } else if (target.startsWith('node:') && target !== 'node:module' && PURE.includes(name.split(sep)[0])) {
      faults.push(`${name}: imports ${target} in a pure folder. Make it an effect, or pass the value in.`);
    }
  }
}
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exit(1);
console.log('The import order holds.');
