import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { httpReply, modelServer } from '../../test/models.ts';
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
    model: 'gpt-3.5-turbo',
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
      url: '/openai/deployments/gpt-35-turbo/chat/completions?api-version=2024-02-01',
      headers: { 'api-key': 'one' },
      body: { temperature: 1 },
    },
    { headers: { authorization: 'Bearer two' }, body: { model: 'openai/gpt-oss', temperature: 0.5, top_p: 0.9 } },
  ]);
});

it.each([
  ['', 'no variable MODELS and no file'],
  ['[{"api_key": private}]', /^(?!.*private).*is not valid JSON/],
  ['{"model": "a"}', 'is not a list of models'],
  ['[{"model": "a"}, {"api_key": "k"}]', 'entry 2 has no `model`'],
  ['[{"model": "a", "api_type": "google"}]', 'Add the `base_url`'],
])('explains %j', (text, message) => {
  vi.stubEnv('MODELS', text);
  expect(() => names({ fileLocation: folderWith() })).toThrow(message);
});
