import { describe, expect, it } from 'vitest';
import { read, reading, spain, table, uk, us } from '../../test/values.ts';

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
