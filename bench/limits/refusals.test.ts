import { expect, it } from 'vitest';
import { refusals } from './refusals.ts';

it('refuses each input that is far past a limit by naming the limit, and does not run out of memory', async () => {
  const found = (await refusals()).map(({ refusal }) => refusal);
  expect(found).toEqual(
    [
      'limit of 16,777,216 bytes',
      'may have 20,000 lines',
      'nested 32 deep',
      'takes text here',
      'over 200000 characters',
      'more than 200 levels',
      'over 2000000 operations',
      'too large or too deeply nested',
      'from 1 to 1000',
      ...Array(4).fill('more than 100000 steps'),
      'the limit is 20000',
      'limit of 4 MiB',
      'contains itself',
      'limit of 32 MiB',
      'deeper than 100 levels',
    ].map((words) => expect.stringContaining(words)),
  );
}, 120_000);
