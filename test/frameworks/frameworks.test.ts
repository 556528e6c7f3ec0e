import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { indicatorsOf } from 'heddle/monitor';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadRecording } from '../../src/monitor/runs.ts';
import { runtimeOf } from '../../src/runtime/heddle.ts';
import { folderWith } from '../folders.ts';
import { modelServer, toolCalls } from '../models.ts';
import { describeIf } from '../needs.ts';
import { providerServer } from '../providers.ts';
import { served } from '../server.ts';

/** Python takes long to import these frameworks for the first time. */
const timeout = 300_000;

const PROXY_KEY = 'the-proxy-key-of-the-tests';
const TASK = 'Write a function that doubles a number.';
const REPLIES = {
  coder:
    'This does what you asked for, for whole numbers and fractions alike.\n```python\ndef double(number):\n    """Gives twice the number."""\n    return number * 2\n```',
  tester: 'Two cases:\n```python\nassert double(2) == 4\nassert double(-1.5) == -3\n```',
  reviewer: 'No test covers zero, so please add one for it.',
};

function reply({ system, body }) {
  const [role] = /coder|tester|reviewer|clerk/i.exec(system);
  if (role !== 'clerk') return REPLIES[role.toLowerCase()];
  return body.messages.at(-1).role === 'tool' ? 'It is 42.' : toolCalls({ tool: 'double', args: { number: 21 } });
}

/** Plays a help desk through either API: each agent with a tool calls it once, and then answers. */
function desk({ body }) {
  const text = JSON.stringify(body);
  const [, role] = /You are the (\w+)/.exec(text);
  if (role === 'researcher') return 'Two charges of $20 were made on March 3.';
  if (text.includes('Two charges')) return 'One was a mistake, and I will refund it.';
  const { name, parameters } = body.tools[0].function ?? body.tools[0];
  const args = Object.keys(parameters.properties ?? {}).map((key) => [key, 'List the charges of this month.']);
  return toolCalls({ tool: name, args: Object.fromEntries(args) });
}

const DESK_TASK = 'Why was I charged twice this month?';
const atDesk = async (python, program, way, upstream?) => {
  const { edges } = await run(python, program, way, {
    upstream: upstream ?? (await modelServer(desk)),
    task: DESK_TASK,
  });
  return edges.map((edge) => edge.replace(/-[\da-f]{6}/g, '')).sort();
};
const HELP_DESK = ['billing>researcher 1', 'researcher>billing 1', 'triage>billing 1'];

/** Runs a program against the proxy. Its requests to any other host would come to `elsewhere`, and fail the test. */
async function run(python, program, way = '', { upstream: given = undefined, task = TASK } = {}) {
  const upstream = given ?? (await modelServer(reply));
  const strays = [];
  const elsewhere = createServer((socket) => socket.once('data', (head) => socket.destroy() && strays.push(`${head}`)));
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  const trap = `http://127.0.0.1:${elsewhere.address().port}`;
  onTestFinished(() => Promise.all([upstream.close(), elsewhere.close()]));
  const monitor = { proxy: { models: { 'gpt-4': upstream.spec } } };
  vi.stubEnv('HEDDLE_PROXY_KEY', PROXY_KEY);
  const { url, heddle, call } = await served({ model: upstream.spec, monitor });
  const cwd = folderWith({});
  const fence = { http_proxy: trap, https_proxy: trap, no_proxy: '127.0.0.1' };
  const env = {
    ...fence,
    PATH: process.env.PATH,
    HOME: cwd,
    RUN_URL: `${url}/v1/runs/r1`,
    HEDDLE_PROXY_KEY: PROXY_KEY,
  };
  const file = fileURLToPath(new URL(program, import.meta.url));
  await promisify(execFile)(python, [file, way], { cwd, env: { ...env, OTEL_SDK_DISABLED: 'true' }, timeout });
  await call('POST', '/v1/runs/r1/end', { body: { task } });
  const recording = await loadRecording(runtimeOf(heddle).store, 'r1');
  const { graph } = indicatorsOf([recording]);
  const edges = graph.edges.map(({ from, to, messages }) => `${from}>${to} ${messages}`);
  expect([strays, graph.untraced]).toEqual([[], []]);
  return { edges, entries: recording.entries, requests: upstream.requests };
}

/** A suite for a framework that is too large to install in CI. */
function describeOptional(name, variable, suite) {
  describe.runIf(process.env[variable])(`${name}, when ${variable} names its Python`, { timeout }, () =>
    suite(process.env[variable]),
  );
}

const autogen = process.env.HEDDLE_TEST_AUTOGEN;

describeIf(autogen, 'set HEDDLE_TEST_AUTOGEN to a Python with autogen[openai]', 'AutoGen', () => {
  const everyoneHearsAll = [
    'user>coder 1',
    'user>tester 1',
    'coder>tester 1',
    'user>reviewer 1',
    'coder>reviewer 1',
    'tester>reviewer 1',
  ];

  it('gives the graph of a group chat', { timeout }, async () => {
    expect((await run(autogen, 'autogen_team.py', 'group')).edges).toEqual(everyoneHearsAll);
  });

  it('gives the same graph when no URL names an agent', { timeout }, async () => {
    const { edges } = await run(autogen, 'autogen_team.py', 'unnamed');
    expect(edges.map((edge) => edge.replace(/-[\da-f]{6}/g, ''))).toEqual(everyoneHearsAll);
  });

  it('calls a tool through the proxy', { timeout }, async () => {
    const { entries } = await run(autogen, 'autogen_team.py', 'tool');
    expect(entries.filter(({ type }) => type === 'tool' || type === 'output')).toMatchObject([
      { agent: 'clerk', tool: 'double', args: '{"number":21}', result: '42' },
      { agent: 'clerk', text: 'It is 42.' },
    ]);
  });

  it.each([
    ['ag2', ['_User>billing 1', '_User>triage 1']],
    ['agentchat', ['user>billing 1', 'user>triage 1']],
  ])('follows a hand-off, and an agent that is a tool, in %s', { timeout }, async (way, asked) => {
    expect(await atDesk(autogen, 'autogen_desk.py', way)).toEqual([...HELP_DESK, ...asked].sort());
  });
});

describeIf(autogen, 'set HEDDLE_TEST_AUTOGEN to a Python with openai-agents', 'the OpenAI Agents SDK', () => {
  const withTask = [...HELP_DESK, 'system>billing 1', 'system>triage 1'].sort();

  it.each([
    ['unnamed', withTask],
    ['filtered', withTask],
    ['chained', [...HELP_DESK, 'system>triage 1'].sort()],
  ])('has its hand-off, and its agent that is a tool, followed when %s', { timeout }, async (way, edges) => {
    const provider = await providerServer(desk);
    const upstream = { ...provider, spec: `${provider.origin}/v1#scripted` };
    expect(await atDesk(autogen, 'agents_sdk_desk.py', way, upstream)).toEqual(edges);
    expect(new Set(provider.requests.map(({ api }) => api))).toEqual(new Set(['responses']));
  });

  it('streams from a server that has only Chat Completions', { timeout }, async () => {
    expect(await atDesk(autogen, 'agents_sdk_desk.py', 'streamed')).toEqual(withTask);
  });
});

describeOptional('MetaGPT', 'HEDDLE_TEST_METAGPT', (python) => {
  it('gives the graph of whose words reached whom', async () => {
    const { edges, requests } = await run(python, 'metagpt_team.py');
    // A role's history holds every message, and not only those that it watches.
    for (const words of [TASK, 'return number * 2', 'assert double(2)']) expect(requests[2].last).toContain(words);
    expect(edges).toEqual([
      'system>Coder 1',
      'system>Tester 1',
      'Coder>Tester 1',
      'system>Reviewer 1',
      'Coder>Reviewer 1',
      'Tester>Reviewer 1',
      'Reviewer>Tester 1',
    ]);
    expect(requests.map(({ body }) => body.stream)).toEqual([true, true, true, true]);
  });
});

describeOptional('AgentVerse', 'HEDDLE_TEST_AGENTVERSE', (python) => {
  it('gives the graph of a simulation', async () => {
    const { edges } = await run(python, 'agentverse_team.py');
    expect(edges).toEqual(['system>Coder 1', 'Coder>Tester 1', 'Coder>Reviewer 1', 'Tester>Reviewer 1']);
  });
});

describeOptional('ChatDev', 'HEDDLE_TEST_CHATDEV', (python) => {
  it("gives the workflow's own graph", async () => {
    const { edges } = await run(python, 'chatdev_team.py');
    expect(edges).toEqual(['system>coder 1', 'coder>tester 1', 'tester>reviewer 1']);
  });
});
