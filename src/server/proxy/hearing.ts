import { createHash } from 'node:crypto';
import type { Entry } from '../../monitor/recording.ts';
import { jsonText } from '../../monitor/texts.ts';
import { disturb, type Noise } from '../../monitor/turbulence.ts';
import { isPrompt, type Message, wordsIn } from './wire.ts';

/** How many tool calls, and how many failed requests, are remembered. */
const REMEMBERED = 10_000;

/** Whose request it is. */
export interface Party {
  readonly run: string;
  readonly agent: string;
}

/** Some frameworks send the whole chat as a system prompt. */
function inputTest(messages: readonly Message[]): (message: Message) => boolean {
  return messages.every(isPrompt) ? isPrompt : ({ role }) => role === 'user';
}

/** The messages with noise on what the agent is told. With a seed, the chat so far is damaged alike in every request. */
export function disturbed(messages: readonly Message[], noise: Noise): Message[] {
  const isInput = inputTest(messages);
  return messages.map((message) => {
    const { content } = message;
    if (!content || !isInput(message)) return message;
    if (typeof content === 'string') return { ...message, content: disturb(content, noise) };
    const parts = content.map((part) => (part.text ? { ...part, text: disturb(part.text, noise) } : part));
    return { ...message, content: parts };
  });
}

function remember<T>(memory: Map<string, T>, key: string, value: T): void {
  memory.delete(key);
  if (memory.set(key, value).size > REMEMBERED) memory.delete(memory.keys().next().value ?? '');
}

const keyOf = (run: string, name: string | null | undefined) => `${run}\n${name}`;
const digestOf = (messages: readonly Message[]) => createHash('sha256').update(JSON.stringify(messages)).digest('hex');
const nameOr = (name: string | null | undefined) => name?.slice(0, 200) || undefined;

/** Finds what is new in a request, which repeats the whole chat. */
export class Hearing {
  /** In a group, every member is shown a tool call as if it were its own. */
  readonly #calls = new Map<string, { readonly agent: string; answered: boolean }>();
  readonly #failed = new Map<string, string>();

  /** The inputs and tool results since the agent's last turn. `heard` is `sent` after any turbulence. */
  entriesFor({ run, agent }: Party, sent: readonly Message[], heard: readonly Message[]): Entry[] {
    const failed = this.#failed.get(keyOf(run, agent));
    if (this.#failed.delete(keyOf(run, agent)) && failed === digestOf(sent)) return [];
    const issued = (id: string | null | undefined) => this.#calls.get(keyOf(run, id));
    const isOwn = ({ role, tool_calls }: Message) =>
      role === 'assistant' && (issued(tool_calls?.[0]?.id)?.agent ?? agent) === agent;
    const turn = sent.findLastIndex(isOwn);
    const calls = new Map(sent.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => [call.id, call.function]));
    const isInput = inputTest(sent);

    return sent.flatMap((message, at): Entry[] => {
      if (at <= turn) return [];
      const original = wordsIn(message);
      if (message.role === 'tool' || message.role === 'function') {
        const id = message.tool_call_id ?? undefined;
        const call = id === undefined ? sent[at - 1]?.function_call : calls.get(id);
        const known = issued(id);
        if (known?.answered) return [];
        if (known) known.answered = true;
        const tool = nameOr(call?.name) ?? nameOr(message.name) ?? 'unknown';
        const texts = { args: jsonText(call?.arguments), result: original };
        return [{ type: 'tool', agent: known?.agent ?? agent, tool, id, ...texts, failed: /^Error\b/.test(original) }];
      }
      if (!isInput(message) || original === '') return [];
      const text = wordsIn(heard[at] ?? message);
      return [{ type: 'input', agent, text, from: nameOr(message.name), ...(text !== original && { original }) }];
    });
  }

  /** Notes the tool calls of a reply as this agent's. */
  replied({ run, agent }: Party, { tool_calls }: Message): void {
    for (const { id } of tool_calls ?? []) if (id) remember(this.#calls, keyOf(run, id), { agent, answered: false });
  }

  /** Notes a request that got no reply, so that trying it again tells the agent nothing twice. */
  failed({ run, agent }: Party, sent: readonly Message[]): void {
    remember(this.#failed, keyOf(run, agent), digestOf(sent));
  }
}
