import type { Signatures } from '../workflow/signature.ts';
import type { Scrubber } from './privacy.ts';
import type { Reader } from './said.ts';

/** What every part of learning a workflow draws on. */
export interface Sources {
  readonly tools: Signatures;
  readonly reader: Reader;
  readonly scrub: Scrubber;
}
