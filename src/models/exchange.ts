import { messageOf } from '../errors.ts';
import { describeIssues } from '../files/shape.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { jsonIn } from './json-reply.ts';
import { type ChatReply, ModelError, type ModelMessage, type ModelTool, type ReplySchema } from './model.ts';
import type { Prompt, Reply } from './prompt.ts';
import type { ModelOptions } from './spec.ts';
import { moveReferences, wireSchema } from './strict.ts';

/** What to send to one model, and how to read its reply. `read` throws `ModelError` when the reply is of no use. */
export interface Exchange<T> {
  readonly prompt: Prompt;
  read(reply: Reply): T;
}

const cutOff = () => new ModelError('cut-off', 'was cut off. Raise `maxTokens`, or the context size of its server.');
const empty = () => new ModelError('empty', 'sent an empty reply. Try again, or use another model.');

function joined(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function complaintOf(error: unknown): string {
  const issues = error instanceof Object && 'issues' in error ? error.issues : undefined;
  return Array.isArray(issues) ? describeIssues(issues) : messageOf(error);
}

/** Asks for a reply that fits a schema. */
export function objectExchange<T>(prompt: Prompt, wanted: ReplySchema<T>, options: ModelOptions): Exchange<T> {
  const { schema, strict, restore } = wireSchema(wanted.json);
  const system = joined(prompt.system, `Reply only with JSON that fits this schema:\n${JSON.stringify(schema)}`);
  return {
    prompt: options.json === 'prompt' ? { ...prompt, system } : { ...prompt, format: { schema, strict } },
    read({ text, ending }) {
      let complaint: string | undefined;
      // A model that thinks aloud gives its answer last.
      for (const value of jsonIn(text).toReversed()) {
        try {
          return wanted.parse(restore(value));
        } catch (error) {
          complaint ??= complaintOf(error);
        }
      }
      if (ending === 'length') throw cutOff();
      if (text.trim() === '') throw empty();
      const cause = complaint === undefined ? 'is not JSON' : `does not fit its schema (${complaint})`;
      throw new ModelError('malformed', `sent a reply that ${cause}. Use a server that enforces JSON schemas.`);
    },
  };
}

/** Speaking is one more choice of tool: offered a separate field, small models make a result up instead of calling. */
const NO_TOOL = 'no-tool';
const AFTER_RESULT = `That call is done. Now answer with "${NO_TOOL}", unless a different call is needed.`;

/** A message as a model without tool calling is shown it. */
function withoutCalls(message: ModelMessage): readonly ModelMessage[] {
  if (message.role === 'user') return [message];
  if (message.role === 'tool')
    return [{ role: 'user', content: `Result of ${message.tool}: ${message.content}\n${AFTER_RESULT}` }];
  const actions = message.calls?.length
    ? message.calls.map(({ tool, args }) => ({ tool, args }))
    : [{ tool: NO_TOOL, say: message.content }];
  return [{ role: 'assistant', content: actions.map((action) => JSON.stringify({ action })).join('\n') }];
}

/** The schema of one action: a call to one of these tools, or words. */
function actionSchema(tools: readonly ModelTool[]): ReplySchema<ChatReply> {
  const closed = (properties: JsonObject) => {
    return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  };
  const $defs: Record<string, Json> = {};
  const options = tools.map(({ name, input }, index) => {
    const moved = moveReferences(input, (reference) =>
      reference.replace(/^#\/(\$defs|definitions)\//, `#/$defs/t${index}_`),
    );
    const { $defs: named, definitions, ...args } = isObject(moved) ? moved : {};
    for (const [key, each] of Object.entries(named ?? definitions ?? {})) $defs[`t${index}_${key}`] = each;
    return closed({ tool: { type: 'string', const: name }, args: { type: 'object', properties: {}, ...args } });
  });
  const action = { anyOf: [...options, closed({ tool: { type: 'string', const: NO_TOOL }, say: { type: 'string' } })] };
  return {
    json: { ...closed({ action }), ...(Object.keys($defs).length > 0 && { $defs }) },
    parse(value) {
      const chosen = isObject(value) ? (value.action ?? value) : undefined;
      const { tool, args = {}, say } = isObject(chosen) ? chosen : {};
      if (typeof tool === 'string' && tool !== NO_TOOL)
        return { text: '', calls: [{ id: crypto.randomUUID(), tool, args }] };
      if (typeof say === 'string' && say.trim() !== '') return { text: say, calls: [] };
      throw new Error('it is neither a call nor words');
    },
  };
}

function describeTools(tools: readonly ModelTool[]): string {
  const lines = tools.map(({ name, description, input }) => {
    const { properties = {}, $defs } = input;
    return `- ${name}: ${description} Arguments: ${JSON.stringify(properties)}${$defs ? ` ${JSON.stringify({ $defs })}` : ''}`;
  });
  return joined(
    `Tools:\n${lines.join('\n')}`,
    // Small models copy a sample value as their reply, so the fields are only described.
    'Reply with one action, as JSON. Only a tool can look something up or change it, so never guess a result.\n' +
      'To call a tool, put its name in "tool" and its arguments in "args".\n' +
      `To speak, once you have the result or if no tool applies, set "tool" to "${NO_TOOL}" and write the message in "say".`,
  );
}

/** Asks for words or calls. */
export function chatExchange(prompt: Prompt, tools: readonly ModelTool[], options: ModelOptions): Exchange<ChatReply> {
  const usesCalls = tools.length > 0 || prompt.messages.some(({ role }) => role === 'tool');
  if (options.toolCalls === 'schema' && usesCalls) {
    const system = joined(prompt.system, describeTools(tools));
    const messages = prompt.messages.flatMap(withoutCalls);
    return objectExchange({ ...prompt, system, messages }, actionSchema(tools), options);
  }
  return {
    prompt: tools.length > 0 ? { ...prompt, tools } : prompt,
    read({ text, calls, reasoning, ending }) {
      if (ending === 'length') throw cutOff();
      if (text.trim() === '' && calls.length === 0) throw empty();
      return { text, calls, ...(reasoning !== undefined && { reasoning }) };
    },
  };
}
