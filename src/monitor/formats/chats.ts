import { z } from 'zod';
import { conform } from '../../files/shape.ts';
import type { Entry } from '../recording.ts';
import { jsonText, textOf } from '../texts.ts';

const optionalText = z.string().nullish();
const outcome = z.union([z.number(), z.boolean().transform(Number)], 'expected a number, true or false').nullish();
const Message = z
  .object({
    role: z.string().trim().toLowerCase().nullish(),
    name: optionalText,
    agent: optionalText,
    content: z.unknown().optional(),
    tool_call_id: optionalText,
    tool_calls: z
      .array(
        z.object({ id: optionalText, function: z.object({ name: z.string(), arguments: z.unknown().optional() }) }),
      )
      .nullish(),
  })
  .refine(({ role, name, agent }) => role || name || agent, 'a message needs a `role` or an `agent`');
const Chat = z.object({
  messages: z.array(Message).optional(),
  history: z.array(Message).optional(),
  task: optionalText,
  question: optionalText,
  configuration: optionalText,
  system: z.unknown().optional(),
  model: optionalText,
  outcome,
  reward: outcome,
  success: outcome,
  is_correct: outcome,
});

/** Magentic-One notes what a message is after its speaker: `(thought)`, or `(-> WebSurfer)` for its receiver. */
const NOTED = /^(.+?) \((?:-> (.+)|thought|termination condition)\)$/;

/** Addresses each output that names no receiver: to the next speaker, or at the end to the one before. */
export function addressed(entries: readonly Entry[]): Entry[] {
  let [current, next]: (string | undefined)[] = [];
  const lastOther = (agent: string) => entries.findLast((each) => each.type === 'output' && each.agent !== agent);
  const backwards = entries.toReversed().map((entry) => {
    if (entry.type !== 'output') return entry;
    if (entry.agent !== current) {
      const before = current === undefined ? lastOther(entry.agent) : undefined;
      [next, current] = [before?.type === 'output' ? before.agent : current, entry.agent];
    }
    return entry.to || next === undefined ? entry : { ...entry, to: [next] };
  });
  return backwards.reverse();
}

/** Whether a tool's result reports an error. Chat logs have no field for that. */
export function looksFailed(result: string): boolean {
  return /^\s*(?:\{\s*["'])?(?:an )?(?:error|exception|traceback)\b(?!["']\s*:\s*(?:null|false|none))/i.test(result);
}

/** The entries of a chat log: OpenAI-style `messages`, or a Who&When `history`. */
export function fromChat(value: unknown, place: string): Entry[] {
  const chat = conform(Chat, Array.isArray(value) ? { messages: value } : value, place);
  const messages = chat.messages ?? chat.history ?? [];
  const task = chat.task ?? chat.question ?? undefined;
  const framework = chat.history && typeof chat.system === 'string' ? chat.system : undefined;
  const entries: Entry[] = [{ type: 'run', task, configuration: chat.configuration ?? framework }];
  const introduced = new Set<string>();
  const calls: { id: unknown; entry: Entry & { type: 'tool' } }[] = [];
  let prompt: string | undefined;
  let speaker = 'assistant';

  for (const { role, name, agent: label, content, tool_calls, tool_call_id } of messages) {
    const text = textOf(content);
    if (role === 'system' || role === 'developer') {
      prompt ??= text;
    } else if (role === 'tool' || role === 'function') {
      const [call] = calls.splice(
        Math.max(
          0,
          calls.findIndex(({ id }) => id === tool_call_id),
        ),
        1,
      );
      const entry = call?.entry ?? { type: 'tool', agent: speaker, tool: name || 'tool' };
      entries.push({ ...entry, result: text, failed: looksFailed(text) });
    } else {
      const written = label || name || role || speaker;
      const [, agent = written, to] = NOTED.exec(written) ?? [];
      if (introduced.size === 0 && task !== undefined) entries.push({ type: 'input', agent, text: task });
      if (!introduced.has(agent) && role === 'assistant') {
        entries.push({ type: 'agent', agent, prompt, model: chat.model ?? undefined });
      }
      introduced.add(agent);
      speaker = agent;
      if (text !== '')
        entries.push({ type: 'output', agent, text, to: to ? [to] : agent === written ? undefined : [] });
      for (const { id, function: called } of tool_calls ?? []) {
        const about = { tool: called.name, id: id ?? undefined, args: jsonText(called.arguments) };
        calls.push({ id, entry: { type: 'tool', agent, ...about } });
      }
    }
  }
  const score = chat.outcome ?? chat.reward ?? chat.success ?? chat.is_correct ?? undefined;
  return [...addressed(entries), ...calls.map(({ entry }) => entry), { type: 'run', status: 'done', outcome: score }];
}
