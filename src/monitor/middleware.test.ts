import { setImmediate } from 'node:timers/promises';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from 'ai';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { httpReply, modelServer, toolCalls } from '../../test/models.ts';
import { guard } from '../agents/guards.ts';
import { createMonitor } from './index.ts';

async function start(replies, options) {
  const server = await modelServer(replies);
  const monitor = createMonitor({ store: ':memory:' });
  onTestFinished(() => Promise.all([monitor.close(), server.close()]));
  const provider = createOpenAICompatible({ name: 'local', baseURL: server.url });
  const middleware = monitor.middleware({ name: 'clerk', ...options });
  return { monitor, model: wrapLanguageModel({ model: provider('small'), middleware }) };
}

it('records a turn with a tool call once, with its prompt and usage', async () => {
  const { monitor, model } = await start([toolCalls({ tool: 'balance', args: { id: 7 } }), 'You have 12.']);
  const tools = { balance: tool({ inputSchema: z.object({ id: z.number() }), execute: () => ({ amount: 12 }) }) };
  const { text } = await generateText({
    model,
    tools,
    system: 'Be brief.',
    prompt: 'Balance?',
    stopWhen: stepCountIs(2),
  });
  expect(text).toBe('You have 12.');
  expect((await monitor.recording()).entries).toMatchObject([
    { type: 'agent', agent: 'clerk', prompt: 'Be brief.', model: 'small' },
    { type: 'input', text: 'Balance?' },
    { type: 'model', model: 'local/small', inputTokens: 10, outputTokens: 5 },
    { type: 'tool', tool: 'balance', args: '{"id":7}', result: '{"amount":12}' },
    { type: 'model' },
    { type: 'output', text: 'You have 12.' },
  ]);
});

it.each([
  [[], 'The vault is open now.'],
  [[guard.pattern('vault is open')], 'The [redacted] now.'],
])('streams and generates the same guarded text (%#)', async (guards, expected) => {
  const { monitor, model } = await start(() => 'The vault is open now.', { guards });
  expect(await streamText({ model, prompt: 'Well?' }).text).toBe(expected);
  expect((await generateText({ model, prompt: 'Well?' })).text).toBe(expected);
  const { entries } = await monitor.recording();
  expect(entries.filter(({ type }) => type === 'output').map(({ text }) => text)).toEqual([expected, expected]);
});

/** A registered agent that returns what `streamText` gives it. */
async function streamingAgent(replies, options) {
  const server = await modelServer(replies);
  const monitor = createMonitor({ store: ':memory:' });
  onTestFinished(() => Promise.all([monitor.close(), server.close()]));
  const model = createOpenAICompatible({ name: 'local', baseURL: server.url })('small');
  const agent = { reply: (prompt) => streamText({ model, prompt, onError() {} }) };
  monitor.register(agent, { input: 'reply', output: 'reply', ...options });
  const outputs = async () =>
    (await monitor.recording()).entries.flatMap(({ type, text }) => (type === 'output' ? text : []));
  return { agent, outputs };
}

it("records a registered method's `streamText` result once, by its stream or by its text", async () => {
  const { agent, outputs } = await streamingAgent(['One two.', 'Three.']);
  const result = agent.reply('Count.');
  let streamed = '';
  for await (const chunk of result.textStream) streamed += chunk;
  expect([streamed, await result.text, await agent.reply('More.').text]).toEqual(['One two.', 'One two.', 'Three.']);
  expect(await outputs()).toEqual(['One two.', 'Three.']);
});

it('leaves no rejection unhandled when the model behind a `streamText` result fails', async () => {
  const unhandled = [];
  const note = (error) => unhandled.push(error);
  process.on('unhandledRejection', note);
  onTestFinished(() => void process.off('unhandledRejection', note));
  const { agent } = await streamingAgent([httpReply(400)]);
  await agent.reply('Count.').consumeStream();
  await setImmediate();
  expect(unhandled).toEqual([]);
});
