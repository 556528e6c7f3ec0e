import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { heddle as cli } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { manualClock, project, say } from '../../../test/project.ts';
import { loadProject } from '../../runtime/project.ts';
import { generateScenarios } from './generate.ts';
import { junitOf } from './junit.ts';
import { parseScenarios } from './read.ts';
import { saveConversation } from './record.ts';
import { searchPaths } from './search.ts';
import { runScenarios } from './suite.ts';

const REFUND = `---
examples: [I want a refund]
---
1. Call \`get_order(customer_id)\` as \`order\`.
2. Ask "How much?" as \`amount\` (money), where \`amount <= order.total\` else "Too much."
3. If \`amount > 500\`:
   - Ask \`supervisors\` "Refund {amount}?" as \`approved\` (yes/no).
     - If nobody answers in 2 hours:
       - Hand off to \`managers\` "No answer."
   - If \`!approved\`:
     - Say "I can't refund that."
     - Stop.
4. Confirm "Refund {money(amount)}?"
5. Call \`refund(amount)\` as \`receipt\`.
   - If it fails:
     - Say "It failed: {error.code}."
     - Stop.
6. Say "Done: {receipt.id}."
`;

function shop() {
  const real = [];
  const tools = {
    get_order: { effect: 'lookup', execute: () => ({ total: 900 }) },
    refund: { effect: 'write', execute: (args) => real.push(args) && { id: 'real' } },
  };
  return { real, tools };
}

async function open(files, tools = shop().tools, more = {}) {
  const folder = folderWith(files);
  const loaded = await loadProject({ folder, tools, embeddings: false, ...more });
  onTestFinished(() => loaded.close());
  return loaded;
}

async function run(yaml, tools) {
  const text = `name: a\nworkflow: refund\ncustomerId: 1\n${yaml}`;
  const report = await runScenarios(await open({ 'workflows/refund.md': REFUND, 'tests/a.yaml': text }, tools));
  return { ...report, differences: report.results[0].differences };
}

describe('a scenario', () => {
  it('never makes a write that it does not script, even where the workflow handles the failure', async () => {
    const { real, tools } = shop();
    const { differences } = await run('conversation:\n  - customer: 20\n  - customer: yes\n', tools);
    expect(real).toEqual([]);
    expect(differences).toEqual([{ line: 6, message: expect.stringMatching(/^refund\(amount: 20\) is a write/) }]);
  });

  it('points at the line of the words that were not said, and shows what was', async () => {
    const { differences, coverage } = await run(
      'conversation:\n  - customer: 20\n    heddle:\n      - refund $20\n      - Goodbye\n',
    );
    expect(differences).toEqual([
      { line: 8, message: expect.stringMatching(/expected: Goodbye\n +said: Refund \$20.00\?/) },
    ]);
    expect(coverage.covered).toBe(0);
  });

  it.each([
    ['[{ refund: { amount: 21 } }]', /another `amount`.\nexpected: 21\n +got: 20/],
    ['[]', /expected: \(no more calls\)\n +called: refund\(amount: 20\)/],
    ['[refund, refund]', /Call 2 differs/],
    ['[refund, get_order]', /Call 1 differs/],
    ['[refnd]', /Did you mean `refund`/],
  ])('fails when the calls are not %s', async (calls, message) => {
    const script = 'tools: { refund: { returns: { id: 7 } } }\nconversation: [{ customer: 20 }, { customer: yes }]';
    const { differences } = await run(`${script}\nexpect:\n  calls: ${calls}`);
    expect(differences).toEqual([{ line: 7, message: expect.stringMatching(message) }]);
  });

  it.each([
    ["expert: no\n    heddle: I can't refund", '{ calls: [], outcome: completed }'],
    ['wait: 119 minutes\n    status: waiting-for-expert\n  - wait: 1 minute', '{ status: handed-off, team: managers }'],
    ['expert: yes\n  - customer: yes\n    heddle: "failed: funds"', '{ calls: [get_order, refund] }'],
  ])('plays experts, time and failures: %s', async (turns, expected) => {
    const tools = 'tools: { refund: { fails: No funds, code: funds } }';
    const { differences } = await run(`${tools}\nconversation:\n  - customer: 600\n  - ${turns}\nexpect: ${expected}`);
    expect(differences).toEqual([]);
  });

  it('finishes a call that was suspended', async () => {
    const turns =
      '[{ customer: 5 }, { customer: yes, never: Done }, { finish: { returns: { id: 9 } }, heddle: "Done: 9" }]';
    expect((await run(`tools: { refund: { suspends: true } }\nconversation: ${turns}`)).differences).toEqual([]);
  });

  it('counts the Otherwise that is not written, and each handler', async () => {
    const { coverage } = await run('conversation: [{ customer: 20 }]');
    expect(coverage).toMatchObject({ covered: 1, total: 6, percent: 16.6 });
    expect(coverage.missed.map(({ when }) => when)).toEqual([
      '`amount > 500`',
      'nobody in supervisors answers in time',
      '`!approved`',
      '`!approved` is false',
      'refund fails',
    ]);
  });
});

describe('a file of scenarios', () => {
  it('keeps words as they were typed', () => {
    const [{ scenario }] = parseScenarios(
      'name: 1\nconversation:\n  - { customer: 012345, heddle: [10.50, true] }',
      'a.yaml',
    );
    expect(scenario.conversation).toEqual([{ customer: '012345', heddle: ['10.50', 'true'] }]);
  });

  it.each([
    ['- name: a\n  conversation:\n    - custmer: hi', /^a.yaml:3 `custmer` is not known. Did you mean `customer`/],
    ['- name: a\n  tools:\n    refund:\n      return: 1', /^a.yaml:4 .*Did you mean `returns`/],
    ['- name: a\n  conversation:\n    - wait: soon', /^a.yaml:3 `wait`: Give a time/],
    ['just words', /holds no scenario/],
  ])('names the line and the remedy for %j', (text, message) => {
    expect(() => parseScenarios(text, 'a.yaml')).toThrow(message);
  });

  it('is reported in JUnit XML whatever its names hold', () => {
    const differences = [{ line: 2, message: 'a < b' }];
    const xml = junitOf([
      { name: '"&\u0001', file: 'a.yaml', line: 1, passed: false, differences, transcript: [], ms: 5 },
    ]);
    expect(xml).toContain('<testcase name="&#34;&#38;"');
    expect(xml).toContain('<failure message="a &#60; b">a.yaml:2 a &#60; b');
  });
});

describe('generating scenarios', { timeout: 60_000 }, () => {
  it('covers every branch with no real call, and replaces nothing unasked', async () => {
    const { real, tools } = shop();
    const loaded = await open({ 'workflows/refund.md': REFUND }, tools);
    expect((await generateScenarios(loaded, {})).unreached).toEqual([]);
    const { results, coverage } = await runScenarios(loaded);
    expect(results.flatMap(({ differences }) => differences)).toEqual([]);
    expect([coverage.percent, real]).toEqual([100, []]);
    await expect(generateScenarios(loaded, {})).rejects.toThrow(/already exists/);
  });

  it.each([
    'r.a == 7 && r.b == "gold" && !r.c && size(r.items) == 3',
    'r.price * r.count - 12 > 4000',
    'r.a > 10.2 && r.a < 10.4',
    'days_between(r.delivered, today) > 30 && days_between(r.delivered, today) <= 31',
    'r.items.exists(i, i.kind in ["toy", "game"] && i.price > 999)',
    'sum(r.items.map(i, i.price)) >= 5000',
    'r.owner == null || r.owner.name.startsWith("Dr")',
    'r.a == r.b + 1',
  ])('solves %s for a tool with no schema', async (condition) => {
    const text = `1. Call \`read()\` as \`r\`.\n2. Set \`hit\` to \`${condition}\`.\n3. If \`hit\`:\n   - Say "Yes."`;
    const loaded = await open({ 'workflows/w.md': text }, { read: { effect: 'read', execute: () => null } });
    const { found, unreached } = await searchPaths(loaded);
    expect(unreached).toEqual([]);
    expect(found).toHaveLength(2);
  });

  it.each(['code', 'date', 'email'])('reaches the handler of a question for a %s', async (type) => {
    const text = `1. Ask "What is it?" as \`given\` (${type}).\n   - If it fails:\n     - Say "Never mind."`;
    expect((await searchPaths(await open({ 'workflows/w.md': text }, {}))).unreached).toEqual([]);
  });

  it('follows values through choices and other workflows, and gives the same paths for a seed', async () => {
    const files = {
      'workflows/w.md': `1. Call \`read()\` as \`cards\`.
2. Ask "Which?" as \`card\` (one of \`cards\`, shown as "{it.name}").
3. Ask "Why?" as \`reason\` (one of lost, stolen, broken).
4. Run \`fee(limit: card.limit)\` as \`fee\`.
5. If \`fee == 25 && reason == "broken"\`:
   - Say "There is a fee."`,
      'workflows/fee.md':
        '---\ninputs: [limit]\ninternal: true\n---\n1. If `limit > 9000`:\n   - Stop with `25`.\n2. Stop with `0`.',
    };
    const loaded = await open(files, { read: { effect: 'read', execute: () => null } });
    const [first, second] = [await searchPaths(loaded, { seed: 4 }), await searchPaths(loaded, { seed: 4 })];
    expect(first.unreached).toEqual([]);
    expect(second.found.map(({ scenario }) => scenario)).toEqual(first.found.map(({ scenario }) => scenario));
  });

  it('lists what the schema rules out, and what only a model can reach', async () => {
    const read = { effect: 'read', outputSchema: z.object({ tier: z.enum(['a', 'b']) }), execute: () => null };
    const text =
      '1. Call `read()` as `r`.\n2. If `r.tier == "c"`:\n   - Say "C."\n3. If the customer is upset:\n   - Say "Sorry."';
    const { unreached } = await searchPaths(await open({ 'workflows/w.md': text }, { read }));
    expect(unreached.find(({ when }) => when === '`r.tier == "c"`').reason).toMatch(/^No results/);
    expect(unreached.find(({ when }) => when === '"the customer is upset"').reason).toMatch(/only a model/);
  });
});

describe('a stored conversation', () => {
  it('becomes a scenario that passes, with stand-ins for its secrets and results for its hidden ones', async () => {
    const verify = `---\nrole: verify\n---
1. Ask "Your email?" as \`email\` (email).
2. Call \`find(email)\` as \`customer_id\`.
3. Repeat up to 2 times:
   - Ask "The code?" as \`code\` (code).
   - Call \`check(code)\` as \`result\`.
   - If \`result.state == "match"\`:
     - Mark as verified.
     - Stop.`;
    const tools = {
      ...shop().tools,
      find: { effect: 'read', execute: () => 42 },
      check: { effect: 'read', execute: ({ code }) => ({ state: code === '481516' ? 'match' : 'no' }) },
    };
    const clock = manualClock();
    const { heddle, config } = await project({ workflows: { verify, refund: REFUND }, tools, now: clock.now });
    const chat = await heddle.start();
    await say(chat, 'I want a refund', 'ada@example.com', '999111', '481516', '600');
    clock.advance(5);
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
    await say(chat, 'yes', 'My card is 5555 5555 5555 4444');

    const loaded = await loadProject(config);
    const saved = await saveConversation(loaded, await chat.events(), { name: '../A refund' });
    expect(saved.differences).toEqual([]);
    expect(readFileSync(join(config.folder, 'tests/a-refund.yaml'), 'utf8')).toBe(saved.text);
    expect(saved.text).not.toMatch(/481516|999111|4444|⟦/);
    expect(saved.text).toMatch(/wait: 5 minutes.*expert: true.*refund: \{ amount: 600 \}/s);
    expect((await runScenarios(loaded)).results).toMatchObject([{ passed: true }]);
    await expect(saveConversation(loaded, await chat.events(), { name: 'A refund' })).rejects.toThrow(/already exists/);
  });
});

it("passes a new project's scenarios on the command line, and fails under a coverage that they miss", {
  timeout: 120_000,
}, async () => {
  const cwd = folderWith({});
  await cli(['init'], { cwd });
  const args = ['test', '--min-coverage', '100', '--junit', 'out/results.xml'];
  const { code, stdout } = await cli(args, { cwd });
  expect(stdout).toMatch(/2 passed, 0 failed.*under the 100% required/);
  expect(code).toBe(1);
  expect(readFileSync(join(cwd, 'out/results.xml'), 'utf8')).toContain('tests="2" failures="0"');
});
