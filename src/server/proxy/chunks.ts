import { isObject } from '../../json.ts';
import { type Completion, completionIn, type Message, wordsIn } from './wire.ts';

/** The fields of a reply in which a model writes for a reader. */
export const WRITTEN = ['content', 'refusal', 'reasoning_content', 'reasoning'] as const;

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
  for (const line of stream.split(/\r\n?|\n/)) {
    const data = line.startsWith('data:') ? line.slice('data:'.length).trim() : '';
    done ||= data === '[DONE]';
    if (data === '' || done) continue;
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
export function streamOf({ choices, usage, ...head }: Completion): string {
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
