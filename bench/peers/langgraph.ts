import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { Annotation, Command, END, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { z } from 'zod';
import { customerId, procedure, scriptedModel, toolsFor, toolsWith } from './scene.ts';

process.env.LANGSMITH_TRACING = 'false';
process.env.LANGCHAIN_TRACING_V2 = 'false';

class Scripted extends BaseChatModel {
  constructor(next, tools) {
    super({});
    this.next = next;
    this.tools = tools;
  }

  _llmType() {
    return 'scripted';
  }

  async _generate(messages) {
    const sent = () =>
      JSON.stringify([
        messages.map((each) => [each.type, each.content, each.tool_calls]),
        this.tools.map((each) => convertToOpenAITool(each)),
      ]);
    const { text = '', calls, handOver, id } = await this.next(sent);
    const asked = calls ?? (handOver ? [{ tool: `transfer_to_${handOver}`, args: {} }] : []);
    const tool_calls = asked.map((call, index) => ({ id: `${id}_${index}`, name: call.tool, args: call.args }));
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] };
  }
}

function transferTo(active) {
  const handOver = (_, { toolCall }) =>
    new Command({
      update: { active, messages: [new ToolMessage({ content: 'Transferred.', tool_call_id: toolCall.id })] },
    });
  return tool(handOver, {
    name: `transfer_to_${active}`,
    description: `Hand over to ${active}.`,
    schema: z.object({}),
  });
}

function checkpointerOn(file) {
  if (!file) return new MemorySaver();
  const saver = SqliteSaver.fromConnString(file);
  // As Heddle has it.
  saver.db.pragma('journal_mode = WAL');
  saver.db.pragma('synchronous = FULL');
  return saver;
}

/** A model node and a tool node. Hand-over tools switch the instructions and tools, and a checkpointer keeps the thread. */
export async function open(options) {
  const next = scriptedModel(options);
  const all = toolsWith(options);
  const own = (name) =>
    toolsFor(name, all).map(([each, { description, inputSchema, execute }]) =>
      tool(async (args) => JSON.stringify(await execute(args)), { name: each, description, schema: inputSchema }),
    );
  const role = (instructions, tools) => ({
    system: new SystemMessage(instructions),
    tools,
    model: new Scripted(next, tools),
  });
  const following = (name, ...more) =>
    role(`The customer's id is ${customerId}.\n${procedure(name)}`, [...own(name), ...more]);
  const roles = {
    triage: role('Find out what the customer wants, and hand over.', [transferTo('verify_customer')]),
    verify_customer: following('verify_customer', transferTo('process_payment')),
    process_payment: following('process_payment'),
  };
  const checkpointer = checkpointerOn(options.file);
  const graph = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, active: Annotation() }))
    .addNode('model', async ({ messages, active = 'triage' }) => ({
      messages: [await roles[active].model.invoke([roles[active].system, ...messages])],
    }))
    .addNode('tools', new ToolNode(Object.values(roles).flatMap(({ tools }) => tools)))
    .addEdge(START, 'model')
    .addConditionalEdges('model', ({ messages }) => (messages.at(-1).tool_calls?.length ? 'tools' : END))
    .addEdge('tools', 'model')
    .compile({ checkpointer });
  let threads = 0;
  return {
    async start() {
      const config = { configurable: { thread_id: String(++threads) } };
      return async (content) =>
        (await graph.invoke({ messages: [{ role: 'user', content }] }, config)).messages.at(-1).content;
    },
    close: () => checkpointer.db?.close(),
  };
}
