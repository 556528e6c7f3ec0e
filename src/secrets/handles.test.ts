import { expect, it } from 'vitest';
import { handleFor, hideHandles, holdsHandle, isHandle, lastDigits, secretLength } from './handles.ts';

const card = handleFor('card', '4242424242424242', 'abc');

it.each([
  [card, 16, '4242', '•••• 4242'],
  [handleFor('code', '481516', 'abc'), 6, undefined, '••••••'],
  [handleFor('secret', 'Hunter 2!', 'abc'), 9, undefined, '••••••'],
  ['⟦card:16:abcdefg⟧', 16, undefined, '•••• •••• •••• ••••'],
])('reads the handle %s', (handle, length, last, shown) => {
  expect([isHandle(handle), secretLength(handle), lastDigits(handle)]).toEqual([true, length, last]);
  expect(hideHandles(`Use ${handle}?`)).toBe(`Use ${shown}?`);
});

it('tells a handle from a value that holds one', () => {
  expect(isHandle(`use ${card}`)).toBe(false);
  expect(holdsHandle({ notes: [1, `use ${card}`] })).toBe(true);
  expect(holdsHandle({ notes: [null, '⟦a⟧'] })).toBe(false);
});
