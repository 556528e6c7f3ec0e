import type { Loss } from '../learn/dify/mark.ts';
import { inert } from './output.ts';

/** Lists on standard error what a conversion did not carry over as it is. */
export function printLosses(heading: string, losses: readonly Loss[]): void {
  if (losses.length > 0)
    console.error(inert([`\n${heading}`, ...losses.map(({ place, message }) => `  ${place}: ${message}`)].join('\n')));
}
