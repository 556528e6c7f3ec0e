import { describe, expect, it } from 'vitest';
import { read, reading, spain, table, us } from '../../../test/values.ts';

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
    ...['OH', 'OK', 'HI', 'IN', 'ME'].map((state) => [`18 Elm St, Salem, ${state} 97301, USA`, { ...home, state }]),
    ['18 Elm St Salem, OR 97301, USA, thanks', home],
    ['Flat 2, 18 Elm St, Salem, OR 97301, USA', { ...home, street: '18 Elm St, Flat 2' }],
    ['18 Elm St, c/o Bob, Salem, OR 97301, USA', { ...home, street: '18 Elm St, c/o Bob' }],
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

  it.each([
    ['18 Elm St, Apt 4B, Salem, OR 97301, USA', 'Apt 4B'],
    ['18 Elm St Suite 200, Salem, OR 97301, USA', 'Suite 200'],
    ['18 Elm St #7 Salem OR 97301 USA', '#7'],
    ['18 Elm St, Salem, OR 97301, USA', ''],
  ])('gives the second line of %j apart, where the workflow uses it', (text, line2) => {
    expect(read(text, { name: 'address', type: 'address', withLine2: true })).toEqual({ ...home, line2 });
  });

  it('says which parts are missing', () => {
    expect(reading('18 Elm St, Salem', 'address').doubt.missing).toEqual(['state', 'zip_code', 'country']);
  });
});
