import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('./src', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^heddle$/, replacement: `${source}/index.ts` },
      { find: /^heddle\/(\w+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ['{src,test,bench,examples,console}/**/*.test.ts'],
    // The default leaves a core unused, which on two cores is half of them.
    maxWorkers: availableParallelism(),
    // Time-outs only catch hangs. Speed is measured by the benchmarks.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: { HEDDLE_EMBEDDINGS: 'off', HEDDLE_STORE: '' },
  },
});
