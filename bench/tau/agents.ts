import { randomUUID } from 'node:crypto';
import { type Config, createHeddle, HeddleError, type Reply, ToolFailure, tool } from 'heddle';
import { z } from 'zod';
import type { ModelUsage } from '../../src/conversation/usage.ts';
import { messageOf } from '../../src/errors.ts';
import { meter } from '../../src/evaluate/experiments/meter.ts';
import { toolLoop } from '../../src/evaluate/experiments/tool-loop.ts';
import { isObject, own } from '../../src/json.ts';
import { createModels } from '../../src/models/models.ts';
import { loadProject } from '../../src/runtime/project.ts';
import { startRuntime } from '../../src/runtime/start.ts';
import { performCall } from '../../src/tools/perform.ts';
import { signaturesOf } from '../../src/tools/signatures.ts';
import type { Tools } from '../../src/tools/tool.ts';
import { evaluate } from '../../src/workflow/evaluate.ts';
import { parseExpression } from '../../src/workflow/expression.ts';

/** What an agent says in one turn. `over` means that it has handed off, or given up. */
type Turn = { readonly texts: readonly string[]; readonly over: boolean };

/** The company's side of one conversation. */
export interface Contender {
  readonly greeting: Turn;
  send(text: string): Promise<Turn>;
  /** Ends the conversation, and gives every request that the agent made to a model. */
  close(): Promise<readonly ModelUsage[]>;
}

/** A Heddle of its own, used as an application would use it. */
export async function heddleAgent(config: Config): Promise<Contender> {
  const turnOf = ({ messages, status }: Reply): Turn => ({
    texts: messages.map(({ text }) => text),
    over: status !== 'waiting' && status !== 'done',
  });
  const heddle = await createHeddle(config);
  const chat = await heddle.start();
  return {
    greeting: turnOf(await chat.latest()),
    send: async (text) => turnOf(await chat.send(text)),
    async close() {
      const events = await chat.events().finally(() => heddle.close());
      return events.flatMap(({ type, data }) => (type === 'model.called' ? [data] : []));
    },
  };
}

/**
 * Checks the project and embeds its texts, so that the Heddles of many tasks do not all do so at once. They share the
 * embedding model, which stays loaded until this is closed.
 */
export async function keepWarm(config: Config): Promise<{ close(): Promise<void> }> {
  const runtime = await startRuntime(await loadProject(config));
  const { router, knowledge, matchers, project } = runtime;
  await Promise.all([router.warm(), knowledge.warm(), matchers.for(project.settings.locale).warm()]);
  return runtime;
}

const MAX_MODEL_CALLS = 200;
const TRANSFER = 'transfer_to_human_agents';

const GENERAL_TOOLS = {
  calculate: tool({
    description: 'Work out a sum.',
    effect: 'read',
    inputSchema: z.object({ expression: z.string().describe('Numbers, + - * / and brackets') }),
    execute({ expression }) {
      try {
        const setting = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: 0 };
        return evaluate(parseExpression(expression, { line: 1, column: 1 }), { variables: {}, setting });
      } catch (error) {
        throw new ToolFailure(messageOf(error));
      }
    },
  }),
  [TRANSFER]: tool({
    description: 'Pass the customer to a person, with a summary of what they need.',
    inputSchema: z.object({ summary: z.string() }),
    execute: () => 'The customer has been transferred.',
  }),
};

/** The plain agent: one model with the whole policy and every tool, and nothing that checks what it does. */
export function reactAgent(config: Config, policy: string): Contender {
  const tools: Tools = { ...config.tools, ...GENERAL_TOOLS };
  const metered = meter(createModels(config, '.').for, { mustStop: () => false, spent: () => {} });
  const model = metered.models.for('fulfil');
  if (!model) throw new HeddleError('`react` needs a model. Give --model.', 'usage');
  const prompt = {
    system: `You are a customer service agent. Help the customer, and keep to the policy below. In each turn, either write to the customer or call a tool.\n\n<policy>\n${policy.trim()}\n</policy>`,
    tools: Object.entries(signaturesOf(tools)).map(([name, { description = '', input = {} }]) => ({
      name,
      description,
      input,
    })),
  };
  const send = toolLoop({
    model,
    maxCalls: MAX_MODEL_CALLS,
    prompt: () => prompt,
    async carryOut({ tool: name, args }) {
      const called = own(tools, name);
      const failed = (error: string) => ({ kind: 'result', result: { error } }) as const;
      if (!called) return failed(`There is no tool ${name}.`);
      if (!isObject(args)) return failed('The arguments are not a JSON object.');
      const outcome = await performCall(called, args, { idempotencyKey: randomUUID(), conversationId: 'react' });
      if (outcome.status === 'ok') return { kind: 'result', result: outcome.result, final: name === TRANSFER };
      return failed(outcome.status === 'suspended' ? 'The call did not end.' : outcome.message);
    },
    onError: (text) => config.warn?.(text),
  });
  return {
    greeting: { texts: ['Hello! How can I help you today?'], over: false },
    async send(message) {
      const { text, over } = await send(message);
      return { texts: text === '' ? [] : [text], over };
    },
    close: async () => metered.usage,
  };
}
