import { isObject } from '../../json.ts';
import { type Editor, eventsIn, type ReplyFormat } from './api.ts';
import { type Completion, completionIn, type Message, ProxyError, wordsIn } from './wire.ts';

/** The fields of a reply in which a model writes for a reader. */
const WRITTEN = ['content', 'refusal', 'reasoning_content', 'reasoning'] as const;

type Call = NonNullable<Message['tool_calls']>[number];
type Invocation = NonNullable<Message['function_call']>;

/** A choice whose pieces are still coming. */
interface Growing {
  readonly message: Message;
  readonly calls: Map<unknown, Call>;
  finish_reason?: string;
}

function extended(before: Invocation | null | undefined, piece: Invocation | null | undefined): Invocation {
  const more = isObject(piece?.arguments) ? JSON.stringify(piece.arguments) : (piece?.arguments ?? '');
  return { name: before?.name || piece?.name, arguments: `${before?.arguments ?? ''}${more}` };
}

function add(message: Message, calls: Map<unknown, Call>, delta: Message): void {
  for (const field of WRITTEN) {
    const piece = field === 'content' ? wordsIn(delta) : delta[field];
    if (typeof piece === 'string' && piece !== '') message[field] = `${message[field] ?? ''}${piece}`;
  }
  if (delta.function_call) message.function_call = extended(message.function_call, delta.function_call);
  for (const { index, ...piece } of delta.tool_calls ?? []) {
    // Some servers send each call whole, and number none.
    const key = index ?? (piece.id || [...calls.keys()].at(-1));
    const before = calls.get(key);
    calls.set(key, { ...piece, ...before, function: extended(before?.function, piece.function) });
  }
}

/** What a stream of server-sent events adds up to. `whole` is false if any event was unreadable or it ends too soon. */
export function assemble(stream: string): { completion: Completion; whole: boolean } {
  const choices = new Map<number, Growing>();
  let head: Completion = {};
  let readable = true;
  let done = false;
  for (const data of eventsIn(stream)) {
    done ||= data === '[DONE]';
    if (done) continue;
    const chunk = completionIn(data);
    readable &&= chunk !== undefined;
    head = { ...head, ...chunk, usage: chunk?.usage ?? head.usage };
    for (const { index, delta, finish_reason } of chunk?.choices ?? []) {
      const choice: Growing = choices.get(index ?? 0) ?? {
        message: { role: 'assistant', content: null },
        calls: new Map(),
      };
      choices.set(index ?? 0, choice);
      if (finish_reason) choice.finish_reason = finish_reason;
      if (delta) add(choice.message, choice.calls, delta);
    }
  }
  const all = [...choices].map(([index, { message, calls, finish_reason }]) => {
    return {
      index,
      finish_reason,
      message: calls.size > 0 ? { ...message, tool_calls: [...calls.values()] } : message,
    };
  });
  const ended = done || (all.length > 0 && all.every((choice) => choice.finish_reason));
  return { completion: { ...head, choices: all }, whole: readable && ended && !head.error };
}

/** A completion as server-sent events, with each choice's message in one piece. */
function streamOf({ choices, usage, ...head }: Completion): string {
  const chunks: object[] = (choices ?? []).flatMap(({ index, message, finish_reason }) => {
    const delta = { ...message, tool_calls: message?.tool_calls?.map((call, at) => ({ ...call, index: at })) };
    return [
      { choices: [{ index, delta, finish_reason: null }] },
      { choices: [{ index, delta: {}, finish_reason: finish_reason ?? 'stop' }] },
    ];
  });
  if (usage) chunks.push({ choices: [], usage });
  return `${chunks.map((chunk) => `data: ${JSON.stringify({ ...head, ...chunk })}\n\n`).join('')}data: [DONE]\n\n`;
}

/** Gives `undefined` for a message whose place the fallback takes. */
async function editMessage(message: Message, editor: Editor): Promise<Message | undefined> {
  const changes: Record<string, unknown> = {};
  for (const field of WRITTEN) {
    const before = field === 'content' ? wordsIn(message) : message[field];
    if (typeof before !== 'string' || before === '') continue;
    const after = await editor(before);
    if (after === undefined) return undefined;
    if (after !== before) changes[field] = after;
  }
  if (Object.keys(changes).length === 0) return message;
  const { role, content, tool_calls, function_call } = message;
  const written = Object.fromEntries(WRITTEN.map((field) => [field, message[field]]));
  return { role, ...written, content, tool_calls, function_call, ...changes };
}

async function edit(draft: Completion, editor: Editor, fallback: string): Promise<Completion> {
  const choices: NonNullable<Completion['choices']> = [];
  for (const choice of draft.choices ?? []) {
    if (!choice.message)
      throw new ProxyError(502, 'The reply has no `message` to check.', { code: 'upstream_invalid' });
    const { index, finish_reason } = choice;
    const message = await editMessage(choice.message, editor);
    // Its other fields, such as `logprobs`, would still spell out the draft.
    if (message) choices.push(message === choice.message ? choice : { index, message, finish_reason });
    else choices.push({ index, message: { role: 'assistant', content: fallback }, finish_reason: 'stop' });
  }
  return choices.every((choice, at) => choice === draft.choices?.[at]) ? draft : { ...draft, choices };
}

/** Chat Completions. Of several choices, the first is recorded. */
export const CHAT: ReplyFormat<Completion> = {
  noun: 'chat completion',
  lastEvent: /^data: ?\[DONE\]/m,
  read(body, streams) {
    const { completion, whole } = streams ? assemble(body) : { completion: completionIn(body), whole: true };
    return { reply: whole && completion?.choices ? completion : undefined, error: completion?.error };
  },
  said: ({ choices, usage }) => ({
    message: choices?.[0]?.message ?? {},
    inputTokens: usage?.prompt_tokens ?? 0,
    outputTokens: usage?.completion_tokens ?? 0,
  }),
  edit,
  streamOf,
  errorEvent: (error) => `\ndata: ${error.body}\n\n`,
};
