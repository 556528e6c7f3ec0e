import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { httpReply, modelServer, scriptedModel } from '../../test/models.ts';
import { createModels } from './models.ts';

const messages = [{ role: 'user', content: 'Hello there' }];
const never = () => new Promise(() => {});
const pass = (ms) => vi.setSystemTime(Date.now() + ms);

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true }));
afterEach(() => vi.useRealTimers());

function open(model, modelOptions) {
  const warnings = [];
  const models = createModels(
    { model, modelOptions: { retries: 0, ...modelOptions }, warn: (each) => warnings.push(each) },
    '.',
  );
  const ask = (role = 'understand', signal = undefined) =>
    models
      .for(role)
      .chat({ messages, signal })
      .then(
        ({ text }) => text,
        ({ fault }) => fault,
      );
  return { ask, warnings };
}

async function serve(replies) {
  const server = await modelServer(replies);
  onTestFinished(server.close);
  return server;
}

it('waits for a silent model once, however many are asking', async () => {
  const script = scriptedModel(never);
  const { ask, warnings } = open(script, { timeout: 20 });
  expect(new Set(await Promise.all(Array.from({ length: 80 }, () => ask())))).toEqual(new Set(['timeout']));
  expect(await ask('fulfil')).toBe('timeout');
  expect(script.requests).toHaveLength(16);
  expect(warnings).toEqual([expect.stringMatching(/^The model test\/scripted did not answer.*go on without it/)]);
});

it("reports the first failure in the provider's words, and the rest by their number", async () => {
  const { spec } = await serve(() => httpReply(400, { error: { message: 'Your organization must be verified' } }));
  const { ask, warnings } = open([spec, scriptedModel(() => 'Hi')]);
  for (let turn = 0; turn < 5; turn++) expect(await ask()).toBe('Hi');
  expect(warnings).toEqual([expect.stringContaining('answered 400: Your organization must be verified.')]);
  pass(300_000);
  await ask();
  expect(warnings[1]).toContain('4 more like this');
});

it('tries again after a pause that grows, and says when the model is back', async () => {
  let isUp = false;
  const { spec, requests } = await serve(() => (isUp ? 'Hi' : httpReply(503, { error: { message: 'Overloaded' } })));
  const { ask, warnings } = open(spec);
  const askAfter = async (ms) => {
    pass(ms);
    return [await ask(), requests.length];
  };
  for (let turn = 0; turn < 5; turn++) await ask();
  expect(requests).toHaveLength(3);
  expect(await askAfter(10_000)).toEqual(['unreachable', 4]);
  isUp = true;
  expect(await askAfter(10_000)).toEqual(['unreachable', 4]);
  expect(await askAfter(10_000)).toEqual(['Hi', 5]);
  expect(await askAfter(0)).toEqual(['Hi', 6]);
  expect(warnings).toEqual([
    expect.stringContaining('Overloaded'),
    expect.stringContaining('go on without it'),
    'The model scripted answers again.',
  ]);
});

it('lets one caller make the trial, which goes on when that caller stops waiting', async () => {
  let answer;
  const script = scriptedModel([
    never,
    () =>
      new Promise((resolve) => {
        answer = resolve;
      }),
    'Hi',
  ]);
  const { ask, warnings } = open(script);
  expect(await ask('guard', AbortSignal.timeout(20))).toBe('timeout');
  pass(10_000);
  expect(await Promise.all([ask(), ask()])).toEqual(['timeout', 'timeout']);
  expect(script.requests).toHaveLength(2);
  answer('Late');
  await vi.waitUntil(() => warnings.at(-1).includes('answers again.') && warnings.length === 2, 10_000);
  expect(await ask()).toBe('Hi');
}, 30_000);

it("does not cut others off for one request's fault, or for a caller who left", async () => {
  const tooLong = httpReply(400, { error: { message: 'The prompt is too long' } });
  const { spec, requests } = await serve([tooLong, tooLong, tooLong, '', '', '', never, 'Hi']);
  const { ask } = open(spec);
  for (let turn = 0; turn < 6; turn++) await ask();
  const controller = new AbortController();
  const left = ask('fulfil', controller.signal);
  await vi.waitUntil(() => requests.length === 7);
  controller.abort();
  expect([await left, await ask()]).toEqual(['timeout', 'Hi']);
});

it('still asks for work that no customer waits for', async () => {
  const { ask } = open(scriptedModel([never, 'Hi', 'Hi again']), { timeout: 200 });
  expect([await ask(), await ask(), await ask('author'), await ask()]).toEqual([
    'timeout',
    'timeout',
    'Hi',
    'Hi again',
  ]);
});
