import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { httpReply, modelServer } from '../../test/models.ts';
import { providerServer } from '../../test/providers.ts';
import { configListFromJson } from './config-list.ts';
import { createChatModel } from './models.ts';

afterEach(() => vi.unstubAllEnvs());

const list = (...models) => JSON.stringify(models.map((model) => ({ model })));
const names = (options) => configListFromJson('MODELS', options).map(({ model }) => model);

it('prefers the variable, as a path or as JSON, to the file', () => {
  const fileLocation = folderWith({ MODELS: `\ufeff// Ours\r\n${list('file')}`, 'other.json': list('path') });
  vi.stubEnv('MODELS', '');
  expect(names({ fileLocation })).toEqual(['file']);
  vi.stubEnv('MODELS', join(fileLocation, 'other.json'));
  expect(names({ fileLocation })).toEqual(['path']);
  vi.stubEnv('MODELS', list('text'));
  expect(names({ fileLocation })).toEqual(['text']);
});

it.each([
  [{ model: ['c', 'a'] }, ['a', 'c']],
  [{ tags: ['cheap', 'other'] }, ['a', 'b']],
  [{ tags: ['cheap'], model: ['b', 'c'] }, ['b']],
  [{ api_version: ['1'] }, []],
])('filters by %j, in order', (filter, expected) => {
  const entries = [
    { model: 'a', tags: ['cheap', 'fast'] },
    { model: 'b', tags: ['cheap'] },
    { model: 'c' },
    { model: 'd', api_type: 'google' },
  ];
  vi.stubEnv('MODELS', JSON.stringify(entries));
  expect(names({ filter })).toEqual(expected);
});

it('falls back from an Azure entry to the next, whose fields override the shared ones', async () => {
  const { origin, url, requests, close } = await modelServer([httpReply(404), 'Hi']);
  onTestFinished(close);
  const azure = {
    model: 'gpt-4.1',
    api_type: 'azure',
    base_url: origin,
    api_key: 'one',
    api_version: '2024-02-01',
  };
  const local = {
    model: 'openai/gpt-oss',
    base_url: url,
    api_key: 'two',
    temperature: 0.5,
    top_p: 0.9,
    timeout: 600,
    price: [0, 0],
  };
  vi.stubEnv('OAI_CONFIG_LIST', JSON.stringify([azure, local]));
  await createChatModel(configListFromJson(), { temperature: 1 }).chat({
    messages: [{ role: 'user', content: 'Hello' }],
  });
  expect(requests).toMatchObject([
    {
      url: '/openai/deployments/gpt-4.1/chat/completions?api-version=2024-02-01',
      headers: { 'api-key': 'one' },
      body: { temperature: 1 },
    },
    { headers: { authorization: 'Bearer two' }, body: { model: 'openai/gpt-oss', temperature: 0.5, top_p: 0.9 } },
  ]);
});

it.each([
  [
    { api_type: 'azure', azure_deployment: 'prod-4.1', api_version: '2024-10-21' },
    '/openai/deployments/prod-4.1/',
    { max_completion_tokens: 9000 },
  ],
  [
    { api_type: 'azure', azure_deployment: 'prod-4.1' },
    '/openai/v1/responses',
    { model: 'prod-4.1', max_output_tokens: 9000 },
  ],
  [{}, '/v1/chat/completions', { max_completion_tokens: 9000 }],
  [{ api_type: 'anthropic', top_k: 5 }, '/v1/messages', { max_tokens: 9000, top_k: 5 }],
])('passes on the limit and the headers of %j', async (fields, path, body) => {
  const { origin, requests, close } = await providerServer(['Hi']);
  onTestFinished(close);
  const headers = { default_headers: { 'x-team': 'a' }, extra_headers: { 'x-trace': 'b' } };
  const entry = { model: 'm', base_url: origin, api_key: 'k', max_completion_tokens: 9000, ...headers, ...fields };
  vi.stubEnv('OAI_CONFIG_LIST', JSON.stringify([entry]));
  await createChatModel(configListFromJson()).chat({ messages: [{ role: 'user', content: 'Hello' }], maxTokens: 9 });
  expect(requests).toMatchObject([
    { url: expect.stringContaining(path), headers: { 'x-team': 'a', 'x-trace': 'b' }, body },
  ]);
  expect(requests[0].text).not.toMatch(/"max_tokens".*"max_completion_tokens"/);
});

it("offers OpenAI's key only where OpenAI is", async () => {
  const [ours, theirs] = [await providerServer(['Hi']), await providerServer(['Hi'])];
  vi.stubEnv('OPENAI_API_KEY', 'for-openai');
  vi.stubEnv('OPENAI_BASE_URL', ours.origin);
  for (const { origin, close } of [ours, theirs]) {
    onTestFinished(close);
    vi.stubEnv('OAI_CONFIG_LIST', JSON.stringify([{ model: 'm', base_url: `${origin}/v1` }]));
    await createChatModel(configListFromJson()).chat({ messages: [{ role: 'user', content: 'Hello' }] });
  }
  expect([ours, theirs].map(({ requests }) => requests[0].headers.authorization)).toEqual([
    'Bearer for-openai',
    undefined,
  ]);
});

it('reads a Gemini entry', () => {
  vi.stubEnv(
    'OAI_CONFIG_LIST',
    '[{"model": "gemini-3-pro", "api_type": "google", "top_p": 0.9, "max_output_tokens": 50}]',
  );
  expect(configListFromJson()).toEqual([
    { provider: 'google', model: 'gemini-3-pro', maxTokens: 50, body: { generationConfig: { topP: 0.9 } } },
  ]);
});

it.each([
  ['', 'no variable MODELS and no file'],
  ['[{"api_key": private}]', /^(?!.*private).*is not valid JSON/],
  ['{"model": "a"}', 'is not a list of models'],
  ['[{"model": "a"}, {"api_key": "k"}]', 'entry 2 has no `model`'],
  ['[{"model": "a", "api_type": "bedrock"}]', 'Add the `base_url`'],
])('explains %j', (text, message) => {
  vi.stubEnv('MODELS', text);
  expect(() => names({ fileLocation: folderWith() })).toThrow(message);
});
