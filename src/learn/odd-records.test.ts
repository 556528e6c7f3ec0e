import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { learnWorkflows } from './learn.ts';
import { readTranscripts } from './transcripts/read.ts';

function chat(tool, args) {
  const call = { id: 'a', type: 'function', function: { name: tool, arguments: JSON.stringify(args) } };
  const messages = [
    { role: 'user', content: 'Please freeze my card' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'a', content: '{"ok": true}' },
  ];
  return JSON.stringify({ messages });
}

async function learnBeside(odd) {
  const lines = [...Array.from({ length: 4 }, () => chat('freeze_card', {})), odd];
  const warnings = [];
  const file = join(folderWith({ 'runs.jsonl': lines.join('\n') }), 'runs.jsonl');
  const { runs } = await readTranscripts([file], { warn: (message) => warnings.push(message) });
  const { workflows } = await learnWorkflows(runs);
  return { names: workflows.map(({ name }) => name), warnings };
}

it.each(['', '9lives', 'a.b c', 'devolución', '查询', '__proto__', 'constructor', 'in', 'size', 'x'.repeat(300), '`'])(
  'learns from the other records when one calls %j',
  async (tool) => {
    const { names, warnings } = await learnBeside(chat(tool, {}));
    expect(names).toContain('freeze_card');
    for (const warning of warnings) expect(warning).toContain('runs.jsonl:5');
  },
);

it.each(['', 'a b', 'in', '9', 'año', '`', '__proto__', 'today'])(
  'learns from the other records when one has the argument %j',
  async (name) => {
    expect((await learnBeside(chat('other', { [name]: 'x' }))).names).toContain('freeze_card');
  },
);

it('skips a record whose tool has a line break in its name, and names its line', async () => {
  expect((await learnBeside(chat('a\nb', {}))).warnings).toEqual([expect.stringContaining('runs.jsonl:5 calls')]);
});

it('passes over a run that is given to it with a name that no tool can have', async () => {
  const run = (place, tool) => ({ place, messages: [], calls: [{ at: 0, tool, args: {}, result: null }] });
  const { workflows, unused } = await learnWorkflows([run('a:1', 'freeze_card'), run('a:2', 'freeze card!')]);
  expect([workflows.length, unused]).toMatchObject([1, [{ place: 'a:2' }]]);
});
