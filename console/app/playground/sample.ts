import type { ConversationEvent } from '../../../src/conversation/events.ts';

const folded = (text = '') => text.trim().toLowerCase();

/** A sample customer's next line. A line is used up when it is said, or when other words get past its question. */
export function nextLine(says: readonly string[], events: readonly ConversationEvent[]): string | undefined {
  let [used, question, said] = [0, '', ''];
  for (const { type, from, data } of events) {
    if (type === 'message' && from === 'customer') said = data.text;
    if (type !== 'turn.ended') continue;
    const asked = data.asking?.fields.map(({ name }) => name).join() ?? '';
    if (said && (asked !== question || folded(said) === folded(says[used]))) used++;
    [question, said] = [asked, ''];
  }
  // The lines after the request may be proof of identity, which a customer who starts verified is never asked for.
  const startedVerified = events.some(({ type, data }) => type === 'conversation.started' && data.verified);
  return startedVerified && used > 0 ? undefined : says[used];
}
