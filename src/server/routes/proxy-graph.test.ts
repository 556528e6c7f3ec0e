import { describe, expect, it, onTestFinished } from 'vitest';
import { modelServer, toolCalls } from '../../../test/models.ts';
import { served } from '../../../test/server.ts';

const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const named = (name, content) => ({ role: 'assistant', name, content });
const resultOf = ({ tool_calls }, content, at = 0) => ({ role: 'tool', tool_call_id: tool_calls[at].id, content });

const TASK = 'Write a function that doubles a number.';
const CODE = 'def double(number): return number * 2';

/** `turn(agent, messages, reply)` is one request, and `graph()` gives the arrows and what has none. */
async function program() {
  const replies = [];
  const upstream = await modelServer(() => replies.shift());
  onTestFinished(upstream.close);
  const { call } = await served({ model: upstream.spec });
  return {
    async turn(agent, messages, reply) {
      replies.push(reply);
      const path = `/v1/runs/r1${agent ? `/agents/${agent}` : ''}/chat/completions`;
      return (await call('POST', path, { body: { model: 'scripted', messages } })).body.choices[0].message;
    },
    async graph() {
      await call('POST', '/v1/runs/r1/end');
      const { edges, untraced } = (await call('GET', '/v1/monitor/runs/r1')).body.indicators.graph;
      const all = [...edges, ...untraced].map(({ from = '?', to, messages }) => `${from}>${to} ${messages}`);
      return all.map((arrow) => arrow.replace(/-[\da-f]{6}/g, ''));
    },
  };
}

describe("an agent that is another's tool", () => {
  it.each([
    ['the argument', 'What is the capital of Peru?', 'What is the capital of Peru?', 'Lima'],
    ['the task itself', TASK, TASK, CODE],
    ['a prompt around a short argument', 'Peru', 'Find the capital of Peru.', 'Lima'],
  ])('hears from its caller, and answers it, when it is given %s', async (_, input, prompt, answer) => {
    const { turn, graph } = await program();
    const asked = await turn('lead', [user(TASK)], toolCalls({ tool: 'ask', args: { input } }));
    await turn('helper', [user(prompt)], answer);
    await turn('lead', [user(TASK), asked, resultOf(asked, JSON.stringify({ answer }))], 'Done.');
    expect(await graph()).toEqual(['system>lead 1', 'lead>helper 1', 'helper>lead 1']);
  });

  it('is not thought to have heard the agent whose work its caller passes on', async () => {
    const { turn, graph } = await program();
    const chat = [user(TASK)];
    for (const [agent, input, answer] of [
      ['coder', 'Write it in Python, please.', CODE],
      ['tester', CODE, 'PASS'],
    ]) {
      const asked = await turn('lead', chat, toolCalls({ tool: 'delegate', args: { input } }));
      await turn(agent, [user(input)], answer);
      chat.push(asked, resultOf(asked, answer));
    }
    await turn('lead', chat, 'Done.');
    expect(await graph()).toEqual(['system>lead 1', 'lead>coder 1', 'coder>lead 1', 'lead>tester 1', 'tester>lead 1']);
  });

  it('is not an agent that only works at the same time as an ordinary tool', async () => {
    const { turn, graph } = await program();
    const asked = await turn('finder', [user(TASK)], toolCalls({ tool: 'search', args: { query: TASK } }));
    await turn('coder', [user(TASK)], CODE);
    await turn('finder', [user(TASK), asked, resultOf(asked, 'No pages.')], 'Nothing found.');
    expect(await graph()).toEqual(['system>finder 1', 'system>coder 1']);
  });
});

it.each([
  ['with names', (agent, text) => named(agent, text)],
  ['without them', (_, text) => named(undefined, text)],
  ["as the user's messages", (agent, text) => ({ ...user(text), name: agent })],
])('tells the turns of a shared history apart %s', async (_, entry) => {
  const { turn, graph } = await program();
  const history = [user(TASK)];
  for (const [agent, text] of [
    ['coder', CODE],
    ['tester', 'FAIL'],
    ['coder', `${CODE}.0`],
    ['tester', 'PASS'],
  ]) {
    await turn(agent, history, text);
    history.push(entry(agent, text));
  }
  expect(await graph()).toEqual(['system>coder 1', 'system>tester 1', 'coder>tester 2', 'tester>coder 1']);
});

it('follows an output into a system prompt, whose agent keeps its name as the output changes', async () => {
  const { turn, graph } = await program();
  for (const code of [CODE, 'double = lambda value: value + value']) {
    await turn('coder', [user(TASK)], code);
    await turn(undefined, [system(`You are a reviewer. The code:\n${code}`)].concat(user(TASK)), 'Fine.');
  }
  expect(await graph()).toEqual(['system>coder 2', 'coder>reviewer 2', 'system>reviewer 2']);
});

it('follows a short verdict into a prompt, and says when a sender cannot be told', async () => {
  const { turn, graph } = await program();
  const first = [user(TASK), await turn('coder', [user(TASK)], CODE)];
  await turn('tester', [user(`Answer PASS or FAIL: ${CODE}`)], 'FAIL');
  const second = [...first, user('Tester says: FAIL')];
  await turn('coder', [...second, await turn('coder', second, 'Mended.'), user('Now hurry up.')], 'Done.');
  expect(await graph()).toEqual(['system>coder 1', 'coder>tester 1', 'tester>coder 1', '?>coder 1']);
});
