import type { LanguageModelMiddleware } from 'ai';
import { followWebStream, type StreamFollower } from './results.ts';
import { type AgentOptions, type RunScope, type ScopedRecorder, Speaker } from './speaker.ts';
import { jsonText } from './texts.ts';

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
type Prompt = Call['params']['prompt'];
type Generated = Awaited<ReturnType<Call['doGenerate']>>;
type Part = Awaited<ReturnType<Call['doStream']>>['stream'] extends ReadableStream<infer Each> ? Each : never;

/** Records what is new in a prompt: the results of the tools that the model last called, and the messages since. */
function listen(recorder: ScopedRecorder, speaker: Speaker, scope: RunScope, prompt: Prompt): Prompt {
  const turn = prompt.findLastIndex(({ role }) => role === 'assistant');
  const last = prompt[turn];
  const calls = last?.role === 'assistant' ? last.content.filter((part) => part.type === 'tool-call') : [];
  return prompt.map((message, at) => {
    if (at <= turn) return message;
    if (message.role === 'user') {
      const content = message.content.map((part) => {
        return part.type === 'text' ? { ...part, text: String(speaker.hear(scope, part.text)) } : part;
      });
      return { ...message, content };
    }
    for (const part of message.role === 'tool' ? message.content : []) {
      if (part.type !== 'tool-result') continue;
      const { toolName: tool, toolCallId: id, output } = part;
      speaker.safely(() => {
        const args = jsonText(calls.find((call) => call.toolCallId === id)?.input);
        const result = jsonText('value' in output ? output.value : output);
        const failed = output.type.startsWith('error') || output.type === 'execution-denied';
        recorder.add(scope, { type: 'tool', agent: speaker.name, tool, id, args, result, failed });
      });
    }
    return message;
  });
}

/** The parts with their text replaced: the first that has text carries all of it. */
function rewritten<T>(parts: readonly T[], hasText: (part: T) => boolean, change: (part: T) => T): T[] {
  const first = parts.findIndex(hasText);
  return parts.flatMap((part, at) => (at === first ? [change(part)] : hasText(part) ? [] : [part]));
}

/** AI SDK middleware that records a model's calls as one agent's turns. */
export function agentMiddleware(
  recorder: ScopedRecorder,
  options: AgentOptions & { readonly name: string },
): LanguageModelMiddleware {
  const speaker = new Speaker(recorder, options);

  function begin(model: Call['model']) {
    const scope = recorder.scope();
    const started = performance.now();
    const called = (usage: Generated['usage'] | undefined, failed = false) => {
      speaker.safely(() => {
        const tokens = { inputTokens: usage?.inputTokens.total ?? 0, outputTokens: usage?.outputTokens.total ?? 0 };
        const about = { model: `${model.provider.split('.')[0]}/${model.modelId}`, ms: performance.now() - started };
        recorder.add(scope, { type: 'model', agent: speaker.name, ...about, ...tokens, failed });
      });
    };
    const failed = (error: unknown) => {
      called(undefined, true);
      speaker.failed(scope, error);
    };
    const rethrow = (error: unknown) => {
      failed(error);
      throw error;
    };
    const said = (text: string) => text !== '' && speaker.said(scope, text, started);
    const edited = async (text: string) => (speaker.edits ? String(await speaker.edit(scope, text)) : text);
    return { scope, called, failed, rethrow, said, edited };
  }

  return {
    specificationVersion: 'v3',

    async transformParams({ params, model }) {
      const scope = recorder.scope();
      const prompt = params.prompt.find((message) => message.role === 'system')?.content;
      speaker.join(scope, { prompt, model: model.modelId });
      return { ...params, prompt: listen(recorder, speaker, scope, params.prompt) };
    },

    async wrapGenerate({ doGenerate, model }) {
      const { called, rethrow, said, edited } = begin(model);
      const result = await Promise.resolve().then(doGenerate).catch(rethrow);
      called(result.usage);
      const draft = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      const text = await edited(draft);
      said(text);
      if (text === draft) return result;
      const content = rewritten(
        result.content,
        (part) => part.type === 'text',
        () => ({ type: 'text' as const, text }),
      );
      // The provider's raw body would still hold the draft.
      return { ...result, content, response: { ...result.response, body: undefined } };
    },

    async wrapStream({ doStream, model }) {
      const { scope, called, failed, rethrow, said, edited } = begin(model);
      const result = await Promise.resolve().then(doStream).catch(rethrow);
      const textIn = (parts: readonly Part[]) =>
        parts.map((part) => (part.type === 'text-delta' ? part.delta : '')).join('');
      const chunks = async (parts: readonly Part[]) => {
        const delta = await edited(textIn(parts));
        if (delta === textIn(parts)) return parts;
        return rewritten(
          parts.filter((part) => part.type !== 'raw'),
          (part) => part.type === 'text-delta',
          (part) => ({ ...part, delta }),
        );
      };
      const follower: StreamFollower<Part> = {
        within: (work) => recorder.within(scope, work),
        failure: failed,
        chunks(parts) {
          const fault = parts.find((part) => part.type === 'error');
          if (fault) failed(fault.error);
          else called(parts.find((part) => part.type === 'finish')?.usage);
          said(textIn(parts));
        },
      };
      return { ...result, stream: followWebStream(result.stream, follower, speaker.edits ? chunks : undefined) };
    },
  };
}
