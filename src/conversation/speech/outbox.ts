import { type Phrase, phraseFor } from '../../language/phrases.ts';
import type { Draft } from '../draft.ts';
import type { Utterance } from '../state.ts';

type Values = Readonly<Record<string, string>>;

/** One of Heddle's own phrases, in the conversation's language. */
export function phrase({ state, context }: Draft, name: Phrase, values?: Values): string {
  return phraseFor(name, state.locale, context.phrases, values);
}

/** Queues words for the customer. Empty ones are dropped. */
export function utter({ state }: Draft, utterance: Utterance): void {
  if (utterance.text.trim() !== '' || utterance.options) state.outbox = [...state.outbox, utterance];
}

/** Queues one of Heddle's own phrases. One that holds no value is approved text, and needs no guard. */
export function tell(draft: Draft, name: Phrase, values?: Values): void {
  utter(draft, { text: phrase(draft, name, values), cleared: values === undefined });
}

/** Tells the customer which of a task's writes have happened, if any have. */
export function tellWritten(draft: Draft, task: string): void {
  const done = draft.state.written.flatMap((write) => (write.task === task ? (write.words ?? []) : []));
  if (done.length > 0) tell(draft, 'alreadyDone', { deeds: [...new Set(done)].join('; ') });
}

/** The parts that are there, each on a line of its own. */
export function lines(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
