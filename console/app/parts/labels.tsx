import type { ReactNode } from 'react';
import { fromNow, inWords } from '../format.ts';

/** What a colour means. */
export type Tone = 'good' | 'bad' | 'warm' | 'cool' | 'plain';

const STATUSES = new Map<string, readonly [Tone, string?]>([
  ['waiting', ['cool', 'Waiting for customer']],
  ['waiting-for-expert', ['warm']],
  ['handed-off', ['warm']],
  ['running', ['cool']],
  ['open', ['cool']],
  ['done', ['good']],
  ['completed', ['good']],
  ['answered', ['good']],
  ['accepted', ['good']],
  ['failed', ['bad']],
  ['expired', ['bad']],
]);

/** A short word on a coloured ground. */
export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** A status in the words that every page uses. */
export function statusText(status: string): string {
  return STATUSES.get(status)?.[1] ?? inWords(status);
}

/** The status of a conversation, run, request or proposal. */
export function Status({ status }: { status: string }) {
  return <Badge tone={STATUSES.get(status)?.[0]}>{statusText(status)}</Badge>;
}

/** A moment as seen from now. The full date shows on hover. */
export function When({ time }: { time: string | number }) {
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {fromNow(date.getTime())}
    </time>
  );
}

/** Headline numbers, each with its name. */
export function Figures({ items }: { items: readonly (readonly [name: string, value: ReactNode])[] }) {
  return (
    <dl className="figures">
      {items.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
