import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { endedBy, httpReply, modelServer, toolCalls } from '../../../test/models.ts';
import { providerServer } from '../../../test/providers.ts';
import { createChatModel } from '../models.ts';
import { structured } from '../structured.ts';

const user = (content) => ({ role: 'user', content });
const messages = [user('Where is order 7?')];
const tools = [{ name: 'get_order', description: 'An order', input: { properties: { id: { type: 'string' } } } }];
const lookUp = (...ids) => toolCalls(...ids.map((id) => ({ tool: 'get_order', args: { id } })));
const after = ({ text = '', calls, reasoning }) => [
  ...messages,
  // The state is stored as JSON between requests.
  JSON.parse(JSON.stringify({ role: 'assistant', content: text, calls, reasoning })),
  ...calls.map(({ id, tool }) => ({ role: 'tool', id, tool, content: 'shipped' })),
];

async function start(settings, replies, traits) {
  const server = await providerServer(replies, traits);
  onTestFinished(server.close);
  return { ...server, model: createChatModel({ baseURL: server.origin, apiKey: 'the-key', retries: 0, ...settings }) };
}

const CARRYING_STATE = [
  ['OpenAI', { model: 'openai/gpt-5.6' }, {}],
  ['OpenAI, under a name that says nothing', { model: 'openai/ft:support' }, {}],
  ['an Azure deployment', { model: 'azure/support-prod' }, {}],
  ["Azure's dated API", { model: 'azure/support-prod', apiVersion: '2024-10-21' }, {}],
  ['a gateway to OpenAI', { model: 'support' }, {}],
  ['Anthropic', { model: 'anthropic/claude-sonnet-5' }, {}],
  ['Anthropic, told to think', { model: 'anthropic/claude-sonnet-4-5', body: { thinking: { type: 'enabled' } } }, {}],
  ['Google', { provider: 'google', model: 'gemini-3-pro' }, {}],
  ['Google, under a name that says nothing', { provider: 'google', model: 'tunedModels/support' }, {}],
  ["Gemini in OpenAI's format", { model: 'support' }, { family: 'gemini' }],
  ['OpenRouter', { model: 'openrouter/google/gemini-3-pro' }, { family: 'openrouter' }],
  ['DeepSeek', { model: 'deepseek-reasoner' }, { family: 'deepseek' }],
];

describe.each(CARRYING_STATE)('a reasoning model of %s', (_, settings, traits) => {
  const serve = (replies) => start(settings, replies, { reasons: true, ...traits });

  it('answers within a small limit, and is asked rightly from then on', async () => {
    const { model, refusals } = await serve([{ late: true }, 'Hello']);
    const schema = structured(z.object({ late: z.boolean() }));
    expect(await model.object({ system: 'Be brief.', messages, schema, maxTokens: 400 })).toEqual({ late: true });
    const usage = [];
    const refused = refusals.length;
    expect((await model.chat({ messages, maxTokens: 400, onUsage: (each) => usage.push(each) })).text).toBe('Hello');
    expect([usage.length, refusals.length]).toEqual([1, refused]);
  });

  it('gets its state back with its calls', async () => {
    const { model, requests, refusals } = await serve([{ ...lookUp('7', '8'), text: 'One moment.' }, 'Shipped.']);
    const reply = await model.chat({ messages, tools, maxTokens: 1024 });
    expect(reply.calls).toMatchObject([{ args: { id: '7' } }, { args: { id: '8' } }]);
    expect(JSON.stringify(reply.reasoning)).not.toContain('One moment');
    const refused = refusals.length;
    expect(await model.chat({ messages: after(reply), tools, maxTokens: 1024 })).toEqual({
      text: 'Shipped.',
      calls: [],
    });
    expect(requests[1].text).toContain('signed-1');
    expect(requests[1].text).toContain('One moment.');
    expect(refusals).toHaveLength(refused);
  });

  it.each([
    ['no state', undefined],
    ['the state of another model', { model: 'other', parts: [{ type: 'reasoning', text: 'private' }] }],
    ['something that is no state', [1]],
  ])('accepts a call that was made by code, with %s', async (_, reasoning) => {
    const { model, requests } = await serve(['Shipped.']);
    const calls = [{ id: `${crypto.randomUUID()}:${crypto.randomUUID()}:1`, tool: 'get_order', args: { id: '7' } }];
    expect((await model.chat({ messages: after({ calls, reasoning }), tools })).text).toBe('Shipped.');
    expect(requests[0].text).not.toContain('private');
  });

  it('goes on when its state is no longer valid', async () => {
    const { model } = await serve([lookUp('7'), 'Shipped.']);
    const reply = await model.chat({ messages, tools });
    const reasoning = JSON.parse(JSON.stringify(reply.reasoning).replaceAll('signed-1', 'damaged'));
    expect((await model.chat({ messages: after({ ...reply, reasoning }), tools })).text).toBe('Shipped.');
  });
});

describe('room for reasoning', () => {
  it('is not given to a model that does not reason, which keeps its temperature', async () => {
    const { model, requests, refusals } = await start({ model: 'azure/prod' }, () => 'Hi');
    for (const _ of [1, 2]) await model.chat({ messages, maxTokens: 400 });
    expect(requests[1].body).toMatchObject({ max_output_tokens: 400, temperature: 0, store: false });
    expect(refusals).toEqual([]);
  });

  it('is not given to a reply that is simply too long', async () => {
    const { spec, requests, close } = await modelServer([endedBy('length', 'word '.repeat(40))]);
    onTestFinished(close);
    await expect(createChatModel(spec).chat({ messages, maxTokens: 40 })).rejects.toMatchObject({ fault: 'cut-off' });
    expect(requests).toHaveLength(1);
  });

  it("is the server's own limit where that is smaller", async () => {
    const { model, requests } = await start({ model: 'qwen' }, ['Hi'], {
      family: 'deepseek',
      reasons: true,
      maxOutput: 8192,
    });
    expect((await model.chat({ messages, maxTokens: 400 })).text).toBe('Hi');
    expect(requests[0].body).not.toHaveProperty('max_tokens');
  });

  it('never passes a `maxTokens` that the operator set', async () => {
    const { model } = await start({ model: 'openai/gpt-5.6', maxTokens: 500 }, ['Hi'], { reasons: true });
    await expect(model.chat({ messages })).rejects.toThrow('Raise `maxTokens`');
  });
});

describe("a server in OpenAI's format", () => {
  it.each([{ model: 'openai/gpt-5.6' }, { model: 'azure/prod' }, { model: 'support' }])(
    'that has no Responses API calls tools with reasoning off (%j)',
    async (settings) => {
      const { model, requests } = await start(settings, [lookUp('7'), 'Hi'], { reasons: true, without: ['responses'] });
      expect((await model.chat({ messages, tools, maxTokens: 400 })).calls).toHaveLength(1);
      await model.chat({ messages, maxTokens: 400 });
      expect(requests.map(({ body }) => body.reasoning_effort)).toEqual(['none', undefined]);
    },
  );

  it('gets a `body` on the API that knows its fields', async () => {
    const seeded = await start({ model: 'openai/gpt-4o', body: { seed: 1 } }, ['Hi']);
    const effort = await start({ model: 'openai/o3', body: { reasoning_effort: 'low' } }, ['Hi'], { reasons: true });
    for (const { model } of [seeded, effort]) await model.chat({ messages });
    expect([...seeded.requests, ...effort.requests]).toMatchObject([
      { api: 'chat', body: { seed: 1 } },
      { api: 'responses', body: { reasoning: { effort: 'low' } } },
    ]);
  });

  it('keeps to the Responses API after a 404 that both APIs gave', async () => {
    const missing = httpReply(404, { error: { message: 'The API deployment for this resource does not exist.' } });
    const { model, requests } = await start({ model: 'azure/prod' }, [missing, missing, 'Hi']);
    await expect(model.chat({ messages })).rejects.toThrow('The API deployment for this resource does not exist');
    await model.chat({ messages });
    expect(requests.map(({ api }) => api)).toEqual(['responses', 'chat', 'responses']);
  });

  it("takes turns as Gemma's template demands", async () => {
    const { model, requests } = await start({ model: 'google/gemma-2-9b' }, () => 'Hi', { family: 'gemma' });
    const said = (content) => ({ role: 'assistant', content });
    await model.chat({ messages: [said('Welcome.'), user('a'), user('b'), said('c'), said(''), said('d')] });
    await model.chat({ system: 'Be brief.', messages });
    expect(requests.map(({ body }) => body.messages.map(({ content }) => content))).toEqual([
      ['(Start.)', 'Welcome.', 'a\n\nb', 'c\n\nd', '(Go on.)'],
      ['Be brief.\n\nWhere is order 7?'],
    ]);
    expect(requests[0].body.model).toBe('google/gemma-2-9b');
  });

  it("takes turns and names calls as Mistral's does", async () => {
    const { model, requests } = await start({ model: 'mistral' }, ['Hi'], { family: 'mistral' });
    const calls = [{ id: 'step:1', tool: 'get_order', args: { id: '7' } }];
    await model.chat({ system: 'Be brief.', messages: [...after({ calls }), user('Well?'), user('Hello?')], tools });
    const [, , call, result] = requests[0].body.messages;
    expect(result.tool_call_id).toBe(call.tool_calls[0].id);
  });
});

describe.each([
  { model: 'openai/gpt-4o' },
  { model: 'support' },
  { model: 'anthropic/claude-sonnet-4-5' },
  { provider: 'google', model: 'gemini-2.5-flash' },
])('the tools of %j', (settings) => {
  const declared = ({ body }) =>
    (body.tools[0].functionDeclarations ?? body.tools).map((tool) => {
      const { name, parameters, parametersJsonSchema, input_schema } = tool.function ?? tool;
      return { name, schema: parameters ?? parametersJsonSchema ?? input_schema };
    });

  it('may have any name, and arguments of any name', async () => {
    const names = [
      'devolución',
      'devolucion',
      'track.parcel',
      'track/parcel',
      '退货',
      '退款',
      '3ds',
      `${'a'.repeat(64)}b`,
      `${'a'.repeat(64)}c`,
    ];
    const input = { type: 'object', properties: { dirección: { type: 'string' } }, required: ['dirección'] };
    const odd = names.map((name) => ({ name, description: '', input }));
    const callAll = (request) =>
      toolCalls(
        ...declared(request).map(({ name, schema }) => ({ tool: name, args: { [schema.required[0]]: 'here' } })),
      );
    const { model, requests, refusals } = await start(settings, [callAll, 'Done.']);
    const reply = await model.chat({ messages, tools: odd });
    expect(reply.calls).toMatchObject(names.map((tool) => ({ tool, args: { dirección: 'here' } })));
    expect((await model.chat({ messages: after(reply), tools: odd })).text).toBe('Done.');
    expect(requests[1].text).not.toMatch(/"(devolución|dirección)\\?"/);
    expect(refusals).toEqual([]);
  });

  it('may have a union, an untyped list or an empty choice', async () => {
    const way = (kind, field) => ({
      properties: { kind: { type: 'string', const: kind }, [field]: { type: 'string' } },
      required: ['kind', field],
    });
    const input = {
      allOf: [{ $ref: '#/$defs/Common' }],
      oneOf: [way('card', 'last4'), way('bank', 'iban')],
      $defs: {
        Common: {
          properties: { tags: { type: 'array' }, note: { type: 'string', enum: ['', 'gift'] } },
          required: ['tags'],
        },
      },
    };
    const { model, requests } = await start(settings, ['Hi']);
    await model.chat({ messages, tools: [{ name: 'pay', description: 'Pays.', input }] });
    const [{ schema }] = declared(requests[0]);
    expect([Object.keys(schema.properties), schema.required]).toEqual([
      ['tags', 'note', 'kind', 'last4', 'iban'],
      ['tags', 'kind'],
    ]);
    expect(schema.properties.kind.anyOf).toHaveLength(2);
    expect(requests[0].text).toContain('Give one of these sets of arguments: kind and last4; kind and iban.');
  });
});

describe("a provider's own words", () => {
  const error = { code: 402, message: 'Your balance is too low' };
  it.each([
    ['in a list', 'support', httpReply(400, [{ error }])],
    ['under a 200', 'openrouter/a/b', httpReply(200, { error })],
    ['under a 200 from a gateway', 'support', httpReply(200, { error })],
    [
      'inside a choice',
      'openrouter/a/b',
      httpReply(200, { choices: [{ message: {}, finish_reason: 'error', error }] }),
    ],
    [
      'quoted by OpenRouter',
      'openrouter/a/b',
      httpReply(400, { error: { message: 'Provider returned error', metadata: { raw: JSON.stringify({ error }) } } }),
    ],
    ['as a detail', 'support', httpReply(422, { detail: [{ loc: ['body'], msg: error.message }] })],
    ['as plain text', 'anthropic/claude-haiku-4-5', httpReply(403, error.message)],
    ['in a field of its own', 'openai/gpt-4o', httpReply(403, { reason: error.message })],
  ])('are kept when they come %s', async (_, name, reply) => {
    const { model } = await start({ model: name }, [reply]);
    await expect(model.chat({ messages })).rejects.toMatchObject({
      fault: 'rejected',
      message: expect.stringContaining(error.message),
    });
  });

  it('under a 200 are retried as their code says', async () => {
    const busy = httpReply(200, { error: { code: 429, message: 'Rate limited' } }, { 'retry-after': '0' });
    const { model } = await start({ model: 'openrouter/a/b', retries: 1 }, [busy, 'Hi']);
    expect((await model.chat({ messages })).text).toBe('Hi');
  });
});
