import { createServer } from 'node:http';

const KIND = Symbol('kind of reply');

/** A reply that asks for calls, each `{ tool, args, id? }`. A plain `{ calls: [...], text? }` means the same. */
export function toolCalls(...calls) {
  return { calls };
}

/** A reply that ends for another reason than being complete: `length` or `content-filter`. */
export function endedBy(reason, text = '') {
  return { [KIND]: 'ended', reason, text };
}

/** A reply of a loopback server, exactly as given. */
export function httpReply(status, body = {}, headers = {}) {
  return { [KIND]: 'http', status, body, headers };
}

/** Whether a reply is one of `httpReply`. */
export function isHttpReply(reply) {
  return reply?.[KIND] === 'http';
}

/** Records each request and gives its reply: the next of a list, or what a function makes of the request. */
export function script(replies) {
  const requests = [];
  let callCount = 0;
  const answer = async (request) => {
    const index = requests.push(request) - 1;
    if (Array.isArray(replies) && index >= replies.length) throw new Error(`No reply ${index + 1} in the script.`);
    const entry = Array.isArray(replies) ? replies[index] : replies;
    const reply = await (typeof entry === 'function' ? entry(request, index) : entry);
    if (reply instanceof Error) throw reply;
    if (reply?.[KIND]) return { calls: [], ...reply };
    if (typeof reply === 'string') return { text: reply, calls: [], reason: 'stop' };
    if (!(reply?.calls?.length > 0 && reply.calls.every((call) => call.tool))) {
      return { text: JSON.stringify(reply) ?? '', calls: [], reason: 'stop' };
    }
    const calls = reply.calls.map(({ id = `call_${++callCount}`, tool, args = {} }) => {
      return { id, tool, args: typeof args === 'string' ? args : JSON.stringify(args) };
    });
    return { text: reply.text ?? '', calls, reason: 'tool-calls' };
  };
  return { requests, answer };
}

function textOf(content) {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((part) => part.text ?? part.output?.value ?? '').join('');
}

function requestOf(prompt, rest) {
  const all = prompt.map(({ role, content }) => ({ role, content: textOf(content) }));
  const messages = all.filter(({ role }) => role !== 'system');
  const system = all.find(({ role }) => role === 'system')?.content ?? '';
  const text = all.map(({ content }) => content).join('\n');
  return { system, messages, last: messages.at(-1)?.content ?? '', text, ...rest };
}

/**
 * An AI SDK model that plays a script: a list of replies, or `(request, index) => reply`, which may be asynchronous. A
 * reply is text, an object (sent as JSON), `toolCalls(…)`, `endedBy(…)` or an Error. `requests` holds each `{ system,
 * messages: { role, content }[], last, text, tools: names, schema, raw }`, where `text` is the whole prompt. It reports
 * no usage unless given `{ usage: { input, output } }`, so Heddle counts the tokens itself.
 */
export function scriptedModel(replies, { name = 'scripted', usage = undefined } = {}) {
  const { requests, answer } = script(replies);
  return {
    specificationVersion: 'v3',
    provider: 'test',
    modelId: name,
    supportedUrls: {},
    requests,
    async doGenerate(raw) {
      const tools = (raw.tools ?? []).map((tool) => tool.name);
      const { text, calls, reason } = await answer(
        requestOf(raw.prompt, { tools, schema: raw.responseFormat?.schema, raw }),
      );
      return {
        content: [
          ...(text ? [{ type: 'text', text }] : []),
          ...calls.map(({ id, tool, args }) => ({ type: 'tool-call', toolCallId: id, toolName: tool, input: args })),
        ],
        finishReason: { unified: reason, raw: reason },
        usage: { inputTokens: { total: usage?.input }, outputTokens: { total: usage?.output } },
        warnings: [],
      };
    },
    doStream: () => Promise.reject(new Error('A scripted model does not stream. Use modelServer.')),
  };
}

/** A model for the `guard` role that passes every draft of an open step or of guided mode, but those that match. */
export function reviewer(held = undefined) {
  return scriptedModel(({ last }) => {
    const { draft, rewording } = JSON.parse(last);
    const [problem] = (held && (draft ?? rewording).match(held)) ?? [];
    return problem ? { problem: `It says "${problem}".`, passes: false } : { problem: '', passes: true };
  });
}

/** A loopback HTTP server. `handle` gets `{ method, url, headers, text, body }` and Node's response. */
export async function loopback(handle) {
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
    const { method, url, headers } = incoming;
    const body = /json/.test(headers['content-type'] ?? '') && text ? JSON.parse(text) : undefined;
    try {
      const reply = await handle({ method, url, headers, text, body }, response);
      if (isHttpReply(reply)) send(response, reply);
    } catch (error) {
      send(response, httpReply(500, { error: { message: error.message, type: 'server_error' } }));
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.unref();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

function send(response, { status, body, headers }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

function stream(response, head, { content, tool_calls = [] }, finish_reason, usage) {
  const chunk = (rest) =>
    response.write(`data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...rest })}\n\n`);
  const delta = (change, reason = null) => chunk({ choices: [{ index: 0, delta: change, finish_reason: reason }] });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  delta({ role: 'assistant', content: '' });
  for (const word of content?.match(/\s+|\S+\s*/g) ?? []) delta({ content: word });
  for (const [index, call] of tool_calls.entries()) {
    delta({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] });
    delta({ tool_calls: [{ index, function: { arguments: call.function.arguments } }] });
  }
  delta({}, finish_reason);
  if (usage) chunk({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

/**
 * An OpenAI-compatible server on loopback that plays a script as `scriptedModel` does, and streams when asked to. An
 * Error is a 500, and `httpReply(…)` is sent as given. Requests also have `url`, `headers` and `body`. Gives `{ url,
 * spec, requests, close }`: `url` ends in `/v1`, and `spec` is the value for `model` or `--model`.
 */
export async function modelServer(replies, { name = 'scripted', usage = { input: 10, output: 5 } } = {}) {
  const { requests, answer } = script(replies);
  const { origin, close } = await loopback(async ({ method, url, headers, body }, response) => {
    const path = url.split('?')[0];
    if (method === 'GET' && path.endsWith('/models')) {
      return httpReply(200, { object: 'list', data: [{ id: name, object: 'model' }] });
    }
    if (!path.endsWith('/chat/completions')) return httpReply(404, { error: { message: `No route ${path}` } });
    const tools = (body.tools ?? []).map((tool) => tool.function.name);
    const schema = body.response_format?.json_schema?.schema;
    const reply = await answer(requestOf(body.messages, { tools, schema, url, headers, body }));
    if (isHttpReply(reply)) return reply;
    const calls = reply.calls.map(({ id, tool, args }) => {
      return { id, type: 'function', function: { name: tool, arguments: args } };
    });
    const message = { role: 'assistant', content: reply.text || null, ...(calls.length > 0 && { tool_calls: calls }) };
    const head = { id: `chatcmpl-${requests.length}`, created: 1, model: body.model };
    const finish_reason = reply.reason.replace('-', '_');
    const counts = usage
      ? { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output }
      : undefined;
    if (body.stream)
      return stream(response, head, message, finish_reason, body.stream_options?.include_usage && counts);
    const choices = [{ index: 0, message, finish_reason }];
    return httpReply(200, { ...head, object: 'chat.completion', choices, usage: counts });
  });
  return { url: `${origin}/v1`, origin, spec: `${origin}/v1#${name}`, requests, close };
}
