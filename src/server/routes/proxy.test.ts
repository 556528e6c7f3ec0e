import { once } from 'node:events';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { streamText } from 'ai';
import { guard } from 'heddle';
import { indicatorsOf } from 'heddle/monitor';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { httpReply, loopback, modelServer, toolCalls } from '../../../test/models.ts';
import { gate, project } from '../../../test/project.ts';
import { serve, served } from '../../../test/server.ts';
import { loadRecording } from '../../monitor/runs.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { assemble } from '../proxy/chat.ts';

const UPSTREAM_KEY = 'the-key-of-the-model-server';
const CODER = '/v1/runs/r1/agents/coder';
const CARD = 'Your card is 4111 1111 1111 1111.';
const user = (content, name?) => ({ role: 'user', content, name });
const event = (delta, finish_reason?) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

async function proxyTo(upstream, config = {}, settings = {}) {
  onTestFinished(upstream.close);
  const model = { model: 'small', baseURL: `${upstream.origin}/v1`, apiKey: UPSTREAM_KEY, ...settings };
  const site = await served({ model, ...config });
  const { store } = runtimeOf(site.heddle);
  const bodyOf = (rest) => ({ model: 'small', messages: [user('Add two numbers.')], ...rest });
  const ask = (rest = {}, base = CODER, options = {}) =>
    site.call('POST', `${base}/chat/completions`, { body: bodyOf(rest), ...options });
  const open = (rest, signal?) => {
    const sending = { method: 'POST', headers: { authorization: `Bearer ${site.key}` }, signal };
    return fetch(`${site.url}${CODER}/chat/completions`, { ...sending, body: JSON.stringify(bodyOf(rest)) });
  };
  const recorded = async (run = 'r1') => {
    await site.call('POST', `/v1/runs/${encodeURIComponent(run)}/end`);
    return loadRecording(store, run);
  };
  const entries = async (...types) => (await recorded()).entries.filter(({ type }) => types.includes(type));
  return { ...site, store, ask, open, recorded, entries, requests: upstream.requests };
}

const proxied = async (replies, ...rest) => proxyTo(await modelServer(replies), ...rest);
const streaming = (write) =>
  loopback((_, response) => write(response.writeHead(200, { 'content-type': 'text/event-stream' })));

describe('forwarding', () => {
  it("sends a request on whole with the model's key, and none of the client's headers", async () => {
    const { ask, requests, key } = await proxied(['Done.'], {}, { body: { seed: 7, user: null } });
    const extra = { tools: [{ type: 'function', function: { name: 'add' } }], top_k: 3 };
    const { body } = await ask({ ...extra, user: 'u1' }, CODER, { headers: { cookie: 'a=b' } });
    expect(body.choices[0].message.content).toBe('Done.');
    expect(requests[0].body).toEqual({ model: 'small', messages: [user('Add two numbers.')], ...extra, seed: 7 });
    expect(requests[0].headers.authorization).toBe(`Bearer ${UPSTREAM_KEY}`);
    expect(JSON.stringify(requests[0].headers)).not.toMatch(new RegExp(`${key}|cookie`));
  });

  it('serves only the configured models, under their own names and those given to them', async () => {
    const other = await modelServer(['From the other.'], { name: 'large' });
    onTestFinished(other.close);
    const { ask, call, requests } = await proxied([], { monitor: { proxy: { models: { 'gpt-4': other.spec } } } });
    expect((await call('GET', `${CODER}/models`)).body.data.map(({ id }) => id)).toEqual(['gpt-4', 'small']);
    expect((await ask({ model: 'gpt-4' })).status).toBe(200);
    for (const model of ['smal', 'constructor', other.spec]) {
      expect(await ask({ model })).toMatchObject({ status: 404, body: { error: { code: 'model_not_found' } } });
    }
    expect((await ask({}, CODER, { key: null })).status).toBe(401);
    expect([requests, other.requests.map(({ body }) => body.model)]).toEqual([[], ['large']]);
  });

  it("streams text and tool calls to the AI SDK's client", async () => {
    const { url, key, entries } = await proxied([
      { text: 'Let me add.', ...toolCalls({ tool: 'add', args: { a: 1 } }) },
    ]);
    const provider = createOpenAICompatible({ name: 'heddle', baseURL: url + CODER, apiKey: key, includeUsage: true });
    const result = streamText({ model: provider('small'), prompt: 'Add.' });
    expect(await result.text).toBe('Let me add.');
    expect(await result.toolCalls).toMatchObject([{ toolName: 'add', input: { a: 1 } }]);
    expect(await entries('model', 'output')).toMatchObject([{ inputTokens: 10 }, { text: 'Let me add.' }]);
  });

  it('passes a stream on before it has ended, and drops the model when the client leaves', async () => {
    const dropped = gate();
    const { open, entries } = await proxyTo(
      await streaming((out) => out.on('close', dropped.open).write(event({ content: 'Hi' }))),
    );
    const reader = (await open({ stream: true })).body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toBe(event({ content: 'Hi' }));
    await reader.cancel();
    await dropped.opened;
    expect(await entries('output', 'error')).toMatchObject([{ text: expect.stringContaining('client left') }]);
  });

  it('records a reply at its last event, though the connection stays open', async () => {
    const stream = `${event({ content: 'Hi' }, 'stop')}data: [DONE]\n\n`;
    const { open, entries } = await proxyTo(await streaming((out) => out.write(stream)));
    const reader = (await open({ stream: true })).body.getReader();
    await reader.read();
    expect(await entries('output', 'error')).toMatchObject([{ type: 'output', text: 'Hi' }]);
    await reader.cancel();
  });

  it('drops the model when the client leaves before any reply', async () => {
    const arrived = gate();
    const { open } = await proxyTo(await loopback((_, response) => arrived.open(response)));
    const leaving = new AbortController();
    const asking = open({}, leaving.signal).catch((error) => error.name);
    const response = await arrived.opened;
    leaving.abort();
    await once(response, 'close');
    expect([await asking, response.writableEnded]).toEqual(['AbortError', false]);
  });
});

describe("a model's failure", () => {
  it.each([
    [httpReply(429, { error: { message: 'Slow down', code: 'rate' } }), 429, 'Slow down'],
    [httpReply(422, { detail: 'Bad field' }), 422, 'Bad field'],
    [httpReply(400, { error: `Not for ${UPSTREAM_KEY}` }), 400, 'Not for [redacted]'],
    [httpReply(401, { error: { message: 'Wrong key: the-k***rver' } }), 401, 'refused the key that Heddle has'],
    [httpReply(503, '<html>Down</html>'), 503, 'answered 503'],
    [httpReply(307, '', { location: '/v2/chat/completions' }), 502, 'answered 307'],
    [httpReply(200, '<html>Welcome</html>'), 502, 'did not send a whole chat completion'],
    [httpReply(200, { error: { message: 'No capacity' } }), 502, 'No capacity'],
  ])("comes in OpenAI's shape: %#", async (reply, status, message) => {
    const { ask, requests } = await proxied([reply]);
    expect(await ask()).toMatchObject({ status, body: { error: { message: expect.stringContaining(message) } } });
    expect(requests).toHaveLength(1);
  });

  it('keeps its advice on when to retry, and the retry tells the agent nothing twice', async () => {
    const { ask, entries } = await proxied([
      httpReply(429, {}, { 'retry-after': '3', 'openai-project': 'p' }),
      'Done.',
    ]);
    const { headers } = await ask();
    expect([headers.get('retry-after'), headers.get('openai-project')]).toEqual(['3', null]);
    await ask();
    expect((await entries('input', 'error', 'output')).map(({ type }) => type)).toEqual(['input', 'error', 'output']);
  });

  it('is a 504 after silence, and a 502 once its server is gone', async () => {
    const silent = await loopback(() => {});
    const { ask } = await proxyTo(silent, {}, { timeout: 50 });
    expect((await ask()).status).toBe(504);
    await silent.close();
    const { status, body } = await ask();
    expect([status, JSON.stringify(body).includes('127.0.0.1')]).toEqual([502, false]);
  });

  it('ends a stream with an error event', async () => {
    const { ask } = await proxyTo(await streaming((out) => out.write(event({ content: 'Hi' }), () => out.destroy())));
    expect((await ask({ stream: true })).body).toMatch(/"Hi".*\ndata: \{"error":.*upstream_unreachable/s);
  });
});

describe('recording', () => {
  it('takes names from the URL, else from headers, else from the system prompt', async () => {
    const { ask, recorded } = await proxied(() => 'Done.');
    const headers = { 'x-heddle-run': 'd%C3%ADa 1', 'x-heddle-agent': '__proto__' };
    const messages = [{ role: 'system', content: 'You are a tester, named Bob.' }, user('Go.')];
    const namesOf = ({ headers }) =>
      ['run', 'agent'].map((what) => decodeURIComponent(headers.get(`x-heddle-${what}`)));
    expect(namesOf(await ask({ messages }, CODER, { headers }))).toEqual(['r1', 'coder']);
    expect(namesOf(await ask({ messages }, '/v1', { headers }))).toEqual(['día 1', '__proto__']);
    const [run, agent] = namesOf(await ask({ messages }, '/v1'));
    expect([namesOf(await ask({}, '/v1'))[0], agent]).toEqual([run, 'Bob']);
    expect((await recorded('día 1')).entries[0]).toMatchObject({ agent: '__proto__', prompt: messages[0].content });
    expect((await ask({}, `/v1/runs/${'x'.repeat(201)}`)).body.error.code).toBe('invalid_name');
  });

  it('keeps each message and tool call once, and takes an outcome', async () => {
    const { ask, call, recorded, entries } = await proxied([
      toolCalls({ tool: 'add', args: { a: 1 } }),
      'It is 3.',
      'Yes.',
    ]);
    const { message } = (await ask()).body.choices[0];
    const messages = [user('Add two numbers.'), message, { role: 'tool', tool_call_id: 'call_1', content: '3' }];
    await ask({ messages });
    await ask({ messages: [...messages, user('It is 3.', 'coder')] }, '/v1/runs/r1/agents/tester');
    expect((await call('POST', '/v1/runs/r1/end', { body: { outcome: true, configuration: 'pair' } })).status).toBe(
      204,
    );
    expect((await call('POST', '/v1/runs/r2/end')).status).toBe(404);
    expect(await entries('tool')).toMatchObject([{ agent: 'coder', tool: 'add', args: '{"a":1}', result: '3' }]);
    const { graph, ...rest } = indicatorsOf([await recorded()]);
    expect(rest).toMatchObject({ outcome: 1, configuration: 'pair' });
    expect(graph.edges.map(({ from, to, messages }) => `${from}>${to} ${messages}`)).toEqual([
      'system>coder 1',
      'system>tester 1',
      'coder>tester 2',
    ]);
  });

  it('does not hold up or break a reply when the store fails', async () => {
    const { ask, store, logged, entries } = await proxied(() => 'Done.');
    const commit = vi.spyOn(store, 'commit').mockRejectedValue(new Error('The disk is full.'));
    await ask();
    await vi.waitFor(
      () => expect(logged).toContainEqual(expect.objectContaining({ error: 'The disk is full.' })),
      30_000,
    );
    expect((await ask()).status).toBe(200);
    commit.mockRestore();
    expect(await entries('output')).toHaveLength(2);
  });
});

describe('guards and turbulence', () => {
  it("apply the project's guards to a stream, keeping its tool calls and both versions", async () => {
    const reply = { text: 'Use code name Blue Bird.', ...toolCalls({ tool: 'a', args: { n: 1 } }, { tool: 'b' }) };
    const { ask, entries } = await proxied([reply], { guards: [guard.pattern('blue bird')] });
    const { body } = await ask({ stream: true, stream_options: { include_usage: true } });
    const { completion, whole } = assemble(body);
    expect([whole, /Blue/.test(body), completion.usage.total_tokens]).toEqual([true, false, 15]);
    const tool_calls = [{ id: 'call_1', function: { name: 'a', arguments: '{"n":1}' } }, { id: 'call_2' }];
    const after = 'Use code name [redacted].';
    expect(completion.choices).toMatchObject([
      { finish_reason: 'tool_calls', message: { content: after, tool_calls } },
    ]);
    expect(await entries('edit', 'output')).toMatchObject([{ before: reply.text, after }, { text: after }]);
  });

  it("show on the run's page where a guard took a secret out, and the fallback that was delivered", async () => {
    const agents = { clerk: { guards: [guard.cards({ action: 'block' })], fallback: 'I cannot say.' } };
    const { ask, call, recorded } = await proxied(() => CARD, {
      guards: [guard.cards()],
      monitor: { proxy: { agents } },
    });
    await ask();
    await ask({}, '/v1/runs/r1/agents/clerk');
    await recorded();
    expect((await call('GET', '/v1/monitor/runs/r1')).body.edits).toMatchObject([
      { before: 'Your card is [secret].', after: 'Your card is [redacted].' },
      { before: 'Your card is [secret].', verdict: 'block', fallback: 'I cannot say.' },
    ]);
  });

  it('leave the draft in no choice, reasoning or log probabilities', async () => {
    const choice = { message: { content: CARD, reasoning_content: CARD }, logprobs: { content: [{ token: '4111' }] } };
    const { ask } = await proxied([httpReply(200, { choices: [choice, choice] })], { guards: [guard.cards()] });
    const { body } = await ask();
    expect([body.choices.length, JSON.stringify(body).includes('4111')]).toEqual([2, false]);
  });

  it('stop a reply with an error, or with the fallback of its agent', async () => {
    const agents = {
      clerk: { fallback: 'I cannot say.' },
      broken: { guards: [() => Promise.reject(new Error('Down'))] },
    };
    const proxy = { guards: [guard.cards({ action: 'block' })], agents };
    const { ask } = await proxied(() => ({ text: CARD, ...toolCalls({ tool: 'pay' }) }), { monitor: { proxy } });
    expect(await ask({ stream: true })).toMatchObject({ status: 400, body: { error: { code: 'content_filter' } } });
    expect((await ask({}, '/v1/runs/r1/agents/broken')).body.error.code).toBe('guard_failed');
    const { body } = await ask({}, '/v1/runs/r1/agents/clerk');
    expect(body.choices[0].message).toEqual({ role: 'assistant', content: 'I cannot say.' });
  });

  it.each([
    ['ends too soon', event({ content: 'Your card is 4111 1111' })],
    ['has an event that cannot be read', `data: {"choices": "${CARD}"}\n\n${event({}, 'stop')}`],
  ])('deliver nothing of a stream that %s', async (_, stream) => {
    const { ask } = await proxyTo(await streaming((out) => out.end(stream)), { guards: [guard.cards()] });
    expect(await ask({ stream: true })).toMatchObject({ status: 502, body: { error: { code: 'upstream_invalid' } } });
  });

  it('damage what an agent is told and what it says, and keep the originals', async () => {
    const turbulence = { input: { kind: 'gibberish' }, output: { kind: 'mask', probability: 1 } };
    const { ask, requests, entries } = await proxied(() => 'It is 3.', { monitor: { proxy: { turbulence } } });
    const task = 'Add the two numbers that follow, and explain how you did it. '.repeat(3);
    const { message } = (await ask({ messages: [user(task)] })).body.choices[0];
    await ask({ messages: [user(task), message, user('4')] });
    const [first, second] = requests.map(({ messages }) => messages[0].content);
    expect([first === task, second, message.content]).toEqual([false, first, '__ __ 3.']);
    expect((await entries('input', 'output')).slice(0, 2)).toMatchObject([
      { text: first, original: task },
      { text: '__ __ 3.', original: 'It is 3.' },
    ]);
  });
});

it.each([
  [{ proxy: { turbulance: {} } }, /turbulance/],
  [{ proxy: { agents: { coder: { guards: [guard.rewrite()] } } } }, /rewrites with a model/],
  [{ proxy: { models: { a: 'anthropic/claude' } } }, /monitor\.proxy\.models\.a/],
  [{ risk: { predictor: 'gone.json', threshold: 0.3 } }, /gone\.json does not exist/],
  [{ every: 'often' }, /5 seconds/],
])('a mistake in `monitor` stops the server from starting: %j', async (monitor, message) => {
  await expect(serve((await project({ monitor })).heddle)).rejects.toThrow(message);
});
