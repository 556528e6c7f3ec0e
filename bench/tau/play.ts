import { join } from 'node:path';
import type { Config } from 'heddle';
import { messageOf } from '../../src/errors.ts';
import { rolePlay } from '../../src/evaluate/experiments/customer.ts';
import { readText } from '../../src/files/text.ts';
import { isObject, own } from '../../src/json.ts';
import { createChatModel, type ModelSpec } from '../../src/models/models.ts';
import { resultAsJson } from '../../src/tools/result.ts';
import type { Tool, Tools } from '../../src/tools/tool.ts';
import { inParallel } from '../server/workers.ts';
import { type Contender, heddleAgent, keepWarm, reactAgent } from './agents.ts';
import { loadDomain } from './domain.ts';
import { type Score, score } from './score.ts';
import { type Call, customerPrompt, type Task } from './tasks.ts';

const MAX_CUSTOMER_TURNS = 40;
const MAX_CUSTOMER_TOKENS = 1024;
const LEAVING = /###(?:STOP|TRANSFER|OUT-OF-SCOPE)###/;

type Message = { readonly from: 'customer' | 'agent'; readonly text: string };

/** How the tasks are played. */
export interface Options {
  /** Holds `customer.md`, and a folder for the domain. */
  readonly data: string;
  readonly domain: string;
  readonly agent: 'heddle' | 'react';
  /** Heddle also plays without one. */
  readonly model?: ModelSpec;
  readonly customerModel: ModelSpec;
  readonly concurrency: number;
  readonly workflows?: string;
  readonly warn: (message: string) => void;
  readonly onTurn?: () => void;
  readonly onRun?: (run: Run) => void;
}

/** One task as it was played. It has a score if the task has `actions`. */
export interface Run extends Partial<Score> {
  readonly id: Task['id'];
  /** The calls that succeeded. */
  readonly calls: readonly Call[];
  readonly messages: readonly Message[];
  /** Who ended it, or else that it was cut off. */
  readonly ending: 'customer' | 'agent' | 'turns' | 'error';
  readonly error?: string;
  /** Of the agent alone, in and out, cached or not. */
  readonly tokens: number;
  readonly modelCalls: number;
  readonly failedModelCalls: number;
}

function recording(tools: Tools, calls: Call[]): Tools {
  const watched = Object.entries(tools).map(([name, tool]): [string, Tool] => {
    const execute: Tool['execute'] = async (input, context) => {
      const args = resultAsJson(input);
      const result = await tool.execute(input, context);
      calls.push({ tool: name, args: isObject(args) ? args : {} });
      return result;
    };
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(watched);
}

async function converse(
  agent: Contender,
  customer: (heard: string) => Promise<string>,
  note: (message: Message) => void,
): Promise<Run['ending']> {
  let turn = agent.greeting;
  for (let turns = 0; ; turns++) {
    for (const text of turn.texts) note({ from: 'agent', text });
    if (turn.over) return 'agent';
    if (turns >= MAX_CUSTOMER_TURNS) return 'turns';
    const text = await customer(turn.texts.join('\n\n'));
    if (LEAVING.test(text)) return 'customer';
    note({ from: 'customer', text });
    turn = await agent.send(text);
  }
}

/** Plays each task on its own copy of the database. A task that breaks ends with `error`, and the others go on. */
export async function playTasks(tasks: readonly Task[], options: Options): Promise<Run[]> {
  const { data, model, warn } = options;
  const folder = join(data, options.domain);
  const domain = await loadDomain(options.domain, folder, options.workflows);
  const config: Config = { ...domain.config, model, warn };
  const guidelines = readText(join(data, 'customer.md'));
  const policy = options.agent === 'react' ? readText(join(folder, 'policy.md')) : undefined;
  const player = createChatModel(options.customerModel, {}, 'customer', '.', warn);

  async function play(task: Task): Promise<Run> {
    const calls: Call[] = [];
    const messages: Message[] = [];
    const tools = recording(domain.freshTools(), calls);
    const agent =
      policy === undefined ? await heddleAgent({ ...config, tools }) : reactAgent({ ...config, tools }, policy);
    const customer = rolePlay(player, customerPrompt(guidelines, task), MAX_CUSTOMER_TOKENS);
    const end = await converse(agent, customer, (message) => {
      messages.push(message);
      if (message.from === 'customer') options.onTurn?.();
    }).then(
      (ending) => ({ ending }),
      (error) => ({ ending: 'error' as const, error: messageOf(error) }),
    );
    const usage = await agent.close();
    const said = messages.flatMap(({ from, text }) => (from === 'agent' ? [text] : []));
    const isWrite = (name: string) => Object.hasOwn(tools, name) && (own(tools, name)?.effect ?? 'write') === 'write';
    return {
      id: task.id,
      calls,
      messages,
      ...end,
      ...score(task, calls, said, isWrite),
      // A task that expects no write must not pass because nothing could be played.
      ...(task.actions && end.ending === 'error' && { pass: false }),
      tokens: usage.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0),
      modelCalls: usage.length,
      failedModelCalls: usage.filter(({ error }) => error !== undefined).length,
    };
  }

  const keeper = policy === undefined ? await keepWarm(config) : undefined;
  const runs: Run[] = [];
  try {
    await inParallel(tasks.length, options.concurrency, async (at) => {
      const task = tasks[at];
      if (!task) return;
      const run = await play(task);
      runs[at] = run;
      options.onRun?.(run);
    });
  } finally {
    await keeper?.close();
  }
  return runs;
}
