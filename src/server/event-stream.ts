import type { LogEvent } from '../conversation/log.ts';
import { messageOf } from '../errors.ts';
import { Refusal } from './problems.ts';
import type { Site } from './route.ts';

/** Keeps proxies from closing a quiet stream. */
const HEARTBEAT_MS = 15_000;

/** The most event streams that one process holds open, in all and for one conversation's customer. */
export const MAX_STREAMS = { all: 10_000, customer: 10 };

/** The events of one stream. It must end when the signal is aborted. */
export type Source = (signal: AbortSignal) => AsyncIterator<LogEvent>;

/** Makes responses of server-sent events, which end when the server closes. `customer` is whose limit one counts against. */
export function createEventStreams({ closing, metrics, log }: Site): (source: Source, customer?: string) => Response {
  const open = new Set<() => void>();
  const byCustomer = new Map<string, number>();
  const encoder = new TextEncoder();
  closing.addEventListener('abort', () => {
    for (const end of open) end();
  });

  function tally(customer: string | undefined, change: number): void {
    metrics.streams.set(open.size);
    if (customer === undefined) return;
    const count = (byCustomer.get(customer) ?? 0) + change;
    if (count > 0) byCustomer.set(customer, count);
    else byCustomer.delete(customer);
  }

  function bodyOf(source: Source, customer: string | undefined): ReadableStream<Uint8Array> {
    const left = new AbortController();
    const events = source(left.signal);
    let release = () => {};
    return new ReadableStream({
      start(controller) {
        const end = () => {
          release();
          controller.close();
        };
        const heartbeat = setInterval(() => {
          if ((controller.desiredSize ?? 0) > 0) controller.enqueue(encoder.encode(':\n\n'));
        }, HEARTBEAT_MS).unref();
        release = () => {
          if (!open.delete(end)) return;
          tally(customer, -1);
          clearInterval(heartbeat);
          left.abort();
          events.return?.().catch(() => {});
        };
        open.add(end);
        tally(customer, 1);
        controller.enqueue(encoder.encode('retry: 1000\n\n'));
        if (closing.aborted) end();
      },
      async pull(controller) {
        // The client reconnects, and goes on from its last event.
        const next = await events.next().catch((error) => {
          log({ level: 'warn', message: 'An event stream was cut off.', error: messageOf(error) });
        });
        if (left.signal.aborted) return;
        if (!next || next.done) {
          release();
          return controller.close();
        }
        const { sequence, type } = next.value;
        controller.enqueue(encoder.encode(`id: ${sequence}\nevent: ${type}\ndata: ${JSON.stringify(next.value)}\n\n`));
      },
      cancel: () => release(),
    });
  }

  return (source, customer) => {
    const mine = customer === undefined ? 0 : (byCustomer.get(customer) ?? 0);
    if (open.size >= MAX_STREAMS.all || mine >= MAX_STREAMS.customer)
      throw new Refusal('too-many', 'Too many event streams are open. Close one first.', { 'retry-after': '15' });
    return new Response(bodyOf(source, customer), {
      headers: { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' },
    });
  };
}
