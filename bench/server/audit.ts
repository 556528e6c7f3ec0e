import { isDeepStrictEqual } from 'node:util';
import type { ConversationDetail, Reply } from '../../src/server/schemas.ts';

/** What one customer sent and was told. */
export interface Account {
  readonly customer: string;
  readonly amount: number;
  readonly sent: readonly { readonly id: string; readonly text: string; readonly reply?: Reply }[];
}

/** One payment that the tool really made. */
export interface Payment {
  readonly customer: string;
  readonly amount: number;
  readonly pid: number;
}

/** Compares a conversation's log with what its customer saw and what the tool did. Gives each promise that was broken. */
export function audit(
  { customer, amount, sent }: Account,
  { events, status }: Pick<ConversationDetail, 'events' | 'status'>,
  ledger: readonly Payment[],
): string[] {
  const payments = ledger.filter((payment) => payment.customer === customer);
  const messages = events.filter((event) => event.type === 'message');
  const heard = messages.filter(({ from }) => from === 'customer').map(({ data }) => data);
  const answered = events.flatMap((event) => (event.type === 'turn.ended' && event.data.message) || []);
  const isLogged = (told: Reply['messages'][number]) => messages.some(({ data }) => isDeepStrictEqual(data, told));
  const saysSent = messages.some(({ data }) => data.text.startsWith('Sent.'));
  const namesUnknown = events.some(
    (event) => event.type === 'request.opened' && 'unknownOutcome' in event.data.context,
  );
  const promises = {
    'a message was lost, or handled twice': isDeepStrictEqual(
      heard,
      sent.map(({ id, text }) => ({ id, text })),
    ),
    'a message has no reply, or two': isDeepStrictEqual(
      answered,
      sent.map(({ id }) => id),
    ),
    'a reply was delivered that is not in the log': sent.every(({ reply }) => reply?.messages.every(isLogged) ?? true),
    'the log has a gap': events.every(({ sequence }, index) => sequence === index + 1),
    'the write was repeated': payments.length <= 1,
    'the wrong amount was paid': payments.every((payment) => payment.amount === amount),
    'the customer was told of a payment that was not made': !saysSent || payments.length > 0,
    [`it is ${status}, neither paid nor handed off with its unknown outcome`]:
      status === 'done' ? saysSent : status === 'handed-off' && namesUnknown,
  };
  return Object.entries(promises).flatMap(([fault, kept]) => (kept ? [] : `${customer}: ${fault}`));
}
