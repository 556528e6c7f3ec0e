import { ToolFailure, tool } from 'heddle';
import { z } from 'zod';
import { type Backend, cents, ForCustomer } from './backend.ts';
import { Id } from './customers.ts';

/** The share of a bill that is left to an insured patient. */
const PATIENT_SHARE = 0.4;

/** Made-up rates, in units for one US dollar. */
const RATES = new Map(
  Object.entries({ USD: 1, AUD: 1.5, CAD: 1.4, CHF: 0.8, CNY: 7.2, EUR: 0.9, GBP: 0.75, INR: 85, JPY: 150, MXN: 19 }),
);

const Amount = z.object({ patient_responsibility_amount: z.number() });
const Payment = ForCustomer.extend(Amount.shape);
const Insured = ForCustomer.extend({ insurance_provider: z.string() });

/** The tools of the hospital's billing office. */
export function billingTools({ read, chance, digits }: Backend) {
  const waiverOf = (id: string | number) => {
    const { eligible_for_waiver, waiver_amount } = read(id, 'billing_info');
    return eligible_for_waiver ? waiver_amount : 0;
  };

  return {
    get_billing_info_extra: tool({
      description: "The patient's balance, payment method, plan and insurer",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({
        outstanding_balance: z.number(),
        payment_method: z.enum(['Credit Card', 'Bank Transfer', 'Digital Wallet']),
        payment_plan_active: z.boolean(),
        insurance_provider: z.string(),
        hospital_id: Id,
      }),
      execute({ customer_id }) {
        const billing = read(customer_id, 'billing_info');
        const { outstanding_balance, payment_method, payment_plan_active, insurance_provider } = billing;
        const { hospital_id } = read(customer_id, 'provider_details');
        return { outstanding_balance, payment_method, payment_plan_active, insurance_provider, hospital_id };
      },
    }),

    check_account_status_extra: tool({
      description: "Whether the patient's account is active, delinquent or suspended",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ status: z.string() }),
      execute: ({ customer_id }) => read(customer_id, 'account_information'),
    }),

    evaluate_payment_urgency_extra: tool({
      description: 'How late the bill is',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ days_overdue: z.number(), urgency: z.enum(['low', 'medium', 'high']) }),
      execute({ customer_id }) {
        const { days_overdue } = read(customer_id, 'billing_info');
        return { days_overdue, urgency: days_overdue < 3 ? 'low' : days_overdue < 30 ? 'medium' : 'high' };
      },
    }),

    calculate_late_fee_waiver_eligibility_extra: tool({
      description: 'Whether the late fee can be waived, and how much it is',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ 'eligible for waiver': z.boolean(), waiver_amount: z.number() }),
      execute: ({ customer_id }) => ({
        'eligible for waiver': read(customer_id, 'billing_info').eligible_for_waiver,
        waiver_amount: waiverOf(customer_id),
      }),
    }),

    get_provider_contact_info_api: tool({
      description: "The phone number of a provider's office, by the provider's id or a patient's",
      effect: 'read',
      inputSchema: z.object({ customer_id: Id.optional(), provider_id: Id.optional() }),
      outputSchema: z.object({ phone: z.string() }),
      execute({ customer_id = '', provider_id = read(customer_id, 'provider_details').provider_id }) {
        return { phone: `202-555-01${digits(2, 'provider', provider_id)}` };
      },
    }),

    get_hospital_contact_info: tool({
      description: "The hospital's billing hotline",
      effect: 'read',
      inputSchema: z.object({ hospital_id: Id }),
      outputSchema: z.object({ hotline: z.string() }),
      execute: () => ({ hotline: '1-800-555-BILL' }),
    }),

    get_insurance_payment_portion: tool({
      description: 'Asks the insurer whether it pays part of the bill',
      effect: 'read',
      inputSchema: Insured,
      outputSchema: z.object({ financial_assistance_status: z.boolean() }),
      execute: ({ customer_id }) => ({
        financial_assistance_status: read(customer_id, 'billing_info').financial_assistance_status,
      }),
    }),

    apply_fee_waiver: tool({
      description: 'Waives the late fee',
      effect: 'write',
      idempotent: true,
      inputSchema: ForCustomer.extend({ waiver_amount: z.number() }),
      outputSchema: z.object({ waived: z.boolean(), waiver_amount: z.number() }),
      execute: ({ waiver_amount }) => ({ waived: true, waiver_amount }),
    }),

    calculate_patient_responsibility: tool({
      description: 'What is left for the patient to pay, in US dollars',
      effect: 'read',
      inputSchema: Insured,
      outputSchema: z.object({ patient_responsibility: z.number() }),
      // As in WARPP, the total goes by the record, whether or not the waiver and the insurer came up in the conversation.
      execute({ customer_id }) {
        const { outstanding_balance, financial_assistance_status } = read(customer_id, 'billing_info');
        const share = financial_assistance_status ? PATIENT_SHARE : 1;
        return { patient_responsibility: cents((outstanding_balance - waiverOf(customer_id)) * share) };
      },
    }),

    currency_exchange: tool({
      description: 'An amount in another currency',
      effect: 'read',
      inputSchema: Amount.extend({ from_currency: z.string(), to_currency: z.string() }),
      outputSchema: z.number(),
      execute({ patient_responsibility_amount, from_currency, to_currency }) {
        const [from, to] = [RATES.get(from_currency), RATES.get(to_currency)];
        if (from && to) return cents((patient_responsibility_amount * to) / from);
        throw new ToolFailure(`There is no rate from ${from_currency} to ${to_currency}.`, { code: 'no_rate' });
      },
    }),

    run_fraud_check: tool({
      description: 'Whether a card payment looks suspicious',
      effect: 'read',
      inputSchema: Payment,
      outputSchema: z.object({ flagged: z.boolean() }),
      execute: ({ customer_id }) => ({ flagged: chance('fraud', customer_id) < 0.1 }),
    }),

    initiate_3ds_auth: tool({
      description: "Has the card's bank approve the payment with 3-D Secure",
      effect: 'write',
      inputSchema: ForCustomer,
      outputSchema: z.object({ '3ds_success_status': z.boolean() }),
      execute: ({ customer_id }) => ({ '3ds_success_status': chance('3ds', customer_id) < 0.8 }),
    }),

    process_payment: tool({
      description: "Charges the patient's card",
      effect: 'write',
      inputSchema: Payment,
      outputSchema: z.object({ paymentProcessed: z.boolean() }),
      execute: () => ({ paymentProcessed: true }),
    }),

    initiate_ach_transaction: tool({
      description: "Starts a transfer from the patient's bank account",
      effect: 'write',
      inputSchema: Payment,
      outputSchema: z.object({ ach_success_status: z.enum(['initiated', 'transient_error']) }),
      execute: ({ customer_id }) => ({
        ach_success_status: chance('ach', customer_id) < 0.9 ? 'initiated' : 'transient_error',
      }),
    }),

    get_wallet_link: tool({
      description: 'Opens a digital wallet payment, and gives the link to it',
      effect: 'write',
      inputSchema: ForCustomer,
      outputSchema: z.object({ url: z.string(), payment_id: z.string() }),
      execute({ customer_id }) {
        const payment_id = `pay_${digits(4, 'wallet', customer_id)}`;
        return { url: `https://wallet.example.com/${payment_id}`, payment_id };
      },
    }),

    check_wallet_payment_status: tool({
      description: 'Whether a digital wallet payment has arrived',
      effect: 'read',
      inputSchema: z.object({ payment_id: z.string() }),
      outputSchema: z.object({ digital_wallet_payment_success_status: z.boolean() }),
      execute: () => ({ digital_wallet_payment_success_status: true }),
    }),

    issue_receipt: tool({
      description: 'Sends the patient a receipt',
      effect: 'write',
      idempotent: true,
      inputSchema: Payment,
      outputSchema: z.object({ receipt_sent: z.boolean() }),
      execute: () => ({ receipt_sent: true }),
    }),

    setup_payment_plan: tool({
      description: 'Starts a monthly payment plan',
      effect: 'write',
      inputSchema: z.object({ monthly_amount: z.number().positive() }),
      outputSchema: z.object({ paymentPlanSet: z.boolean(), monthlyAmount: z.number() }),
      execute: ({ monthly_amount }) => ({ paymentPlanSet: true, monthlyAmount: monthly_amount }),
    }),
  };
}
