import { expect, it } from 'vitest';
import { labelOf, showMoney, showValue } from './show.ts';

const us = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: 0 };

it.each([
  [null, ''],
  [12345678, '12345678'],
  [1e21, '1000000000000000000000'],
  [true, 'yes'],
  [['a', null, 2], 'a, 2'],
  ['⟦code:6:a⟧', '••••••'],
  [{ message: 'Declined', code: 51 }, 'Declined'],
  [{ order_id: 7, item: 'Kettle' }, 'order id: 7, item: Kettle'],
  [
    { city: 'Salem', street: '18 Elm St', zip_code: '97301', state: 'OR', country: 'USA' },
    '18 Elm St, Salem, OR 97301, USA',
  ],
])('shows %j as %j', (value, shown) => expect(showValue(value, us)).toBe(shown));

it('shows money by locale and currency', () => {
  expect([showMoney(1250.5, us), showMoney(-0, us), showMoney(1250, us, 'JPY'), showMoney(5, us, 'points')]).toEqual([
    '$1,250.50',
    '$0.00',
    '¥1,250',
    '5 points',
  ]);
  expect(showMoney(12500.5, { ...us, locale: 'es-ES', currency: 'EUR' })).toBe('12.500,50\u00a0€');
});

it('labels a choice by its name, or else by all of its fields', () => {
  expect([{ id: 1, name: 'Savings' }, { id: 1, seat: '4A' }, 'aisle'].map(labelOf)).toEqual([
    'Savings',
    'id: 1, seat: 4A',
    'aisle',
  ]);
});
