import type { Period } from '../../../src/server/overview/schemas.ts';
import { Filter } from '../parts/layout.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';

const DAYS = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** A period in words, such as `Mar 1 – 7`. */
export function daysText({ from, to }: Period): string {
  const [first, last] = [Date.parse(from), Date.parse(to)];
  return first <= last ? DAYS.formatRange(first, last) : `${from} – ${to}`;
}

/** The query string for the period that a page's address names. */
export function periodQuery({ query: { days, from, to } }: Route): string {
  return queryOf({ days, from, to });
}

/** The address of the conversations behind a number. */
export function behind(counted: string, about: string, period: Period, label?: string): string {
  return hrefOf('conversations', undefined, { counted, label, ...period, about });
}

/** Chooses the last few days, or any two dates. */
export function PeriodChoice({ route, shown }: { route: Route; shown?: Period }) {
  const { days = '7', from, to } = route.query;
  const date = (name: keyof Period, label: string, value?: string) => (
    <input
      type="date"
      aria-label={label}
      defaultValue={value}
      onChange={({ target }) => target.value >= '1970' && refine(route, { [name]: target.value })}
    />
  );
  return (
    <>
      <Filter
        label="Period"
        value={from ? 'dates' : days}
        options={[
          ['1', 'Today'],
          ['7', 'Last 7 days'],
          ['30', 'Last 30 days'],
          ['90', 'Last 90 days'],
          ['dates', 'Choose dates'],
        ]}
        onChange={(days) => refine(route, days === 'dates' ? { ...shown, days: '' } : { days, from: '', to: '' })}
      />
      {from && date('from', 'First day', from)}
      {from && date('to', 'Last day', to)}
    </>
  );
}
