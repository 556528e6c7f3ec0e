import { Agent, MemorySession, Runner, setTracingDisabled, tool, Usage } from '@openai/agents';
import { customerId, procedure, scriptedModel, toolsFor, toolsWith } from './scene.ts';

setTracingDisabled(true);

function itemsOf({ text, calls, handOver, id }) {
  if (text !== undefined)
    return [{ type: 'message', role: 'assistant', status: 'completed', content: [{ type: 'output_text', text }] }];
  return (calls ?? [{ tool: `transfer_to_${handOver}`, args: {} }]).map((call, index) => ({
    type: 'function_call',
    callId: `${id}_${index}`,
    name: call.tool,
    status: 'completed',
    arguments: JSON.stringify(call.args),
  }));
}

/** A triage agent that hands over to one agent for each procedure, with a session for the history. */
export async function open(options) {
  const next = scriptedModel(options);
  const model = {
    async getResponse({ systemInstructions, input, tools, handoffs }) {
      const action = await next(() => JSON.stringify([systemInstructions, input, tools, handoffs]));
      return { usage: new Usage(), output: itemsOf(action) };
    },
  };
  const all = toolsWith(options);
  const agentFor = (name, handoffs = []) => {
    const tools = toolsFor(name, all).map(([each, { description, inputSchema, execute }]) =>
      tool({ name: each, description, parameters: inputSchema, execute: (args) => execute(args) }),
    );
    return new Agent({
      name,
      model,
      instructions: `The customer's id is ${customerId}.\n${procedure(name)}`,
      tools,
      handoffs,
    });
  };
  const handoffs = [agentFor('verify_customer', [agentFor('process_payment')])];
  const triage = new Agent({
    name: 'triage',
    model,
    instructions: 'Find out what the customer wants, and hand over.',
    handoffs,
  });
  const runner = new Runner({ tracingDisabled: true });
  return {
    async start() {
      const session = new MemorySession();
      let agent = triage;
      return async (text) => {
        const result = await runner.run(agent, text, { session, maxTurns: 20 });
        agent = result.lastAgent;
        return result.finalOutput;
      };
    },
    close() {},
  };
}
