import type { ChatModel } from '../models/model.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Scrubber } from './privacy.ts';
import type { Reader } from './said.ts';

/** What every part of learning a workflow draws on. */
export interface Sources {
  readonly tools: Signatures;
  readonly reader: Reader;
  readonly scrub: Scrubber;
}

/** The sources, with a model that writes. */
export interface Author extends Sources {
  readonly model: ChatModel;
  readonly warn?: ((message: string) => void) | undefined;
}
