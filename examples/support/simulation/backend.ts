import { createHash } from 'node:crypto';
import { ToolFailure } from 'heddle';
import { z } from 'zod';
import { type Customer, Id } from './customers.ts';

/** The input of a tool that needs only the customer. */
export const ForCustomer = z.object({ customer_id: Id });

/** What stands in for a company's systems: its records, and luck. It keeps no changes. */
export interface Backend {
  readonly customers: ReadonlyMap<string, Customer>;
  /** One part of a customer's record. The tool fails when there is none. */
  read<Part extends keyof Customer>(id: string | number, part: Part): NonNullable<Customer[Part]>;
  /** A number from 0 up to 1 that depends on the seed and these keys alone, so that a run can be repeated. */
  chance(...keys: readonly (string | number)[]): number;
  /** Digits that depend on the same. */
  digits(count: number, ...keys: readonly (string | number)[]): string;
}

/** A backend over these customers. */
export function createBackend(customers: ReadonlyMap<string, Customer>, seed: string | number): Backend {
  const chance: Backend['chance'] = (...keys) =>
    createHash('sha256')
      .update([seed, ...keys].join('\n'))
      .digest()
      .readUIntBE(0, 6) /
    2 ** 48;
  return {
    customers,
    chance,
    digits: (count, ...keys) => String(Math.floor(10 ** (count - 1) * (1 + 9 * chance(...keys)))),
    read(id, part) {
      const value = customers.get(String(id))?.[part];
      if (value === undefined || value === null) {
        throw new ToolFailure(`There is no ${part} on record for customer ${id}.`, { code: 'not_found' });
      }
      return value;
    },
  };
}

/** An amount of money, rounded to cents. */
export function cents(amount: number): number {
  return Number(amount.toFixed(2));
}
