// Makes the replay's two files from a clone of github.com/emiliamazzo/WARPP.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { HeddleError } from '../../src/errors.ts';
import { readJson } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import { isObject, type Json, type JsonObject, own } from '../../src/json.ts';

const MODELS = ['gpt', 'llama', 'sonnet'];
const MODES = { parallel: 'personalized', no_parallel: 'full' };
const INTENTS = {
  banking: ['update_address', 'withdraw_retirement_funds'],
  flights: ['book_flight', 'cancel_flight'],
  hospital: ['process_payment'],
};

/** The tools whose results are random or come from outside, each with what to assume where a run never called it. */
const UNFORESEEABLE: JsonObject = {
  check_cancellation_blockers: { status: 'eligible' },
  run_fraud_check: { flagged: false },
  initiate_3ds_auth: { '3ds_success_status': true },
  initiate_ach_transaction: { ach_success_status: 'initiated' },
  get_wallet_link: { payment_id: 'pay_0000' },
  get_provider_contact_info_api: { phone: '0000000000' },
  currency_exchange: 1,
};

const Fields = z.record(z.string(), z.json());
const Customer = z.looseObject({
  customer_id: z.number(),
  user_provided_info: Fields,
  booking_info: z.looseObject({ amount_paid: z.number() }).optional(),
  billing_info: z
    .looseObject({
      days_overdue: z.number(),
      outstanding_balance: z.number(),
      waiver_amount: z.number(),
      financial_assistance_status: z.boolean(),
    })
    .optional(),
});
type Customer = z.output<typeof Customer>;
const Played = z.object({ customer_id: z.number(), dynamic_results: Fields.default({}) });
const Truths = z.record(z.string(), z.object({ traxgen: z.array(z.array(z.string())).min(1) }));

type Call = { readonly tool: string; readonly args: JsonObject };

function read<T>(schema: z.ZodType<T>, ...parts: string[]): T {
  const file = join(...parts);
  return conform(schema, readJson(file), file);
}

function readValue(name: string, text: string): Json {
  if (name === 'zip_code') return text;
  return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

/** The calls after the last `agent:` entry, which are those of fulfilment. */
function readCalls(entries: readonly string[]): Call[] {
  return entries.slice(entries.findLastIndex((entry) => entry.startsWith('agent:')) + 1).map((entry) => {
    const [, tool = '', list = ''] = /^tool:\s*(\w+)\((.*)\)$/s.exec(entry) ?? [];
    const pairs = [...list.matchAll(/(\w+)\s*=\s*(.*?)\s*(?=,\s*\w+\s*=|$)/g)];
    return { tool, args: Object.fromEntries(pairs.map(([, name = '', text = '']) => [name, readValue(name, text)])) };
  });
}

/** What a run's unforeseeable tools returned. The repository fills in those that it never called, and marks them. */
function readResults(results: JsonObject): JsonObject {
  const recorded = Object.keys(UNFORESEEABLE).flatMap((tool): [string, Json][] => {
    const result = own(results, tool);
    if (typeof result === 'number') return [[tool, result]];
    if (!isObject(result) || result.tool_called === false) return [];
    const { tool_called: _, ...fields } = result;
    const value = tool === 'currency_exchange' ? Number(fields.value) : fields;
    return Number.isNaN(value) ? [] : [[tool, value]];
  });
  return Object.fromEntries(recorded);
}

function readAnswers(intent: string, given: JsonObject): JsonObject {
  const pick = (names: Readonly<Record<string, string>>, from: Json | undefined = given) =>
    Object.fromEntries(
      Object.entries(names).map(([name, key]) => [name, (isObject(from) ? own(from, key) : null) ?? null]),
    );
  const same = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
  const byIntent: Readonly<Record<string, JsonObject>> = {
    update_address: {
      confirm_update: true,
      ...pick(same('street', 'city', 'state', 'zip_code', 'country'), given.address),
    },
    withdraw_retirement_funds: pick(same('withdrawal_amount'), given.withdrawal),
    book_flight: pick({
      ...same('origin_airport', 'destination_airport', 'departure_date'),
      flight_number: 'preferred_flight_number',
    }),
    cancel_flight: { confirm_cancellation: true },
    process_payment: pick({
      accept_waiver: 'wants_fee_waiver',
      proceed_with_payment: 'wants_to_proceed_post_final_amount',
      other_currency: 'payment_currency_other_than_usd_requested',
      currency: 'payment_currency_preferred',
      wants_payment_plan: 'payment_plan_setup_requested',
      monthly_amount: 'payment_plan_monthly_amount',
    }),
  };
  return {
    phone_number: String(given.mobile_phone_number),
    code: String(given.authenticator_code),
    ...byIntent[intent],
  };
}

/** The value that a placeholder stands for, by the formulas of the paper's tools. `-1` is a sum that was never worked out. */
function fillPlaceholder(name: string, placeholder: Json, { booking_info, billing_info: bill }: Customer): Json {
  const cents = (amount: number) => Math.round(amount * 100) / 100;
  if (name === 'payment_id') return 'pay_0000';
  if (placeholder !== -1) return UNFORESEEABLE.currency_exchange ?? null;
  if (name === 'cancellation_fee') return cents((booking_info?.amount_paid ?? 0) * 0.1);
  return bill
    ? cents((bill.outstanding_balance - bill.waiver_amount) * (bill.financial_assistance_status ? 0.4 : 1))
    : null;
}

/** The published calls, put right in the three ways in which they depart from the paper's own procedures. */
function correct(expected: readonly Call[], customer: Customer): { reference: Call[]; reasons: string[] } {
  const reasons = new Set<string>();
  const reference = expected.flatMap(({ tool, args }, at): Call[] => {
    if (tool === 'apply_fee_waiver' && (customer.billing_info?.days_overdue ?? 0) >= 30)
      reasons.add('waiver_when_30_days_overdue');
    else if (tool === 'get_hospital_contact_info' && expected[at - 1]?.tool === 'initiate_3ds_auth')
      reasons.add('hotline_lookup_after_3ds_failure');
    else {
      const filled = Object.entries(args).map(([name, value]) => {
        if (!/^(?:-1|True|False)$/.test(String(value))) return [name, value];
        reasons.add('placeholder_argument');
        return [name, fillPlaceholder(name, value, customer)];
      });
      return [{ tool, args: Object.fromEntries(filled) }];
    }
    return [];
  });
  return { reference, reasons: [...reasons] };
}

function makeRows(
  clone: string,
  customers: ReadonlyMap<string, Customer>,
  model: string,
  method: string,
  mode: string,
) {
  return Object.entries(INTENTS).flatMap(([domain, intents]) => {
    // No banking tool is random.
    const played =
      domain === 'banking'
        ? []
        : read(z.array(Played), clone, 'output/dynamic_results', model, method, `Basic/${domain}_final.json`);
    const results = new Map(played.map((each) => [String(each.customer_id), readResults(each.dynamic_results)]));
    return intents.flatMap((intent) => {
      const truths = read(Truths, clone, 'output/ground_truth_trajectory', model, method, intent, 'package.json');
      return Object.entries(truths).map(([id, { traxgen }]) => {
        const customer = customers.get(id);
        if (!customer)
          throw new HeddleError(`${clone} has a ground truth for ${id}, and no such customer. Clone it again.`);
        const expected = readCalls(traxgen[0] ?? []);
        const recorded = results.get(id) ?? {};
        const assumed = Object.entries(UNFORESEEABLE).filter(
          ([tool]) => !Object.hasOwn(recorded, tool) && expected.some((call) => call.tool === tool),
        );
        return {
          ...{ customer_id: customer.customer_id, model, mode, intent },
          answers: readAnswers(intent, customer.user_provided_info),
          ...{ tool_results: recorded, assumed_results: Object.fromEntries(assumed) },
          ...{ expected, ...correct(expected, customer) },
        };
      });
    });
  });
}

/** A folder with `replays.jsonl` and `customers.jsonl`: the one given or, for a clone, one that lasts until the process ends. */
export function findData(folder: string): string {
  if (existsSync(join(folder, 'replays.jsonl'))) return folder;
  if (!existsSync(join(folder, 'test_data/customer_data')))
    throw new HeddleError(
      `${folder} is no clone of WARPP, and has no replays.jsonl. Get one with \`git clone https://github.com/emiliamazzo/WARPP\`.`,
    );
  const all = Object.keys(INTENTS).flatMap((domain) =>
    read(z.array(Customer), folder, `test_data/customer_data/${domain}_utterance.json`),
  );
  const customers = new Map(all.map((customer) => [String(customer.customer_id), customer]));
  const rows = MODELS.flatMap((model) =>
    Object.entries(MODES).flatMap(([method, mode]) => makeRows(folder, customers, model, method, mode)),
  );
  const made = mkdtempSync(join(tmpdir(), 'heddle-warpp-'));
  process.once('exit', () => rmSync(made, { recursive: true, force: true }));
  const lines = (records: readonly unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
  writeFileSync(join(made, 'customers.jsonl'), lines([...customers.values()]));
  writeFileSync(join(made, 'replays.jsonl'), lines(rows));
  return made;
}
