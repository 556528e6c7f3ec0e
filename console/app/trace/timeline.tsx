import type { ConversationEvent } from '../../../src/conversation/events.ts';
import { counted, duration } from '../format.ts';
import { numbered } from '../parts/layout.tsx';
import { LANES, overlapOf, type Span, scaleOf, spansOf } from './spans.ts';

function captionOf(spans: readonly Span[]): string {
  const overlap = overlapOf(spans);
  if (overlap?.leadMs !== undefined)
    return `Personalized in ${duration(overlap.ms)}, ${duration(overlap.leadMs)} before verification ended.`;
  if (overlap) return `Personalized in ${duration(overlap.ms)}.`;
  const verifying = spans.every(({ lane }) => lane === 'Verification');
  return verifying ? 'Look-ups stay out of the log until the customer is verified.' : 'Nothing was personalized.';
}

function totalOf(lane: Span['lane'], spans: readonly Span[]): string {
  if (spans.length === 0) return '';
  if (lane === 'Look-ups') return counted(spans.length, 'call');
  return duration(spans.reduce((sum, { start, end, call }) => sum + (call ? 0 : end - start), 0));
}

/** Verification, personalization and fulfilment on one time axis. */
export function Timeline({ events }: { events: readonly ConversationEvent[] }) {
  const spans = spansOf(events);
  const placeOf = scaleOf(spans);
  if (spans.length === 0) return null;
  return (
    <section className="timeline card" aria-label="Timeline">
      <header>
        <h2>{captionOf(spans)}</h2>
        <small>Long pauses are shortened</small>
      </header>
      {LANES.map((lane) => {
        const own = spans.filter((span) => span.lane === lane);
        return (
          <div key={lane} className="lane" data-lane={lane}>
            <span>{lane}</span>
            <div aria-hidden="true">
              {numbered(own).map(([key, { label, start, end, call }]) => (
                <i
                  key={key}
                  className={call ? 'call' : undefined}
                  title={`${label}: ${duration(end - start)}`}
                  style={{ left: `${placeOf(start) * 100}%`, width: `${(placeOf(end) - placeOf(start)) * 100}%` }}
                />
              ))}
            </div>
            <small>{totalOf(lane, own)}</small>
          </div>
        );
      })}
    </section>
  );
}
