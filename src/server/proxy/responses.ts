import { z } from 'zod';
import { jsonText } from '../../monitor/texts.ts';
import { type Editor, eventsIn, type ReplyFormat, type Said } from './api.ts';
import { jsonIn, type Message, Part, wordsIn } from './wire.ts';

const text = z.string().nullish();
const parts = z.array(Part);

const Item = z.looseObject({
  type: text,
  id: text,
  role: text,
  name: text,
  call_id: text,
  content: z.union([z.string(), parts]).nullish(),
  summary: parts.nullish(),
  output: z.unknown().optional(),
});

/** What the proxy reads of a request to the Responses API. All other fields pass through. */
export const ResponseRequest = z.looseObject({
  model: z.string().min(1),
  input: z.union([z.string(), z.array(Item)]).nullish(),
  instructions: text,
  previous_response_id: text,
  conversation: z.union([z.string(), z.looseObject({ id: z.string() })]).nullish(),
  tools: z.array(z.looseObject({ type: text })).nullish(),
  stream: z.boolean().nullish(),
  background: z.literal(false, 'the proxy cannot record or guard a reply made in the background').nullish(),
});

const ModelResponse = z.looseObject({
  id: text,
  status: text,
  output: z.array(Item),
  conversation: z.looseObject({ id: z.string() }).nullish(),
  usage: z.looseObject({ input_tokens: z.number().nullish(), output_tokens: z.number().nullish() }).nullish(),
});

const Event = z.looseObject({ type: text, response: z.unknown().optional(), item: Item.nullish() });
const Failure = z.object({ error: z.union([z.string().min(1), z.looseObject({})]) });

/** A message, a tool call, a tool's result or a piece of reasoning. */
export type Item = z.infer<typeof Item>;
/** A request to the Responses API. */
export type ResponseRequest = z.infer<typeof ResponseRequest>;
/** Its reply. */
export type ModelResponse = z.infer<typeof ModelResponse>;

const ENDINGS = ['response.completed', 'response.incomplete', 'response.failed'];

const isMessage = ({ type, role }: Item) => type === 'message' || (!type && !!role);

/** A request's input as a list. */
export function itemsOf({ input }: ResponseRequest): Item[] {
  return typeof input === 'string' ? [{ role: 'user', content: input }] : (input ?? []);
}

/** An item as the chat message that means the same. Reasoning, and what a hosted tool did, have none. */
export function messageOf(item: Item): Message | undefined {
  const { type, role, name, content, call_id, output } = item;
  if (isMessage(item)) return { role, content, ...(name && { name }) };
  if (type === 'function_call' || type === 'custom_tool_call') {
    const called = { name, arguments: item.arguments ?? item.input };
    return { role: 'assistant', content: null, tool_calls: [{ id: call_id, type: 'function', function: called }] };
  }
  if (type !== 'function_call_output' && type !== 'custom_tool_call_output') return undefined;
  return { role: 'tool', tool_call_id: call_id, content: parts.safeParse(output).data ?? jsonText(output) };
}

/** A request as a chat. `recall` gives what an earlier reply, or a part of one, had in it. */
export function messagesOf(request: ResponseRequest, recall: (id: string) => Message | undefined): Message[] {
  const { instructions, conversation, previous_response_id } = request;
  const earlier = previous_response_id ?? (typeof conversation === 'string' ? conversation : conversation?.id);
  const isReference = ({ type, role }: Item) => type === 'item_reference' || (!type && !role);
  return [
    instructions ? { role: 'system', content: instructions } : undefined,
    earlier ? recall(earlier) : undefined,
    ...itemsOf(request).map((item) => (isReference(item) ? recall(item.id ?? '') : messageOf(item))),
  ].filter((message) => message !== undefined);
}

function said({ id, output, usage, conversation }: ModelResponse): Said {
  const items = output.flatMap((item) => {
    const message = messageOf(item);
    return message ? [[item.id, message] as const] : [];
  });
  const message = {
    role: 'assistant',
    content: items.flatMap(([, each]) => wordsIn(each) || []).join('\n'),
    tool_calls: items.flatMap(([, each]) => each.tool_calls ?? []),
  };
  const named = [[id, message] as const, [conversation?.id, message] as const, ...items];
  return {
    message,
    inputTokens: usage?.input_tokens ?? 0,
    outputTokens: usage?.output_tokens ?? 0,
    references: named.flatMap(([key, each]) => (key ? [[key, each] as const] : [])),
  };
}

function readStream(stream: string): ReturnType<ReplyFormat<ModelResponse>['read']> {
  const events = eventsIn(stream).map((data) => Event.safeParse(jsonIn(data)).data);
  const failure = events.find((event) => event?.type === 'error' || event?.error);
  const ending = events.find((event) => ENDINGS.includes(event?.type ?? ''))?.response;
  const reply = ModelResponse.safeParse(ending).data;
  // Some servers leave the items out of the last event.
  const sent = events.flatMap((event) =>
    event?.type === 'response.output_item.done' && event.item ? [event.item] : [],
  );
  return {
    reply: reply && reply.output.length === 0 ? { ...reply, output: sent } : reply,
    error: failure ? (failure.error ?? failure) : Failure.safeParse(ending).data?.error,
  };
}

/** The parts with their words edited as one text. An edited part keeps no annotations or log probabilities. */
async function editParts(given: Item['content'], editor: Editor): Promise<Item['content'] | false> {
  const all = typeof given === 'string' ? [{ type: 'output_text', text: given }] : (given ?? []);
  const before = all.map((part) => part.text ?? part.refusal ?? '').join('');
  const after = before === '' ? before : await editor(before);
  if (after === undefined) return false;
  if (after === before) return given;
  const type = all[0]?.type;
  return [type === 'refusal' ? { type, refusal: after } : { type, text: after, annotations: [] }];
}

/** The item of a reply that says this. */
export function textItem(id: string, words: string): Item {
  const content = [{ type: 'output_text', text: words, annotations: [] }];
  return { type: 'message', id, role: 'assistant', status: 'completed', content };
}

async function edit(draft: ModelResponse, editor: Editor, fallback: string): Promise<ModelResponse> {
  // Some servers repeat the words here.
  const { output_text: _, ...rest } = draft;
  const output: Item[] = [];
  for (const item of draft.output) {
    const content = await editParts(item.content, editor);
    const summary = content !== false && (await editParts(item.summary, editor));
    if (content === false || summary === false || typeof summary === 'string')
      return { ...rest, status: 'completed', output: [textItem(`msg_${draft.id}`, fallback)] };
    output.push(content === item.content && summary === item.summary ? item : { ...item, content, summary });
  }
  return output.every((item, at) => item === draft.output[at]) ? draft : { ...rest, output };
}

function* eventsOf(item: Item, output_index: number): Generator<{ readonly type: string } & Record<string, unknown>> {
  const place = { item_id: item.id, output_index };
  const isCall = item.type === 'function_call';
  const empty = isMessage(item) ? { content: [] } : isCall ? { arguments: '' } : {};
  yield { type: 'response.output_item.added', output_index, item: { ...item, ...empty } };
  for (const [content_index, part] of (isMessage(item) && Array.isArray(item.content) ? item.content : []).entries()) {
    const [kind, field] = part.type === 'refusal' ? ['refusal', 'refusal'] : ['output_text', 'text'];
    const within = { ...place, content_index, logprobs: [] };
    yield { type: 'response.content_part.added', ...within, part: { ...part, [field]: '' } };
    yield { type: `response.${kind}.delta`, ...within, delta: part[field] };
    yield { type: `response.${kind}.done`, ...within, [field]: part[field] };
    yield { type: 'response.content_part.done', ...within, part };
  }
  if (isCall) {
    yield { type: 'response.function_call_arguments.delta', ...place, delta: item.arguments };
    yield { type: 'response.function_call_arguments.done', ...place, name: item.name, arguments: item.arguments };
  }
  yield { type: 'response.output_item.done', output_index, item };
}

function streamOf(response: ModelResponse): string {
  const begun = { ...response, status: 'in_progress', output: [], output_text: undefined, usage: null };
  const events = [
    { type: 'response.created', response: begun },
    ...response.output.flatMap((item, at) => [...eventsOf(item, at)]),
    { type: response.status === 'incomplete' ? 'response.incomplete' : 'response.completed', response },
  ];
  return events
    .map((event, sequence_number) => `event: ${event.type}\ndata: ${JSON.stringify({ ...event, sequence_number })}\n\n`)
    .join('');
}

/** The Responses API. */
export const RESPONSES: ReplyFormat<ModelResponse> = {
  noun: 'response',
  lastEvent: /^data:.*"type": ?"response\.(?:completed|incomplete|failed)"/m,
  read(body, streams) {
    if (streams) return readStream(body);
    const value = jsonIn(body);
    return { reply: ModelResponse.safeParse(value).data, error: Failure.safeParse(value).data?.error };
  },
  said,
  edit,
  streamOf,
  // OpenAI's clients raise an event that has `error`, and others read the fields beside `type`.
  errorEvent({ fields, message }) {
    const error = { type: 'server_error', code: null, param: null, ...fields, message };
    return `\nevent: error\ndata: ${JSON.stringify({ ...error, type: 'error', sequence_number: 0, error })}\n\n`;
  },
};
