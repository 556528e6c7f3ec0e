import type { Days, DigestStore, Total } from '../../store/store.ts';
import type { Figure, Overview } from './schemas.ts';

const OUTCOMES = ['completed', 'refused', 'abandoned', 'handed-off', 'failed'];
const KINDS = ['conversations', ...OUTCOMES, 'turns', 'expert-wait', 'messages', 'missed', 'tokens', 'rating'];
const RANKED = 8;

type Sums = (kind: string) => Pick<Total, 'count' | 'sum'>;
type Definition = Omit<Figure, 'value' | 'previous'> & { measure(of: Sums): number | null };

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);

function count(counted: string, name: string, how: string): Definition {
  return { counted, name, how, unit: 'count', measure: (of) => of(counted).count };
}

function mean(counted: string, name: string, unit: Figure['unit'], how: string): Definition {
  return { counted, name, how, unit, measure: (of) => ratio(of(counted).sum, of(counted).count) };
}

const FIGURES: readonly Definition[] = [
  count('conversations', 'Conversations', 'Conversations that began in the period.'),
  count(
    'completed',
    'Completed',
    'Tasks that ran to their end. A task is one request, and counts on the day when it ends.',
  ),
  count(
    'refused',
    'Refused by the procedure',
    'Tasks that came to a Stop before the change that they were for, or whose customer failed verification.',
  ),
  count(
    'abandoned',
    'Abandoned',
    'Tasks that the customer cancelled or did not confirm, or that were closed after a silence.',
  ),
  count('handed-off', 'Handed off', 'Tasks that went to a person, by the procedure or at the customer’s wish.'),
  count('failed', 'Failed', 'Tasks that ended because a step failed.'),
  mean(
    'turns',
    'Turns to finish',
    'mean',
    'The mean number of customer’s messages in a completed task, with its request and verification.',
  ),
  mean('completed', 'Time to finish', 'ms', 'The mean time from the request to the end of a completed task.'),
  mean(
    'expert-wait',
    'Wait for an expert',
    'ms',
    'The mean time from a question, approval or hand-off to a person’s first answer, or to its deadline.',
  ),
  {
    counted: 'missed',
    name: 'Not understood',
    how: 'The share of customers’ messages in which no answer, request or question was found.',
    unit: 'share',
    measure: (of) => ratio(of('missed').sum, of('messages').sum),
  },
  {
    ...count('tokens', 'Tokens', 'Tokens into and out of models in conversations. Cached answers are left out.'),
    measure: (of) => of('tokens').sum,
  },
  mean('rating', 'Rating', 'mean', 'The mean score, from 1 to 5.'),
  count('rating', 'Ratings given', 'One for each task that was rated, on the day of its rating.'),
];

function sumsOf(totals: readonly Total[]): Sums {
  return (kind) =>
    totals
      .filter((total) => total.kind === kind)
      .reduce((all, each) => ({ count: all.count + each.count, sum: all.sum + each.sum }), { count: 0, sum: 0 });
}

function rowsOf(labels: readonly string[], kinds: readonly string[], totals: readonly Total[]) {
  const found = new Map(totals.map(({ kind, key, count }) => [`${kind} ${key}`, count]));
  return labels.map((label) => ({
    label,
    counts: Object.fromEntries(kinds.map((kind) => [kind, found.get(`${kind} ${label}`) ?? 0])),
  }));
}

/** The figures of a period, from the store's daily totals. */
export async function figuresOf(
  digests: DigestStore,
  { period, previous, days }: { readonly period: Days; readonly previous: Days; readonly days: readonly string[] },
): Promise<Omit<Overview, 'timeZone' | 'upToDate'>> {
  const [now, before, tasks, handOffs, leftAt] = await Promise.all([
    digests.totals(KINDS, period, 'day'),
    digests.totals(KINDS, previous, 'day'),
    digests.totals(OUTCOMES, period, 'label'),
    digests.totals(['hand-off'], period, 'label', RANKED),
    digests.totals(['left'], period, 'label', RANKED),
  ]);
  const ranked = ({ key, count }: Total) => ({ label: key, count });
  const sizes = new Map<string, number>();
  for (const { key, count } of tasks) sizes.set(key, (sizes.get(key) ?? 0) + count);
  const workflows = [...sizes].sort(([, a], [, b]) => b - a).map(([name]) => name);
  return {
    period,
    previous,
    figures: FIGURES.map(({ measure, ...figure }) => ({
      ...figure,
      value: measure(sumsOf(now)),
      previous: measure(sumsOf(before)),
    })),
    days: rowsOf(days, ['conversations', ...OUTCOMES], now),
    workflows: rowsOf(workflows, OUTCOMES, tasks),
    handOffs: handOffs.map(ranked),
    leftAt: leftAt.map(ranked),
  };
}
