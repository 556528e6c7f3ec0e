import { assistant, person, runTeam, startChat, team } from 'heddle/team';
import { expect, it } from 'vitest';
import { scriptedModel } from '../../test/models.ts';
import { project } from '../../test/project.ts';
import { runtimeOf } from '../runtime/heddle.ts';
import { explainBreak } from './explain/by-log.ts';
import { indicatorsOf } from './indicators/indicators.ts';
import { agentsOf, detailsOf } from './recording.ts';
import { describeRun, loadRecording, recordingOf } from './runs.ts';

const edgesOf = (recording) =>
  indicatorsOf([recording]).graph.edges.map(({ from, to, messages }) => `${from}>${to} ${messages}`);
const member = (name, reactsTo, replies) =>
  assistant({ name, prompt: `Be the ${name}.`, reactsTo, model: scriptedModel(replies, { name: `${name}-model` }) });

it('reads a chat in rounds: its members, its task from `system`, and every receiver of a message', async () => {
  const members = [
    member('coder', ['task'], ['Code.']),
    member('tester', ['coder'], ['Tests.']),
    member('critic', ['task', 'coder'], ['Fine.']),
  ];
  const { id, events } = await runTeam(team({ members, rounds: 2 }), 'Add.', { name: 'trio' });
  const recording = recordingOf(id, events);
  expect(edgesOf(recording)).toEqual(['system>coder 1', 'system>critic 1', 'coder>tester 1', 'coder>critic 1']);
  expect(detailsOf(recording)).toEqual({ task: 'Add.', configuration: 'trio', status: 'done' });
  expect(agentsOf(recording)).toEqual(
    members.map(({ name }) => ({ name, prompt: `Be the ${name}.`, model: `test/${name}-model` })),
  );
});

it("counts a person's answer once, and keeps an outcome that is given afterwards", async () => {
  const pair = team({ members: [person({ name: 'student' }), member('tutor', undefined, ['Four.', 'Five.'])] });
  const { heddle } = await project({ teams: { pair } });
  const { store } = runtimeOf(heddle);
  const answers = ['Try again.', 'exit'];
  const { id } = await (await startChat(heddle, 'pair', 'What is 2 + 3?')).finish({ ask: () => answers.shift() });
  await describeRun(store, id, { outcome: 1 });
  const recording = await loadRecording(store, id);
  expect(edgesOf(recording)).toEqual(['student>tutor 2', 'tutor>student 2']);
  expect(detailsOf(recording)).toMatchObject({ outcome: 1, status: 'done' });
});

it('marks a chat that failed', async () => {
  const members = [member('coder', ['task'], [new Error('No capacity.')]), member('tester', ['coder'], [])];
  const { id, events } = await runTeam(team({ members, rounds: 1 }), 'Add.');
  const recording = recordingOf(id, events);
  expect([detailsOf(recording).status, indicatorsOf([recording]).activity.errors]).toEqual(['failed', 1]);
  expect(explainBreak(recording)).toMatchObject({ agent: 'coder', reason: expect.stringContaining('No capacity') });
});
