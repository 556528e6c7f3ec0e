import { HeddleError } from '../../errors.ts';
import type { Days } from '../../store/store.ts';

const DAY_MS = 86_400_000;
const MAX_DAYS = 366;

/** Gives the day, as `2027-03-01`, on which a moment falls in a time zone. */
export function calendarIn(timeZone: string): (time: string | number | Date) => string {
  const format = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  return (time) => {
    const [month, day, year] = format.format(new Date(time)).split('/');
    return `${year}-${month}-${day}`;
  };
}

const shifted = (day: string, days: number) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** The period that a query names, each of its days, and the period of the same length before it. */
export function periodOf(query: Partial<Days> & { readonly days: number }, today: string) {
  const { to = today } = query;
  const { from = shifted(to, 1 - query.days) } = query;
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  if (length < 1 || length > MAX_DAYS)
    throw new HeddleError(`${from} to ${to} is not a period of 1 to ${MAX_DAYS} days. Change \`from\` or \`to\`.`);
  return {
    period: { from, to },
    previous: { from: shifted(from, -length), to: shifted(from, -1) },
    days: Array.from({ length }, (_, index) => shifted(from, index)),
  };
}
