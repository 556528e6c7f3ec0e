import type { Sample } from '../../runtime/config.ts';
import { paint } from '../output.ts';
import { aside } from './transcript.ts';

const MAX_SAMPLES_SHOWN = 8;

/** What a chat opens with: the customers to try, each with a first message. */
export function welcome(samples: readonly Sample[]): string {
  if (samples.length === 0) return '';
  const entries = samples.slice(0, MAX_SAMPLES_SHOWN).map(({ customerId, note = '', says = [] }) => {
    const opening = says[0] === undefined ? '' : `\nTry "${says[0]}"`;
    return aside(`${note}${opening}`.trim(), String(customerId));
  });
  return `${paint('bold', 'Sample customers')}\n${entries.join('\n')}\n\n`;
}
