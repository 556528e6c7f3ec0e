/** The time zone of every time that the airline keeps. */
export const TIME_ZONE = 'America/New_York';

/** A moment as the airline writes it: `2027-03-01T07:00:00`. */
export function localTime(moment: Date): string {
  return moment.toLocaleString('sv-SE', { timeZone: TIME_ZONE }).replace(' ', 'T');
}

/** The date so many days after another. */
export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}
