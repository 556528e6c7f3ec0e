import { fileURLToPath } from 'node:url';
import { testProject } from 'heddle/evaluate';
import { expect, it } from 'vitest';
import config from './heddle.config.ts';

it('passes its scenarios, and they take every branch of every workflow', { timeout: 120_000 }, async () => {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const { results, coverage } = await testProject({ ...config, folder, embeddings: false });
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
  expect(coverage.missed).toEqual([]);
  expect(coverage.total).toBeGreaterThan(100);
});
