import { describe, expect, it } from 'vitest';
import { agentGraphOf } from './graph.ts';

const input = (agent, text, from?) => ({ type: 'input', agent, text, from });
const output = (agent, text) => ({ type: 'output', agent, text });
const edgesOf = (...entries) =>
  agentGraphOf([{ id: 'run', entries }]).edges.map(({ from, to, messages }) => `${from}>${to} ${messages}`);

const CODE = 'def média(values):\n    total = sum(values)\n    return total / len(values) if values else 0';
const REPLY = `Here is a function that does what you asked for, and copes with an empty list too, which many forget.\n\`\`\`python\n${CODE}\n\`\`\``;

describe('an output inside a larger prompt', () => {
  it.each([
    ['as JSON', JSON.stringify({ context: REPLY })],
    ['as ASCII JSON', JSON.stringify(REPLY).replace('é', '\\u00e9')],
    ['quoted line by line', REPLY.replace(/^/gm, '> ')],
    ['as its code alone', `Write tests for: [Coder: ${CODE}]`],
    ['cut short', `${REPLY.slice(0, -25)}…`],
  ])('is found %s', (_, prompt) => {
    expect(edgesOf(output('coder', REPLY), input('tester', prompt))).toEqual(['coder>tester 1']);
  });

  it('is not taken for another that repeats it, or that it repeats', () => {
    const repeated = [output('coder', REPLY), output('tester', `${REPLY}\nI tried this on six lists, and it works.`)];
    expect(edgesOf(...repeated, input('reviewer', `Review: ${CODE}`))).toEqual(['coder>reviewer 1']);
    expect(edgesOf(...repeated, input('reviewer', `Review: ${repeated[1].text}`))).toEqual(['tester>reviewer 1']);
  });

  it('is not found in a prompt that shares a few of its words', () => {
    expect(edgesOf(output('coder', REPLY), input('tester', 'Here is a function that does what it likes.'))).toEqual([]);
  });
});

it('finds the task in the prompt of each agent that was shown it, once', () => {
  const task = 'Find the mean of a list.';
  const first = [input('coder', `Solve: ${task}`), output('coder', 'Done.')];
  const run = [...first, input('tester', `Check: ${task}`), input('coder', `Again: ${task}`), { type: 'run', task }];
  expect(edgesOf(...run)).toEqual(['system>coder 1', 'system>tester 1']);
});

it('knows an agent that messages call by another name', () => {
  const run = [output('agent-1', REPLY), input('tester', REPLY, 'coder'), input('tester', 'Well?', 'coder')];
  expect(edgesOf(...run)).toEqual(['agent-1>tester 2']);
});

it('takes a sender that is not recorded to have answered the latest output, once', () => {
  const ran = (agent) => input(agent, 'exit code 0', 'runner');
  const run = [output('coder', 'print(1)'), ran('reviewer'), output('reviewer', 'Good.'), ran('coder')];
  expect(edgesOf(...run)).toEqual(['coder>runner 1', 'runner>reviewer 1', 'runner>coder 1']);
});
