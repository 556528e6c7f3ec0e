import type { Json } from '../../src/json.ts';
import { hideHandles } from '../../src/secrets/handles.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** A length of time, such as `12 ms` or `4.2 s`. */
export function duration(ms: number): string {
  if (ms < 1) return '<1 ms';
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

/** A moment as seen from now, such as `5 minutes ago` or `in 2 hours`. */
export function fromNow(time: number): string {
  const away = time - Date.now();
  const unit = UNITS.find(([, ms]) => Math.abs(away) >= ms);
  if (!unit) return away > 5000 ? 'in under a minute' : 'just now';
  return new Intl.RelativeTimeFormat('en').format(Math.round(away / unit[1]), unit[0]);
}

/** A number with its noun. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A measure to at most two decimals. What is unknown is a dash, never 0. */
export function figure(value: number | undefined): string {
  return value === undefined ? '–' : value.toLocaleString('en', { maximumFractionDigits: 2 });
}

/** A name from code as words: `late_fee` and `lateFee` become `Late fee`. */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_.-]+/g, ' ')
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A value as text, with secrets' handles hidden. */
export function valueText(value: Json | undefined, indent?: number): string {
  return hideHandles(typeof value === 'string' ? value : JSON.stringify(value ?? null, null, indent));
}
