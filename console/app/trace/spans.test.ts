import { expect, it } from 'vitest';
import { overlapOf, scaleOf } from './spans.ts';

const verifying = { lane: 'Verification', start: 0, end: 60_000 };
const personalizing = { lane: 'Personalization', start: 1, end: 21 };

it('keeps 20 ms visible inside a minute, and in its place', () => {
  const places = [0, 1, 21, 60_000].map(scaleOf([verifying, personalizing]));
  expect(places).toEqual(places.toSorted());
  expect([places[0], places[3]]).toEqual([0, 1]);
  expect(places[2] - places[1]).toBeGreaterThan(0.1);
});

it('claims a lead only for a personalization that ended during a verification', () => {
  expect(overlapOf([verifying, personalizing])).toEqual({ ms: 20, leadMs: 59_979 });
  expect(overlapOf([{ ...verifying, end: 10 }, personalizing]).leadMs).toBeUndefined();
  expect(overlapOf([{ ...verifying, start: 500 }, personalizing]).leadMs).toBeUndefined();
});
