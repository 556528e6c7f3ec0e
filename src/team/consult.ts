import type { InboxItem } from '../conversation/request.ts';
import { HeddleError } from '../errors.ts';
import { type Heddle, runtimeOf } from '../runtime/heddle.ts';
import type { By } from '../runtime/inbox.ts';
import { checkText } from '../runtime/intake.ts';
import { hideHandles } from '../secrets/handles.ts';
import { withoutModel } from './cast.ts';
import { requireModels, storedChat } from './chat.ts';
import { chatStateOf, createChat } from './machine.ts';
import { chatIdFor } from './nesting.ts';
import { CONSULT, rosterOf } from './roster.ts';
import { withoutTerminate } from './termination.ts';

/** What one expert and their assistant have said about one inbox item. */
export interface Consultation {
  /** False when the assistant has no model. */
  readonly available: boolean;
  readonly messages: readonly { readonly from: 'expert' | 'assistant' | 'code'; readonly text: string }[];
}

function idFor(item: string, options: By): string {
  if (typeof options?.by === 'string' && options.by.trim() !== '') return chatIdFor(`${item} ${options.by.trim()}`);
  throw new HeddleError("Say who is consulting, as in `{ by: 'sam' }`.");
}

function briefingOf({ question, type, choices, summary, context }: InboxItem): string {
  return `The request that I must answer:\n${JSON.stringify({ question, type, choices, summary, context })}`;
}

/** An expert's consultation about an inbox item, so far. */
export async function consultation(heddle: Heddle, item: string, options: By): Promise<Consultation> {
  const runtime = runtimeOf(heddle);
  const cast = rosterOf(runtime).named(CONSULT);
  const snapshot = await runtime.store.snapshot(idFor(item, options));
  const messages = (snapshot ? chatStateOf(snapshot).messages : []).map(({ from, text, calls = [], exitCode }) => {
    if (!cast.voices.has(from)) return { from: exitCode === undefined ? 'expert' : 'code', text } as const;
    const lines = [withoutTerminate(text), ...calls.map(({ tool, args }) => `Call ${tool}(${JSON.stringify(args)})`)];
    return { from: 'assistant', text: lines.join('\n').trim() } as const;
  });
  return {
    available: withoutModel(cast) === undefined,
    messages: messages.flatMap(({ from, text }) => (text === '' ? [] : [{ from, text: hideHandles(text) }])),
  };
}

/** Asks an expert's own assistant about an open inbox item. Nothing of it reaches the customer, and the item stays open. */
export async function consult(heddle: Heddle, item: string, text: string, options: By): Promise<Consultation> {
  const runtime = runtimeOf(heddle);
  const id = idFor(item, options);
  checkText(text, 'A message');
  requireModels(rosterOf(runtime).named(CONSULT));
  const request = await heddle.inbox.get(item);
  if (request.status !== 'open')
    throw new HeddleError(`Request ${item} is ${request.status}, and no longer open.`, 'conflict');
  const stored = await runtime.store.snapshot(id);
  if (text.trim() === '' && (!stored || chatStateOf(stored).wait?.kind !== 'person'))
    throw new HeddleError('The message is empty. Write what you want to ask.');

  const body = { type: 'send', text } as const;
  const origin = { id, team: CONSULT, parent: request.conversationId, briefing: briefingOf(request) };
  if (!stored && (await createChat(runtime, origin, [body]))) await runtime.driver.wake(id);
  else await (await runtime.driver.submit(id, { body })).worked;
  const error = (await storedChat(runtime, id)).end?.error;
  if (error !== undefined) throw new HeddleError(error, 'unavailable');
  return consultation(heddle, item, options);
}
