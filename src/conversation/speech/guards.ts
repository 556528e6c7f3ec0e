import { type Draft, log } from '../draft.ts';
import type { GuardVerdict } from '../inputs.ts';
import { lines, phrase } from './outbox.ts';

/** The queued words that the guards have still to look at. */
export function unguarded({ state, context }: Draft): string[] {
  if (!context.guarded) return [];
  return state.outbox.flatMap(({ text, options, cleared }) => (cleared ? [] : [lines(text, options)]));
}

/** Applies the guards' verdicts to the queued words. Returns whether any were held back. */
export function applyVerdicts(draft: Draft, texts: readonly string[], verdicts: readonly GuardVerdict[]): boolean {
  const { state } = draft;
  const withheld = phrase(draft, 'withheld');
  let index = 0;
  let held = false;
  state.outbox = state.outbox.flatMap((utterance) => {
    if (utterance.cleared) return [utterance];
    const original = texts[index] ?? '';
    const verdict = verdicts[index++] ?? { verdict: 'failed', by: 'guards', reason: 'No verdict came.' };
    if (verdict.verdict === 'pass') return [{ ...utterance, cleared: true }];
    log(draft, 'reply.guarded', { text: withheld, ...verdict, original });
    if (verdict.verdict === 'edit') return [{ text: verdict.text, asks: utterance.asks, cleared: true }];
    const first = !held;
    held = true;
    return first ? [{ text: withheld, cleared: true }] : [];
  });
  return held;
}
