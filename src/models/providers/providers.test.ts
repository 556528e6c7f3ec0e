import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { httpReply, loopback, modelServer, toolCalls } from '../../../test/models.ts';
import { providerServer } from '../../../test/providers.ts';
import { createChatModel, endpointOf } from '../models.ts';
import { structured } from '../structured.ts';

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
    if (/^(OPENAI|ANTHROPIC|AZURE|GOOGLE|GEMINI|OPENROUTER|HEDDLE_MODEL)_/.test(name)) vi.stubEnv(name, undefined);
  }
});
afterEach(() => vi.unstubAllEnvs());

async function serve(replies) {
  const server = await modelServer(replies);
  onTestFinished(server.close);
  return server;
}

describe.each([
  ['openai/gpt-4o-mini', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', '/v1/responses', 'authorization'],
  ['openrouter/meta/llama:free', 'OPENROUTER_BASE_URL', 'OPENROUTER_API_KEY', '/v1/chat/completions', 'authorization'],
  ['azure/prod', 'AZURE_OPENAI_ENDPOINT', 'AZURE_API_KEY', '/openai/v1/responses', 'api-key'],
  [
    'google/gemini-2.5-flash',
    'GOOGLE_GEMINI_BASE_URL',
    'GEMINI_API_KEY',
    '/v1beta/models/gemini-2.5-flash:generateContent',
    'x-goog-api-key',
  ],
])('%s', (spec, address, key, url, header) => {
  const start = async (replies) => {
    const server = await providerServer(replies);
    onTestFinished(server.close);
    vi.stubEnv(address, server.origin);
    vi.stubEnv(key, 'the-key\n');
    return server;
  };

  it('asks for a call, and answers from its result', async () => {
    const { requests, refusals } = await start([
      toolCalls({ tool: 'get_order', args: { id: '7' } }),
      'It has shipped.',
    ]);
    const onUsage = vi.fn();
    const { calls } = await createChatModel(spec, {}, 'fulfil').chat({ system: 'Be brief.', messages, tools, onUsage });
    expect(calls).toEqual([{ id: expect.any(String), tool: 'get_order', args: { id: '7' } }]);
    expect(onUsage.mock.calls).toEqual([
      [{ role: 'fulfil', model: spec, inputTokens: 10, outputTokens: 5, ms: expect.any(Number) }],
    ]);
    expect(await createChatModel(spec).chat({ messages: history(calls), tools })).toEqual({
      text: 'It has shipped.',
      calls: [],
    });
    expect(requests[0]).toMatchObject({ url, headers: { [header]: expect.stringMatching(/^(Bearer )?the-key$/) } });
    for (const part of ['Be brief.', '"get_order"', '"temperature":0']) expect(requests[0].text).toContain(part);
    expect(requests[1].text).toContain('"shipped"');
    expect(refusals).toEqual([]);
  });

  it('is sent a strict schema where there can be one', async () => {
    const { requests } = await start([{ late: true, note: null }, { a: 1 }]);
    expect(await createChatModel(spec).object({ messages, schema })).toEqual({ late: true });
    await createChatModel(spec).object({ messages, schema: structured(z.record(z.string(), z.number())) });
    expect(requests[0].text).toContain('"required":["late","note"]');
    const strict = requests.map(({ body }) => (body.text?.format ?? body.response_format?.json_schema)?.strict);
    expect(strict).toEqual(spec.startsWith('google') ? [undefined, undefined] : [true, false]);
  });

  it('can refuse', async () => {
    const refusal = 'I cannot help with that.';
    const message = { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'refusal', refusal }] };
    const replies = {
      responses: { id: 'resp_1', output: [message], usage: { input_tokens: 1, output_tokens: 1 } },
      chat: { choices: [{ index: 0, message: { role: 'assistant', content: null, refusal }, finish_reason: 'stop' }] },
      gemini: { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } },
    };
    await start(({ api }) => httpReply(200, replies[api]));
    await expect(createChatModel(spec).chat({ messages })).rejects.toMatchObject({ fault: 'refused' });
  });

  it('has an address for forwarded chat completions', async () => {
    const { origin } = await start([]);
    const path = { azure: '/openai/v1', google: '/v1beta/openai' }[spec.split('/')[0]] ?? '/v1';
    expect(endpointOf(spec)).toMatchObject({
      url: `${origin}${path}/chat/completions`,
      model: spec.replace(/^\w+\//, ''),
    });
  });
});

it('has OpenAI keep nothing, and leaves optional arguments optional', async () => {
  const { origin, requests, close } = await providerServer(['Hi']);
  onTestFinished(close);
  await createChatModel({ model: 'openai/gpt-4o', baseURL: origin }).chat({ messages, tools });
  expect(requests[0].body).toMatchObject({ store: false, tools: [{ strict: false }] });
  expect(requests[0].headers).not.toHaveProperty('authorization');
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
