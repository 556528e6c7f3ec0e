import type { Failure } from '../failure.ts';
import type { Prompt } from '../prompt.ts';
import type { Entry } from '../spec.ts';

/**
 * How one model wants its requests written. A name does not tell, since a deployment or a gateway can have any, so this
 * is learned from what the model refuses and from what it sends.
 */
export interface Dialect {
  /** For a server in OpenAI's format. */
  readonly api?: 'responses' | 'chat';
  /** It reasons before it replies, and that counts against its token limit. */
  readonly reasons?: boolean;
  readonly noEncryptedReasoning?: boolean;
  readonly noTemperature?: boolean;
  /** The token limit is called `max_completion_tokens`. */
  readonly completionTokens?: boolean;
  /** The limit with room for reasoning is more than it allows, so none is sent. */
  readonly noLimit?: boolean;
  /** It takes tools on Chat Completions only with its reasoning off. */
  readonly toolsWithoutReasoning?: boolean;
  /** Every earlier call must come with a thought signature, even one that it did not make. */
  readonly needsSignatures?: boolean;
  /** Every earlier call must come with `reasoning_content`, even one that it did not make. */
  readonly needsReasoningText?: boolean;
  readonly noSystemRole?: boolean;
  /** The user speaks first, and only an assistant follows a tool's result. */
  readonly strictTurns?: boolean;
  /** The id of a call is nine letters and digits. */
  readonly shortIds?: boolean;
  /** Gemini's own schema language cannot hold a schema, so it is sent as JSON Schema. */
  readonly jsonSchemas?: boolean;
  /** The reasoning state in this one request is left out. Never remembered. */
  readonly withoutState?: boolean;
}

/** A request that was refused. */
interface Refusal {
  readonly entry: Entry;
  readonly prompt: Prompt;
  readonly dialect: Dialect;
  readonly status: number;
  readonly words: string;
}

const says = (pattern: RegExp) => (refusal: Refusal) => pattern.test(refusal.words);
const hasState = ({ messages }: Prompt) => messages.some((each) => each.role === 'assistant' && each.reasoning);

/** What to try after a refusal, likeliest first. */
const REMEDIES: readonly (readonly [applies: (refusal: Refusal) => boolean, change: Dialect])[] = [
  [says(/max_tokens.*max_completion_tokens/), { completionTokens: true, reasons: true }],
  [says(/\btemperature\b/i), { noTemperature: true, reasons: true }],
  [says(/budget_tokens/), { reasons: true }],
  [says(/encrypted content is not supported/i), { noEncryptedReasoning: true }],
  [
    ({ entry, dialect, words }) =>
      dialect.reasons === true &&
      entry.maxTokens === undefined &&
      /max_?(output_?|completion_|new_)?tokens|maximum context length/i.test(words),
    { noLimit: true },
  ],
  [({ dialect, words }) => dialect.api === 'chat' && /\/responses\b/.test(words), { api: 'responses', reasons: true }],
  [
    ({ dialect, prompt, words }) => dialect.api === 'chat' && !!prompt.tools && /tools.*reasoning_effort/i.test(words),
    { toolsWithoutReasoning: true, reasons: true },
  ],
  [
    ({ dialect, status, words }) =>
      dialect.api === 'responses' &&
      ([404, 405, 501].includes(status) || (status < 500 && /\bresponses\b|unknown parameter|operation/i.test(words))),
    { api: 'chat' },
  ],
  [says(/missing.{0,20}thought.?signature/i), { needsSignatures: true }],
  [says(/missing.{0,5}reasoning_content|reasoning_content.{0,40}(missing|must be)/i), { needsReasoningText: true }],
  [says(/system (role|message)s? .{0,10}not supported|developer instruction is not enabled/i), { noSystemRole: true }],
  [
    says(/roles must alternate|unexpected role|turn comes immediately after|first message must/i),
    { strictTurns: true },
  ],
  [says(/\b(tool.)?(calls?|use)(\[\d+\])?\W{0,2}[ ._]ids?\b/i), { shortIds: true }],
  [
    ({ entry, words }) => entry.provider === 'google' && /function_declarations|schema/i.test(words),
    { jsonSchemas: true },
  ],
  // State is bound to a key, a model's version and an unchanged history, and providers word a mismatch in many ways.
  [({ prompt, status }) => (status === 400 || status === 422) && hasState(prompt), { withoutState: true }],
];

/** The dialects in which a refused request may be accepted. Some servers report a template's refusal as their own error. */
export function alternativesTo(dialect: Dialect, failure: Failure, entry: Entry, prompt: Prompt): readonly Dialect[] {
  const { status = 0, words = '', fault } = failure;
  if (fault === 'refused' || [401, 403, 429].includes(status)) return [];
  const refusal = { entry, prompt, dialect, status, words };
  return REMEDIES.flatMap(([applies, change]) => (applies(refusal) ? [{ ...dialect, ...change }] : []));
}
