import { randomBytes } from 'node:crypto';
import { isObject } from '../../json.ts';
import type { HostedEntry } from '../../models/spec.ts';
import { jsonText } from '../../monitor/texts.ts';
import { CHAT } from './chat.ts';
import { replyIn } from './relay.ts';
import {
  type Item,
  itemsOf,
  type ModelResponse,
  messageOf,
  RESPONSES,
  type ResponseRequest,
  textItem,
} from './responses.ts';
import { type Answer, bodyOf, type Upstream } from './upstream.ts';
import { type Completion, type Message, ProxyError, wordsIn } from './wire.ts';

/** The settings that both APIs call by one name. */
const SHARED = ['temperature', 'top_p', 'user'];
const PARTS = ['input_text', 'output_text', 'text', 'refusal', 'input_image'];

/** What a server answers for a path that it does not have. */
const NO_SUCH_PATH = [404, 405, 501];

const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString('hex')}`;

/** What a request asks for that Chat Completions cannot give, if anything. */
function beyondChat(request: ResponseRequest): string | undefined {
  const field = ['previous_response_id', 'conversation', 'prompt'].find((name) => request[name]);
  const items = itemsOf(request);
  const tool = request.tools?.find(({ type }) => type !== 'function');
  const item = items.find((each) => each.type !== 'reasoning' && !messageOf(each));
  const part = items
    .flatMap(({ content, type }) => (Array.isArray(content) && type !== 'reasoning' ? content : []))
    .find(({ type, file_id }) => file_id || !PARTS.includes(type ?? ''));
  return field ?? tool?.type ?? (item && (item.type ?? 'item_reference')) ?? part?.type ?? undefined;
}

function contentOf({ content }: Message): Message['content'] {
  if (!Array.isArray(content)) return content;
  const parts = content.map(({ type, text, refusal, image_url: url, detail }) => {
    return type === 'input_image'
      ? { type: 'image_url', image_url: { url, detail } }
      : { type: 'text', text: text ?? refusal };
  });
  return parts.every(({ type }) => type === 'text') ? wordsIn({ content: parts }) : parts;
}

/** A chat has the words and the calls of one reply in one message. */
function chatOf(request: ResponseRequest): Message[] {
  const messages: Message[] = request.instructions ? [{ role: 'system', content: request.instructions }] : [];
  for (const message of itemsOf(request).map(messageOf)) {
    if (!message) continue;
    const last = messages.at(-1);
    const role = message.role === 'developer' ? 'system' : message.role;
    if (message.tool_calls && last?.role === 'assistant')
      last.tool_calls = [...(last.tool_calls ?? []), ...message.tool_calls];
    else messages.push({ ...message, role, content: contentOf(message) });
  }
  return messages;
}

/** The request for a chat completion that asks the same. It never asks for a stream. */
function asChatRequest(request: ResponseRequest): object {
  const { tools, tool_choice: choice, text, reasoning } = request;
  const { type, ...json_schema } = isObject(text) && isObject(text.format) ? text.format : { type: 'text' };
  return {
    messages: chatOf(request),
    ...Object.fromEntries(SHARED.map((name) => [name, request[name] ?? undefined])),
    max_tokens: request.max_output_tokens ?? undefined,
    reasoning_effort: (isObject(reasoning) && reasoning.effort) || undefined,
    ...(type !== 'text' && { response_format: type === 'json_schema' ? { type, json_schema } : { type } }),
    ...(tools?.length && {
      tools: tools.map(({ type, ...declared }) => ({ type, function: declared })),
      tool_choice: isObject(choice) ? { type: 'function', function: { name: choice.name } } : (choice ?? undefined),
      parallel_tool_calls: request.parallel_tool_calls ?? undefined,
    }),
  };
}

/** A chat completion as the response to this request. */
function asResponse({ choices, usage }: Completion, request: ResponseRequest): ModelResponse {
  const message = choices?.[0]?.message ?? {};
  const ending = choices?.[0]?.finish_reason;
  const reason = ending === 'length' ? 'max_output_tokens' : ending === 'content_filter' ? ending : undefined;
  const words = wordsIn(message);
  const refusal = typeof message.refusal === 'string' && message.refusal;
  const calls = (message.tool_calls ?? []).map(({ id, function: called }): Item => {
    const about = { call_id: id || newId('call'), name: called?.name, arguments: jsonText(called?.arguments ?? {}) };
    return { type: 'function_call', id: newId('fc'), status: 'completed', ...about };
  });
  const [input_tokens, output_tokens] = [usage?.prompt_tokens ?? 0, usage?.completion_tokens ?? 0];
  return {
    id: newId('resp'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: request.model,
    status: reason ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: reason ? { reason } : null,
    output: [
      ...(words === '' ? [] : [textItem(newId('msg'), words)]),
      ...(refusal ? [{ ...textItem(newId('msg'), ''), content: [{ type: 'refusal', refusal }] }] : []),
      ...calls,
    ],
    tools: request.tools ?? [],
    tool_choice: request.tool_choice ?? 'auto',
    parallel_tool_calls: request.parallel_tool_calls ?? true,
    store: false,
    usage: {
      input_tokens,
      output_tokens,
      total_tokens: input_tokens + output_tokens,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  };
}

async function* onePiece(body: string): AsyncGenerator<string, void> {
  yield body;
}

/** Sends requests to the Responses API. A server that turns out not to have it is asked for chat completions. */
export function responder(upstream: Upstream) {
  const chatOnly = new WeakSet<HostedEntry>();

  async function translated(model: HostedEntry, request: ResponseRequest, signal: AbortSignal): Promise<Answer> {
    const answer = await upstream.send(model, 'chat/completions', asChatRequest(request), signal);
    const response = asResponse(replyIn(CHAT, await bodyOf(answer), answer.streams, model.name), request);
    chatOnly.add(model);
    const streams = request.stream === true;
    const body = streams ? RESPONSES.streamOf(response) : JSON.stringify(response);
    return { streams, headers: answer.headers, pieces: onePiece(body) };
  }

  return async (model: HostedEntry, request: ResponseRequest, signal: AbortSignal): Promise<Answer> => {
    const beyond = beyondChat(request);
    if (beyond === undefined && chatOnly.has(model)) return translated(model, request, signal);
    try {
      return await upstream.send(model, 'responses', request, signal);
    } catch (error) {
      if (!(error instanceof ProxyError) || !NO_SUCH_PATH.includes(error.status)) throw error;
      if (beyond === undefined) return translated(model, request, signal);
      const advice = `If the server of ${model.name} has no Responses API, leave out \`${beyond.slice(0, 100)}\`, which Chat Completions cannot give.`;
      throw new ProxyError(error.status, `${error.message} ${advice}`, error.fields);
    }
  };
}
