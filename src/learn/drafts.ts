import { createHash } from 'node:crypto';
import type { Signatures } from '../workflow/signature.ts';
import { customerOf, groupBy, type Run } from './run.ts';

/** A run that a workflow does not reproduce, or that none was learned from. */
export interface Miss {
  readonly place: string;
  readonly reason: string;
}

/** Runs to learn from, and runs to test on. */
export interface Split {
  readonly learnedFrom: readonly Run[];
  readonly heldOut: readonly Run[];
}

/** A workflow that has been written, and not yet tested. */
export interface Drafted {
  readonly name: string;
  /** Its Markdown, which passes `check`. */
  readonly text: string;
  readonly runs: Split;
}

/** What either learner makes of some runs. */
export interface Drafts {
  readonly drafts: readonly Drafted[];
  /** The runs that belong to no workflow. */
  readonly unused: readonly Miss[];
  /** Every tool that the runs call, with its effect as known or guessed. */
  readonly tools: Signatures;
}

const LEAST_CUSTOMERS_TO_HOLD_OUT = 10;

/** Splits runs so that each customer's all fall on one side, whatever their order in the files. A side has at most `most`. */
export function holdOut(runs: readonly Run[], share: number, most: number): Split {
  const rank = (run: Run) =>
    createHash('sha256')
      .update(String(run.customerId ?? JSON.stringify(run.calls.length > 0 ? run.calls : run.messages)))
      .digest('hex');
  const customers = [...groupBy(runs, customerOf).values()].map((own) => ({ own, rank: own[0] ? rank(own[0]) : '' }));
  const ordered = customers.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map((customer) => customer.own);
  const count =
    ordered.length < LEAST_CUSTOMERS_TO_HOLD_OUT ? 0 : Math.min(Math.round(share * ordered.length), ordered.length - 1);
  const some = (from: number, to?: number) => ordered.slice(from, to).flat().slice(0, most);
  return { heldOut: some(0, count), learnedFrom: some(count) };
}
