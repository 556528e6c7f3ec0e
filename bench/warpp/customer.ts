import type { Reply } from 'heddle';
import type { Script } from './data.ts';

/** What each customer wants, for when their own first words were not understood. */
export const PLAIN_REQUESTS: Readonly<Record<Script['intent'], string>> = {
  update_address: 'I want to change my address.',
  withdraw_retirement_funds: 'I want to withdraw money from my retirement account.',
  book_flight: 'I want to book a flight.',
  cancel_flight: 'I want to cancel my flight.',
  process_payment: 'I want to pay my hospital bill.',
};

const TRIP = ['origin_airport', 'destination_airport', 'departure_date'];

/** The customer's next message. */
export interface Answer {
  /** What was asked, by the data's name for it. */
  readonly topic: string;
  readonly text: string;
  readonly recorded: boolean;
  /** It had been answered before, or Heddle offered a person because of an earlier answer. */
  readonly again: boolean;
}

/** Every `Confirm` looks alike in `asking`, so the customer goes by its words. Most recap what they asked for. */
function topicOf({ asking, messages }: Reply): string {
  const [field, ...others] = asking?.fields ?? [];
  if (field?.type === 'confirm') {
    const words = messages.at(-1)?.text ?? '';
    if (/\bwaive\b/.test(words)) return 'accept_waiver';
    return /\bcancel booking\b/.test(words) ? 'confirm_cancellation' : `confirm: ${words}`;
  }
  if (field && TRIP.includes(field.name) && others.length > 0) return 'trip';
  return field?.name === 'flight' ? 'flight_number' : (field?.name ?? 'nothing');
}

function plainAnswer(topic: string, { answers }: Script): string | undefined {
  const { street, city, state, zip_code, country, origin_airport, destination_airport, departure_date } = answers;
  if (topic === 'address') return `${street}, ${city}, ${state} ${zip_code}, ${country}`;
  if (topic === 'trip') return `From ${origin_airport} to ${destination_airport} on ${departure_date}`;
  if (topic === 'person') return 'No';
  if (topic === 'currency' && answers.other_currency === false) return 'USD';
  const value = topic.startsWith('confirm: ') || topic === 'paid_in_wallet' ? true : answers[topic];
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return value === undefined || value === null ? undefined : String(value);
}

/**
 * A customer who answers each question with their recorded message, and with the bare value when they have none or are
 * asked again. They give nothing for a question that their script does not answer.
 */
export function customerFor(script: Script): (reply: Reply) => Answer | undefined {
  const answered = new Set<string>();
  return (reply) => {
    const topic = topicOf(reply);
    const again = answered.has(topic) || topic === 'person' || (TRIP.includes(topic) && answered.has('trip'));
    answered.add(topic);
    const recorded = again ? undefined : script.recorded.get(topic);
    const text = recorded ?? plainAnswer(topic, script);
    return text === undefined ? undefined : { topic, text, again, recorded: recorded !== undefined };
  };
}
