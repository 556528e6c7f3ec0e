import type { Known } from './echoes.ts';
import { handleFor } from './handles.ts';
import type { Secret } from './records.ts';

/** Handles for one request or one document, outside any conversation. */
export interface Numbering {
  /** A secret's handle. They are numbered in their order, so that the same text is always masked alike. */
  replace(secret: Secret): string;
  /** The secrets so far. */
  known(): Known[];
}

/** A numbering that knows no secret yet. */
export function createNumbering(): Numbering {
  const handles = new Map<string, string>();
  return {
    replace({ kind, value, written = value }) {
      const tag = String(handles.size).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));
      const handle = handles.get(String(written)) ?? handleFor(kind, value, tag);
      handles.set(String(written), handle);
      return handle;
    },
    known: () => [...handles].map(([secret, handle]) => [handle, secret]),
  };
}
