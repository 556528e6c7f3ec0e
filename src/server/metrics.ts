import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { type ConversationEvent, fromLog } from '../conversation/events.ts';
import type { Driver } from '../runtime/driver.ts';
import { CONVERSATION } from '../runtime/snapshots.ts';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** What one process has done, for Prometheus. No label holds anything that a customer or a caller chose. */
export function createMetrics(driver: Driver) {
  const registry = new Registry();
  const about = (name: string, help: string, labelNames: string[] = []) => ({
    name: `heddle_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = (name: string, help: string, ...labels: string[]) =>
    new Counter(about(`${name}_total`, help, labels));
  const histogram = (name: string, help: string, ...labels: string[]) =>
    new Histogram({ ...about(`${name}_seconds`, help, labels), buckets: SECONDS });

  const started = counter('conversations_started', 'Conversations started');
  const turns = histogram('turn_duration', 'Time from the start of a turn to its reply');
  const tasks = counter('tasks', 'Tasks ended', 'workflow', 'outcome');
  const calls = counter('tool_calls', 'Tool calls made at their step', 'tool', 'status');
  const modelCalls = counter('model_calls', 'Requests to models', 'role', 'status');
  const tokens = counter('model_tokens', 'Tokens sent to and from models', 'role', 'direction');
  const opened = counter('inbox_items', 'Items put in the inbox', 'team', 'kind');
  new Gauge({
    ...about('memory_bytes', "The process's memory", ['kind']),
    collect() {
      const { rss, heapUsed } = process.memoryUsage();
      this.set({ kind: 'resident' }, rss);
      this.set({ kind: 'heap' }, heapUsed);
    },
  });

  function count({ type, data }: ConversationEvent): void {
    if (type === 'conversation.started') started.inc();
    else if (type === 'turn.ended') turns.observe(data.ms / 1000);
    else if (type === 'task.ended') tasks.inc({ workflow: data.workflow, outcome: data.outcome });
    else if (type === 'tool.called') calls.inc({ tool: data.tool, status: data.status });
    else if (type === 'request.opened') opened.inc({ team: data.team, kind: data.kind });
    else if (type === 'model.called') {
      modelCalls.inc({ role: data.role, status: data.error === undefined ? 'ok' : 'failed' });
      tokens.inc({ role: data.role, direction: 'input' }, data.inputTokens);
      tokens.inc({ role: data.role, direction: 'output' }, data.outputTokens);
    }
  }

  return {
    registry,
    requests: counter('http_requests', 'HTTP requests answered', 'method', 'route', 'status'),
    durations: histogram('http_request_duration', 'Time to the start of a response', 'method', 'route'),
    streams: new Gauge(about('event_streams', 'Event streams that are open')),
    deliveries: counter('webhook_attempts', 'Attempts to deliver a webhook', 'status'),
    stop: driver.onCommit(({ snapshot, events }) => {
      if (snapshot.kind === CONVERSATION) for (const event of fromLog(events)) count(event);
    }),
  };
}

/** The metrics of one server. */
export type Metrics = ReturnType<typeof createMetrics>;
