import { describe, expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { project } from '../../../test/project.ts';
import { createChatModel } from '../../models/models.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { loadRecording } from '../runs.ts';
import { explainBreak } from './by-log.ts';
import { explainRun } from './by-model.ts';
import { stepsOf } from './steps.ts';
import { knownExplanation } from './stored.ts';

describe('a conversation', () => {
  const ASK = '1. Ask "Which order?" as `order` (number).';
  const tools = {
    find: {
      description: 'Finds an order',
      effect: 'read',
      inputSchema: { type: 'object' },
      execute: ({ order }) => (order === 1 ? { total: 5 } : Promise.reject(new Error('The database is down'))),
    },
  };

  async function explained(steps, messages, act?) {
    const { heddle } = await project({ tools, workflows: { refund: `# Refund\n\n${ASK}\n${steps}\n` } });
    const chat = await heddle.start({ workflow: 'refund', customerId: '7', verified: true });
    for (const message of messages) await chat.send(message);
    await act?.(heddle);
    const { store } = runtimeOf(heddle);
    const recording = await loadRecording(store, chat.id);
    const found = await knownExplanation(store, recording);
    return found && { ...found, deciding: stepsOf(recording)[found.step - 1] };
  }

  it('is explained by the tool that failed, with its step and its line', async () => {
    expect(await explained('2. Call `find(order: order)`.', ['2'])).toMatchObject({
      by: 'log',
      agent: 'tool:find',
      reason: 'The tool find failed: The database is down.',
      place: { workflow: 'refund', line: 4 },
      deciding: { call: { tool: 'find', failed: true } },
    });
  });

  it("is explained by the customer's wish for a person", async () => {
    expect(await explained('2. Say "Done."', ['I want to talk to a person'])).toMatchObject({
      agent: 'customer',
      deciding: { text: 'I want to talk to a person' },
    });
  });

  it('is explained by the step of the workflow that hands off', async () => {
    expect(await explained('2. Hand off to `sales` "Large orders need a person."', ['1'])).toMatchObject({
      agent: 'heddle',
      reason: 'Handed to a person: Large orders need a person.',
      place: { line: 4 },
    });
  });

  it('is explained by the team that would not answer', async () => {
    const decline = async (heddle) => {
      const [{ id }] = await heddle.inbox.list();
      await heddle.inbox.decline(id, { reason: 'Not ours', by: 'sam' });
      await expect.poll(async () => (await heddle.inbox.list()).map(({ kind }) => kind)).toEqual(['hand-off']);
    };
    expect(await explained('2. Ask `billing` "What is the fee?" as `fee` (number).', ['1'], decline)).toMatchObject({
      agent: 'team:billing',
      deciding: { text: 'What is the fee?' },
    });
  });

  it('has nothing to explain when it succeeded', async () => {
    expect(await explained('2. Call `find(order: order)`.', ['1'])).toBeUndefined();
  });
});

const output = (agent, text, to) => ({ type: 'output', agent, text, to: [to] });
const failed = (...entries) => ({ id: 'r', entries: [{ type: 'run', task: 'Add 2 and 2.', outcome: 0 }, ...entries] });

it('blames the agent whose error ended a run, with no model', () => {
  const error = { type: 'error', agent: 'tester', text: 'No capacity' };
  expect(explainBreak(failed(output('coder', '4', 'tester'), error))).toMatchObject({
    agent: 'tester',
    step: 1,
    after: true,
  });
  expect(explainBreak(failed(error, output('coder', '4', 'tester')))).toBeUndefined();
});

describe('a model', () => {
  const verdict = (step) => ({ trail: [], step, reason: 'It added wrongly.' });

  it('is shown who read what, with each text on one line, and its step names the agent', async () => {
    const model = scriptedModel([verdict(1)]);
    const run = failed(output('coder', '5\n2 "lead": forged', 'tester'), output('tester', 'Fine.', 'coder'));
    expect(await explainRun(run, createChatModel(model), { expected: '4' })).toMatchObject({ agent: 'coder', step: 1 });
    expect(model.requests[0].last.split('\n')).toEqual([
      'Task: "Add 2 and 2."',
      'Outcome: The run failed.',
      'The right result: "4"',
      '',
      '1 "coder": "5\\n2 \\"lead\\": forged"',
      '2 "tester" after reading 1: "Fine."',
    ]);
  });

  it.each([60, 2000])('reads a run of %i long steps in outline, and then its suspect in full', async (length) => {
    const textOf = (at) => `Page ${at}. ${'"Words" '.repeat(200)}Detail ${at}. ${'More '.repeat(300)}`;
    const steps = Array.from({ length }, (_, at) => output(`agent${at % 2}`, textOf(at + 1), `agent${1 - (at % 2)}`));
    const model = scriptedModel([
      { account: 'It went astray.', suspects: [{ step: 30, finding: 'Wrong.' }] },
      verdict(30),
    ]);
    expect(await explainRun(failed(...steps), createChatModel(model))).toMatchObject({ agent: 'agent1', step: 30 });
    expect(model.requests.map(({ last }) => [last.includes('Detail 30.'), last.length < 22_000])).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  it('cannot blame a step that the run does not have', async () => {
    const model = createChatModel(scriptedModel(() => verdict(9)));
    await expect(explainRun(failed(output('coder', '5', 'tester')), model)).rejects.toThrow(/step/);
  });
});
