import { z } from 'zod';
import { conform } from '../../files/shape.ts';
import { agentsOf, detailsOf, type Entry, entriesOf, type Recording } from '../recording.ts';
import { countWordTokens, jsonText, textOf } from '../texts.ts';

const Id = z.union([z.string(), z.number()]);
const optionalText = z.string().nullish();
const Document = z.object({
  Agents: z.array(z.object({ ID: Id, Name: optionalText, Prompt: z.unknown().optional(), Model: optionalText })),
  History: z.array(
    z.object({
      Agent: z.object({ ID: Id, Name: optionalText }),
      Sender: optionalText,
      Content: z.record(z.string(), z.unknown()),
    }),
  ),
  Task_instruction: z.unknown().optional(),
  Config_name: optionalText,
  Target_score: z.number().nullish(),
  Post_edits: z.array(z.object({ role: z.string(), pre_content: z.string(), post_content: z.string() })).optional(),
});

type Slot = 'input' | 'output' | 'next state';

interface HistoryRecord {
  readonly Agent: { readonly ID: string; readonly Name: string };
  Sender?: string | undefined;
  readonly Content: Record<Slot | 'context', string>;
}

/** An event fills its agent's latest record, or opens a new one when that slot or a later one is taken. */
function historyOf({ entries }: Recording): HistoryRecord[] {
  const history: HistoryRecord[] = [];
  const latest = new Map<string, HistoryRecord>();
  const fill = (agent: string, slot: Slot, text: string) => {
    let record = latest.get(agent);
    if (record?.Content[slot] !== '' || (slot === 'input' && record.Content.output !== '')) {
      record = { Agent: { ID: agent, Name: agent }, Content: { input: '', output: '', 'next state': '', context: '' } };
      latest.set(agent, record);
      history.push(record);
    }
    record.Content[slot] = text;
    return record;
  };
  for (const entry of entries) {
    if (entry.type === 'input') fill(entry.agent, 'input', entry.text).Sender = entry.from;
    else if (entry.type === 'state') fill(entry.agent, 'next state', entry.text);
    else if (entry.type === 'output') {
      fill(entry.agent, 'output', entry.text).Content.context = entry.context ?? '';
      for (const to of entry.to ?? []) fill(to, 'input', entry.text).Sender = entry.agent;
    }
  }
  return history;
}

/**
 * A recording in the JSON shape of AgentMonitor. `Model`, `Sender`, `Config_name`, `Target_score` and `Post_edits` are
 * added where they are known; tool and model calls have no place in it.
 */
export function toAgentMonitor(recording: Recording): object {
  const History = historyOf(recording);
  const { task = '', configuration, outcome } = detailsOf(recording);
  const agents = agentsOf(recording).map((agent) => {
    return { ...agent, contents: History.filter(({ Agent }) => Agent.ID === agent.name).map(({ Content }) => Content) };
  });
  const tally = (texts: readonly string[]) => ({
    Number: texts.filter((text) => text !== '').length,
    Tokens: texts.reduce((sum, text) => sum + countWordTokens(text), 0),
  });
  const edits = entriesOf(recording, 'edit').flatMap(({ agent, before, after }) => {
    return after === undefined ? [] : [{ role: agent, pre_content: before, post_content: after }];
  });
  return {
    Agents: agents.map(({ name, prompt, model, contents }) => ({
      ID: name,
      Name: name,
      Prompt: prompt,
      Model: model,
      Messages: {
        Input: tally(contents.map(({ input }) => input)),
        Output: tally(contents.map(({ output }) => output)),
      },
    })),
    History,
    Node_prompt_response: Object.fromEntries(
      agents.map(({ name, contents }) => [
        name,
        contents.flatMap(({ input, output }) => (output === '' ? [] : [{ name, prompt: input, response: output }])),
      ]),
    ),
    Task_instruction: task,
    Task_trajectory: entriesOf(recording, 'output')
      .map(({ agent, text }) => `${agent}: ${text}`)
      .join('\n'),
    Config_name: configuration,
    Target_score: outcome,
    Post_edits: edits.length > 0 ? edits : undefined,
  };
}

/** The entries of a run in the JSON shape of AgentMonitor. */
export function fromAgentMonitor(value: unknown, place: string): Entry[] {
  const run = conform(Document, value, place);
  const names = new Map(run.Agents.map(({ ID, Name }) => [ID, Name || String(ID)]));
  const entries: Entry[] = [
    { type: 'run', task: textOf(run.Task_instruction) || undefined, configuration: run.Config_name ?? undefined },
  ];
  for (const { ID, Name, Prompt, Model } of run.Agents) {
    entries.push({
      type: 'agent',
      agent: Name || String(ID),
      prompt: textOf(Prompt) || undefined,
      model: Model ?? undefined,
    });
  }
  for (const { Agent, Sender, Content } of run.History) {
    const agent = names.get(Agent.ID) ?? (Agent.Name || String(Agent.ID));
    const [input, output, state] = [Content.input, Content.output, Content['next state']].map(textOf);
    if (input) entries.push({ type: 'input', agent, text: input, from: Sender ?? undefined });
    if (output)
      entries.push({ type: 'output', agent, text: output, context: jsonText(Content.context ?? '') || undefined });
    if (state) entries.push({ type: 'state', agent, text: state });
  }
  for (const { role, pre_content, post_content } of run.Post_edits ?? []) {
    entries.push({
      type: 'edit',
      agent: role,
      verdict: 'edit',
      by: 'post-edit',
      before: pre_content,
      after: post_content,
    });
  }
  return [...entries, { type: 'run', status: 'done', outcome: run.Target_score ?? undefined }];
}
