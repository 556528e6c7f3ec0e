import type { Profile } from '../../src/evaluate/experiments/profile.ts';
import { PLAIN_REQUESTS } from '../warpp/customer.ts';
import { readRows, type Script } from '../warpp/data.ts';

const DOMAINS: Readonly<Record<Script['intent'], string>> = {
  update_address: 'banking',
  withdraw_retirement_funds: 'banking',
  book_flight: 'flights',
  cancel_flight: 'flights',
  process_payment: 'hospital',
};

/** Before the first departure in the published data. */
export const NOW = '2025-01-01T12:00:00Z';

function profileOf({ customer_id, intent, opening, answers: published }: Script): Profile {
  const { street, city, state, zip_code, country, flight_number, ...rest } = published;
  const { accept_waiver: _waiver, confirm_cancellation: _cancellation, other_currency, ...named } = rest;
  const answers = {
    ...named,
    address: street ? `${street}, ${city}, ${state} ${zip_code}, ${country}` : null,
    flight: flight_number ?? null,
    ...(other_currency === false && { currency: 'USD' }),
    paid_in_wallet: intent === 'process_payment' ? true : null,
  };
  return {
    name: String(customer_id),
    workflow: intent,
    domain: DOMAINS[intent],
    customerId: customer_id,
    now: NOW,
    opening: opening ?? PLAIN_REQUESTS[intent],
    answers: Object.fromEntries(
      Object.entries(answers).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ),
  };
}

/** `count` published customers of each intent, in the order of the file after `skip`, with the intents taking turns. */
export async function publishedProfiles(folder: string, count: number, skip = 0): Promise<Profile[]> {
  const scripts = new Map((await readRows(folder)).map(({ script }) => [script.customer_id, script]));
  const byIntent = Object.keys(DOMAINS).map((intent) =>
    [...scripts.values()].filter((script) => script.intent === intent).slice(skip, skip + count),
  );
  const longest = Math.max(...byIntent.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => byIntent.flatMap((each) => each[at] ?? []))
    .flat()
    .map(profileOf);
}
