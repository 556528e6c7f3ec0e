// The conversation that every runtime holds, its tools, and a scripted model that never errs.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createHeddle } from '../../dist/index.js';
import support from '../../examples/support/heddle.config.ts';
import { simulatedTools } from '../../examples/support/simulation/tools.ts';

const folder = fileURLToPath(new URL('../../examples/support/', import.meta.url));
const simulated = simulatedTools({ sendText: () => {} });

export const { customerId, says } = support.samples[0];
export const procedure = (name) =>
  readFileSync(`${folder}workflows/${name}.md`, 'utf8').replace(/^---[\s\S]*?\n---\n/, '');

/** The example's tools, with look-ups that take `lookupMs`. `calls` gets the name of each that is called. */
export function toolsWith({ lookupMs = 0, calls }) {
  const entries = Object.entries(simulated).map(([name, { limit: _, ...tool }]) => {
    const execute = async (args, context = { idempotencyKey: 'peer' }) => {
      calls?.push(name);
      if (lookupMs > 0 && tool.effect === 'lookup') await sleep(lookupMs);
      return tool.execute(args, context);
    };
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(entries);
}

/** The tools that a procedure names. A peer's agent is given only these. */
export function toolsFor(name, tools) {
  const text = procedure(name);
  return Object.entries(tools).filter(([tool]) => text.includes(`\`${tool}(`));
}

export const heddleConfig = (tools) => ({ ...support, folder, tools, embeddings: false });

/**
 * What a perfect model would do at each of its calls: the calls and words of an unpersonalized run. Look-ups
 * that follow each other are asked for in one go, and each hand-over between agents is one call.
 */
async function recordScript() {
  const heddle = await createHeddle({ ...heddleConfig(toolsWith({})), store: ':memory:', personalize: false });
  const chat = await heddle.start({ customerId });
  const after = (await chat.events()).length;
  for (const text of says) await chat.send(text);
  const script = [{ handOver: 'verify_customer' }];
  let words = [];
  for (const { type, from, data } of await chat.events({ after })) {
    if (type === 'message' && from === 'heddle') words.push(data.text);
    else if (type === 'identity.verified') script.push({ handOver: 'process_payment' });
    else if (type === 'turn.ended') {
      script.push({ text: words.join(' ') });
      words = [];
    } else if (type === 'tool.called') {
      const call = { tool: data.tool, args: 'code' in data.args ? { ...data.args, code: says[2] } : data.args };
      const together = data.effect === 'lookup' && script.at(-1).lookups;
      if (together) script.at(-1).calls.push(call);
      else script.push({ calls: [call], lookups: data.effect === 'lookup' });
    }
  }
  await heddle.close();
  return script;
}

export const script = await recordScript();

/** Plays the script once for each conversation. `seen` gets all that a request holds, and the reply, for counting tokens. */
export function scriptedModel({ modelMs = 0, seen }) {
  let position = 0;
  return async (request) => {
    const action = script[position++ % script.length];
    seen?.push(`${request()}\n${action.text ?? JSON.stringify(action.calls ?? action.handOver)}`);
    if (modelMs > 0) await sleep(modelMs);
    return { ...action, id: `call_${position}` };
  };
}
