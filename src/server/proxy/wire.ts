import { z } from 'zod';

const text = z.string().nullish();
const Invocation = z.looseObject({ name: text, arguments: z.unknown().optional() });
const ToolCall = z.looseObject({ index: z.number().nullish(), id: text, function: Invocation.nullish() });

/** A piece of a message: words, an image or a file. */
export const Part = z.looseObject({ type: text, text, refusal: text });

const Message = z.looseObject({
  role: text,
  name: text,
  content: z.union([z.string(), z.array(Part)]).nullish(),
  tool_calls: z.array(ToolCall).nullish(),
  tool_call_id: text,
  function_call: Invocation.nullish(),
});

/** What the proxy reads of a request for a chat completion. All other fields pass through. */
export const ChatRequest = z.looseObject({
  model: z.string().min(1),
  messages: z.array(Message).min(1),
  stream: z.boolean().nullish(),
});

const Choice = z.looseObject({
  index: z.number().nullish(),
  message: Message.nullish(),
  delta: Message.nullish(),
  finish_reason: text,
});

const Completion = z.looseObject({
  choices: z.array(Choice).nullish(),
  usage: z.looseObject({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});

/** A message in OpenAI's format, or a piece of one. */
export type Message = z.infer<typeof Message>;
/** A request for a chat completion. */
export type ChatRequest = z.infer<typeof ChatRequest>;
/** A chat completion, or one chunk of a streamed one. */
export type Completion = z.infer<typeof Completion>;

/** A failure that the client gets in OpenAI's shape. `fields` add to its `error` object. */
export class ProxyError extends Error {
  readonly status: number;
  readonly fields: Readonly<Record<string, unknown>>;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, message: string, fields: ProxyError['fields'], headers: ProxyError['headers'] = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
    this.headers = headers;
  }

  get body(): string {
    const type = this.status < 500 ? 'invalid_request_error' : 'server_error';
    return JSON.stringify({ error: { type, param: null, code: null, ...this.fields, message: this.message } });
  }
}

/** The value of a JSON text, or `undefined`. */
export function jsonIn(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** The completion or chunk in a JSON text, if it holds one. */
export function completionIn(source: string): Completion | undefined {
  return Completion.safeParse(jsonIn(source)).data;
}

/** The words of a message, without its images and files. */
export function wordsIn({ content }: Message): string {
  return Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join('\n') : (content ?? '');
}

/** Whether a message instructs the agent, and is no part of the chat. */
export function isPrompt({ role }: Message): boolean {
  return role === 'system' || role === 'developer';
}
