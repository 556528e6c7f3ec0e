import { tool } from 'heddle';
import { z } from 'zod';
import {
  addCertificate,
  book,
  cancel,
  changeBags,
  changeFlights,
  changePassengers,
  find,
  flightDay,
} from './backend.ts';
import { localTime } from './calendar.ts';
import {
  Cabin,
  type Database,
  FlightOnDate,
  Offer,
  Passenger,
  Payment,
  PaymentMethod,
  Reservation,
  Status,
  User,
} from './records.ts';
import { airports, directFlights, oneStopFlights } from './timetable.ts';

const PUBLIC = { effect: 'read', customer: false, tell: true } as const;
const OWN_RESERVATION = { customer: { reservation_id: 'get_user_details.reservations' }, outputSchema: Reservation };

const ById = z.object({ reservation_id: z.string() });
const Count = z.int().nonnegative();
const Search = z.object({
  origin: z.string().describe('An airport code, such as JFK'),
  destination: z.string().describe('An airport code'),
  date: z.iso.date(),
});

/** The airline's tools over a database, which they change in place. `now` dates new reservations and certificates. */
export function toolsFor(db: Database, now = () => new Date()) {
  return {
    get_user_details: tool({
      description: 'Reads your profile. It has the membership, payment methods, saved passengers and reservation ids.',
      effect: 'read',
      customer: 'user_id',
      tell: true,
      inputSchema: z.object({ user_id: z.string() }),
      outputSchema: User,
      execute: ({ user_id }) => find(db.users, user_id, 'user'),
    }),

    get_reservation_details: tool({
      description: 'Reads a reservation.',
      effect: 'read',
      tell: true,
      ...OWN_RESERVATION,
      inputSchema: ById,
      execute: ({ reservation_id }) => find(db.reservations, reservation_id, 'reservation'),
    }),

    get_flight_status: tool({
      description: 'Gives the status of a flight on a date. One that is `available` has not left, and is on sale.',
      ...PUBLIC,
      inputSchema: FlightOnDate,
      outputSchema: Status,
      execute: (flight) => flightDay(db, flight).status,
    }),

    list_all_airports: tool({
      description: 'Lists the airports that we serve.',
      ...PUBLIC,
      inputSchema: z.object({}),
      outputSchema: z.array(z.object({ iata: z.string(), city: z.string() })),
      execute: () => airports(db),
    }),

    search_direct_flight: tool({
      description: 'Finds the direct flights on a date. Each has its times, and its seats and price in each cabin.',
      ...PUBLIC,
      inputSchema: Search,
      outputSchema: z.array(Offer),
      execute: ({ origin, destination, date }) => directFlights(db, origin, destination, date),
    }),

    search_onestop_flight: tool({
      description: 'Finds the pairs of flights with one stop that start on a date. The second may leave a day later.',
      ...PUBLIC,
      inputSchema: Search,
      outputSchema: z.array(z.array(Offer)),
      execute: ({ origin, destination, date }) => oneStopFlights(db, origin, destination, date),
    }),

    book_reservation: tool({
      description: 'Books a trip and takes the payment. The amounts must add up to the fares, insurance and paid bags.',
      customer: 'user_id',
      inputSchema: Reservation.pick({
        user_id: true,
        origin: true,
        destination: true,
        flight_type: true,
        cabin: true,
      }).extend({
        flights: z.array(FlightOnDate),
        passengers: z.array(Passenger),
        payment_methods: z.array(Payment),
        total_baggages: Count,
        nonfree_baggages: Count,
        insurance: Reservation.shape.insurance,
      }),
      outputSchema: Reservation,
      execute: (booking) => book(db, booking, localTime(now())),
    }),

    update_reservation_flights: tool({
      description: 'Changes the flights or the cabin, and settles the difference. Give all flights, the kept ones too.',
      ...OWN_RESERVATION,
      inputSchema: ById.extend({ cabin: Cabin, flights: z.array(FlightOnDate), payment_id: z.string() }),
      execute: ({ reservation_id, cabin, flights, payment_id }) =>
        changeFlights(db, reservation_id, cabin, flights, payment_id),
    }),

    update_reservation_baggages: tool({
      description: 'Changes the number of checked bags, and charges for added ones that are not free.',
      ...OWN_RESERVATION,
      inputSchema: ById.extend({ total_baggages: Count, nonfree_baggages: Count, payment_id: z.string() }),
      execute: ({ reservation_id, total_baggages, nonfree_baggages, payment_id }) =>
        changeBags(db, reservation_id, total_baggages, nonfree_baggages, payment_id),
    }),

    update_reservation_passengers: tool({
      description: "Changes the passengers' details. Give all passengers; their number must stay the same.",
      ...OWN_RESERVATION,
      inputSchema: ById.extend({ passengers: z.array(Passenger) }),
      execute: ({ reservation_id, passengers }) => changePassengers(db, reservation_id, passengers),
    }),

    cancel_reservation: tool({
      description: 'Cancels a reservation and refunds its payments.',
      ...OWN_RESERVATION,
      inputSchema: ById,
      execute: ({ reservation_id }) => cancel(db, reservation_id),
    }),

    send_certificate: tool({
      description: 'Adds a travel certificate to your profile.',
      customer: 'user_id',
      inputSchema: z.object({ user_id: z.string(), amount: z.number().positive() }),
      outputSchema: PaymentMethod,
      execute: ({ user_id, amount }) => addCertificate(db, user_id, amount, localTime(now())),
    }),
  };
}
