import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { httpReply, loopback, modelServer, toolCalls } from '../../test/models.ts';
import { createChatModel, endpointOf } from './models.ts';
import { structured } from './structured.ts';

const messages = [{ role: 'user', content: 'Where is order 7?' }];
const tools = [{ name: 'get_order', description: 'An order', input: { properties: { id: { type: 'string' } } } }];
const schema = structured(z.object({ late: z.boolean(), note: z.string().optional() }));
const history = (calls) => [
  ...messages,
  { role: 'assistant', content: '', calls },
  { role: 'tool', id: calls[0].id, tool: 'get_order', content: 'shipped' },
];

beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (/^(OPENAI|ANTHROPIC|AZURE|OPENROUTER|HEDDLE_MODEL)_/.test(name)) vi.stubEnv(name, undefined);
  }
});
afterEach(() => vi.unstubAllEnvs());

async function serve(replies) {
  const server = await modelServer(replies);
  onTestFinished(server.close);
  return server;
}

describe.each([
  ['openai/gpt-4o-mini', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', '/v1/chat/completions'],
  ['openrouter/meta/llama:free', 'OPENROUTER_BASE_URL', 'OPENROUTER_API_KEY', '/v1/chat/completions'],
  ['azure/prod', 'AZURE_OPENAI_ENDPOINT', 'AZURE_API_KEY', '/openai/v1/chat/completions'],
])('%s', (spec, address, key, url) => {
  const headers = spec.startsWith('azure') ? { 'api-key': 'the-key' } : { authorization: 'Bearer the-key' };
  const model = spec.slice(spec.indexOf('/') + 1);
  const start = async (replies) => {
    const server = await serve(replies);
    vi.stubEnv(address, server.origin);
    vi.stubEnv(key, 'the-key\n');
    return server;
  };

  it('asks for a call, and answers from its result', async () => {
    const { requests, origin } = await start([toolCalls({ tool: 'get_order', args: { id: '7' } }), 'It has shipped.']);
    const onUsage = vi.fn();
    const { calls } = await createChatModel(spec, {}, 'fulfil').chat({ system: 'Be brief.', messages, tools, onUsage });
    expect(calls).toEqual([{ id: 'call_1', tool: 'get_order', args: { id: '7' } }]);
    expect(onUsage.mock.calls).toEqual([
      [{ role: 'fulfil', model: spec, inputTokens: 10, outputTokens: 5, ms: expect.any(Number) }],
    ]);
    expect(await createChatModel(spec).chat({ messages: history(calls), tools })).toEqual({
      text: 'It has shipped.',
      calls: [],
    });
    expect(requests[0]).toMatchObject({
      url,
      headers,
      system: 'Be brief.',
      tools: ['get_order'],
      body: { model, temperature: 0 },
    });
    expect(requests[1].body.messages.slice(1)).toMatchObject([
      { tool_calls: [{ id: 'call_1', function: { name: 'get_order', arguments: '{"id":"7"}' } }] },
      { role: 'tool', tool_call_id: 'call_1', content: 'shipped' },
    ]);
    expect(endpointOf(spec)).toMatchObject({ url: origin + url, headers, model });
  });

  it('is sent a strict schema where there can be one', async () => {
    const { requests } = await start([{ late: true, note: null }, { a: 1 }]);
    expect(await createChatModel(spec).object({ messages, schema })).toEqual({ late: true });
    await createChatModel(spec).object({ messages, schema: structured(z.record(z.string(), z.number())) });
    expect(requests.map(({ body }) => body.response_format.json_schema)).toMatchObject([
      { name: 'reply', strict: true, schema: { required: ['late', 'note'], additionalProperties: false } },
      { strict: false },
    ]);
  });

  it('can refuse', async () => {
    const message = { role: 'assistant', content: null, refusal: 'I cannot help with that.' };
    await start([httpReply(200, { choices: [{ index: 0, message, finish_reason: 'stop' }] })]);
    await expect(createChatModel(spec).chat({ messages })).rejects.toMatchObject({ fault: 'refused' });
  });
});

it('reaches an Azure deployment by its dated API', async () => {
  const { origin, requests } = await serve(['Hi']);
  const spec = { model: 'azure/prod', baseURL: `${origin}/`, apiKey: 'k', apiVersion: '2024-10-21' };
  await createChatModel(spec).chat({ messages });
  expect(requests[0].url).toBe('/openai/deployments/prod/chat/completions?api-version=2024-10-21');
  expect(endpointOf(spec).url).toBe(origin + requests[0].url);
});

it("reaches a compatible server by its address, and offers it no provider's key", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-for-openai-only');
  const { url, requests } = await serve(() => 'Hi');
  await createChatModel(`${url}#openai/gpt-oss:20b?maxTokens=50`).chat({ messages });
  await createChatModel({ model: 'org/llama', baseURL: `${url}?team=a`, body: { seed: 1, temperature: null } }).chat({
    messages,
  });
  expect(requests).toMatchObject([
    { body: { model: 'openai/gpt-oss:20b', max_tokens: 50 } },
    { url: '/v1/chat/completions?team=a', body: { model: 'org/llama', seed: 1 } },
  ]);
  expect(requests[1].body).not.toHaveProperty('temperature');
  expect(JSON.stringify(requests)).not.toContain('sk-for-openai-only');
});

it('follows no redirect', async () => {
  const other = await serve(['Hi']);
  const { spec } = await serve([httpReply(307, '', { location: `${other.url}/chat/completions` })]);
  await expect(createChatModel(spec).chat({ messages })).rejects.toThrow('Redirects are not followed');
  expect(other.requests).toEqual([]);
});

it('names the variable of a key that is missing', () => {
  expect(() => endpointOf('openai/gpt-4o')).toThrow('Set OPENAI_API_KEY');
});

describe('anthropic', () => {
  const reply = (content, stop_reason) =>
    httpReply(200, {
      type: 'message',
      id: 'msg_1',
      role: 'assistant',
      content,
      stop_reason,
      usage: { input_tokens: 12, output_tokens: 3 },
    });
  const start = async (name, ...replies) => {
    const requests = [];
    const { origin, close } = await loopback((request) => replies[requests.push(request) - 1]);
    onTestFinished(close);
    return { requests, model: createChatModel({ model: `anthropic/${name}`, baseURL: origin, apiKey: 'the-key' }) };
  };

  it('asks for a call after being overloaded, and answers from its result', async () => {
    const { model, requests } = await start(
      'claude-sonnet-4-5',
      httpReply(
        529,
        { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
        { 'retry-after': '0' },
      ),
      reply([{ type: 'tool_use', id: 'toolu_1', name: 'get_order', input: { id: '7' } }], 'tool_use'),
      reply([{ type: 'text', text: 'It has shipped.' }], 'end_turn'),
    );
    const onUsage = vi.fn();
    const { calls } = await model.chat({ system: 'Be brief.', messages, tools, onUsage });
    expect(calls).toEqual([{ id: 'toolu_1', tool: 'get_order', args: { id: '7' } }]);
    expect(onUsage.mock.lastCall[0]).toMatchObject({ inputTokens: 12, outputTokens: 3 });
    expect((await model.chat({ messages: history(calls), tools })).text).toBe('It has shipped.');
    expect(requests[1]).toMatchObject({
      url: '/v1/messages',
      headers: { 'x-api-key': 'the-key', 'anthropic-version': '2023-06-01' },
      body: { system: [{ text: 'Be brief.' }], tools: [{ name: 'get_order', input_schema: { type: 'object' } }] },
    });
    expect(requests[2].body.messages[2].content).toMatchObject([{ type: 'tool_result', tool_use_id: 'toolu_1' }]);
  });

  it.each([
    ['claude-sonnet-4-5', reply([{ type: 'text', text: '{"late":true,"note":null}' }], 'end_turn')],
    [
      'claude-3-haiku-20240307',
      reply([{ type: 'tool_use', id: 't', name: 'json', input: { late: true } }], 'tool_use'),
    ],
  ])('gives an object from %s', async (name, answer) => {
    const { model, requests } = await start(name, answer);
    expect(await model.object({ messages, schema })).toEqual({ late: true });
    expect(requests[0].text).toContain('"required":["late","note"]');
  });

  it.each([
    ['refusal', 'refused'],
    ['max_tokens', 'cut-off'],
  ])('stops for %s', async (reason, fault) => {
    const { model } = await start('claude-sonnet-4-5', reply([{ type: 'text', text: 'Well' }], reason));
    await expect(model.chat({ messages })).rejects.toMatchObject({ fault });
  });
});
