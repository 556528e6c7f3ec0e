import { expect, it } from 'vitest';
import { meanInterval, passPowerK, rateInterval } from './statistics.ts';

const near = (mean, low, high) => ({
  mean: expect.closeTo(mean, 3),
  low: expect.closeTo(low, 3),
  high: expect.closeTo(high, 3),
});

it("gives Wilson's interval, which has a width even when every trial agrees", () => {
  expect(rateInterval(81, 263)).toEqual(near(0.308, 0.2553, 0.3662));
  expect(rateInterval(0, 20)).toEqual(near(0, 0, 0.1611));
  expect(rateInterval(20, 20)).toEqual(near(1, 0.8389, 1));
  expect(rateInterval(0, 0)).toBeUndefined();
});

it("gives Student's interval for small and large samples", () => {
  expect(meanInterval([1, 2, 3])).toEqual(near(2, -0.4841, 4.4841));
  // The standard error of 0 to 10 is 1, so the reach is the quantile for 10 degrees of freedom.
  expect(meanInterval([...Array(11).keys()])).toEqual(near(5, 5 - 2.228, 5 + 2.228));
  expect(meanInterval([4])).toBeUndefined();
});

it('counts in pass^k the ways to draw k tries that all pass', () => {
  const cases = [[true, true, true, false], [true, true, true, true], [false]];
  expect(passPowerK(cases, 1)).toBeCloseTo(1.75 / 3);
  expect(passPowerK(cases, 2)).toBeCloseTo((3 / 6 + 1) / 2);
  expect(passPowerK(cases, 4)).toBe(0.5);
  expect(passPowerK(cases, 5)).toBeUndefined();
});
