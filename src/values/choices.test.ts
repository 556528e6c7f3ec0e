import { describe, expect, it } from 'vitest';
import { read, reading, table, us } from '../../test/values.ts';

describe('choices', () => {
  const orders = [
    { id: 'A-17', item: 'Blue blender', total: 80, delivered: '2027-01-20' },
    { id: 'A-18', item: 'Red blender', total: 2, delivered: '2027-01-22' },
    { id: 'B-40', item: 'Toaster', total: 35.5, delivered: '2027-02-01' },
  ];
  const [blue, red, toaster] = orders;
  const field = { name: 'order', type: 'one of', choices: orders.map((value) => ({ label: value.item, value })) };
  table(field, us, [
    ['toaster', toaster],
    ['the red one', red],
    ['2', red],
    ['the first one', blue],
    ['number three', toaster],
    ['the last', toaster],
    ['a-17', blue],
    ['the $35.50 one', toaster],
    ['the one from January 22', red],
    ['the blender', { doubt: [blue, red] }],
    ['the red toaster', { doubt: [red, toaster] }],
    ['4', undefined],
    ['the green blender', undefined],
    ['yes', undefined],
    ['a17', blue],
    ['the new one', undefined],
    ['that one', undefined],
    ['number one', blue],
    ['the most recent', toaster],
    ['my oldest order', blue],
    ['the cheapest', undefined],
    ['the second to last', { doubt: [red, toaster] }],
  ]);
  table({ ...field, type: 'some of' }, us, [
    ['1 and 3', [blue, toaster]],
    ['1,3', [blue, toaster]],
    ['the toaster and the blue blender', [blue, toaster]],
    ['all of them', orders],
    ['both', undefined],
    ['all but the toaster', undefined],
    ['the first two', undefined],
    ['1 to 3', undefined],
    ['1 or 3', undefined],
  ]);
  const listed = (...labels) => ({
    name: 'pick',
    type: 'one of',
    choices: labels.map((label) => ({ label, value: label })),
  });
  table(listed('Economy', 'Premium Economy', 'First Class'), us, [
    ['economy please', 'Economy'],
    ['premium', 'Premium Economy'],
    ['first class', 'First Class'],
    ['first', { doubt: ['Economy', 'First Class'] }],
  ]);
  table(listed('3', '6', '12'), us, [
    ['three', '3'],
    ['2', undefined],
    ['the second', '6'],
  ]);
  table(listed('09:00', '14:30'), us, [
    ['2:30 pm', '14:30'],
    ['9am', '09:00'],
    ['2 pm', undefined],
  ]);
  const flights = listed('9:40, $210', '14:05, $95', '18:30, $95', '07:15, $300');
  table(flights, us, [
    ['the cheapest', { doubt: ['14:05, $95', '18:30, $95'] }],
    ['the most expensive one', '07:15, $300'],
    ['the earliest', '07:15, $300'],
    ['latest please', '18:30, $95'],
    ['the second cheapest', undefined],
    ['the cheaper one', undefined],
    ['at the latest', undefined],
  ]);
  table(listed('Bus, $20', 'Train, $45'), us, [
    ['the cheaper one', 'Bus, $20'],
    ['a cheaper one', undefined],
  ]);
  table(listed('Bus, $20', 'Train'), us, [['the cheapest', undefined]]);
  table({ ...field, choices: field.choices.toReversed() }, us, [['my last order', { doubt: [toaster, blue] }]]);
  table(listed('savings'), us, [['yes please', 'savings']]);

  it('counts positions among the options of a tie', () => {
    const reversed = { ...field, choices: field.choices.toReversed() };
    expect(read('the second', { ...reversed, partial: reading('blender', reversed).doubt.partial })).toEqual(blue);
  });
});
