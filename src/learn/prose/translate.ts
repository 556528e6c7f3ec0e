import { z } from 'zod';
import { isList, isObject } from '../../json.ts';
import type { ChatModel, ModelMessage, ModelRequest } from '../../models/model.ts';
import { structured } from '../../models/structured.ts';
import { BUILT_IN_TYPES } from '../../values/field.ts';
import type { Signatures } from '../../workflow/signature.ts';

const MAX_STEPS = 8;
const MAX_TOKENS = 900;

const INSTRUCTIONS = `You turn one instruction of a customer service procedure into exact steps for a program that chats with the customer.

Reply with JSON: {"steps": [...], "sure": true}. The steps are:
{"do":"ask","question":"What is your order number?","name":"order_id","type":"text"} gets one value from the customer. A fixed set of answers has the type "choice" and "options".
{"do":"call","tool":"get_order","args":[{"name":"id","value":"order_id"}],"as":"order"} calls a tool. A value is a variable, a number, or a text in 'quotes'. Ask for a value before you use it.
{"do":"say","text":"Your order is {order.status}."} tells the customer something.
{"do":"confirm","text":"Shall I cancel it?"} gets consent before something is changed.
{"do":"hand off","team":"billing","reason":"A disputed charge"} passes the customer to a person.
{"do":"if","condition":"order.total > 100","steps":[...],"otherwise":[...]} decides. In it, {"do":"stop"} ends the procedure.

Do all that the instruction says, and nothing else. Set "sure" to false if it needs judgement, or a tool that is not listed.`;

function schemaFor(tools: readonly string[], types: readonly string[]) {
  const args = z.array(z.object({ name: z.string(), value: z.string() }));
  const call = z.object({ do: z.literal('call'), tool: z.enum(tools), args, as: z.string() });
  const simple = [
    z.object({
      do: z.literal('ask'),
      question: z.string(),
      name: z.string(),
      type: z.enum([...new Set([...BUILT_IN_TYPES, ...types, 'choice'])]),
      options: z.array(z.string()).optional(),
    }),
    ...(tools.length > 0 ? [call] : []),
    z.object({ do: z.literal('say'), text: z.string() }),
    z.object({ do: z.literal('confirm'), text: z.string() }),
    z.object({ do: z.literal('hand off'), team: z.string(), reason: z.string() }),
  ];
  const nested = z.array(z.union([...simple, z.object({ do: z.literal('stop') })])).max(MAX_STEPS);
  const branch = z.object({ do: z.literal('if'), condition: z.string(), steps: nested, otherwise: nested });
  return z.object({ steps: z.array(z.union([...simple, branch])).max(MAX_STEPS), sure: z.boolean() });
}

type Reply = z.infer<ReturnType<typeof schemaFor>>;
type Proposed = Reply['steps'][number] | { readonly do: 'stop' };

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
const quoted = (text: string) => `"${oneLine(text).replace(/[\\"]/g, '\\$&')}"`;
const code = (text: string) => `\`${oneLine(text).replaceAll('`', '')}\``;

function linesOf(step: Proposed): string[] {
  const block = (head: string, steps: readonly Proposed[]) => [
    head,
    ...steps.flatMap(linesOf).map((line) => `  ${line}`),
  ];
  switch (step.do) {
    case 'ask': {
      const type = step.type === 'choice' ? `one of ${(step.options ?? []).map(quoted).join(', ')}` : step.type;
      return [`- Ask ${quoted(step.question)} as ${code(step.name)} (${type}).`];
    }
    case 'call': {
      const args = step.args.map(({ name, value }) => `${name}: ${value.replace(/^\{([\w.]+)\}$/, '$1')}`);
      return [`- Call ${code(`${step.tool}(${args.join(', ')})`)}${step.as.trim() ? ` as ${code(step.as)}` : ''}.`];
    }
    case 'say':
      return [`- Say ${quoted(step.text)}`];
    case 'confirm':
      return [`- Confirm ${quoted(step.text)}`];
    case 'hand off':
      return [`- Hand off to ${code(step.team)} ${quoted(step.reason)}`];
    case 'stop':
      return ['- Stop.'];
    case 'if':
      return [
        ...block(`- If ${code(step.condition)}:`, step.steps),
        ...(step.otherwise.length > 0 ? block('- Otherwise:', step.otherwise) : []),
      ];
  }
}

/** A tool in one line, with its arguments and the fields of its result. */
function describe(name: string, { description, input, output }: Signatures[string]): string {
  const fields = (schema: typeof input) => Object.keys(isObject(schema?.properties) ? schema.properties : {});
  const required = isList(input?.required) ? input.required : [];
  const args = fields(input).map((field) => (required.includes(field) ? field : `${field}?`));
  const result = fields(output).length > 0 ? ` returns {${fields(output).join(', ')}}` : '';
  return `${name}(${args.join(', ')})${result}${description && `: ${oneLine(description)}`}`;
}

/** What a model needs to know of one instruction. */
export interface Assignment {
  readonly instruction: string;
  readonly tools: Signatures;
  readonly types: readonly string[];
  /** The variables that earlier steps have bound. */
  readonly variables: readonly string[];
  /** Earlier attempts, each with what was wrong with it. */
  readonly corrections: readonly { readonly reply: string; readonly faults: readonly string[] }[];
}

/** A model's exact steps for one instruction, as Markdown. There are none where it is unsure. */
export async function translate(
  model: ChatModel,
  { instruction, tools, types, variables, corrections }: Assignment,
  onUsage?: ModelRequest['onUsage'],
): Promise<{ reply: string; markdown?: string }> {
  const listed = Object.entries(tools).map(([name, signature]) => describe(name, signature));
  const messages: ModelMessage[] = [
    {
      role: 'user',
      content: `Tools:\n${listed.join('\n') || '(none)'}\n\nVariables: ${variables.join(', ')}\n\nInstruction:\n${instruction}`,
    },
    ...corrections.flatMap(({ reply, faults }): ModelMessage[] => [
      { role: 'assistant', content: reply },
      {
        role: 'user',
        content: `Those steps have mistakes. Reply with all the steps again, corrected.\n${faults.join('\n')}`,
      },
    ]),
  ];
  const schema = structured(schemaFor(Object.keys(tools), types));
  const reply = await model.object({ system: INSTRUCTIONS, messages, schema, maxTokens: MAX_TOKENS, onUsage });
  const usable = reply.sure && reply.steps.length > 0;
  return { reply: JSON.stringify(reply), markdown: usable ? reply.steps.flatMap(linesOf).join('\n') : undefined };
}
