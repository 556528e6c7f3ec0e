import type { ModelUsage } from '../conversation/usage.ts';
import { HeddleError } from '../errors.ts';
import type { Json, JsonObject } from '../json.ts';

/** The jobs that a project can give to different models. */
export const ROLES = ['understand', 'fulfil', 'personalize', 'guard', 'judge', 'customer', 'author'] as const;

/** `understand` also settles routing and answers side questions; `customer` plays one in experiments; `author` writes workflows. */
export type Role = (typeof ROLES)[number];

/** A call that a model asks for. `args` is the raw text when that was not JSON. */
export type ModelCall = { readonly id: string; readonly tool: string; readonly args: Json };

/** One message of a chat with a model. */
export type ModelMessage =
  | { readonly role: 'user'; readonly content: string }
  | {
      readonly role: 'assistant';
      readonly content: string;
      readonly calls?: readonly ModelCall[];
      /** The `reasoning` of the reply that this message repeats, unchanged. */
      readonly reasoning?: Json;
    }
  | { readonly role: 'tool'; readonly id: string; readonly tool: string; readonly content: string };

/** A tool as a model is shown it. Models only ask for calls; they never perform them. */
export interface ModelTool {
  readonly name: string;
  readonly description: string;
  readonly input: JsonObject;
}

/** One request to a model. */
export interface ModelRequest {
  readonly system?: string;
  readonly messages: readonly ModelMessage[];
  /** 0 unless given. */
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly signal?: AbortSignal;
  /** Told of every request sent, failed ones and fall-backs included. */
  readonly onUsage?: (usage: ModelUsage) => void;
}

/** The schema of a structured reply. A Zod schema with `z.toJSONSchema` fits: see `structured`. */
export interface ReplySchema<T> {
  readonly json: JsonObject;
  /** Throws when the value does not fit. */
  readonly parse: (value: unknown) => T;
}

/** Words, calls, or both; never neither. */
export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ModelCall[];
  /** What the provider wants back with this reply and its calls in later requests. Opaque: store it, and never edit it. */
  readonly reasoning?: Json;
}

/** A chat model with its time-outs, retries, fall-backs and cache. Both methods reject with `ModelError`. */
export interface ChatModel {
  readonly name: string;
  chat(request: ModelRequest & { readonly tools?: readonly ModelTool[] }): Promise<ChatReply>;
  /** A reply that fits the schema. */
  object<T>(request: ModelRequest & { readonly schema: ReplySchema<T> }): Promise<T>;
}

/** A project's models. `for` gives `undefined` when none is configured. */
export interface Models {
  for(role: Role): ChatModel | undefined;
}

/** Why no usable reply came. */
export type ModelFault = 'unreachable' | 'timeout' | 'rejected' | 'refused' | 'empty' | 'cut-off' | 'malformed';

/** No model in the list gave a usable reply. The message holds no key. */
export class ModelError extends HeddleError {
  override readonly name: string = 'ModelError';
  readonly fault: ModelFault;

  constructor(fault: ModelFault, message: string) {
    super(message, 'unavailable');
    this.fault = fault;
  }
}
