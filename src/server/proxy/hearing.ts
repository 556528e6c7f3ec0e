import { createHash } from 'node:crypto';
import { looksFailed } from '../../monitor/formats/chats.ts';
import { MIN_QUOTE, nameWords } from '../../monitor/graph/quotes.ts';
import type { Entry } from '../../monitor/recording.ts';
import { jsonText } from '../../monitor/texts.ts';
import { disturb, type Noise } from '../../monitor/turbulence.ts';
import type { Said } from './api.ts';
import { RunMemory } from './memory.ts';
import { agentNamedBy } from './names.ts';
import { isPrompt, type Message, wordsIn } from './wire.ts';

/** How many of a run's latest outputs are looked for in the prompt of an agent that has no name. */
const OUTPUTS = 30;

/** Whose request it is. */
export interface Party {
  readonly run: string;
  readonly agent: string;
}

/** Some frameworks send the whole chat as a system prompt. */
function inputTest(messages: readonly Pick<Message, 'role'>[]): (message: Pick<Message, 'role'>) => boolean {
  return messages.every(isPrompt) ? isPrompt : ({ role }) => role === 'user';
}

/** The messages with noise on what the agent is told. With a seed, the chat so far is damaged alike in every request. */
export function disturbed<Each extends Pick<Message, 'role' | 'content'>>(
  messages: readonly Each[],
  noise: Noise,
): Each[] {
  const isInput = inputTest(messages);
  return messages.map((message) => {
    const { content } = message;
    if (!content || !isInput(message)) return message;
    if (typeof content === 'string') return { ...message, content: disturb(content, noise) };
    const parts = content.map((part) => (part.text ? { ...part, text: disturb(part.text, noise) } : part));
    return { ...message, content: parts };
  });
}

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('base64');
const nameOr = (name: string | null | undefined) => name?.slice(0, 200) || undefined;

/** Finds what is new in a request, which repeats the whole chat, and in a shared history who said what. */
export class Hearing {
  /** In a group, and after a hand-off, an agent is shown the tool calls of others as if they were its own. */
  readonly #calls = new RunMemory<{ readonly agent: string; answered: boolean }>();
  /** So too their words. These are the agents that said each text, by its digest. */
  readonly #authors = new RunMemory<readonly string[]>();
  readonly #references = new RunMemory<Message>();
  readonly #outputs = new RunMemory<readonly string[]>();
  readonly #names = new RunMemory<string>();
  /** The chat in each agent's last request, and that request's digest if it got no reply. */
  readonly #chats = new RunMemory<{ readonly length: number; readonly digest: string }>();
  readonly #failed = new RunMemory<string | undefined>();

  /** Names an agent that its request does not name. A prompt keeps the first name that it had in the run. */
  nameFor(run: string, messages: readonly Message[]): string {
    const key = digestOf(messages.find(isPrompt)?.content ?? '');
    const name = this.#names.get(run, key) ?? agentNamedBy(messages, this.#outputs.get(run, ''));
    this.#names.set(run, key, name);
    return name;
  }

  /** What an earlier reply of this run, or an item of one, had in it. */
  recall(run: string, id: string): Message | undefined {
    return this.#references.get(run, id);
  }

  /** The inputs and tool results since the agent's last turn. `heard` is `sent` after any turbulence. */
  entriesFor(party: Party, sent: readonly Message[], heard: readonly Message[]): Entry[] {
    const { run, agent } = party;
    const failed = this.#failed.get(run, agent);
    if (failed !== undefined) this.#failed.set(run, agent, undefined);
    if (failed !== undefined && failed === digestOf(sent)) return [];
    const turn = Math.max(
      sent.findLastIndex((message) => this.#isOwn(party, message)),
      this.#lastRepeated(party, sent),
    );
    const isInput = inputTest(sent);

    return sent.flatMap((message, at): Entry[] => {
      if (at <= turn) return [];
      if (message.role === 'tool' || message.role === 'function') return this.#result(party, sent, at);
      if (!isInput(message) && message.role !== 'assistant') return [];
      const original = wordsIn(message);
      const text = wordsIn(heard[at] ?? message);
      const from = nameWords(message.name ?? '') === nameWords(agent) ? undefined : nameOr(message.name);
      const told: Entry = { type: 'input', agent, text, from, ...(text !== original && { original }) };
      const calls = (message.tool_calls ?? []).flatMap(({ id, function: called }) =>
        this.#shown(party, id, called?.name),
      );
      return [...(original === '' ? [] : [told]), ...calls];
    });
  }

  /** Notes a reply as this agent's, and gives the entries of its tool calls. */
  replied({ run, agent }: Party, { message, references = [] }: Said): Entry[] {
    const text = wordsIn(message).trim();
    const key = digestOf(text);
    this.#authors.set(run, key, [...new Set([...(this.#authors.get(run, key) ?? []), agent])]);
    if (text.length >= MIN_QUOTE) {
      const outputs = [text, ...(this.#outputs.get(run, '') ?? [])].slice(0, OUTPUTS);
      this.#outputs.set(
        run,
        '',
        outputs,
        outputs.reduce((sum, { length }) => sum + length, 0),
      );
    }
    for (const [id, part] of references) this.#references.set(run, id, part, jsonText(part).length);
    return (message.tool_calls ?? []).map(({ id, function: called }) => {
      if (id) this.#calls.set(run, id, { agent, answered: false });
      const tool = nameOr(called?.name) ?? 'unknown';
      return { type: 'call', agent, tool, id: id ?? undefined, args: jsonText(called?.arguments) };
    });
  }

  /** Notes a request that got no reply, so that trying it again tells the agent nothing twice. */
  failed({ run, agent }: Party, sent: readonly Message[]): void {
    this.#failed.set(run, agent, digestOf(sent));
  }

  #isOwn({ run, agent }: Party, message: Message): boolean {
    const { role, name, tool_calls } = message;
    if (role !== 'assistant' && !(role === 'user' && name)) return false;
    const caller = this.#calls.get(run, tool_calls?.[0]?.id)?.agent;
    if (caller !== undefined) return caller === agent;
    const text = wordsIn(message).trim();
    const authors = text === '' ? undefined : this.#authors.get(run, digestOf(text));
    if (!name) return authors?.includes(agent) ?? true;
    // A user's message may bear the name of the agent that it is for, and messages may call an agent by another name.
    if (nameWords(name) === nameWords(agent)) return role === 'assistant' || (authors?.includes(agent) ?? false);
    return role === 'assistant' && authors?.length === 1 && authors[0] === agent;
  }

  /** Where the agent's last request ends, if this one goes on from it. Its own replies need not be in the chat. */
  #lastRepeated({ run, agent }: Party, sent: readonly Message[]): number {
    const chat = sent.filter((message) => !isPrompt(message));
    const before = this.#chats.get(run, agent);
    this.#chats.set(run, agent, { length: chat.length, digest: digestOf(chat) });
    const goesOn = before && before.length < chat.length && before.digest === digestOf(chat.slice(0, before.length));
    return goesOn ? sent.indexOf(chat[before.length - 1] ?? {}) : -1;
  }

  /** That the agent is shown another's call. */
  #shown({ run, agent }: Party, id: string | null | undefined, tool: string | null | undefined): Entry[] {
    const from = this.#calls.get(run, id)?.agent;
    return id && from && from !== agent
      ? [{ type: 'input', agent, text: `Called ${tool ?? 'a tool'}.`, from, call: id }]
      : [];
  }

  #result(party: Party, sent: readonly Message[], at: number): Entry[] {
    const message = sent[at] ?? {};
    const id = message.tool_call_id ?? undefined;
    const known = this.#calls.get(party.run, id);
    if (known?.answered) return [];
    if (known) known.answered = true;
    const isIt = (call: { readonly id?: string | null | undefined }) => call.id === id;
    const asking = sent.findLast((each, before) => before < at && each.tool_calls?.some(isIt));
    const call = id === undefined ? sent[at - 1]?.function_call : asking?.tool_calls?.find(isIt)?.function;
    const tool = nameOr(call?.name) ?? nameOr(message.name) ?? 'unknown';
    const result = wordsIn(message);
    const agent = known?.agent ?? party.agent;
    return [{ type: 'tool', agent, tool, id, args: jsonText(call?.arguments), result, failed: looksFailed(result) }];
  }
}
