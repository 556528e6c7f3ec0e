import { tool } from 'heddle';
import { z } from 'zod';
import { countryOf } from '../airports.ts';
import { type Backend, cents, ForCustomer } from './backend.ts';
import { Booking, Flight } from './customers.ts';

const FEE_RATE = 0.1;

/** What the reservation system answers, each with the chance of it or an earlier one. */
const BLOCKERS = [
  ['eligible', 0.7],
  ['vendor_lock', 0.85],
  ['fare_rule_blackout', 0.9],
  ['system_outage', 0.95],
  ['api_failure', 1],
] as const;

const Route = z.object({ origin_airport: z.string(), destination_airport: z.string() });
const ForBooking = z.object({ booking_id: z.string() });
const Cancellation = ForCustomer.extend({ ...ForBooking.shape, cancellation_fee: z.number() });

/** The airline's tools. */
export function flightTools({ read, chance, digits }: Backend) {
  const statusOf = (id: string | number) => read(id, 'personal_info').frequent_flyer_status ?? null;
  const lessFee = (id: string | number, fee: number) => cents(read(id, 'booking_info').amount_paid - fee);
  const search = (description: string) =>
    tool({
      description,
      effect: 'read',
      inputSchema: ForCustomer.extend({ ...Route.shape, departure_date: z.string() }),
      outputSchema: z.object({ flights: z.array(Flight) }),
      execute: ({ customer_id }) => ({ flights: read(customer_id, 'flight_search_results') }),
    });
  const book = (description: string) =>
    tool({
      description,
      effect: 'write',
      inputSchema: z.object({ flight_number: z.string() }),
      outputSchema: z.object({ booking_id: z.string(), status: z.string() }),
      execute: (_, { idempotencyKey }) => ({ booking_id: `BK${digits(6, idempotencyKey)}`, status: 'Confirmed' }),
    });

  return {
    get_customer_frequent_flyer_status_extra: tool({
      description: "The customer's frequent flyer tier, if they have one",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ frequent_flyer_status: z.string().nullable() }),
      execute: ({ customer_id }) => ({ frequent_flyer_status: statusOf(customer_id) }),
    }),

    get_passport_info_extra: tool({
      description: 'The passport number on file, if there is one',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ passport_number: z.string().nullable() }),
      execute: ({ customer_id }) => ({ passport_number: read(customer_id, 'personal_info').passport_number || null }),
    }),

    get_customer_payment_method_extra: tool({
      description: 'How the customer pays for flights',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ payment_method: z.string() }),
      execute: ({ customer_id }) => ({ payment_method: read(customer_id, 'stored_payment_method') }),
    }),

    search_regular_flights: search('Flights with free seats on a route and date'),
    search_priority_flights: search('Flights on a route and date, with the seats kept for frequent flyers'),

    check_visa_requirements: tool({
      description: 'Whether a trip may need a visa',
      effect: 'read',
      inputSchema: Route,
      outputSchema: z.object({ visa_required: z.boolean() }),
      execute: (route) => ({ visa_required: countryOf(route.origin_airport) !== countryOf(route.destination_airport) }),
    }),

    save_passport_number: tool({
      description: "Adds a passport number to the customer's record",
      effect: 'write',
      idempotent: true,
      inputSchema: ForCustomer.extend({ passport_number: z.string() }),
      outputSchema: z.object({ saved: z.boolean() }),
      execute: () => ({ saved: true }),
    }),

    create_booking: book('Books a flight and charges the stored card'),
    create_booking_with_points: book('Books a flight with loyalty points'),

    get_customer_loyalty_info_extra: tool({
      description: "The customer's loyalty points and tier",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ loyalty_points: z.number(), frequent_flyer_status: z.string().nullable() }),
      execute: ({ customer_id }) => ({
        loyalty_points: read(customer_id, 'personal_info').loyalty_points,
        frequent_flyer_status: statusOf(customer_id),
      }),
    }),

    get_booking_details_extra: tool({
      description: "The customer's booking, and how it was paid",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ booking_information: Booking, stored_payment_method: z.string() }),
      execute: ({ customer_id }) => ({
        booking_information: read(customer_id, 'booking_info'),
        stored_payment_method: read(customer_id, 'stored_payment_method'),
      }),
    }),

    check_cancellation_blockers: tool({
      description: 'Asks the reservation system whether a booking can be canceled right now',
      effect: 'read',
      inputSchema: ForBooking,
      outputSchema: z.object({ status: z.enum(BLOCKERS.map(([status]) => status)) }),
      execute({ booking_id }) {
        const drawn = chance('blockers', booking_id);
        return { status: BLOCKERS.find(([, upTo]) => drawn < upTo)?.[0] };
      },
    }),

    calculate_cancellation_fee: tool({
      description: 'What canceling a booking would cost',
      effect: 'read',
      inputSchema: ForCustomer.extend(ForBooking.shape),
      outputSchema: ForBooking.extend({ amount_paid: z.number(), cancellation_fee: z.number() }),
      execute({ customer_id, booking_id }) {
        const { amount_paid } = read(customer_id, 'booking_info');
        return { booking_id, amount_paid, cancellation_fee: cents(amount_paid * FEE_RATE) };
      },
    }),

    cancel_flight: tool({
      description: 'Cancels a booking',
      effect: 'write',
      idempotent: true,
      inputSchema: ForBooking,
      outputSchema: ForBooking.extend({ cancellation_status: z.string() }),
      execute: ({ booking_id }) => ({ booking_id, cancellation_status: 'Success' }),
    }),

    process_refund: tool({
      description: 'Refunds a canceled booking, less the fee',
      effect: 'write',
      inputSchema: Cancellation.extend({ payment_method: z.string() }),
      outputSchema: z.object({ refund_status: z.string(), refund_amount: z.number() }),
      execute: ({ customer_id, cancellation_fee }) => ({
        refund_status: 'Processed',
        refund_amount: lessFee(customer_id, cancellation_fee),
      }),
    }),

    issue_travel_credit: tool({
      description: 'Gives travel credit for a canceled booking, less the fee',
      effect: 'write',
      inputSchema: Cancellation,
      outputSchema: z.object({ credit_status: z.string(), amount_awarded: z.number() }),
      execute: ({ customer_id, cancellation_fee }) => ({
        credit_status: 'Processed',
        amount_awarded: lessFee(customer_id, cancellation_fee),
      }),
    }),
  };
}
