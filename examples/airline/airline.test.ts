import { fileURLToPath } from 'node:url';
import { createHeddle } from 'heddle';
import { testProject } from 'heddle/evaluate';
import { describe, expect, it, onTestFinished } from 'vitest';
import { said, say } from '../../test/project.ts';
import config from './heddle.config.ts';
import { sampleData } from './sample-data.ts';
import { toolsFor } from './tools.ts';

const airline = {
  ...config,
  folder: fileURLToPath(new URL('.', import.meta.url)),
  store: ':memory:',
  embeddings: false,
};
const NORA = 'nora_quill_1001';
const now = () => new Date('2031-07-01T15:00:00Z');

/** The airline on a fresh database. `talk` runs one workflow for a customer, and gives the last reply. */
async function open() {
  const db = sampleData(now());
  const heddle = await createHeddle({ ...airline, tools: toolsFor(db, now), now });
  onTestFinished(() => heddle.close());
  const talk = async (workflow, ...says) => said(await say(await heddle.start({ workflow }), ...says));
  return { db, heddle, talk };
}

it('passes its scenarios', async () => {
  const { results } = await testProject(airline);
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
  expect(results.length).toBeGreaterThan(20);
});

it.each(config.samples)('serves sample customer $customerId', async ({ customerId, says }) => {
  const { heddle } = await open();
  expect(said(await say(await heddle.start({ customerId }), ...says))).toMatch(/^Done\.|is cancelled\./);
});

it('asks again for a user id that it does not know, and then hands off', async () => {
  const { heddle, talk } = await open();
  expect(await talk('add_bags', 'nobody_1', NORA)).toContain('Which reservation is it?');
  const reply = await say(await heddle.start({ workflow: 'add_bags' }), 'nobody_1', 'nobody_2', 'nobody_3');
  expect(reply.status).toBe('handed-off');
});

it('books a round trip, drawing on the certificate, the gift card and then the credit card', async () => {
  const { db, talk } = await open();
  const trip = ['round trip', 'From Boston to Seattle', 'July 10', 'economy', '1', '1', 'July 12', '2'];
  const reply = await talk('book_trip', NORA, ...trip, 'Nora', 'Quill', '1984-06-12', '4', 'yes', '1, 2, 3', 'yes');
  expect(reply).toContain('HATHAT');
  expect(db.reservations.HATHAT).toMatchObject({
    flights: [{ flight_number: 'KA101' }, { flight_number: 'KA201' }, { flight_number: 'KA302', date: '2031-07-12' }],
    payment_history: [
      { payment_id: 'certificate_13', amount: 250 },
      { payment_id: 'gift_card_12', amount: 80 },
      { payment_id: 'credit_card_11', amount: 340 },
    ],
    total_baggages: 4,
    nonfree_baggages: 1,
    insurance: 'yes',
  });
  expect(db.users[NORA].payment_methods).not.toHaveProperty('certificate_13');
  expect(db.users[NORA].payment_methods.gift_card_12.amount).toBe(0);
});

it('changes the flights of a basic economy ticket once it is upgraded', async () => {
  const { db, talk } = await open();
  const omar = ['omar_vance_1002', 'HZ3K6P'];
  expect(await talk('change_flights', ...omar)).toContain("can't be changed");
  expect(await talk('change_cabin', ...omar, 'economy', 'yes')).toContain('$80.00 was charged');
  await talk('change_flights', ...omar, '1', 'July 20', '2', 'yes');
  expect(db.reservations.HZ3K6P).toMatchObject({ cabin: 'economy', flights: [{ date: '2031-07-20' }] });
});

it('compensates a cancelled flight once', async () => {
  const { talk } = await open();
  const complaint = [NORA, 'LD4R8C', 'a cancelled flight'];
  expect(await talk('compensation', ...complaint, 'yes')).toContain('worth $100.00');
  expect(await talk('compensation', ...complaint)).toContain('already sent');
});

it('compensates a delay after moving the flight', async () => {
  const { db, talk } = await open();
  const change = ['change the flights', '1', 'tomorrow', '2', '1', 'yes'];
  expect(await talk('compensation', NORA, 'WB9T5E', 'a delayed flight', ...change, 'yes')).toContain('worth $50.00');
  expect(db.reservations.WB9T5E.flights).toMatchObject([{ date: '2031-07-02' }]);
});

describe('the back end refuses, and changes nothing', () => {
  const trip = { reservation_id: 'QX7M2A' };
  const pay = (...amounts) => ({
    user_id: NORA,
    cabin: 'economy',
    flights: [{ flight_number: 'KA101', date: '2031-07-10' }],
    passengers: [{}],
    nonfree_baggages: 0,
    payment_methods: amounts.map((amount) => ({ payment_id: 'gift_card_12', amount })),
  });
  const move = (flight_number, date) => ({ ...trip, cabin: 'business', flights: [{ flight_number, date }] });

  it.each([
    ['book_reservation', pay(80), 'the price is $120'],
    ['book_reservation', pay(60, 60), 'too little left'],
    ['update_reservation_flights', move('KA103', '2031-07-10'), 'too few seats'],
    ['update_reservation_flights', move('KA101', '2031-07-01'), 'not on sale'],
    ['update_reservation_baggages', { ...trip, nonfree_baggages: 1, payment_id: 'certificate_13' }, 'certificate'],
    ['update_reservation_passengers', { ...trip, passengers: [] }, 'number of passengers'],
    ['cancel_reservation', { reservation_id: 'constructor' }, 'no reservation'],
  ])('%s: %#', (name, args, words) => {
    const db = sampleData(now());
    expect(() => toolsFor(db)[name].execute(args)).toThrow(words);
    expect(db).toEqual(sampleData(now()));
  });
});
