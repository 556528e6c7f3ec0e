import fc from 'fast-check';
import { expect, it } from 'vitest';
import { disturb } from './turbulence.ts';

it('masks the letters of any script, and nothing else', () => {
  expect(disturb('Cafe\u0301 42, да! 你好 👍🏽', { kind: 'mask', probability: 1 })).toBe('____ 42, __! __ 👍🏽');
});

it('turns about the given share of letters to gibberish, the same way for one seed', () => {
  const noisy = (seed) => disturb('a'.repeat(5000), { kind: 'gibberish', seed });
  expect(noisy(1).match(/[~!@#$%^&*?]/g).length / 5000).toBeCloseTo(0.3, 1);
  expect(noisy(1)).toBe(noisy(1));
  expect(noisy(1)).not.toBe(noisy(2));
});

it('shuffles words and keeps spaces and punctuation in place', () => {
  expect(disturb('Hello,  world!', { kind: 'shuffle', seed: 1 })).toBe('world,  Hello!');
  expect(disturb('我想取消明天的航班。', { kind: 'shuffle', seed: 1 })).toMatch(/^(?!我想取消明天的航班).{9}。$/);
  expect(disturb('one', { kind: 'shuffle' })).toBe('one');
});

it('loses no character in a shuffle, and changes nothing at probability 0', () => {
  const kinds = fc.constantFrom('gibberish', 'mask', 'shuffle');
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), kinds, (text, kind) => {
      expect([...disturb(text, { kind: 'shuffle', seed: 3 })].sort()).toEqual([...text].sort());
      expect(disturb(text, { kind, probability: 0 })).toBe(text);
    }),
    { seed: 1 },
  );
});
