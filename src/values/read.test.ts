import { describe, expect, it } from 'vitest';
import { readValue } from './read.ts';

// A Tuesday.
const now = Date.parse('2027-02-09T15:00:00Z');
const us = { locale: 'en-US', timeZone: 'America/New_York', currency: 'USD', now };
const uk = { locale: 'en-GB', timeZone: 'Europe/London', currency: 'GBP', now };
const spain = { locale: 'es-ES', timeZone: 'Europe/Madrid', currency: 'EUR', now };

const reading = (text, field, setting = us, types = {}) =>
  readValue(text, typeof field === 'string' ? { name: 'value', type: field } : field, setting, types);

/** The value, `{ doubt }` with the options or the reason, or undefined. */
function read(...args) {
  const result = reading(...args);
  if (result.status !== 'doubt') return result.value;
  return { doubt: result.doubt.options?.map((option) => option.value) ?? result.doubt.reason };
}

const table = (type, setting, rows) =>
  it.each(rows)(`reads %j in ${setting.locale} as %j`, (text, value) =>
    expect(read(text, type, setting)).toEqual(value),
  );

describe('money', () => {
  table('money', us, [
    ['1,250.50', 1250.5],
    ['1.250,50', 1250.5],
    ['1,250', 1250],
    ['1.250', { doubt: [1.25, 1250] }],
    ['$1.2k', 1200],
    ['twelve hundred', 1200],
    ['a hundred and five bucks', 105],
    ['two thousand five hundred', 2500],
    ['1.5 million', 1500000],
    ['20 dollars and 5 cents', 20.05],
    ['99 cents', 0.99],
    ['$.50', 0.5],
    ['USD 40', 40],
    ['USD40', 40],
    ['40USD', 40],
    ['1 250', 1250],
    ['1,25,000', 125000],
    ['a grand', 1000],
    ['two and a half thousand', 2500],

    ['５０', 50],
    ['€50', { doubt: 'other-currency' }],
    ['$50 CAD', { doubt: 'other-currency' }],
    ['50 pesos', { doubt: 'other-currency' }],
    ['-50', undefined],
    ['-$50', undefined],
    ['$-50', undefined],
    ['minus 50', undefined],
    ['50-80', undefined],
    ['50 to 80', { doubt: [50, 80] }],
    ['two fifty', { doubt: [2, 50] }],
    ['50%', undefined],
    ['over 50', undefined],
    ['$5m', undefined],
    ['1e5', undefined],
    ['10.999', { doubt: [11, 10999] }],
    ['1,2,3', undefined],
    ['99999999999999999999', undefined],
    ['a few hundred', undefined],
    ['half a million', undefined],
    ['50 bitcoin', undefined],
  ]);
  table('money', spain, [
    ['1.250', 1250],
    ['1.250,50 €', 1250.5],
    ['1,250', { doubt: [1.25, 1250] }],
    ['1250.5', 1250.5],
    ['mil doscientos cincuenta euros', 1250],
    ['treinta y cinco', 35],
    ['dos millones de euros', 2000000],
    ['veinte euros con cincuenta', 20.5],
    ['fifty', 50],
    ['50 dólares', { doubt: 'other-currency' }],
  ]);
  table('money', { ...us, locale: 'es-MX', currency: 'MXN' }, [
    ['$1,250', 1250],
    ['50 pesos', 50],
    ['50 dólares', { doubt: 'other-currency' }],
  ]);
});

describe('numbers', () => {
  table('number', us, [
    ['-3.5', -3.5],
    ['1.250', 1.25],
    ['three point one four', 3.14],
    ['two and a half', 2.5],
  ]);
  table('integer', us, [
    ['twenty-one', 21],
    ['just one', 1],
    ['2.5', undefined],
    ['1.000', undefined],
    ['none', 0],
    ['a dozen', 12],
    ['221B', undefined],
  ]);
  table('integer', spain, [
    ['una', 1],
    ['1.000', 1000],
  ]);
});

describe('currency', () => {
  table('currency', us, [
    ['eur', 'EUR'],
    ['in pounds please', 'GBP'],
    ['€', 'EUR'],
    ['Canadian dollars', 'CAD'],
    ['dollars', 'USD'],
    ['¥', { doubt: ['JPY', 'CNY'] }],
    ['all', undefined],
    ['XYZ', undefined],
    ['Swedish krona', 'SEK'],
    ['Colombian pesos', 'COP'],
  ]);
});

describe('dates', () => {
  table('date', us, [
    ['2027-03-04', '2027-03-04'],
    ['03/04/2027', '2027-03-04'],
    ['25/03/2027', '2027-03-25'],
    ['3/4', '2027-03-04'],
    ['3/4/27', '2027-03-04'],
    ['March 4th, 2027', '2027-03-04'],
    ['4-Mar-2027', '2027-03-04'],
    ['the twenty-first of Sept.', '2027-09-21'],
    ['Jan 5', '2028-01-05'],
    ['tomorrow', '2027-02-10'],
    ['the day after tomorrow', '2027-02-11'],
    ['Friday', '2027-02-12'],
    ['this Friday', '2027-02-12'],
    ['next Monday', '2027-02-15'],
    ['next Friday', { doubt: ['2027-02-12', '2027-02-19'] }],
    ['Friday next week', '2027-02-19'],
    ['a week from Friday', '2027-02-19'],
    ['last Friday', '2027-02-05'],
    ['the 3rd of next month', '2027-03-03'],
    ['the 3rd', '2027-03-03'],
    ['the 30th', '2027-03-30'],
    ['in two weeks', '2027-02-23'],
    ['3 days ago', '2027-02-06'],
    ['end of the month', '2027-02-28'],
    ['Friday, March 5', '2027-03-05'],
    ['Monday, March 5', undefined],
    ['2027-02-30', undefined],
    ['February 30', undefined],
    ['13/13/2027', undefined],
    ['next week', undefined],
    ['March', undefined],
    ['soon', undefined],
    ['before Friday', undefined],
    ['the first Monday of March', undefined],
    ['Friday in March', undefined],
    ['Feb 7', { doubt: ['2027-02-07', '2028-02-07'] }],
  ]);
  table('date', uk, [
    ['03/04/2027', '2027-04-03'],
    ['3.4.2027', '2027-04-03'],
  ]);
  table('date', { ...us, locale: 'en' }, [
    ['03/04/2027', { doubt: ['2027-03-04', '2027-04-03'] }],
    ['04/04/2027', '2027-04-04'],
  ]);
  table('date', spain, [
    ['03/04/2027', '2027-04-03'],
    ['el 3 de marzo de 2027', '2027-03-03'],
    ['mañana', '2027-02-10'],
    ['pasado mañana', '2027-02-11'],
    ['el lunes que viene', '2027-02-15'],
    ['el 3 del mes que viene', '2027-03-03'],
    ['hace dos días', '2027-02-07'],
    ['el 15', '2027-02-15'],
    ['dentro de una semana', '2027-02-16'],
    ['el viernes por la mañana', '2027-02-12'],
  ]);

  it("takes today from the conversation's time zone", () => {
    expect(read('today', 'date', { ...us, timeZone: 'Pacific/Auckland' })).toBe('2027-02-10');
  });

  it('looks back when the question does', () => {
    const field = { name: 'lost_on', type: 'date', question: 'When did you lose it?' };
    expect(['Friday', 'Dec 20'].map((text) => read(text, field))).toEqual(['2027-02-05', '2026-12-20']);
  });

  it('needs the year of a birth, and puts it in the past', () => {
    const field = { name: 'date_of_birth', type: 'date' };
    expect(['March 4', '3/4/45', '4 March 85'].map((text) => read(text, field))).toEqual([
      undefined,
      '1945-03-04',
      '1985-03-04',
    ]);
  });
});

describe('times', () => {
  table('time', us, [
    ['18:30', '18:30'],
    ['07:30', '07:30'],
    ['7pm', '19:00'],
    ['7.30 p.m.', '19:30'],
    ['25 to 7 p.m.', '18:35'],
    ['quarter past ten', '10:15'],
    ['quarter to 1 pm', '12:45'],
    ['seven thirty in the evening', '19:30'],
    ['12 am', '00:00'],
    ['12 pm', '12:00'],
    ['noon', '12:00'],
    ['11 at night', '23:00'],
    ['1830', '18:30'],
    ['ten oh five am', '10:05'],
    ['3:30', { doubt: ['03:30', '15:30'] }],
    ['at 7', { doubt: ['07:00', '19:00'] }],
    ['25:00', undefined],
    ['13 am', undefined],
    ['after 5pm', undefined],
    ['3pm Tokyo time', undefined],
    ['in 20 minutes', '10:20'],
  ]);
  table('time', spain, [
    ['a las cinco y media de la tarde', '17:30'],
    ['las ocho menos cuarto de la mañana', '07:45'],
    ['a la una de la tarde', '13:00'],
    ['mediodía', '12:00'],
  ]);

  it.each(['pm', 'in the evening', 'the second', '7 pm', '2'])('settles a doubt with %j', (text) => {
    const { partial } = reading('at 7', 'time').doubt;
    expect(read(text, { name: 'at', type: 'time', partial })).toBe('19:00');
  });
});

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

describe('addresses', () => {
  const home = { street: '18 Elm St', city: 'Salem', state: 'OR', zip_code: '97301', country: 'USA' };
  table('address', us, [
    ['18 Elm St, Salem, OR 97301, USA', home],
    ['18 Elm St., Salem, OR, 97301, USA.', home],
    ['18 Elm St Salem OR 97301 USA', home],
    ['18 Elm St\nSalem, OR 97301\nUSA', home],
    ['1. 18 Elm St\n2. Salem\n3. OR\n4. 97301\n5. USA', home],
    ['* **Street:** 18 Elm St\n* **City:** Salem\n* **State:** OR\n* **ZIP:** 97301\n* **Country:** USA', home],
    ['The street is 18 Elm St, the city is Salem, state is OR, the zip code is 97301 and the country is USA.', home],
    ['I live at 18 Elm St in Salem, OR 97301, USA', home],
    [
      '18 Elm St, Apt 4B, Salem, Oregon 97301-1234, United States',
      { ...home, street: '18 Elm St, Apt 4B', state: 'Oregon', zip_code: '97301-1234', country: 'United States' },
    ],
    [
      '18 elm st, salem, or 97301, usa',
      { street: '18 elm st', city: 'salem', state: 'or', zip_code: '97301', country: 'usa' },
    ],
    [
      '350 5th Ave, New York, New York 10118, US',
      { street: '350 5th Ave', city: 'New York', state: 'New York', zip_code: '10118', country: 'US' },
    ],
    [
      'PO Box 12, St. Louis, MO 63101, USA',
      { ...home, street: 'PO Box 12', city: 'St. Louis', state: 'MO', zip_code: '63101' },
    ],
    [
      '9 Main Street, Salt Lake City, UT 84101, USA',
      { ...home, street: '9 Main Street', city: 'Salt Lake City', state: 'UT', zip_code: '84101' },
    ],
    [
      '24 Sussex Dr, Ottawa, ON K1M 1M4, Canada',
      { street: '24 Sussex Dr', city: 'Ottawa', state: 'ON', zip_code: 'K1M 1M4', country: 'Canada' },
    ],
    ['I have 2 cats', undefined],
    ['same as before', undefined],
  ]);
  table('address', spain, [
    [
      'Calle Mayor, 5, 28013 Madrid, Madrid, España',
      { street: 'Calle Mayor, 5', city: 'Madrid', state: 'Madrid', zip_code: '28013', country: 'España' },
    ],
  ]);

  it.each([
    [['18 Elm St', 'The city is Salem.', 'OR', '97301', 'USA']],
    [['18 Elm St, Salem, OR 97301', "it's the USA"]],
    [['18 Elm St', 'Salem, OR 97301', 'Country: USA']],
    [['The zip code is 97301', '18 Elm St, Salem', 'OR, USA']],
  ])('collects the parts of %j', (answers) => {
    let partial;
    for (const text of answers.slice(0, -1)) {
      const { doubt } = reading(text, { name: 'address', type: 'address', partial });
      expect(doubt.reason).toBe('incomplete');
      partial = doubt.partial;
    }
    expect(read(answers.at(-1), { name: 'address', type: 'address', partial })).toEqual(home);
  });

  it('says which parts are missing', () => {
    expect(reading('18 Elm St, Salem', 'address').doubt.missing).toEqual(['state', 'zip_code', 'country']);
  });
});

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
  table(listed('savings'), us, [['yes please', 'savings']]);

  it('counts positions among the options of a tie', () => {
    const reversed = { ...field, choices: field.choices.toReversed() };
    expect(read('the second', { ...reversed, partial: reading('blender', reversed).doubt.partial })).toEqual(blue);
  });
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
  table(text('nickname'), us, [['Rainy day fund (2027)', 'Rainy day fund (2027)']]);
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
