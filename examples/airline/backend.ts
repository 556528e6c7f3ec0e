import { ToolFailure } from 'heddle';
import type { Cabin, Database, FlightOnDate, Payment, Reservation, User } from './records.ts';

// A stand-in for a reservation system. It checks seats and sums, but no policy and no ownership: the workflows do that.
// Each function checks everything before it changes anything, as `ToolFailure` promises.

const BAG_FEE = 50;
const INSURANCE_FEE = 30;
const FIRST_RESERVATION_ID = 'HATHAT';
const FIRST_CERTIFICATE_NUMBER = 3_221_322;

/** What a new reservation is made from. */
export type Booking = Omit<Reservation, 'reservation_id' | 'flights' | 'payment_history' | 'created_at' | 'status'> & {
  flights: FlightOnDate[];
  payment_methods: Payment[];
};

const refusal = (message: string) => new ToolFailure(message, { code: 'refused' });
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const fareOf = (flights: Reservation['flights']) => sum(flights.map(({ price }) => price));

/** The record with this id, or a refusal that says what kind of record is missing. */
export function find<Value>(records: Record<string, Value>, id: string, kind: string): Value {
  const found = Object.hasOwn(records, id) ? records[id] : undefined;
  if (found === undefined) throw refusal(`There is no ${kind} ${id}.`);
  return found;
}

/** A flight's status on a date, with its seats and prices if it is on sale. */
export function flightDay(db: Database, { flight_number, date }: FlightOnDate) {
  return find(find(db.flights, flight_number, 'flight').dates, date, `flight ${flight_number} on`);
}

function priced(db: Database, { flight_number, date }: FlightOnDate, cabin: Cabin, seats: number) {
  const { origin, destination } = find(db.flights, flight_number, 'flight');
  const day = flightDay(db, { flight_number, date });
  if (day.status !== 'available') throw refusal(`Flight ${flight_number} on ${date} is not on sale.`);
  if (day.available_seats[cabin] < seats) throw refusal(`Flight ${flight_number} on ${date} has too few seats left.`);
  return { origin, destination, flight_number, date, price: day.prices[cabin] };
}

function methodCovering(user: User, id: string, amount: number) {
  const method = find(user.payment_methods, id, 'payment method');
  if (method.source !== 'credit_card' && method.amount < amount) throw refusal(`There is too little left on ${id}.`);
  return method;
}

/** Charges a change to a card, or refunds it if the amount is negative. */
function settle(db: Database, reservation: Reservation, payment_id: string, amount: number): void {
  const method = methodCovering(find(db.users, reservation.user_id, 'user'), payment_id, amount);
  if (method.source === 'certificate') throw refusal('A certificate cannot pay for a change.');
  if (method.source === 'gift_card') method.amount -= amount;
  if (amount !== 0) reservation.payment_history.push({ payment_id, amount });
}

function firstUnused(records: object, idAt: (index: number) => string): string {
  let index = 0;
  while (Object.hasOwn(records, idAt(index))) index++;
  return idAt(index);
}

/** Makes a reservation. A gift card is drawn down, and a certificate is used up whatever it pays. */
export function book(db: Database, { payment_methods, ...booking }: Booking, created_at: string): Reservation {
  const user = find(db.users, booking.user_id, 'user');
  const seats = booking.passengers.length;
  const flights = booking.flights.map((flight) => priced(db, flight, booking.cabin, seats));
  const insurance = booking.insurance === 'yes' ? INSURANCE_FEE : 0;
  const price = (fareOf(flights) + insurance) * seats + BAG_FEE * booking.nonfree_baggages;
  const draws = [...new Set(payment_methods.map(({ payment_id }) => payment_id))].map((id) => {
    const amount = sum(payment_methods.filter(({ payment_id }) => payment_id === id).map((each) => each.amount));
    return { method: methodCovering(user, id, amount), amount };
  });
  const paid = sum(draws.map(({ amount }) => amount));
  if (paid !== price) throw refusal(`The payments come to $${paid}, and the price is $${price}.`);

  for (const { method, amount } of draws) {
    if (method.source === 'gift_card') method.amount -= amount;
    if (method.source === 'certificate') delete user.payment_methods[method.id];
  }
  const first = Number.parseInt(FIRST_RESERVATION_ID, 36);
  const reservation_id = firstUnused(db.reservations, (index) => (first + index).toString(36).toUpperCase());
  const reservation = { reservation_id, ...booking, flights, payment_history: [...payment_methods], created_at };
  db.reservations[reservation_id] = reservation;
  user.reservations.push(reservation_id);
  return reservation;
}

/** Replaces all flights and the cabin. A flight that is kept, in the same cabin, keeps its price. */
export function changeFlights(db: Database, id: string, cabin: Cabin, wanted: FlightOnDate[], paymentId: string) {
  const reservation = find(db.reservations, id, 'reservation');
  const seats = reservation.passengers.length;
  const held = cabin === reservation.cabin ? reservation.flights : [];
  const flights = wanted.map(
    (flight) =>
      held.find(({ flight_number, date }) => flight_number === flight.flight_number && date === flight.date) ??
      priced(db, flight, cabin, seats),
  );
  settle(db, reservation, paymentId, (fareOf(flights) - fareOf(reservation.flights)) * seats);
  return Object.assign(reservation, { cabin, flights });
}

/** Sets the numbers of bags, and charges for each paid bag that is added. */
export function changeBags(db: Database, id: string, total: number, paid: number, paymentId: string) {
  const reservation = find(db.reservations, id, 'reservation');
  settle(db, reservation, paymentId, BAG_FEE * Math.max(0, paid - reservation.nonfree_baggages));
  return Object.assign(reservation, { total_baggages: total, nonfree_baggages: paid });
}

/** Replaces the passengers by as many others. */
export function changePassengers(db: Database, id: string, passengers: Reservation['passengers']) {
  const reservation = find(db.reservations, id, 'reservation');
  if (passengers.length !== reservation.passengers.length) throw refusal('The number of passengers cannot change.');
  return Object.assign(reservation, { passengers });
}

/** Cancels a reservation, and records a refund of each payment. */
export function cancel(db: Database, id: string): Reservation {
  const reservation = find(db.reservations, id, 'reservation');
  const refunds = reservation.payment_history.map(({ payment_id, amount }) => ({ payment_id, amount: -amount }));
  reservation.payment_history.push(...refunds);
  reservation.status = 'cancelled';
  return reservation;
}

/** Adds a travel certificate to a user's payment methods. */
export function addCertificate(db: Database, userId: string, amount: number, created_at: string) {
  const { payment_methods } = find(db.users, userId, 'user');
  const id = firstUnused(payment_methods, (index) => `certificate_${FIRST_CERTIFICATE_NUMBER + index}`);
  payment_methods[id] = { source: 'certificate', id, amount, created_at };
  return payment_methods[id];
}
