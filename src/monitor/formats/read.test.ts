import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { describeWithData } from '../../../test/needs.ts';
import { graphSvg } from '../graph/drawing.ts';
import { agentGraphOf } from '../graph/graph.ts';
import { agentsOf, detailsOf, entriesOf } from '../recording.ts';
import { toAgentMonitor } from './agent-monitor.ts';
import { parseRecording, readRecordings } from './read.ts';

const arrows = (run) => agentGraphOf([run]).edges.map(({ from, to }) => `${from}>${to}`);
const record = (ID, input, output) => ({ Agent: { ID }, Content: { input, output, 'next state': '', context: '' } });
const chat = [
  { role: 'system', content: 'Help.' },
  { role: 'user', content: [{ type: 'text', text: 'Cancel it' }] },
  { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'cancel', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: 'c', content: 'Error: too late' },
  { role: 'assistant', content: 'It is too late.' },
];

it("reads and writes AgentMonitor's shape", () => {
  const run = parseRecording({
    Agents: [
      { ID: '1', Name: 'coder', Prompt: 'Write code.' },
      { ID: '2', Name: '__proto__' },
    ],
    History: [record('1', 'Add two numbers.', 'a + b'), record('2', 'a + b', 'Passed')],
    Task_instruction: 'Add two numbers.',
  });
  expect(arrows(run)).toEqual(['system>coder', 'coder>__proto__']);
  const written = JSON.parse(JSON.stringify(toAgentMonitor(run)));
  expect(written.Agents[0].Messages).toEqual({ Input: { Number: 1, Tokens: 4 }, Output: { Number: 1, Tokens: 3 } });
  expect(Object.keys(written.Node_prompt_response)).toEqual(['coder', '__proto__']);
  expect(parseRecording(written).entries).toEqual(run.entries);
});

it('reads OpenAI messages with their tool calls, and keeps the graph through an export', () => {
  const run = parseRecording({ messages: chat, reward: 0 });
  expect(arrows(run)).toEqual(['user>assistant', 'assistant>user']);
  expect(entriesOf(run, 'tool')).toMatchObject([{ agent: 'assistant', tool: 'cancel', failed: true }]);
  expect(agentsOf(run)[1].prompt).toBe('Help.');
  expect(detailsOf(run).outcome).toBe(0);
  expect(agentGraphOf([parseRecording(toAgentMonitor(run))])).toEqual(agentGraphOf([run]));
});

it('follows the addresses in a Who&When log, and sends no thoughts', () => {
  const history = ['human', 'Lead (thought)', 'Lead (-> Surfer)', 'Surfer', 'Lead (thought)'].map((agent) => ({
    agent,
    content: agent,
  }));
  expect(arrows(parseRecording({ question: 'Why?', history }))).toEqual([
    'system>human',
    'human>Lead',
    'Lead>Surfer',
    'Surfer>Lead',
  ]);
});

it('finds the runs however a file lays them out', async () => {
  const lines = (values) => values.map((value) => JSON.stringify(value)).join('\r\n');
  const folder = folderWith({
    'one.json': JSON.stringify(chat, null, 2),
    'messages.jsonl': lines(chat),
    'list.json': JSON.stringify([{ messages: chat }, chat]),
    'lines.json': `\uFEFF${lines([chat, chat])}`,
    'other.jsonl': lines([chat, { hello: 1 }]),
  });
  const count = async (name) => new Set((await readRecordings(join(folder, name))).map(({ id }) => id)).size;
  expect(await Promise.all(['one.json', 'messages.jsonl', 'list.json', 'lines.json'].map(count))).toEqual([1, 1, 2, 2]);
  await expect(count('other.jsonl')).rejects.toThrow('other.jsonl:2 is not a run');
});

describeWithData('who-and-when', 'the Who&When logs', (folder) => {
  it('all import and draw', async () => {
    const graphs = (await readRecordings(join(folder, 'runs.jsonl'))).map((run) => agentGraphOf([run]));
    expect(graphs.filter((graph) => graph.edges.length > 1 && !graphSvg(graph).includes('NaN'))).toHaveLength(56);
  });
});
