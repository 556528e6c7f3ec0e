import { z } from 'zod';

/** The node that sends the task. */
export const SYSTEM = 'system';

const name = z.string().min(1).max(200);
const count = z.number().nonnegative();
const timed = { time: z.number().min(0).max(8e15).optional() };
const acted = { ...timed, agent: name };

/** The shape of an entry, checked wherever one comes from outside. */
export const EntrySchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('run'),
    ...timed,
    task: z.string().optional(),
    configuration: z.string().optional(),
    status: z.enum(['done', 'failed']).optional(),
    outcome: z.number().optional(),
  }),
  z.object({ type: z.literal('agent'), ...acted, prompt: z.string().optional(), model: z.string().optional() }),
  z.object({
    type: z.literal('input'),
    ...acted,
    text: z.string(),
    from: name.optional(),
    call: z.string().optional(),
    original: z.string().optional(),
  }),
  z.object({
    type: z.literal('output'),
    ...acted,
    text: z.string(),
    to: z.array(name).readonly().optional(),
    original: z.string().optional(),
    context: z.string().optional(),
    ms: count.optional(),
  }),
  z.object({ type: z.enum(['state', 'error']), ...acted, text: z.string() }),
  z.object({ type: z.literal('call'), ...acted, tool: name, id: z.string().optional(), args: z.string().optional() }),
  z.object({
    type: z.literal('tool'),
    ...acted,
    tool: name,
    id: z.string().optional(),
    args: z.string().optional(),
    result: z.string().optional(),
    failed: z.boolean().optional(),
    ms: count.optional(),
  }),
  z.object({
    type: z.literal('model'),
    ...acted,
    model: z.string(),
    role: z.string().optional(),
    inputTokens: count,
    outputTokens: count,
    failed: z.boolean().optional(),
    ms: count.optional(),
  }),
  z.object({
    type: z.literal('edit'),
    ...acted,
    verdict: z.enum(['edit', 'block', 'failed']),
    by: z.string(),
    before: z.string(),
    after: z.string().optional(),
    fallback: z.string().optional(),
    reason: z.string().optional(),
  }),
]);

/**
 * One thing that happened in a run; `time` is in epoch milliseconds. An `input` without `from` is traced to the output
 * with the same text (`original`, where turbulence changed it). An `output` with `to` needs no matching inputs.
 * A `call` asks for a tool, and a `tool` is that call with its result. An `input` that shows one agent the call of
 * another, as in a hand-off, has the call's id in `call`.
 */
export type Entry = Readonly<z.infer<typeof EntrySchema>>;

/** One run of any team of agents, whole or so far. */
export interface Recording {
  readonly id: string;
  readonly entries: readonly Entry[];
}

/** A member of a run. */
export interface RecordedAgent {
  readonly name: string;
  readonly prompt?: string | undefined;
  readonly model?: string | undefined;
}

/** What is known of a run as a whole. `outcome` is its score: 1 for success and 0 for failure, or any other measure. */
export type RunDetails = Omit<Extract<Entry, { type: 'run' }>, 'type' | 'time'>;

/** The entries of one type. */
export function entriesOf<T extends Entry['type']>(recording: Recording, type: T): (Entry & { type: T })[] {
  return recording.entries.filter((entry): entry is Entry & { type: T } => entry.type === type);
}

/** The run's details. Later entries add to earlier ones. */
export function detailsOf(recording: Recording): RunDetails {
  return entriesOf(recording, 'run').reduce<RunDetails>(
    (known, entry) => ({
      task: entry.task ?? known.task,
      configuration: entry.configuration ?? known.configuration,
      status: entry.status ?? known.status,
      outcome: entry.outcome ?? known.outcome,
    }),
    {},
  );
}

/** The agents in order of appearance. One that never named its model has the first that it called. */
export function agentsOf(recording: Recording): RecordedAgent[] {
  const agents = new Map<string, RecordedAgent>();
  for (const entry of recording.entries) {
    if (entry.type === 'run') continue;
    const known = agents.get(entry.agent) ?? { name: entry.agent };
    if (entry.type === 'agent') {
      agents.set(entry.agent, { ...known, prompt: entry.prompt ?? known.prompt, model: entry.model ?? known.model });
    } else if (entry.type === 'model' && entry.role !== 'guard') {
      agents.set(entry.agent, { ...known, model: known.model ?? entry.model });
    } else agents.set(entry.agent, known);
    for (const name of (entry.type === 'output' && entry.to) || []) if (!agents.has(name)) agents.set(name, { name });
  }
  return [...agents.values()];
}

/** Whether an entry is a step of its run: an output, or a tool call with its result. */
export function isStep(entry: Entry): entry is Entry & { type: 'output' | 'tool' } {
  return entry.type === 'output' || entry.type === 'tool';
}

/** How far a run has come: its outputs and tool calls. */
export function stepsIn(recording: Recording): number {
  return recording.entries.filter(isStep).length;
}

/** The run as it stood after so many steps: with nothing later, and so without its outcome. */
export function firstSteps(recording: Recording, steps: number): Recording {
  const entries: Entry[] = [];
  let taken = 0;
  for (const entry of recording.entries) {
    if (taken >= steps) break;
    entries.push(entry.type === 'run' ? { type: 'run', task: entry.task, configuration: entry.configuration } : entry);
    if (isStep(entry)) taken++;
  }
  return { id: recording.id, entries };
}
