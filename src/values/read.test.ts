import { describe, expect, it } from 'vitest';
import { read, spain, table, us } from '../../test/values.ts';

describe('phone numbers, e-mail addresses and codes', () => {
  table('phone', us, [
    ['2025550143', '2025550143'],
    ['(202) 555-0143', '2025550143'],
    ['202.555.0143', '2025550143'],
    ['+1 202 555 0143', '+12025550143'],
    ['1-202-555-0143', '+12025550143'],
    ['+44 (0)20 7946 0958', '+442079460958'],
    ['202555014', undefined],
    ['+44 12', undefined],
  ]);
  table('phone', spain, [
    ['612 34 56 78', '612345678'],
    ['0034 612 345 678', '+34612345678'],
  ]);
  table('email', us, [
    ["It's Ana.B+x@Example.COM.", 'Ana.B+x@example.com'],
    ['ana@example', undefined],
    ['a@b@example.com', undefined],
    ['Ana Bell', undefined],
  ]);
  table('code', us, [
    ['⟦code:6:a⟧', '⟦code:6:a⟧'],
    ['it is ⟦code:6:a⟧.', '⟦code:6:a⟧'],
    ['012 345', '012345'],
    ['⟦code:6:a⟧ ⟦code:6:b⟧', undefined],
    ['12', undefined],
  ]);
});

describe('text', () => {
  const text = (name) => ({ name, type: 'text' });
  table(text('city'), us, [
    ['Sure, the city is Fairview.', 'Fairview'],
    ["it's new york", 'new york'],
    ['St. Louis', 'St. Louis'],
    ['I live in Salt Lake City', 'Salt Lake City'],
    ["I don't know", undefined],
  ]);
  table(text('recipient'), us, [
    ["Conan O'Brien", "Conan O'Brien"],
    ['Bank of America, please', 'Bank of America'],
    ['Will', 'Will'],
    ['to Dana', 'Dana'],
    ['send it to María de la Cruz', 'María de la Cruz'],
    ['my mom', 'my mom'],
    ['José Núñez', 'José Núñez'],
    ['李明', '李明'],
    ['ok', undefined],
  ]);
  table(text('order_id'), us, [
    ['#W-1234', 'W-1234'],
    ["It's order 00123.", '00123'],
    ['I have no idea', undefined],
  ]);
  table(text('reason'), us, [
    ["It arrived late, and it doesn't work.", "It arrived late, and it doesn't work."],
    ['"Blue" was {green} :(', '"Blue" was {green} :('],
  ]);
  table(text('nickname'), us, [
    ['Rainy day fund (2027)', 'Rainy day fund (2027)'],
    ['see `note`', 'see `note`'],
    ['"Piggy bank"', 'Piggy bank'],
  ]);
});

describe('project types', () => {
  const airport = { read: (text) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : undefined) };

  it('tries a type on the parts of an answer, but not on common words or half a name', () => {
    const texts = ['bos', 'I fly out of the BOS airport', 'Logan Airport (BOS)', 'San Diego'];
    expect(texts.map((text) => read(text, 'airport', us, { airport }))).toEqual(['BOS', 'BOS', 'BOS', undefined]);
  });

  it('lets a type replace a built-in one', () => {
    expect(read('50', 'money', us, { money: { read: (text) => `${text}00` } })).toBe('5000');
  });

  it('leaves unread what a type throws at, and a type named like a property of every object', () => {
    expect(read('hello there', 'link', us, { link: { read: (text) => new URL(text).href } })).toBeUndefined();
    expect(read('hello', 'constructor')).toBeUndefined();
  });
});
