import { tool } from 'heddle';
import { z } from 'zod';
import { type Backend, ForCustomer } from './backend.ts';
import { type Customer, Id } from './customers.ts';

/** Delivers a text message. */
export type SendText = (phone: string, text: string) => void;

/** Two spellings of one number, with or without its country code, end in the same ten digits. */
const lastTen = (phone: string | number) => String(phone).replace(/\D/g, '').slice(-10);
const phoneOf = (customer: Customer) => lastTen(customer.contact_info.mobile_phone_number);
const codeOf = (customer: Customer) => String(customer.authenticator_api.authenticator_code).padStart(6, '0');

/** The tools of verification. None of their results tells a known number from an unknown one. */
export function verificationTools(backend: Backend, sendText: SendText) {
  const byPhone = new Map([...backend.customers.values()].map((customer) => [phoneOf(customer), customer]));
  const holder = (id: string | number, phone: string) => {
    const customer = backend.customers.get(String(id));
    return customer && phoneOf(customer) === lastTen(phone) ? customer : undefined;
  };
  const ForPhone = ForCustomer.extend({ phone_number: z.string() });

  return {
    identify_caller: tool({
      description: 'The id of the customer with this mobile number',
      effect: 'read',
      inputSchema: z.object({ phone_number: z.string() }),
      outputSchema: Id,
      // An unknown number gets an id that no code can prove, so it meets the same questions and the same limits.
      execute: ({ phone_number }) =>
        byPhone.get(lastTen(phone_number))?.customer_id ?? `caller-${backend.digits(12, lastTen(phone_number))}`,
    }),

    send_verification_text: tool({
      description: "Texts a one-time code, if the number is the one on the customer's record",
      effect: 'write',
      limit: { calls: 5, per: '15 minutes' },
      inputSchema: ForPhone,
      outputSchema: z.object({ accepted: z.boolean() }),
      execute({ customer_id, phone_number }) {
        const customer = holder(customer_id, phone_number);
        if (customer) sendText(phoneOf(customer), `Your code is ${codeOf(customer)}.`);
        return { accepted: true };
      },
    }),

    code_verifier: tool({
      description: "Whether both the number and the code are the customer's",
      effect: 'read',
      limit: { calls: 9, per: '15 minutes' },
      inputSchema: ForPhone.extend({ code: z.string() }),
      outputSchema: z.object({ verified: z.boolean() }),
      execute({ customer_id, phone_number, code }) {
        const customer = holder(customer_id, phone_number);
        return { verified: customer !== undefined && codeOf(customer) === code };
      },
    }),
  };
}
