import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../store/open.ts';
import { appendEntries } from '../journal.ts';
import { watchSpans } from './spans.ts';

const time = Date.UTC(2027, 0, 1);
const entries = [
  { type: 'run', configuration: 'refund' },
  { type: 'input', agent: 'clerk', text: 'private question', time },
  { type: 'model', agent: 'clerk', model: 'azure/gpt-4o', inputTokens: 9, outputTokens: 4, ms: 300, time: time + 300 },
  { type: 'tool', agent: 'clerk', tool: 'pay', args: 'private args', result: 'private error', failed: true, time },
  { type: 'output', agent: 'clerk', text: 'private answer', ms: 500, time: time + 500 },
];

async function spansOf(options) {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test');
  const store = await openStore(':memory:');
  onTestFinished(() => store.close());
  const watchers = [1, 2].map(() => watchSpans(store, { tracer, ...options }));
  await appendEntries(store, 'run-1', entries);
  await Promise.all([...watchers, ...watchers].map((watcher) => watcher.check().then(watcher.stop)));
  return exporter.getFinishedSpans();
}

it('emits each operation once, in one trace, without any text', async () => {
  const spans = await spansOf();
  const [chat, tool, , root] = spans;
  expect(spans.map(({ name }) => name)).toEqual([
    'chat gpt-4o',
    'execute_tool pay',
    'invoke_agent clerk',
    'invoke_workflow refund',
  ]);
  expect(chat).toMatchObject({ kind: SpanKind.CLIENT, duration: [0, 300e6], parentSpanContext: root.spanContext() });
  expect(chat.attributes).toEqual({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'azure.ai.openai',
    'gen_ai.request.model': 'gpt-4o',
    'gen_ai.usage.input_tokens': 9,
    'gen_ai.usage.output_tokens': 4,
    'gen_ai.agent.name': 'clerk',
    'gen_ai.conversation.id': 'run-1',
  });
  expect(tool.status.code).toBe(SpanStatusCode.ERROR);
  expect(JSON.stringify(spans.map(({ attributes, status, events }) => [attributes, status, events]))).not.toContain(
    'private',
  );
});

it('adds the messages when asked', async () => {
  const { attributes } = (await spansOf({ content: true }))[2];
  expect(JSON.parse(attributes['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: 'private question' }] },
  ]);
  expect(attributes['gen_ai.output.messages']).toContain('private answer');
});
