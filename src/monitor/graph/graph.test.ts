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

it('looks behind a name that the program puts on all that it passes on', () => {
  const run = [
    ...[input('coder', 'Find the mean.', 'user'), output('coder', REPLY)],
    ...[input('tester', REPLY, 'user'), output('tester', 'FAIL')],
    input('coder', 'Tester says: FAIL', 'user'),
  ];
  expect(edgesOf(...run)).toEqual(['user>coder 1', 'coder>tester 1', 'tester>coder 1']);
});

it('takes a sender that is not recorded to have answered the latest output, once', () => {
  const ran = (agent) => input(agent, 'exit code 0', 'runner');
  const run = [output('coder', 'print(1)'), ran('reviewer'), output('reviewer', 'Good.'), ran('coder')];
  expect(edgesOf(...run)).toEqual(['coder>runner 1', 'runner>reviewer 1', 'runner>coder 1']);
});

describe('a short output', () => {
  const after = (prompt) => edgesOf(output('tester', 'FAIL'), input('coder', prompt));

  it.each([
    'Tester says: FAIL',
    'The tester said FAIL. Mend it.',
    'Verdict: FAIL\nMend it.',
    '{"verdict": "FAIL", "round": 2}',
    '<verdict>FAIL</verdict>',
    'From the tester:\nFAIL',
  ])('is found in %j', (prompt) => expect(after(prompt)).toEqual(['tester>coder 1']));

  it.each([
    'Reply "PASS" or "FAIL".',
    'Answer with one of: FAIL, PASS',
    'If the tester says FAIL, mend it.',
    'Verdict: FAILURE',
    'Do not FAIL.',
  ])('is not found in %j', (prompt) => expect(after(prompt)).toEqual([]));

  it('is not found in a line that prompts had before it was said', () => {
    const rule = 'If it is wrong, answer: FAIL';
    const run = [input('a', `Check one. ${rule}`), output('a', 'FAIL'), input('b', `Check one. ${rule}\nThen stop.`)];
    expect(edgesOf(...run)).not.toContain('a>b 1');
  });

  it('that two agents gave goes by its label, and without one has no arrow', () => {
    const votes = [output('ann', 'OK'), output('bob', 'OK')];
    expect(edgesOf(...votes, input('lead', 'Ann: OK'))).toEqual(['ann>lead 1']);
    expect(agentGraphOf([{ id: 'run', entries: [...votes, input('lead', 'OK')] }])).toMatchObject({
      edges: [],
      untraced: [{ to: 'lead', messages: 1 }],
    });
  });
});

it('draws no arrow for an instruction that one agent repeats and another was also given', () => {
  const rule = 'The work is finished and checked.';
  const prompt = (agent) => ({ type: 'agent', agent, prompt: `When you are done, say "${rule}"` });
  expect(edgesOf(prompt('coder'), output('coder', rule), prompt('tester'))).toEqual([]);
});

it('follows a call that is recorded only with its result, and a text that a tool keeps for another agent', () => {
  const tool = (agent, name, args, result) => ({ type: 'tool', agent, tool: name, args: JSON.stringify(args), result });
  const run = [
    input('lead', 'Find the mean.'),
    input('coder', 'Write a function for the mean.'),
    tool('coder', 'save', { text: CODE }, 'Saved.'),
    output('coder', 'It is in mean.py.'),
    tool('lead', 'delegate', { job: 'Write a function for the mean.' }, 'It is in mean.py.'),
    tool('tester', 'read', { path: 'mean.py' }, CODE),
  ];
  expect(edgesOf(...run)).toEqual(['system>lead 1', 'lead>coder 1', 'coder>lead 1', 'coder>tester 1']);
});
