import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { HeddleError } from 'heddle';
import { z } from 'zod';

/** An id or a number that a record may hold as text or as a number. */
export const Id = z.union([z.string().min(1), z.number()], 'expected text or a number');

/** A booking, as the airline's tools return it. */
export const Booking = z.object({
  booking_id: z.string(),
  amount_paid: z.number(),
  cancellation_allowed: z.boolean(),
  is_refundable: z.boolean(),
  purchased_insurance: z.boolean(),
});

/** A flight on offer. */
export const Flight = z.object({ flight_number: z.string(), departure_time: z.string(), fare: z.number() });

/** WARPP's records hold one flight, as text in Python's notation. A list of objects works too. */
function flightsOf(value: unknown): unknown {
  if (typeof value !== 'string') return [value].flat();
  try {
    return [JSON.parse(value.replaceAll("'", '"'))].flat();
  } catch {
    return value;
  }
}

/** One of the words that the workflows branch on. Any other would silently take the wrong branch. */
function keyword<const Word extends string>(...words: [Word, ...Word[]]) {
  const spelled = (value: unknown) => words.find((word) => word.toLowerCase() === String(value).trim().toLowerCase());
  return z.preprocess((value) => spelled(value) ?? value, z.enum(words));
}

const CustomerRecord = z.object({
  customer_id: Id,
  contact_info: z.object({ mobile_phone_number: Id }),
  authenticator_api: z.object({ authenticator_code: Id }),

  account_type: keyword('ROTH_IRA', 'TRADITIONAL_IRA', '401K').optional(),
  account_balance: z.number().optional(),
  client_level: keyword('STANDARD', 'PREMIUM').optional(),

  personal_info: z
    .object({
      frequent_flyer_status: z.string().nullish(),
      loyalty_points: z.number(),
      passport_number: z.string().nullish(),
    })
    .optional(),
  stored_payment_method: keyword('Credit Card', 'Debit Card', 'Points').optional(),
  booking_info: Booking.optional(),
  flight_search_results: z.preprocess(flightsOf, z.array(Flight)).optional(),

  account_information: z.object({ status: keyword('active', 'delinquent', 'suspended') }).optional(),
  billing_info: z
    .object({
      outstanding_balance: z.number(),
      days_overdue: z.number(),
      payment_method: keyword('Credit Card', 'Bank Transfer', 'Digital Wallet'),
      payment_plan_active: z.boolean(),
      insurance_provider: z.string(),
      financial_assistance_status: z.boolean(),
      eligible_for_waiver: z.boolean(),
      waiver_amount: z.number(),
    })
    .optional(),
  provider_details: z.object({ hospital_id: Id, provider_id: Id }).optional(),
  patient_info: z
    .object({ age: z.number(), language_preference: z.string(), preferred_hospital: z.string(), zip_code: z.string() })
    .optional(),
  medical_info: z
    .object({ critical_conditions: z.string().nullish(), last_appointment_type: z.string().nullish() })
    .optional(),
  emergency_contact: z.object({ name: z.string().nullish(), email: z.string().nullish() }).nullish(),
  referral_info: z.object({ has_referral: z.boolean() }).optional(),
  insurance_coverage_details: z.object({ coverage_limits: z.number(), out_of_pocket_max: z.number() }).optional(),
  communication_preferences: z.object({ reminder_preference: z.boolean() }).optional(),
});

/** One customer, in the shape that WARPP publishes. A record needs only the parts for the business it uses. */
export type Customer = z.output<typeof CustomerRecord>;

function textOf(file: string): string {
  try {
    return legacyHookDecode(readFileSync(file));
  } catch (error) {
    throw new HeddleError(`The customer file ${file} cannot be read (${error}). Check the path.`, 'not-found');
  }
}

function parse(json: string, file: string, line?: number): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    // Node gives a position for some faults, and quotes the text around the others.
    const offset = /position (\d+)/.exec(String(error))?.[1];
    const place = line ?? (offset && json.slice(0, Number(offset)).split('\n').length);
    const cause = String(error)
      .replace(/^SyntaxError: /, '')
      .replace(/\s+/g, ' ');
    throw new HeddleError(
      `${file}${place ? `:${place}` : ''} is not valid JSON: ${cause}. Check its quotes, commas and brackets.`,
    );
  }
}

/** The records of a JSON list, of one JSON object or of JSON Lines, each with its place. */
function recordsOf(file: string): { place: string; value: unknown }[] {
  const lines = textOf(file).split(/\r\n?|\n/);
  const first = lines.find((line) => line.trim() !== '')?.trim() ?? '';
  if (first === '' || /^\{.*\}$/.test(first)) {
    return lines.flatMap((line, at) =>
      line.trim() === '' ? [] : [{ place: `${file}:${at + 1}`, value: parse(line, file, at + 1) }],
    );
  }
  return [parse(lines.join('\n'), file)].flat().map((value, at) => ({ place: `${file}, customer ${at + 1}`, value }));
}

/** Reads a customer file, and gives its customers by id. */
export function readCustomers(file: string): ReadonlyMap<string, Customer> {
  const customers = new Map<string, Customer>();
  for (const { place, value } of recordsOf(file)) {
    const { data, error } = CustomerRecord.safeParse(value);
    if (error) {
      const faults = error.issues.map(({ path, message }) => `\`${path.join('.') || 'the record'}\`: ${message}`);
      throw new HeddleError(`${place}: ${faults.join('; ')}. The example's customers.json shows the shape.`);
    }
    const id = String(data.customer_id);
    if (customers.has(id)) throw new HeddleError(`${place}: customer_id ${id} is used twice. Give each its own.`);
    customers.set(id, data);
  }
  if (customers.size === 0) throw new HeddleError(`${file} holds no customers. Add a record, as in customers.json.`);
  return customers;
}
