import type { Json } from '../../json.ts';
import {
  type ChatModel,
  type ChatReply,
  type ModelCall,
  ModelError,
  type ModelMessage,
  type ModelTool,
} from '../../models/model.ts';
import type { Agent } from './transcript.ts';

const MAX_REPLY_TOKENS = 1024;

/** An agent is stopped after so many unusable replies in a row, or so many repeats of one call. */
const MAX_IN_A_ROW = 3;

/** What came of a call. */
export type CallEffect =
  /** After a `final` result, the agent's next words are its last. */
  | { readonly kind: 'result'; readonly result: Json; readonly final?: boolean }
  | { readonly kind: 'ended'; readonly words?: string }
  /** Another agent goes on, with the words of both sides and none of the calls. */
  | { readonly kind: 'handed-over' };

/** What a tool-calling agent is told, and how its calls are made. */
export interface ToolLoopOptions {
  readonly model: ChatModel;
  readonly maxCalls: number;
  /** Asked before each request. `situation` goes before the first message, so that a server can cache the rest. */
  prompt(): { readonly system: string; readonly tools: readonly ModelTool[]; readonly situation?: string };
  carryOut(call: ModelCall): Promise<CallEffect>;
  onError(text: string): void;
}

/** An agent that nothing checks: for each message, its model calls tools until it replies in words alone. */
export function toolLoop({ model, maxCalls, prompt, carryOut, onError }: ToolLoopOptions): Agent['send'] {
  const words: ModelMessage[] = [];
  let messages: ModelMessage[] = [];
  let requests = 0;
  let isFinal = false;

  async function ask(): Promise<ChatReply | undefined> {
    const { system, tools, situation } = prompt();
    const sent = messages.map((message, at) =>
      at === 0 && situation ? { ...message, content: `${situation}\n${message.content}` } : message,
    );
    try {
      const reply = await model.chat({ system, messages: sent, tools, maxTokens: MAX_REPLY_TOKENS });
      messages.push({ role: 'assistant', content: reply.text, calls: reply.calls, reasoning: reply.reasoning });
      return reply;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      onError(error.message);
      messages.push({ role: 'user', content: '[Your reply was cut off or unreadable. Send a shorter one.]' });
      return undefined;
    }
  }

  return async (text) => {
    words.push({ role: 'user', content: text });
    messages.push({ role: 'user', content: text });
    const said: string[] = [];
    const end = (over: boolean, error?: string) => {
      if (error !== undefined) onError(error);
      if (said.length > 0) words.push({ role: 'assistant', content: said.join('\n\n') });
      return { text: said.join('\n\n'), over };
    };
    for (let [failures, repeats, last] = [0, 0, '']; ; ) {
      if (requests++ >= maxCalls) return end(true, `Stopped after ${maxCalls} model calls.`);
      const reply = await ask();
      failures = reply ? 0 : failures + 1;
      if (failures >= MAX_IN_A_ROW) return end(true);
      if (!reply) continue;
      if (reply.text.trim() !== '') said.push(reply.text.trim());
      if (reply.calls.length === 0) return end(isFinal);
      for (const call of reply.calls) {
        const effect = await carryOut(call);
        if (effect.kind === 'ended') {
          if (effect.words !== undefined) said.push(effect.words);
          return end(true);
        }
        if (effect.kind === 'handed-over') {
          messages = [...words];
          break;
        }
        isFinal ||= effect.final === true;
        messages.push({ role: 'tool', id: call.id, tool: call.tool, content: JSON.stringify(effect.result) });
      }
      const made = JSON.stringify(reply.calls.map(({ tool, args }) => [tool, args]));
      [repeats, last] = [made === last ? repeats + 1 : 0, made];
      if (repeats >= MAX_IN_A_ROW) return end(true, 'Stopped, because it kept making the same call.');
    }
  };
}
