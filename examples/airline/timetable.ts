import { addDays } from './calendar.ts';
import type { Database, Offer } from './records.ts';

const CITIES: Readonly<Record<string, string>> = {
  ATL: 'Atlanta',
  BOS: 'Boston',
  CLT: 'Charlotte',
  DEN: 'Denver',
  DFW: 'Dallas',
  DTW: 'Detroit',
  EWR: 'Newark',
  IAH: 'Houston',
  JFK: 'New York',
  LAS: 'Las Vegas',
  LAX: 'Los Angeles',
  LGA: 'LaGuardia',
  MCO: 'Orlando',
  MIA: 'Miami',
  MSP: 'Minneapolis',
  ORD: 'Chicago',
  PHL: 'Philadelphia',
  PHX: 'Phoenix',
  SEA: 'Seattle',
  SFO: 'San Francisco',
};

/** The airports that flights use, in the order of their codes. */
export function airports(db: Database): { iata: string; city: string }[] {
  const codes = new Set(Object.values(db.flights).flatMap(({ origin, destination }) => [origin, destination]));
  return [...codes].sort().map((iata) => ({ iata, city: CITIES[iata] ?? iata }));
}

function offersFrom(db: Database, origin: string, date: string): Offer[] {
  return Object.values(db.flights).flatMap(({ dates, ...flight }) => {
    const day = dates[date];
    return flight.origin === origin && day?.status === 'available' ? { ...flight, date, ...day } : [];
  });
}

/** The direct flights that are on sale for a date. */
export function directFlights(db: Database, origin: string, destination: string, date: string): Offer[] {
  return offersFrom(db, origin, date).filter((flight) => flight.destination === destination);
}

/** The pairs of flights on sale whose second does not leave before the first lands. */
export function oneStopFlights(db: Database, origin: string, destination: string, date: string): Offer[][] {
  return offersFrom(db, origin, date).flatMap((first) => {
    const lands = first.scheduled_arrival_time_est;
    return directFlights(db, first.destination, destination, addDays(date, lands.endsWith('+1') ? 1 : 0))
      .filter((second) => second.scheduled_departure_time_est >= lands)
      .map((second) => [first, second]);
  });
}
