import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import { addressed, fromChat, looksFailed } from '../../src/monitor/formats/chats.ts';
import type { Entry, Recording } from '../../src/monitor/recording.ts';
import { jsonText } from '../../src/monitor/texts.ts';

/** A run with what it may be grouped by. Its score is kept apart from the recording, so no feature can see it. */
export interface LabelledRun {
  readonly recording: Recording;
  readonly success: number;
  readonly labels: Readonly<Record<string, string>>;
}

const Transcript = z.object({
  customer_id: z.number(),
  model: z.string(),
  method: z.string(),
  intent: z.string(),
  exact_match: z.boolean(),
  events: z.array(
    z.object({
      type: z.enum(['user', 'assistant', 'agent', 'call', 'result', 'error']),
      text: z.string().nullish(),
      name: z.string().optional(),
      tool: z.string().optional(),
      args: z.unknown().optional(),
      result: z.unknown().optional(),
    }),
  ),
});
const Trial = z.object({ task_id: z.number(), reward: z.number(), messages: z.array(z.unknown()) });

function entriesOf({ events, model, method, intent }: z.infer<typeof Transcript>): Entry[] {
  // A conversation's configuration is its workflow.
  const entries: Entry[] = [{ type: 'run', configuration: `${method} ${intent}` }];
  const pending: string[] = [];
  let agent = 'orchestrator';
  for (const { type, text, name = '', tool = '', args, result } of events) {
    if (type === 'agent') {
      // The last agent is named after its intent, which would make it a different role in each.
      agent = name.endsWith('Agent') ? name.slice(0, -'Agent'.length).toLowerCase() : 'fulfilment';
      entries.push({ type: 'agent', agent, model });
    } else if (type === 'call') pending.push(jsonText(args));
    else if (type === 'result') {
      const shown = jsonText(result);
      entries.push({ type: 'tool', agent, tool, args: pending.shift(), result: shown, failed: looksFailed(shown) });
    } else if (type === 'error') entries.push({ type, agent, text: text ?? '' });
    else entries.push({ type: 'output', agent: type === 'user' ? 'user' : agent, text: text ?? '' });
  }
  return addressed(entries);
}

/** WARPP's transcripts. Success is an exact match of the tool calls. */
export function readWarpp(data: string): Promise<LabelledRun[]> {
  return readJsonLines(join(data, 'warpp', 'transcripts.jsonl'), (value, place) => {
    const run = conform(Transcript, value, place);
    const { model, method, intent } = run;
    const labels = { model, method, intent, customer: String(run.customer_id) };
    return { recording: { id: place, entries: entriesOf(run) }, success: Number(run.exact_match), labels };
  });
}

/** The recorded runs of tau-bench's airline. Success is the reward. */
export function readAirline(data: string): Promise<LabelledRun[]> {
  return readJsonLines(join(data, 'tau-bench-airline', 'runs.jsonl'), (value, place) => {
    const { task_id, reward, messages } = conform(Trial, value, place);
    return {
      recording: { id: place, entries: fromChat(messages, place) },
      success: reward,
      labels: { task: String(task_id) },
    };
  });
}
