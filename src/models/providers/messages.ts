import type { ModelMessage } from '../model.ts';
import type { Prompt } from '../prompt.ts';
import type { Dialect } from './dialect.ts';
import { replayReasoning } from './reasoning.ts';
import type { SdkMessage } from './sdk.ts';
import type { WireTools } from './tools.ts';

const joined = (...texts: readonly string[]) => texts.filter(Boolean).join('\n\n');

/** Messages that take turns, as the chat templates of Gemma and Mistral demand, and that end with one to answer. */
function takingTurns({ system, messages }: Prompt, dialect: Dialect): readonly ModelMessage[] {
  const turns: ModelMessage[] = system && dialect.noSystemRole ? [{ role: 'user', content: system }] : [];
  for (const message of messages) {
    // Providers refuse an empty message.
    if (message.role === 'assistant' && message.content === '' && !message.calls?.length) continue;
    const last = turns.at(-1);
    if (last?.role === message.role && (last.role === 'user' || (last.role === 'assistant' && !last.calls?.length))) {
      turns[turns.length - 1] = { ...message, content: joined(last.content, message.content) };
      continue;
    }
    if (dialect.strictTurns && !last && message.role !== 'user') turns.push({ role: 'user', content: '(Start.)' });
    if (dialect.strictTurns && last?.role === 'tool' && message.role === 'user') {
      turns.push({ role: 'assistant', content: '(Result received.)' });
    }
    turns.push(message);
  }
  // A last message of its own would be completed and not answered, or refused.
  return (turns.at(-1)?.role ?? 'assistant') === 'assistant'
    ? [...turns, { role: 'user', content: '(Go on.)' }]
    : turns;
}

/** A prompt's messages as the AI SDK takes them. `model` names the one whose reasoning state is sent back. */
export function wireMessages(prompt: Prompt, tools: WireTools, model: string, dialect: Dialect): SdkMessage[] {
  const sent: SdkMessage[] = prompt.system && !dialect.noSystemRole ? [{ role: 'system', content: prompt.system }] : [];
  const ids = new Map<string, string>();
  let callCount = 0;
  for (const message of takingTurns(prompt, dialect)) {
    if (message.role === 'user') sent.push({ role: 'user', content: [{ type: 'text', text: message.content }] });
    else if (message.role === 'assistant') {
      const calls = (message.calls ?? []).map((call) => {
        const id = dialect.shortIds ? `call${String(++callCount).padStart(5, '0')}` : call.id;
        ids.set(call.id, id);
        return [call.id, tools.toWire({ ...call, id })] as const;
      });
      const spoken = { text: message.content, calls, reasoning: message.reasoning };
      sent.push({ role: 'assistant', content: replayReasoning(spoken, model, dialect) });
    } else {
      const result = {
        type: 'tool-result',
        toolCallId: ids.get(message.id) ?? message.id,
        toolName: tools.name(message.tool),
        output: { type: 'text', value: message.content },
      } as const;
      // Gemini wants the results of one message's calls together.
      const last = sent.at(-1);
      if (last?.role === 'tool') last.content.push(result);
      else sent.push({ role: 'tool', content: [result] });
    }
  }
  return sent;
}
