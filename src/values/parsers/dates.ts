import { longest } from '../../language/text.ts';
import { type Day, dayOf, isoOf, orderOf, partsOf, spellDay, todayOf } from '../calendar.ts';
import { type Found, oneOf, type Text } from './found.ts';
import { readCount } from './numbers.ts';
import { exceptions, lookUp, matchRules, type Slots } from './rules.ts';

/** Where a date with no year or month lies: after a day, in the past, or so far back that it needs its year. */
export type Outlook = { readonly after?: Day } | 'past' | 'birth';

/** A date that passed this recently may be meant, or may be next year's. */
const RECENT_DAYS = 14;

const defined = (days: readonly (Day | undefined)[]) => days.filter((day) => day !== undefined);

/** The one that is meant of some days that recur, given in order. */
function nearest(days: readonly Day[], today: Day, outlook: Outlook): Day[] {
  if (outlook === 'birth') return [];
  if (outlook === 'past') return defined([days.findLast((day) => day <= today)]);
  return defined([days.find((day) => day >= (outlook.after ?? today))]);
}

function fullYear(written: string, today: Day, outlook: Outlook): number {
  const [year, now] = [Number(written.replace("'", '')), partsOf(today).year];
  if (year >= 100) return year;
  return 2000 + year > now + (typeof outlook === 'string' ? 0 : 30) ? 1900 + year : 2000 + year;
}

function inMonth(month: number, date: number, slots: Slots, text: Text, outlook: Outlook): Day[] {
  const today = todayOf(text.setting);
  const [{ year }, offset] = [partsOf(today), lookUp(text, slots, 'whichYear')];
  if (month < 1 || month > 12) return [];
  if (slots.year) return defined([dayOf(fullYear(slots.year, today, outlook), month, date)]);
  if (offset !== undefined) return defined([dayOf(year + offset, month, date)]);
  const days = defined([-1, 0, 1, 2].map((years) => dayOf(year + years, month, date)));
  const recent = typeof outlook === 'string' ? [] : days.filter((day) => day < today && day >= today - RECENT_DAYS);
  return [...recent, ...nearest(days, today, outlook)];
}

function byWeekday(weekday: number, slots: Slots, text: Text, outlook: Outlook): Day[] {
  const today = todayOf(text.setting);
  const thisWeek = today - partsOf(today).weekday + weekday;
  const [week, which] = [lookUp(text, slots, 'whichWeek'), lookUp(text, slots, 'which')];
  if (week !== undefined) return [thisWeek + 7 * week];
  if (which === -1) return [thisWeek < today ? thisWeek : thisWeek - 7];
  if (which === 1) return thisWeek >= today + 2 ? [thisWeek, thisWeek + 7] : [thisWeek + 7];
  const from = typeof outlook === 'string' ? today : (outlook.after ?? today);
  const first = from - partsOf(from).weekday + weekday;
  const days = nearest([first - 7, first, first + 7], today, outlook);
  // On a Friday, "Friday" may be a week away.
  return days[0] === today && which === undefined && outlook !== 'past' ? [today, today + 7] : days;
}

function shifted(from: Day, slots: Slots, text: Text): Day[] {
  const count = (readCount(slots.count, text) ?? 1) * (lookUp(text, slots, 'direction') ?? 1);
  const unit = lookUp(text, slots, 'dateUnit') ?? 'day';
  if (unit !== 'month' && unit !== 'year') return [from + count * { day: 1, week: 7, fortnight: 14 }[unit]];
  const { year, month, date } = partsOf(from);
  const target = month + count * (unit === 'year' ? 12 : 1);
  return [dayOf(year, target, date) ?? (dayOf(year, target + 1, 1) ?? 0) - 1];
}

/** The days that a rule's slots may mean, leaving aside a weekday beside a date. */
function daysMeant(slots: Slots, text: Text, outlook: Outlook): Day[] {
  const today = todayOf(text.setting);
  const { year, month: thisMonth } = partsOf(today);
  const [weekday, relative] = [lookUp(text, slots, 'weekday'), lookUp(text, slots, 'relative')];
  const month = lookUp(text, slots, 'month') ?? readCount(slots.monthNumber, text);
  const months = lookUp(text, slots, 'whichMonth');
  const date = readCount(slots.day ?? slots.nth, text);
  if (slots.dateUnit) {
    const from = weekday === undefined ? [today + (relative ?? 0)] : byWeekday(weekday, slots, text, outlook);
    return from.flatMap((day) => shifted(day, slots, text));
  }
  if (relative !== undefined) return [today + relative];
  if (slots.monthEnd) {
    const next = month === undefined ? thisMonth + (months ?? 0) + 1 : month + 1;
    const ends = defined([0, 1, -1].map((years) => dayOf(year + years, next, 1))).map((day) => day - 1);
    return month === undefined
      ? ends.slice(0, 1)
      : nearest(
          ends.toSorted((a, b) => a - b),
          today,
          outlook,
        );
  }
  if (slots.first) {
    const [first, second] = [Number(slots.first), Number(slots.second)];
    const orders = {
      month: inMonth(first, second, slots, text, outlook),
      day: inMonth(second, first, slots, text, outlook),
    };
    const usual = orderOf(text.setting.locale);
    return usual && orders[usual].length > 0 ? orders[usual] : [...orders.month, ...orders.day];
  }
  if (date === undefined) return weekday === undefined ? [] : byWeekday(weekday, slots, text, outlook);
  if (month !== undefined) return inMonth(month, date, slots, text, outlook);
  if (months !== undefined) return defined([dayOf(year, thisMonth + months, date)]);
  return nearest(defined(Array.from({ length: 16 }, (_, at) => dayOf(year, thisMonth + at - 2, date))), today, outlook);
}

/** Every date in a text, as `YYYY-MM-DD`. */
export function findDates(text: Text, outlook: Outlook = {}): Found[] {
  return longest([...exceptions(text, 'notDates'), ...matchRules(text, 'dates')]).map(({ slots, ...match }) => {
    const weekday = slots.dateUnit ? undefined : lookUp(text, slots, 'weekday');
    const days = daysMeant(slots, text, outlook).filter(
      (day) => weekday === undefined || partsOf(day).weekday === weekday,
    );
    const options = days.map((day) => ({
      label: days.length > 1 ? spellDay(day, text.setting.locale) : '',
      value: isoOf(day),
    }));
    return { ...match, reading: oneOf(options), marked: true };
  });
}
