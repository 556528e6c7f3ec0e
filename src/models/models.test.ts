import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { folderWith } from '../../test/folders.ts';
import { endedBy, httpReply, modelServer, scriptedModel, toolCalls } from '../../test/models.ts';
import { createChatModel, createModels } from './models.ts';
import { structured } from './structured.ts';
import { countTokens } from './tokens.ts';

const messages = [{ role: 'user', content: 'Hello there' }];
const schema = structured(z.object({ ok: z.boolean() }));
const never = () => new Promise(() => {});
const say = async (spec, options) => (await createChatModel(spec, options).chat({ messages })).text;

async function serve(replies) {
  const server = await modelServer(replies);
  onTestFinished(server.close);
  return server;
}

describe('specs', () => {
  it('give each role its own model, or else the general one, or none', () => {
    const models = createModels({ model: 'openai/small', models: { judge: ['anthropic/large', 'openai/small'] } }, '.');
    expect([models.for('understand').name, models.for('judge').name]).toEqual(['openai/small', 'anthropic/large']);
    expect(createModels({}, '.').for('understand')).toBeUndefined();
  });

  it.each([
    [{ model: 'gpt-4o' }, 'model: `gpt-4o` does not start with a provider. Write openai/NAME'],
    [{ model: ['openai/a', 'antropic/b'] }, /^model\[1\].*Did you mean `anthropic\/b`/],
    [{ model: 'sk-abcdef123456' }, 'the name does not start with a provider'],
    [{ model: 'http://localhost:8080/v1' }, 'names no model'],
    [{ model: 'http://me:secret@localhost/v1#a' }, /^(?!.*secret).*no user name or password/],
    [{ model: 'http://localhost/v1#a?timout=5s' }, 'Did you mean `timeout`?'],
    [{ model: [] }, 'empty list'],
    [{ model: 7 }, 'is not a model'],
    [{ model: { model: 'a', baseUrl: 'http://localhost' } }, 'Did you mean `baseURL`?'],
    [{ models: { fulfill: 'openai/a' } }, 'Did you mean `fulfil`?'],
    [{ models: ['openai/a'] }, 'Put a list to fall back through in `model`'],
    [{ modelOptions: { concurrency: 0 } }, '`concurrency` cannot be used'],
  ])('that cannot work are explained (%#)', (config, message) => {
    expect(() => createModels(config, '.')).toThrow(message);
  });

  it("may be the AI SDK's own objects", async () => {
    const content = [{ type: 'text', text: '<think>Hm.</think>\nHi' }];
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    expect(
      await say(new MockLanguageModelV3({ doGenerate: { content, finishReason: { unified: 'stop' }, usage } })),
    ).toBe('Hi');
  });
});

describe('replies', () => {
  it.each([
    '```json\n{"ok": true}\n```',
    'Sure [see below]! Not {"ok": false}, but:\n{"ok": true,\n}\nAnything else?',
    '{"ok": true, "why": "a } and\na line break"}',
    endedBy('length', '{"ok": true}\n\n\n'),
  ])('are mended when they are %j', async (reply) => {
    expect(await createChatModel(scriptedModel([reply])).object({ messages, schema })).toEqual({ ok: true });
  });

  it.each([
    [' \n', 'empty'],
    ['I think so', 'malformed'],
    [{ ok: 'yes' }, 'malformed'],
    [endedBy('length', '{"first": {"ok": true}, "ok": fa'), 'cut-off'],
    [endedBy('content-filter'), 'refused'],
    [new Error('down'), 'unreachable'],
  ])('are of no use when they are %j', async (reply, fault) => {
    const onUsage = vi.fn();
    await expect(createChatModel(scriptedModel([reply])).object({ messages, schema, onUsage })).rejects.toMatchObject({
      fault,
    });
    expect(onUsage.mock.calls).toMatchObject([[{ error: expect.stringContaining('test/scripted') }]]);
  });

  it('keep arguments that are not JSON as text', async () => {
    const { calls } = await createChatModel(scriptedModel([toolCalls({ tool: 'a', args: '{oops' })])).chat({
      messages,
    });
    expect(calls[0].args).toBe('{oops');
  });

  it('are counted when the provider does not count them', async () => {
    const onUsage = vi.fn();
    await createChatModel(scriptedModel(['One two three'])).chat({ messages, onUsage });
    expect(onUsage.mock.calls).toMatchObject([[{ inputTokens: 2, outputTokens: 3 }]]);
    expect(await countTokens('<|endoftext|>')).toBeGreaterThan(1);
    expect(await countTokens('a'.repeat(400_000))).toBe(50_000);
  });

  it('can be asked for by a schema in the prompt', async () => {
    const model = scriptedModel([{ ok: true }]);
    await createChatModel(model, { json: 'prompt' }).object({ messages, schema });
    expect(model.requests).toMatchObject([{ schema: undefined, system: expect.stringContaining('"required":["ok"]') }]);
  });

  it('can hold calls from a model that has no tool calling', async () => {
    const script = scriptedModel([
      { action: { tool: 'find', args: { id: '7', page: null } } },
      { action: { say: 'Found.' } },
    ]);
    const input = {
      type: 'object',
      properties: { id: { $ref: '#/$defs/Id' }, page: { type: 'number' } },
      $defs: { Id: { type: 'string' } },
    };
    const tools = [{ name: 'find', description: 'Finds an order.', input }];
    const model = createChatModel(script, { toolCalls: 'schema' });
    const { calls } = await model.chat({ messages, tools });
    expect(calls).toEqual([{ id: expect.any(String), tool: 'find', args: { id: '7' } }]);
    const turn = [
      { role: 'assistant', content: '', calls },
      { role: 'tool', id: calls[0].id, tool: 'find', content: 'here' },
    ];
    expect(await model.chat({ messages: [...messages, ...turn], tools })).toEqual({ text: 'Found.', calls: [] });
    expect(script.requests[1]).toMatchObject({
      tools: [],
      last: expect.stringContaining('Result of find: here'),
      system: expect.stringContaining('Finds an order.'),
    });
    expect(
      z.fromJSONSchema(script.requests[0].schema).safeParse({ action: { tool: 'find', args: { id: 7, page: 1 } } })
        .success,
    ).toBe(false);
  });
});

describe('failures', () => {
  it('are retried no sooner than the server asks', async () => {
    const times = [];
    const { spec } = await serve(() =>
      times.push(Date.now()) > 1 ? 'Hi' : httpReply(429, {}, { 'retry-after': '1' }),
    );
    expect(await say(spec)).toBe('Hi');
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  });

  it('leave a server alone that asks for a long pause', async () => {
    const later = new Date(Date.now() + 300_000).toUTCString();
    const { spec, requests } = await serve(() => httpReply(503, {}, { 'retry-after': later }));
    const model = createChatModel([spec, scriptedModel(['One', 'Two'])]);
    expect([(await model.chat({ messages })).text, (await model.chat({ messages })).text]).toEqual(['One', 'Two']);
    expect(requests).toHaveLength(1);
  });

  it('fall back in order, retrying only what may pass, and report every request', async () => {
    const [broken, refusing] = [await serve(() => new Error('boom')), await serve(() => httpReply(401))];
    const list = [
      broken.spec,
      refusing.spec,
      { model: scriptedModel(never), timeout: 5 },
      scriptedModel(['']),
      scriptedModel(['Hi']),
    ];
    const errors = [];
    const onUsage = ({ error }) => errors.push(/500|401|within|empty/.exec(error)?.[0]);
    expect((await createChatModel(list, { retries: 1 }).chat({ messages, onUsage })).text).toBe('Hi');
    expect(errors).toEqual(['500', '500', '401', 'within', 'empty', undefined]);
  });

  it('of a content filter end the list', async () => {
    const { spec } = await serve([httpReply(400, { error: { code: 'content_filter', message: 'Filtered' } })]);
    await expect(say([spec, scriptedModel(['Hi'])])).rejects.toMatchObject({ fault: 'refused' });
  });

  it('say so when the server is down, or is no model server', async () => {
    const { spec, close } = await serve([]);
    await close();
    await expect(say(spec, { retries: 0 })).rejects.toThrow(/could not be reached.*ECONNREFUSED/);
    await expect(say((await serve([httpReply(200, '<html>')])).spec)).rejects.toMatchObject({ fault: 'malformed' });
  });

  it('never hold a key', async () => {
    const { url } = await serve(({ headers }) =>
      httpReply(401, { error: { message: `Wrong: ${headers.authorization.slice(7)}, ${headers['x-team']}` } }),
    );
    for (const apiKey of ['plain-private', 'two\nprivate']) {
      const onUsage = vi.fn();
      const model = createChatModel({ model: 'm', baseURL: url, apiKey, headers: { 'x-team': 'team-private' } });
      const error = await model.chat({ messages, onUsage }).catch((thrown) => thrown);
      expect(error.message).toContain('[key]');
      expect(JSON.stringify([error.stack, error.cause, onUsage.mock.calls])).not.toContain('private');
    }
  });
});

describe('concurrency', () => {
  it('is capped across roles', async () => {
    let [now, most] = [0, 0];
    const model = scriptedModel(async () => {
      most = Math.max(most, ++now);
      await new Promise((resolve) => setTimeout(resolve, 1));
      if (now-- === 1) return 'Hi';
      throw new Error('busy');
    });
    const models = createModels({ model, modelOptions: { concurrency: 2 } }, '.');
    await Promise.allSettled(
      ['judge', 'guard', 'judge', 'guard', 'author'].map((role) => models.for(role).chat({ messages })),
    );
    expect([most, model.requests.length]).toEqual([2, 5]);
  });

  it('is given back by requests that are cancelled, whether sent or waiting', async () => {
    const script = scriptedModel([never, 'Hi']);
    const model = createChatModel([script, scriptedModel(['Fall-back'])], { concurrency: 1 });
    const controller = new AbortController();
    const both = Promise.allSettled([1, 2].map(() => model.chat({ messages, signal: controller.signal })));
    await vi.waitUntil(() => script.requests.length === 1);
    controller.abort();
    expect((await both).map(({ reason }) => reason.fault)).toEqual(['timeout', 'timeout']);
    expect((await model.chat({ messages })).text).toBe('Hi');
  });
});

describe('the cache', () => {
  const ask = (model, modelOptions, folder, request = {}) =>
    createModels({ model, modelOptions }, folder)
      .for('fulfil')
      .chat({ messages, ...request })
      .then(({ text }) => text);

  it('is named by the seed, and shared by servers with one model name', async () => {
    const folder = folderWith();
    const [first, second] = [await serve(['One']), await serve(['Two', 'Three', 'Four'])];
    const onUsage = vi.fn();
    expect(await ask(first.spec, { cacheSeed: 42 }, folder)).toBe('One');
    expect(await ask(second.spec, { cacheSeed: 42 }, folder, { onUsage })).toBe('One');
    expect(onUsage.mock.calls).toMatchObject([[{ cached: true }]]);
    expect(await ask(second.spec, { cacheSeed: 42 }, folder, { temperature: 1 })).toBe('Two');
    expect(await ask(second.spec, { cacheSeed: 43 }, folder)).toBe('Three');
    expect(await ask({ model: second.spec, cacheSeed: null }, { cacheSeed: 42 }, folder)).toBe('Four');
    expect(readdirSync(join(folder, '.cache'))).toEqual(['42', '43']);
  });

  it('keeps no useless reply, and passes over a damaged one', async () => {
    const folder = folderWith();
    const model = scriptedModel(['', 'One', 'Two']);
    await expect(ask(model, { cache: 'kept' }, folder)).rejects.toMatchObject({ fault: 'empty' });
    expect(await ask(model, { cache: 'kept' }, folder)).toBe('One');
    writeFileSync(join(folder, 'kept', readdirSync(join(folder, 'kept'))[0]), '{"te');
    expect(await ask(model, { cache: 'kept' }, folder)).toBe('Two');
    expect(await ask(model, { cache: 'kept' }, folder)).toBe('Two');
  });
});
