import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defaultExclude, defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('./src', import.meta.url));

/** These tests change nothing global, so their files can share a worker's modules and compiled code. */
const SHARING = 'src/{values,workflow,personalize,conversation,agents,evaluate,learn}/**/*.test.ts';

export default defineConfig({
  resolve: {
    alias: [
      { find: /^heddle$/, replacement: `${source}/index.ts` },
      { find: /^heddle\/(\w+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    projects: [
      { extends: true, test: { name: 'shared', include: [SHARING], isolate: false } },
      {
        extends: true,
        test: {
          name: 'isolated',
          include: ['{src,test,bench,examples,console}/**/*.test.ts'],
          exclude: [...defaultExclude, SHARING],
        },
      },
    ],
    // The default leaves a core unused, which on two cores is half of them.
    maxWorkers: availableParallelism(),
    // Time-outs only catch hangs. Speed is measured by the benchmarks.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: { HEDDLE_EMBEDDINGS: 'off', HEDDLE_STORE: '' },
  },
});
