import { expect, it } from 'vitest';
import { createPacing } from './pacing.ts';

it('holds long texts back only while short ones are arriving, and short ones never', async () => {
  const pace = createPacing(10, 1000);
  expect([pace(50), pace(50)]).toEqual([undefined, undefined]);
  const [short, first, second, another] = [pace(5), pace(200), pace(200), pace(5)];
  expect([short, first, second, another]).toEqual([undefined, undefined, expect.any(Promise), undefined]);
  await second;
});
