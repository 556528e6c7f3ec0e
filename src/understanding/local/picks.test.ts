import { describe, expect, it } from 'vitest';
import { answers, answerTo, sources, transfer } from '../../../test/understanding.ts';
import { understand } from '../understand.ts';

describe('choices', () => {
  const orders = [
    { id: 'A-17', item: 'Blue blender', total: 80, delivered: '2027-01-20' },
    { id: 'A-18', item: 'Red blender', total: 2, delivered: '2027-01-22' },
    { id: 'B-40', item: 'Toaster', total: 35.5, delivered: '2027-02-01' },
  ];
  const [blue, red, toaster] = orders;
  const field = { name: 'order', type: 'one of', choices: orders.map((value) => ({ label: value.item, value })) };
  answers(field, [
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
  answers({ ...field, type: 'some of' }, [
    ['1 and 3', [blue, toaster]],
    ['1,3', [blue, toaster]],
    ['the toaster and the blue blender', [blue, toaster]],
    ['all of them', orders],
    ['both', undefined],
    ['all but the toaster', [blue, red]],
    ['the first two', undefined],
    ['1 to 3', undefined],
    ['1 or 3', { doubt: [blue, toaster] }],
  ]);
  const listed = (...labels) => ({
    name: 'pick',
    type: 'one of',
    choices: labels.map((label) => ({ label, value: label })),
  });
  answers(listed('Economy', 'Premium Economy', 'First Class'), [
    ['economy please', 'Economy'],
    ['premium', 'Premium Economy'],
    ['first class', 'First Class'],
    ['first', { doubt: ['Economy', 'First Class'] }],
  ]);
  answers(listed('3', '6', '12'), [
    ['three', '3'],
    ['2', undefined],
    ['the second', '6'],
  ]);
  answers(listed('09:00', '14:30'), [
    ['2:30 pm', '14:30'],
    ['9am', '09:00'],
    ['2 pm', undefined],
  ]);
  const flights = listed('9:40, $210', '14:05, $95', '18:30, $95', '07:15, $300');
  answers(flights, [
    ['the cheapest', { doubt: ['14:05, $95', '18:30, $95'] }],
    ['the most expensive one', '07:15, $300'],
    ['the earliest', '07:15, $300'],
    ['latest please', '18:30, $95'],
    ['the second cheapest', undefined],

    ['at the latest', undefined],
  ]);
  answers(listed('Bus, $20', 'Train, $45'), [
    ['the cheaper one', 'Bus, $20'],
    ['a cheaper one', undefined],
  ]);
  answers(listed('Bus, $20', 'Train'), [['the cheapest', undefined]]);
  answers({ ...field, choices: field.choices.toReversed() }, [['my last order', { doubt: [toaster, blue] }]]);
  answers(listed('savings'), [['yes please', 'savings']]);

  it('keeps the other picks of a list while one is narrowed', async () => {
    const some = { ...field, type: 'some of' };
    const { commands } = await understand('the toaster and a blender', { ...transfer, asking: [some] }, sources);
    const [{ doubt }] = commands;
    expect(await answerTo('2', { ...some, listed: doubt.options, partial: doubt.partial })).toEqual([red, toaster]);
  });

  answers(listed('Dumbbell Set', 'Yoga Mat'), [
    ['the luggage set', undefined],
    ['the dumbbell', 'Dumbbell Set'],
  ]);
  const helmets = ['Small', 'Medium'].flatMap((size) =>
    ['low', 'high'].flatMap((air) => ['red', 'blue'].map((colour) => `${size}, ${colour}, ${air} ventilation`)),
  );
  answers(listed(...helmets), [['Medium, high ventilation, blue.', 'Medium, blue, high ventilation']]);
  answers({ ...listed('Desk', 'Lamp', 'Rug'), type: 'some of' }, [['everything except the lamp', ['Desk', 'Rug']]]);
  answers(listed('Desk 2', 'Desk 3', 'Desk 4', 'Desk 7'), [
    ['desk four', 'Desk 4'],
    ['desk no 4', 'Desk 4'],
    ['desk number 1', undefined],
  ]);
});
