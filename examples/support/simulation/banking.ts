import { ToolFailure, tool } from 'heddle';
import { z } from 'zod';
import { type Backend, cents, ForCustomer } from './backend.ts';

const ACCOUNT_NAMES = {
  ROTH_IRA: 'Roth IRA',
  TRADITIONAL_IRA: 'traditional IRA',
  '401K': '401(k)',
};

const Address = z.object({
  street: z.string(),
  city: z.string(),
  state: z.string(),
  zip_code: z.string(),
  country: z.string(),
});

/** The bank's tools. */
export function bankingTools({ read }: Backend) {
  return {
    get_account_type_extra: tool({
      description: "The type of the customer's account, and their service level",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ account_type: z.string(), account_name: z.string(), client_level: z.string() }),
      execute({ customer_id }) {
        const account_type = read(customer_id, 'account_type');
        const account_name = ACCOUNT_NAMES[account_type];
        return { account_type, account_name, client_level: read(customer_id, 'client_level') };
      },
    }),

    validate_address: tool({
      description: 'Whether the postal service delivers to an address',
      effect: 'read',
      inputSchema: Address,
      outputSchema: z.object({ isValid: z.boolean() }),
      execute: ({ zip_code }) => ({ isValid: zip_code !== '00000' }),
    }),

    update_address: tool({
      description: "Replaces the address on the customer's account",
      effect: 'write',
      idempotent: true,
      inputSchema: ForCustomer.extend(Address.shape),
      outputSchema: z.object({ success: z.boolean() }),
      execute: () => ({ success: true }),
    }),

    apply_address_hold: tool({
      description: 'Holds back mailed checks and cards after a change of address',
      effect: 'write',
      idempotent: true,
      inputSchema: ForCustomer,
      outputSchema: z.object({ success: z.boolean(), days: z.number() }),
      execute: () => ({ success: true, days: 7 }),
    }),

    check_withdrawal_eligibility_extra: tool({
      description: 'Whether the retirement account allows withdrawals, and its balance',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ isEligible: z.boolean(), balance: z.number() }),
      execute: ({ customer_id }) => ({
        isEligible: ['ROTH_IRA', 'TRADITIONAL_IRA'].includes(read(customer_id, 'account_type')),
        balance: read(customer_id, 'account_balance'),
      }),
    }),

    process_retirement_withdrawal: tool({
      description: 'Pays out money from the retirement account',
      effect: 'write',
      inputSchema: ForCustomer.extend({ withdrawal_amount: z.number().positive() }),
      outputSchema: z.object({ status: z.string(), remainingBalance: z.number() }),
      execute({ customer_id, withdrawal_amount }) {
        const remainingBalance = cents(read(customer_id, 'account_balance') - withdrawal_amount);
        if (remainingBalance < 0) throw new ToolFailure('The balance is too low.', { code: 'insufficient_funds' });
        return { status: 'Success', remainingBalance };
      },
    }),
  };
}
