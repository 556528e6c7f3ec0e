import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { conform } from '../../files/shape.ts';
import { isList, isObject, isTooDeep, type Json, type JsonObject } from '../../json.ts';
import type { RecordedCall, RecordedMessage, Run } from '../run.ts';
import { customerOfChat } from './identity.ts';

/** The most calls that one run may hold. */
const MAX_CALLS = 500;
/** The deepest that arguments and results may nest. */
export const MAX_DEPTH = 100;

// The record was parsed from JSON, so whatever it holds is JSON.
const Value = z.custom<Json>().optional();
const Invocation = z.object({ name: z.string().min(1), arguments: Value });
const Message = z.object({
  role: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function'])),
  content: Value,
  name: z.string().nullish(),
  tool_call_id: z.union([z.string(), z.number()]).nullish(),
  function_call: Invocation.nullish(),
  tool_calls: z.array(z.object({ id: z.union([z.string(), z.number()]).nullish(), function: Invocation })).nullish(),
});
const Chat = z.object({ messages: z.array(Message) });

/** The format has no mark for a failed call, and this is how agent frameworks word one. */
const FAILURE = /^error(?::| executing| invoking)/i;
const TODAY = /\b(?:today|current (?:date|time))\b[^\d.]{1,20}(\d{4}-\d\d-\d\d)/i;

/** Other frameworks allow names such as `shop.get-order`, which a workflow cannot call. */
function callable(name: string): string {
  return name.replace(/[-.:/ ]/g, '_');
}

function textOf(content: Json | undefined): string {
  if (isList(content)) return content.map((part) => textOf(isObject(part) ? part.text : part)).join('\n');
  return typeof content === 'string' ? content : '';
}

/** The value that a text holds as JSON, or else the text. */
export function parsed(value: Json | undefined): Json {
  if (typeof value !== 'string') return value ?? null;
  try {
    // More digits than a number holds are an id.
    return /^\s*\d{16,}\s*$/.test(value) ? value : JSON.parse(value);
  } catch {
    return value;
  }
}

function timeIn(record: JsonObject, briefing: string): number | undefined {
  const stated = TODAY.exec(briefing)?.[1];
  const given =
    record.time ?? record.timestamp ?? record.created_at ?? record.created ?? (stated && `${stated}T12:00Z`);
  if (typeof given === 'number') return given < 1e11 ? given * 1000 : given < 1e14 ? given : undefined;
  return (typeof given === 'string' && Date.parse(given)) || undefined;
}

/** The run in a record of `{messages}` in OpenAI's chat format, with `tool_calls` or the older `function_call`. */
export function readChat(record: JsonObject, place: string): Run {
  if (isTooDeep(record, MAX_DEPTH))
    throw new HeddleError(`${place} nests deeper than ${MAX_DEPTH} levels. Flatten it.`);
  const messages: RecordedMessage[] = [];
  const calls: { -readonly [Key in keyof RecordedCall]: RecordedCall[Key] }[] = [];
  const waiting: { id: unknown; call: (typeof calls)[number] }[] = [];
  let briefing = '';
  let at = 0;
  for (const message of conform(Chat, record, place).messages) {
    const { role } = message;
    const text = textOf(message.content).trim();
    if (role === 'system' || role === 'developer') briefing += `${text}\n`;
    else if (role === 'tool' || role === 'function') {
      const byId = waiting.findIndex(({ id }) => id != null && id === message.tool_call_id);
      const byName = waiting.findIndex(({ call }) => message.name == null || call.tool === callable(message.name));
      const [answered] = byId < 0 && byName < 0 ? [] : waiting.splice(byId < 0 ? byName : byId, 1);
      const inParts = isList(message.content) && message.content.some((part) => isObject(part) && part.type === 'text');
      if (answered) answered.call.result = parsed(inParts ? text : message.content);
      if (answered && FAILURE.test(text)) answered.call.failed = true;
    } else if (role === 'user' || role === 'assistant') {
      if (text !== '') messages.push({ at: at++, from: role === 'user' ? 'customer' : 'agent', text });
      const made = message.tool_calls ?? (message.function_call ? [{ id: null, function: message.function_call }] : []);
      if (made.length > 0 && waiting.every(({ id }) => id == null)) waiting.length = 0;
      for (const { id, function: invocation } of made) {
        const args = parsed(invocation.arguments || '{}');
        if (!isObject(args)) {
          throw new HeddleError(`${place}: the arguments of ${invocation.name} are not a JSON object. Correct them.`);
        }
        const call = { at: at++, tool: callable(invocation.name), args, result: null };
        waiting.push({ id, call });
        if (calls.push(call) > MAX_CALLS) throw new HeddleError(`${place} has more than ${MAX_CALLS} calls. Split it.`);
      }
    }
  }
  if (calls.some(({ args, result }) => isTooDeep([args, result], MAX_DEPTH)))
    throw new HeddleError(`${place} has a call that nests deeper than ${MAX_DEPTH} levels. Flatten it.`);
  const customerId = customerOfChat({ record, briefing, messages, calls });
  return { place, customerId, time: timeIn(record, briefing), messages, calls };
}
