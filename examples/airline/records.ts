import { z } from 'zod';

// What the back end stores and returns. All times are New York's.

export const Cabin = z.enum(['basic_economy', 'economy', 'business']);
export const Status = z.enum(['available', 'on time', 'delayed', 'flying', 'landed', 'cancelled']);
export const Passenger = z.object({ first_name: z.string(), last_name: z.string(), dob: z.iso.date() });
export const FlightOnDate = z.object({ flight_number: z.string(), date: z.iso.date() });
export const Payment = z.object({ payment_id: z.string(), amount: z.number() });

export const PaymentMethod = z.discriminatedUnion('source', [
  z.object({ source: z.literal('credit_card'), id: z.string(), brand: z.string(), last_four: z.string() }),
  z.object({ source: z.literal('gift_card'), id: z.string(), amount: z.number() }),
  z.object({
    source: z.literal('certificate'),
    id: z.string(),
    amount: z.number(),
    created_at: z.string().optional().describe('Set on one that was sent as compensation'),
  }),
]);

export const User = z.object({
  name: z.object({ first_name: z.string(), last_name: z.string() }),
  address: z.record(z.string(), z.string()),
  email: z.string(),
  dob: z.iso.date(),
  payment_methods: z.record(z.string(), PaymentMethod),
  saved_passengers: z.array(Passenger),
  membership: z.enum(['regular', 'silver', 'gold']),
  reservations: z.array(z.string()),
});

export const Reservation = z.object({
  reservation_id: z.string(),
  user_id: z.string(),
  origin: z.string(),
  destination: z.string(),
  flight_type: z.enum(['one_way', 'round_trip']),
  cabin: Cabin,
  flights: z.array(
    FlightOnDate.extend({ origin: z.string(), destination: z.string(), price: z.number().describe('Per passenger') }),
  ),
  passengers: z.array(Passenger),
  payment_history: z.array(Payment).describe('A refund is negative'),
  created_at: z.string(),
  total_baggages: z.int(),
  nonfree_baggages: z.int(),
  insurance: z.enum(['yes', 'no']),
  status: z.literal('cancelled').optional(),
});

export const Timetable = z.object({
  flight_number: z.string(),
  origin: z.string(),
  destination: z.string(),
  scheduled_departure_time_est: z.string(),
  scheduled_arrival_time_est: z.string().describe('Ends in +1 if it is on the next day'),
});

export const Seats = z.object({ available_seats: z.record(Cabin, z.int()), prices: z.record(Cabin, z.number()) });
export const Offer = Timetable.extend({ date: z.iso.date(), status: z.literal('available'), ...Seats.shape });

export type Cabin = z.infer<typeof Cabin>;
export type FlightOnDate = z.infer<typeof FlightOnDate>;
export type Offer = z.infer<typeof Offer>;
export type Payment = z.infer<typeof Payment>;
export type Reservation = z.infer<typeof Reservation>;
export type User = z.infer<typeof User>;

/** A flight on one date. Only one that is `available` can be booked. */
export type FlightDay =
  ({ status: 'available' } & z.infer<typeof Seats>) | { status: Exclude<z.infer<typeof Status>, 'available'> };

/** Everything that the airline knows, each kind by its id. The tools change it in place. */
export interface Database {
  users: Record<string, User>;
  reservations: Record<string, Reservation>;
  flights: Record<string, z.infer<typeof Timetable> & { dates: Record<string, FlightDay> }>;
}
