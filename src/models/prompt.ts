import type { Json, JsonObject } from '../json.ts';
import type { ModelCall, ModelMessage, ModelTool } from './model.ts';

/** All that is sent to a model, and so all that its reply depends on. */
export interface Prompt {
  readonly system?: string;
  readonly messages: readonly ModelMessage[];
  readonly temperature: number;
  readonly maxTokens?: number;
  readonly tools?: readonly ModelTool[];
  readonly format?: { readonly schema: JsonObject; readonly strict: boolean };
}

/** What a model sent back, before it is judged. Token counts are missing when the provider gave none. */
export interface Reply {
  readonly text: string;
  readonly calls: readonly ModelCall[];
  readonly reasoning?: Json;
  /** Whether the reply shows that the model reasoned first. */
  readonly reasoned?: boolean;
  readonly ending: string;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}
