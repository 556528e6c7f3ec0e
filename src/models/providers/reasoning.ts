import { z } from 'zod';
import type { Json } from '../../json.ts';
import type { ModelCall } from '../model.ts';
import type { Dialect } from './dialect.ts';
import type { SdkMessage, SdkOptions, SdkResult } from './sdk.ts';

const options = z.record(z.string(), z.record(z.string(), z.json())).optional();

/** What stands behind `ChatReply.reasoning`. The reply's own text and arguments are not in it. */
const State = z.object({
  /** The model that it came from. No other can read it. */
  model: z.string(),
  parts: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('reasoning'), text: z.string(), options }),
      z.object({ type: z.literal('text'), options }),
      z.object({ type: z.literal('call'), id: z.string(), options }),
    ]),
  ),
});
type StatePart = z.infer<typeof State>['parts'][number];
type Part = Extract<SdkMessage, { role: 'assistant' }>['content'][number];

/** Google documents this for a call that Gemini did not make itself. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

const detailsOf = (part: { readonly options?: SdkOptions }) => Object.values(part.options ?? {});

/** The state that a reply's calls must be sent back with, if any. No provider needs that of a reply in words alone. */
export function captureReasoning(content: SdkResult['content'], model: string): Json | undefined {
  const parts = content.flatMap((part): { type: string; text?: string; id?: string; options?: SdkOptions }[] => {
    const options = part.providerMetadata;
    if (part.type === 'reasoning') return [{ type: 'reasoning', text: part.text, options }];
    if (part.type === 'text') return [{ type: 'text', options }];
    return part.type === 'tool-call' ? [{ type: 'call', id: part.toolCallId, options }] : [];
  });
  const details = parts.flatMap(detailsOf);
  const hasState =
    parts.some(({ type }) => type === 'reasoning') ||
    details.some(({ thoughtSignature, reasoning_details: list }) => thoughtSignature || [list ?? []].flat().length > 0);
  // Without its encrypted content OpenAI's reasoning is lost, and a call that points to it would be refused.
  const isLost = details.some(({ reasoningEncryptedContent }) => reasoningEncryptedContent === null);
  if (!hasState || isLost || !parts.some(({ type }) => type === 'call')) return undefined;
  return JSON.parse(JSON.stringify({ model, parts }));
}

/** The compatible provider gives a signature under its own name, and looks for it under Google's. */
function withSignature(part: StatePart | undefined): SdkOptions | undefined {
  const thoughtSignature = part && detailsOf(part).find((each) => each.thoughtSignature)?.thoughtSignature;
  return thoughtSignature ? { google: { thoughtSignature }, ...part.options } : part?.options;
}

function unsigned(id: string): SdkOptions {
  const detail = { type: 'reasoning.encrypted', data: NO_SIGNATURE, id, format: 'google-gemini-v1' };
  return { google: { thoughtSignature: NO_SIGNATURE }, openrouter: { reasoning_details: [detail] } };
}

/** An assistant's message, as it is sent. A call is `[its id in the reply, the call as it is sent]`. */
export interface Spoken {
  readonly text: string;
  readonly calls: readonly (readonly [id: string, call: ModelCall])[];
  readonly reasoning?: Json;
}

/** The parts of an assistant's message in the order that the model made them, each with its state. */
export function replayReasoning({ text, calls, reasoning }: Spoken, model: string, dialect: Dialect): Part[] {
  const state = dialect.withoutState || calls.length === 0 ? undefined : State.safeParse(reasoning).data;
  const kept = state?.model === model ? state.parts : [];
  const placed: { readonly at: number; readonly part: Part }[] = kept.flatMap((part, at) => {
    if (part.type !== 'reasoning') return [];
    return [{ at, part: { type: 'reasoning', text: part.text, providerOptions: part.options } }];
  });
  if (dialect.needsReasoningText && calls.length > 0 && placed.length === 0) {
    placed.push({ at: -1, part: { type: 'reasoning', text: ' ' } });
  }
  if (text !== '') {
    const at = kept.findIndex(({ type }) => type === 'text');
    const beforeCalls = kept.findIndex(({ type }) => type === 'call') - 0.5;
    placed.push({
      at: at < 0 ? Math.max(beforeCalls, -0.5) : at,
      part: { type: 'text', text, providerOptions: kept[at]?.options },
    });
  }
  for (const [index, [id, call]] of calls.entries()) {
    const at = kept.findIndex((part) => part.type === 'call' && part.id === id);
    const own = withSignature(kept[at]);
    const isSigned = own?.google?.thoughtSignature || [own?.openrouter?.reasoning_details ?? []].flat().length > 0;
    const providerOptions = dialect.needsSignatures && index === 0 && !isSigned ? unsigned(call.id) : own;
    const part: Part = {
      type: 'tool-call',
      toolCallId: call.id,
      toolName: call.tool,
      input: call.args,
      providerOptions,
    };
    placed.push({ at: at < 0 ? kept.length : at, part });
  }
  return placed.toSorted((a, b) => a.at - b.at).map(({ part }) => part);
}
