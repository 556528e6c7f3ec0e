import { HeddleError } from '../errors.ts';
import type { By, Inbox } from '../runtime/inbox.ts';

/** Ends a hand-off: Heddle takes over again, or with `close` the conversation ends. Other requests are refused. */
export async function endHandOff(
  inbox: Inbox,
  id: string,
  { by, message, close }: By & { readonly message?: string; readonly close: boolean },
): Promise<void> {
  const { kind } = await inbox.get(id);
  if (kind !== 'hand-off') throw new HeddleError(`Request ${id} is no hand-off. Answer or decline it instead.`);
  await inbox.answer(id, { close, ...(message?.trim() && { message }) }, { by });
}
