import { type Attributes, ROOT_CONTEXT, SpanKind, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import type { Store, StreamInfo } from '../../store/store.ts';
import type { Entry, Recording } from '../recording.ts';
import { eachRun, recordingOf } from '../runs.ts';
import { type PollOptions, poll, type StoreSource, type Watcher } from './polling.ts';

/** `content` adds message text, tool arguments and results, which are left out otherwise. */
export interface SpanOptions {
  readonly content?: boolean | undefined;
  /** The globally registered provider's, unless given. */
  readonly tracer?: Tracer | undefined;
  /** Runs that last grew before this time, in epoch milliseconds, are left out. It is now, unless given. */
  readonly since?: number | undefined;
}

interface Operation {
  readonly name: 'invoke_agent' | 'chat' | 'execute_tool';
  readonly subject: string;
  readonly attributes: Attributes;
  readonly content?: Attributes;
  readonly failed?: boolean | undefined;
}

const CURSORS = 'monitor-traced';
/** The most runs that are followed, newest first. */
const MAX_TRACED = 5000;
/** The providers whose name in the conventions differs from ours. */
const PROVIDERS = new Map(
  Object.entries({ azure: 'azure.ai.openai', google: 'gcp.gemini', mistral: 'mistral_ai', xai: 'x_ai' }),
);

const messageOf = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });

function operationOf(entry: Entry, inputs: readonly string[]): Operation | undefined {
  switch (entry.type) {
    case 'output':
    case 'error': {
      const failed = entry.type === 'error';
      const output = JSON.stringify([{ ...messageOf('assistant', entry.text), finish_reason: 'stop' }]);
      const content = {
        'gen_ai.input.messages': JSON.stringify(inputs.map((text) => messageOf('user', text))),
        ...(!failed && { 'gen_ai.output.messages': output }),
      };
      return {
        name: 'invoke_agent',
        subject: entry.agent,
        attributes: { 'gen_ai.provider.name': 'heddle' },
        content,
        failed,
      };
    }
    case 'model': {
      const [, provider = 'unknown', model = entry.model] = /^([^/]+)\/(.+)$/.exec(entry.model) ?? [];
      const attributes = {
        'gen_ai.provider.name': PROVIDERS.get(provider) ?? provider,
        'gen_ai.request.model': model,
        'gen_ai.usage.input_tokens': entry.inputTokens,
        'gen_ai.usage.output_tokens': entry.outputTokens,
      };
      return { name: 'chat', subject: model, attributes, failed: entry.failed };
    }
    case 'tool': {
      const attributes = {
        'gen_ai.tool.name': entry.tool,
        'gen_ai.tool.call.id': entry.id,
        'gen_ai.tool.type': 'function',
      };
      const content = { 'gen_ai.tool.call.arguments': entry.args, 'gen_ai.tool.call.result': entry.result };
      return { name: 'execute_tool', subject: entry.tool, attributes, content, failed: entry.failed };
    }
    default:
      return undefined;
  }
}

/**
 * Emits a recording as one trace that follows OpenTelemetry's GenAI conventions: an `invoke_workflow` span over one
 * span for each reply, model call and tool call. `workflow` names it.
 */
function emitSpans({ id, entries }: Recording, options: SpanOptions & { readonly workflow?: string } = {}): void {
  const { tracer = trace.getTracer('heddle'), workflow } = options;
  const unread = new Map<string, string[]>();
  const hear = (agent: string, text: string) => unread.get(agent)?.push(text) ?? unread.set(agent, [text]);
  const now = Date.now();
  const spans = entries.flatMap((entry) => {
    if (entry.type === 'run') return [];
    if (entry.type === 'input') hear(entry.agent, entry.text);
    const replies = entry.type === 'output' || entry.type === 'error';
    const operation = operationOf(entry, (replies && unread.get(entry.agent)?.splice(0)) || []);
    if (entry.type === 'output') for (const to of entry.to ?? []) hear(to, entry.text);
    // A customer's or an expert's message is no agent's work.
    if (!operation || /^(customer$|expert:|team:)/.test(entry.agent)) return [];
    const end = entry.time ?? now;
    return [{ ...operation, agent: entry.agent, start: end - (('ms' in entry && entry.ms) || 0), end }];
  });
  if (spans.length === 0) return;

  const common = { 'gen_ai.conversation.id': id };
  const root = tracer.startSpan(
    `invoke_workflow ${workflow ?? ''}`.trim(),
    {
      attributes: { ...common, 'gen_ai.operation.name': 'invoke_workflow', 'gen_ai.workflow.name': workflow },
      startTime: new Date(spans.reduce((first, { start }) => Math.min(first, start), Number.POSITIVE_INFINITY)),
    },
    ROOT_CONTEXT,
  );
  for (const { name, subject, agent, attributes, content, failed, start, end } of spans) {
    const named = { ...common, 'gen_ai.operation.name': name, 'gen_ai.agent.name': agent };
    const span = tracer.startSpan(
      `${name} ${subject}`,
      {
        kind: name === 'chat' ? SpanKind.CLIENT : SpanKind.INTERNAL,
        attributes: { ...named, ...attributes, ...(options.content && content) },
        startTime: new Date(start),
      },
      trace.setSpan(ROOT_CONTEXT, root),
    );
    // An error's message can quote a customer, so it stays out.
    if (failed) span.setAttribute('error.type', '_OTHER').setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(end));
  }
  root.end(new Date(spans.reduce((last, { end }) => Math.max(last, end), 0)));
}

/**
 * Emits spans for all that happens in a store from now on: conversations, team chats and recorded runs. Each look gives
 * one trace for each run that grew. Among any number of processes, one emits each event.
 */
export function watchSpans(source: StoreSource, options: SpanOptions & PollOptions = {}): Watcher {
  const { since = Date.now() } = options;
  let traced = new Map<string, number>();

  async function emitNew(store: Store, { id, workflow }: StreamInfo): Promise<void> {
    const cursor = await store.records.get(CURSORS, id);
    const events = await store.events(id, { after: Number(cursor?.value ?? 0) });
    const last = events.at(-1)?.sequence;
    if (last === undefined) return;
    const taken = await store.records.put(CURSORS, id, last, { revision: cursor?.revision ?? 0, stream: id });
    if (taken) emitSpans(recordingOf(id, events), { ...options, workflow });
  }

  return poll(
    source,
    async (store) => {
      const seen = new Map<string, number>();
      for await (const run of eachRun(store)) {
        if (run.updatedAt >= since && traced.get(run.id) !== run.sequence) await emitNew(store, run);
        if (seen.set(run.id, run.sequence).size >= MAX_TRACED) break;
      }
      traced = seen;
    },
    options,
  );
}
