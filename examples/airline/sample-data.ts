import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { addDays, localTime } from './calendar.ts';
import { type Database, type FlightDay, Reservation, Seats, Status, Timetable, User } from './records.ts';

const DAYS_PAST = 14;
const DAYS_ON_SALE = 365;

/** `data.json` has no dates. A `day` counts from today, and every flight runs daily. */
const Sample = z.object({
  users: z.record(z.string(), User),
  flights: z.array(
    Timetable.extend({
      ...Seats.shape,
      disrupted: z.record(z.string(), Status.extract(['cancelled', 'delayed'])).default({}),
    }),
  ),
  reservations: z.array(
    Reservation.omit({ created_at: true }).extend({
      booked_hours_ago: z.number(),
      flights: z.array(Reservation.shape.flights.element.omit({ date: true }).extend({ day: z.int() })),
    }),
  ),
});

/** The example's customers and flights, laid out around a moment, so that they can be tried on any day. */
export function sampleData(now: Date): Database {
  const sample = Sample.parse(JSON.parse(readFileSync(new URL('data.json', import.meta.url), 'utf8')));
  const today = localTime(now).slice(0, 10);
  const db: Database = { users: sample.users, flights: {}, reservations: {} };

  for (const { available_seats, prices, disrupted, ...flight } of sample.flights) {
    const dates: Record<string, FlightDay> = {};
    for (let day = -DAYS_PAST; day <= DAYS_ON_SALE; day++) {
      const status = disrupted[day] ?? (day < 0 ? 'landed' : day === 0 ? 'on time' : 'available');
      dates[addDays(today, day)] = status === 'available' ? { status, available_seats, prices } : { status };
    }
    db.flights[flight.flight_number] = { ...flight, dates };
  }

  for (const { booked_hours_ago, flights, ...reservation } of sample.reservations) {
    db.reservations[reservation.reservation_id] = {
      ...reservation,
      flights: flights.map(({ day, ...flight }) => ({ ...flight, date: addDays(today, day) })),
      created_at: localTime(new Date(now.getTime() - booked_hours_ago * 3_600_000)),
    };
  }
  return db;
}
