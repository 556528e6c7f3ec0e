import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Node's arguments for running a TypeScript file of this repository from source. */
export const fromSource = (path) => ['--import', import.meta.resolve('tsx'), inRoot(path)];

/** The environment that `fromSource` needs, so that `heddle` resolves to the source. */
export const sourceEnv = { ...process.env, TSX_TSCONFIG_PATH: inRoot('tsconfig.json') };

/** Starts the command line: the built one, or with HEDDLE_TEST_SOURCE=1 the source, which needs no build. */
export function startHeddle(args, { cwd, env } = {}) {
  const entry = process.env.HEDDLE_TEST_SOURCE ? fromSource('src/cli/main.ts') : [inRoot('dist/cli/main.js')];
  return spawn(process.execPath, [...entry, ...args], { cwd, env: { ...sourceEnv, ...env } });
}

/** Runs the command line to its end. */
export function heddle(args, { input = '', ...options } = {}) {
  const child = startHeddle(args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
}
