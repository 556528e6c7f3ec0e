import { describe, expect, it } from 'vitest';
import { checkGuards, guard, runGuards } from './guards.ts';

const CARD = '4111 1111 1111 1111';
const run = (guards, text, setting = {}) => runGuards(guards, text, { history: [], ...setting });
const editor = (answer, requests = []) => ({
  name: 'editor',
  object: async (request) => {
    requests.push(request);
    return request.schema.parse(answer);
  },
});

describe('rules', () => {
  it('redacts or blocks a card number, and leaves other long numbers alone', async () => {
    expect(await run([guard.cards()], `We charged ${CARD}.`)).toEqual({
      verdict: 'edit',
      text: 'We charged [redacted].',
      by: 'cards',
    });
    expect(await run([guard.cards({ action: 'block' })], CARD)).toMatchObject({ verdict: 'block', by: 'cards' });
    expect(await run([guard.cards()], 'Order 1234567890123456 has shipped.')).toEqual({ verdict: 'pass' });
  });

  it.each([
    [`Use sk-${'a1'.repeat(12)} here`, 'Use [redacted] here'],
    [`Authorization: Bearer ${'x'.repeat(20)}`, 'Authorization: Bearer [redacted]'],
    ['postgres://app:hunter@db/main', 'postgres://app:[redacted]@db/main'],
    ['Your password is hunter22.', 'Your password is [redacted].'],
    ['{"api_key": "abc123def"}', '{"api_key": "[redacted]"}'],
    ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok', '[redacted] ok'],
  ])('removes the secret from %j', async (text, redacted) => {
    expect(await run([guard.secrets()], text)).toMatchObject({ text: redacted });
  });

  it('lets talk about passwords pass', async () => {
    const text = 'Your password is case-sensitive. See the task-management-dashboard page.';
    expect(await run([guard.secrets()], text)).toEqual({ verdict: 'pass' });
  });

  it('takes a string pattern and its replacement as plain text', async () => {
    const result = await run([guard.pattern('a.b (x)', { replacement: '$&' })], 'A.B (X), not aXb x');
    expect(result).toMatchObject({ text: '$&, not aXb x' });
  });

  it('blocks every time with a pattern that keeps its position', async () => {
    const guards = [guard.pattern(/refund/gy, { action: 'block' })];
    const verdicts = [];
    for (const text of ['a refund', 'a refund', 'hello']) verdicts.push((await run(guards, text)).verdict);
    expect(verdicts).toEqual(['block', 'block', 'pass']);
  });
});

describe('failing closed', () => {
  it.each([
    ['throws', () => JSON.parse('{')],
    ['rejects', () => Promise.reject(Object.create(null))],
    ['never answers', () => new Promise(() => {})],
    ['gives nonsense', () => ({ ok: false })],
    ['gives null', () => null],
    ['backtracks for ever', guard.pattern(/^(a+)+$/)],
    ['has no model', guard.rewrite()],
  ])('fails when a guard %s', async (_, broken) => {
    expect(await run([broken], `${'a'.repeat(60)}!`, { timeoutMs: 20 })).toMatchObject({ verdict: 'failed' });
  });

  it('names the function that blocked, with its reason', async () => {
    const noPromises = (text) => (text.includes('guarantee') ? { block: 'No promises.' } : undefined);
    expect(await run([noPromises], 'I guarantee it')).toEqual({
      verdict: 'block',
      reason: 'No promises.',
      by: 'noPromises',
    });
    expect(await run([noPromises], 'I hope so')).toEqual({ verdict: 'pass' });
  });
});

describe('rewriting', () => {
  it('shows the model the chat without secrets, and delivers its version', async () => {
    const requests = [];
    const model = editor({ changed: true, reply: 'Please try again.' }, requests);
    const result = await run([guard.rewrite()], 'Try again, fool.', { model, history: [{ from: 'ann', text: CARD }] });
    expect(result).toEqual({ verdict: 'edit', text: 'Please try again.', by: 'rewrite' });
    expect(JSON.parse(requests[0].messages[0].content).chat).toEqual([{ from: 'ann', text: '[redacted]' }]);
  });

  it('applies earlier rules to the rewritten text', async () => {
    const model = editor({ changed: true, reply: `It is ${CARD}` });
    expect(await run([guard.cards(), guard.rewrite()], 'Hello', { model })).toMatchObject({ text: 'It is [redacted]' });
  });
});

it('refuses a setting that cannot work', () => {
  const check = (guards) => () => checkGuards(guards, { hasModel: false });
  expect(check([guard.cards(), () => true])).not.toThrow();
  expect(check([{ kind: 'cards', action: 'drop' }])).toThrow('guards[0]: `action`');
  expect(check([guard.cards])).toThrow('Call it: `guard.cards()`');
  expect(check([guard.rewrite()])).toThrow('there is none');
});
