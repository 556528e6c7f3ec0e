import { createOpenAI } from '@ai-sdk/openai';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { guard } from 'heddle';
import { describe, expect, it, onTestFinished } from 'vitest';
import { httpReply, loopback, modelServer, toolCalls } from '../../../test/models.ts';
import { providerServer } from '../../../test/providers.ts';
import { served } from '../../../test/server.ts';
import { loadRecording } from '../../monitor/runs.ts';
import { runtimeOf } from '../../runtime/heddle.ts';

const CLERK = '/v1/runs/r1/agents/clerk';
const CARD = 'Your card is 4111 1111 1111 1111.';
const tools = { add: { inputSchema: jsonSchema({ type: 'object' }), execute: () => 3 } };
const adding = () => [toolCalls({ tool: 'add', args: { a: 1 } }), 'It is 3.'];

async function proxyTo(upstream, config = {}) {
  onTestFinished(upstream.close);
  const { url, key, call, heddle } = await served({ model: `${upstream.origin}/v1#small`, ...config });
  const entries = async (...types) => {
    await call('POST', '/v1/runs/r1/end');
    return (await loadRecording(runtimeOf(heddle).store, 'r1')).entries.filter(({ type }) => types.includes(type));
  };
  return {
    call,
    entries,
    model: createOpenAI({ baseURL: url + CLERK, apiKey: key }).responses('small'),
    ask: (rest = {}) =>
      call('POST', `${CLERK}/responses`, {
        body: { model: 'small', input: [{ role: 'user', content: 'Hello.' }], ...rest },
      }),
  };
}

const said = (text) => ({ type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text }] });
const stream = (...events) =>
  loopback((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
const streamOf = (text) => [
  { type: 'response.output_text.delta', delta: text },
  { type: 'response.completed', response: { id: 'r', output: [said(text)] } },
];

const ADDED = [
  { type: 'input', text: 'Add.' },
  { type: 'tool', agent: 'clerk', tool: 'add', args: '{"a":1}', result: '3' },
  { type: 'output', text: 'It is 3.' },
];

describe('the Responses API', () => {
  it('is forwarded to a server that has it, and recorded', async () => {
    const upstream = await providerServer(adding());
    const { model, entries } = await proxyTo(upstream);
    const { text } = await generateText({ model, system: 'Count.', prompt: 'Add.', tools, stopWhen: stepCountIs(2) });
    expect([text, ...upstream.requests.map(({ api }) => api)]).toEqual(['It is 3.', 'responses', 'responses']);
    expect(await entries('input', 'tool', 'output')).toMatchObject(ADDED);
    expect((await entries('agent', 'model')).slice(0, 2)).toMatchObject([{ prompt: 'Count.' }, { inputTokens: 10 }]);
  });

  it('is put in the terms of Chat Completions for a server that lacks it, and can then still stream', async () => {
    const upstream = await modelServer(adding());
    const { model, entries, ask } = await proxyTo(upstream);
    const providerOptions = { openai: { store: false } };
    const result = streamText({ model, prompt: 'Add.', tools, stopWhen: stepCountIs(2), providerOptions });
    expect(await result.text).toBe('It is 3.');
    expect(upstream.requests[1].body.messages).toMatchObject([
      { role: 'user', content: 'Add.' },
      { role: 'assistant', tool_calls: [{ id: 'call_1', function: { name: 'add', arguments: '{"a":1}' } }] },
      { role: 'tool', tool_call_id: 'call_1', content: '3' },
    ]);
    expect(await entries('input', 'tool', 'output')).toMatchObject(ADDED);
    expect((await ask({ tools: [{ type: 'web_search' }] })).body.error.message).toContain('leave out `web_search`');
  });

  it('passes a stream on as it is, and records its last event', async () => {
    const { ask, entries } = await proxyTo(await stream(...streamOf('Hi')));
    expect((await ask({ stream: true })).body).toMatch(/^event: response.output_text.delta\ndata: .*"Hi"/);
    expect(await entries('output', 'error')).toMatchObject([{ type: 'output', text: 'Hi' }]);
  });

  it('leaves what a guard removes in no event, reasoning or copy of the text', async () => {
    const guards = [guard.cards()];
    const reasoning = { type: 'reasoning', summary: [{ type: 'summary_text', text: CARD }] };
    const whole = httpReply(200, { id: 'r', output: [reasoning, said(CARD)], output_text: CARD });
    for (const upstream of [await stream(...streamOf(CARD)), await loopback(() => whole)]) {
      const body = JSON.stringify((await (await proxyTo(upstream, { guards })).ask()).body);
      expect([body.includes('4111'), body.includes('Your card is [redacted].')]).toEqual([false, true]);
    }
  });

  it('gives the fallback for a reply that is blocked, with none of its calls', async () => {
    const proxy = { guards: [guard.cards({ action: 'block' })], fallback: 'I cannot say.' };
    const upstream = await providerServer([{ text: CARD, ...toolCalls({ tool: 'pay' }) }]);
    const { ask } = await proxyTo(upstream, { monitor: { proxy } });
    expect((await ask()).body.output).toMatchObject([{ content: [{ text: 'I cannot say.' }] }]);
  });

  it.each([
    ['ends too soon', streamOf(CARD).slice(0, 1), 'did not send a whole response'],
    [
      'fails',
      [{ type: 'response.failed', response: { output: [], error: { message: 'No capacity' } } }],
      'No capacity',
    ],
  ])('delivers nothing of a guarded stream that %s', async (_, events, message) => {
    const { ask } = await proxyTo(await stream(...events), { guards: [guard.cards()] });
    expect(await ask()).toMatchObject({ status: 502, body: { error: { message: expect.stringContaining(message) } } });
  });

  it('refuses a reply in the background, which no guard would see', async () => {
    const { ask } = await proxyTo(await providerServer([]));
    expect((await ask({ background: true })).body.error.message).toContain('in the background');
  });
});

it('forwards embeddings, and describes one model', async () => {
  const { call } = await proxyTo(await loopback(({ url, body }) => httpReply(200, { data: [{ url, ...body }] })));
  const embed = (model) => call('POST', `${CLERK}/embeddings`, { body: { model, input: 'Hi' } });
  expect((await embed('small')).body.data).toEqual([{ url: '/v1/embeddings', model: 'small', input: 'Hi' }]);
  expect((await call('GET', '/v1/models/small')).body).toMatchObject({ id: 'small', object: 'model' });
  for (const { status, body } of [await embed('ada'), await call('GET', '/v1/models/openai%2Fada')])
    expect([status, body.error.message]).toEqual([404, expect.stringContaining('`monitor.proxy.models`')]);
});
