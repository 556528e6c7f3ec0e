import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { endedBy, httpReply, modelServer, scriptedModel, toolCalls } from '../../../test/models.ts';
import { ADA, faithful, refunds } from '../../../test/refunds.ts';
import { evaluateProject } from './evaluate.ts';

const usage = { input: 100, output: 10 };
const run = (config, options) => evaluateProject(config, { profiles: [ADA], concurrency: 1, ...options });
const matches = ({ runs }) => Object.fromEntries(runs.map(({ method, metrics }) => [method, metrics.exact_match]));
const names = (sequence) => sequence.map((entry) => entry.tool ?? entry);
const resultsFile = () => join(folderWith(), 'results.jsonl');

it('gives every method an exact match when its model follows the workflow, and calls no real tool', async () => {
  const { config, called } = refunds();
  const report = await run(config, { models: [scriptedModel(faithful(), { usage })] });
  expect(matches(report)).toEqual({ react: 1, full: 1, warpp: 1, guided: 1, exact: 1 });
  expect(called).toEqual([]);
  const [react, full, warpp, , exact] = report.runs;
  expect(names(react.ground_truth)).toEqual(['agent: ReActAgent', 'check_code', 'get_order', 'refund']);
  expect(names(full.ground_truth)).toEqual([
    ...['agent: OrchestratorAgent', 'intent_identified', 'agent: AuthenticatorAgent', 'check_code'],
    ...['agent: refund_order', 'get_order', 'refund'],
  ]);
  expect(warpp.ground_truth).toEqual(full.ground_truth.filter(({ tool }) => tool !== 'get_order'));
  expect(warpp.personalized.doubt).toBeUndefined();
  expect(full.metrics).toMatchObject({ turns_all_agents: 4, turns_fulfill_agents: 3, model_calls: 9, tokens: 990 });
  expect(react.metrics).toMatchObject({ turns_all_agents: 4, turns_fulfill_agents: 2, error_count: 0 });
  expect(exact.metrics).toMatchObject({ model_calls: 0, tokens: 0 });
});

it("shows warpp's fulfilment agent the facts, the shortened workflow and only its tools", async () => {
  const model = scriptedModel(faithful(), { usage });
  await run(refunds().config, { models: [model], methods: ['warpp'] });
  const last = model.requests.at(-1);
  expect(last.tools).toEqual(['refund', 'ask_team', 'hand_off', 'end_conversation']);
  expect(last.text).toContain('"total":80');
  expect(last.system).not.toContain('cannot be refunded');
});

it('finds the first wrong call of an ungated agent, where guided mode makes the right one', async () => {
  const model = scriptedModel(faithful({ amount: 20.4 }), { usage });
  const options = { models: [model], methods: ['full', 'guided'] };
  const [full, guided] = (await run(refunds().config, options)).runs;
  expect(full.generated[full.firstWrong]).toEqual({ tool: 'refund', args: { customer_id: '7', amount: 20.4 } });
  expect(guided.generated).toContainEqual({ tool: 'refund', args: { customer_id: '7', amount: 20 } });
  expect(matches(await run(refunds().config, { ...options, paper: true })).full).toBe(1);
});

it('takes the ground truth from the results that the run got, and makes no write for it', async () => {
  let asked = 0;
  const { config, called } = refunds({ order: () => ({ total: 80, refundable: asked++ === 0 }) });
  const { tools: _, ...profile } = ADA;
  const report = await run(config, { profiles: [profile], real: 'writes' });
  expect(names(report.runs[0].ground_truth)).not.toContain('refund');
  expect(matches(report)).toEqual({ exact: 1 });
  expect(called.filter((name) => name === 'refund')).toHaveLength(1);
});

it('keeps the secrets that real tools give out of the results, and scores the same', async () => {
  const order = () => ({ total: 80, refundable: true, card: '4111111111111111', password: 'Hunter2!x' });
  const { tools: _, ...profile } = ADA;
  const file = resultsFile();
  const workflow =
    '---\nexamples: [I want my money back]\n---\n1. Call `get_order(customer_id)` as `order`.\n2. Call `refund(customer_id, order)`.';
  const report = await run(refunds({ order, workflow }).config, { profiles: [profile], real: 'writes', file });
  expect(matches(report)).toEqual({ exact: 1 });
  expect(readFileSync(file, 'utf8')).toContain('⟦card:16:');
  expect(readFileSync(file, 'utf8') + JSON.stringify(report)).not.toMatch(/4111111111111111|Hunter2/);
});

it('makes no real write with leave for reads alone, whatever the model or the profile asks for', async () => {
  const { config, called } = refunds({ order: () => ({ total: 80, refundable: false }) });
  const model = scriptedModel(() => toolCalls({ tool: 'refund', args: { customer_id: '7', amount: 1 } }), { usage });
  const { runs } = await run(config, {
    profiles: [{ ...ADA, tools: {} }],
    models: [model],
    methods: ['react'],
    real: 'reads',
  });
  expect(runs[0].entries.at(-1).text).toContain('the same call');
  await expect(
    run(config, { profiles: [{ ...ADA, tools: { refund: [{ real: true }] } }], real: 'reads' }),
  ).rejects.toThrow('--real writes');
  expect(called).toContain('get_order');
  expect(called).not.toContain('refund');
});

it('scores the question to a team and the hand-off as calls', async () => {
  const tools = { ...ADA.tools, get_order: [{ returns: { total: 900, refundable: true } }] };
  const profile = { ...ADA, tools, answers: { ...ADA.answers, amount: 600 }, experts: [false] };
  const { runs } = await run(refunds().config, {
    profiles: [profile],
    models: [scriptedModel(faithful({ amount: 600 }), { usage })],
    methods: ['full', 'exact'],
  });
  expect(runs[1].generated.slice(-2)).toEqual([
    { tool: 'ask_team', args: { team: 'supervisors' } },
    { tool: 'hand_off', args: { team: 'support' } },
  ]);
  expect(runs.map(({ metrics }) => metrics.exact_match)).toEqual([0, 1]);
});

it.each([
  [{ answers: { code: '123456' } }, 'Add `amount` under `answers`'],
  [{ answers: { code: '123456', amount: 5000 } }, 'is not taken as `amount`'],
  [{ tools: { ...ADA.tools, refund: [] } }, '`refund` has no result'],
  [{ tools: { refnd: [{ returns: 1 }] } }, 'Did you mean `refund`?'],
  [{ workflow: 'refund_ordr' }, 'Did you mean `refund_order`?'],
])('refuses the faulty profile %j before any model is asked', async (change, message) => {
  const model = scriptedModel([]);
  await expect(run(refunds().config, { profiles: [{ ...ADA, ...change }], models: [model] })).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

it('wants the calls of an open step listed, and scores against them', async () => {
  const { config } = refunds({ workflow: '---\nverify: false\n---\n1. Give back 20 with `refund`.\n' });
  const call = { tool: 'refund', args: { customer_id: '7', amount: 20 } };
  const options = () => ({
    models: [scriptedModel([toolCalls(call), 'Done.', 'Done.', 'Done.'], { usage })],
    methods: ['react'],
  });
  await expect(run(config, options())).rejects.toThrow('`expected`');
  expect(matches(await run(config, { ...options(), profiles: [{ ...ADA, expected: [call] }] }))).toEqual({ react: 1 });
});

it('stops at its cap without scoring the cut conversation, and resumes past a torn line', async () => {
  const { config } = refunds();
  const model = scriptedModel(faithful(), { usage });
  const options = {
    models: [model],
    methods: ['full'],
    trials: 2,
    file: resultsFile(),
    prices: { '*': { input: 1e4, output: 0 } },
  };
  const capped = await run(config, { ...options, maxCost: 11 });
  expect(capped).toMatchObject({ stopped: 'It reached its spending cap.', spent: { money: 11, tokens: 1210 } });
  expect(capped.runs).toHaveLength(1);
  await run(config, { ...options, maxTokens: 1210 });
  expect(model.requests).toHaveLength(11);

  appendFileSync(options.file, '{"type":"run","key":"');
  const resumed = await run(config, options);
  expect(model.requests).toHaveLength(20);
  expect(resumed.stopped).toBeUndefined();
  expect(resumed.cells.at(-1)).toMatchObject({ conversations: 2, pass_k: [1, 1] });
  await run(config, options);
  expect(model.requests).toHaveLength(20);
});

it('runs a conversation again once its workflow has changed', async () => {
  const { config } = refunds();
  const file = resultsFile();
  await run(config, { file });
  const path = join(config.folder, 'workflows/refund_order.md');
  writeFileSync(path, readFileSync(path, 'utf8').replace('Refunded.', 'All done.'));
  const { runs } = await run(config, { file });
  expect(runs.map(({ entries }) => entries.at(-1).text)).toEqual(['All done.']);
});

it('refuses a cap in money with no price, and a file that holds something else', async () => {
  const { config } = refunds();
  await expect(run(config, { models: [scriptedModel([])], maxCost: 1 })).rejects.toThrow(
    'needs the price of test/scripted',
  );
  const file = join(folderWith({ 'notes.txt': 'mine\n' }), 'notes.txt');
  await expect(run(config, { file })).rejects.toThrow('is not a results file');
  expect(readFileSync(file, 'utf8')).toBe('mine\n');
});

it('does not blame a method for a server that refuses, but does for unusable replies', async () => {
  const server = await modelServer(() => httpReply(401, { error: { message: 'Bad key' } }));
  const refused = await run(refunds().config, { models: [server.spec], methods: ['react', 'guided'], trials: 5 });
  await server.close();
  expect(refused.runs).toEqual([]);
  expect(server.requests).toHaveLength(3);
  expect(refused.stopped).toBeDefined();
  const rambling = await run(refunds().config, {
    models: [scriptedModel(() => endedBy('length'), { usage })],
    methods: ['react'],
  });
  expect(rambling.runs[0].metrics).toMatchObject({ exact_match: 0, error_count: 3 });
});

it('keeps nothing of a conversation that is interrupted', async () => {
  const stop = new AbortController();
  const model = scriptedModel(() => new Promise(() => stop.abort()));
  const report = await run(refunds().config, { models: [model], methods: ['react'], signal: stop.signal });
  expect(report).toMatchObject({ runs: [], stopped: 'It was interrupted.' });
});

it("leaves an unreadable verdict out of the judge's means", async () => {
  const judge = scriptedModel(
    [
      { reason: 'Fine.', relevance: 4, completeness: 5 },
      { reason: '', relevance: 9, completeness: 1 },
    ],
    { usage },
  );
  const { cells } = await run(refunds().config, { judge, trials: 2 });
  expect(cells.at(-1)).toMatchObject({
    missing_verdicts: 1,
    metrics: { relevance: { mean: 4, n: 1 }, tokens: { mean: 0 } },
  });
  expect(judge.requests[0].last.split('The shortened procedure:')[1]).not.toContain('cannot be refunded');
});

it('lets a model play the customer, who knows their answers and no tool result', async () => {
  const customer = scriptedModel(['It is 123456', '20 dollars', 'yes please'], { usage });
  const report = await run(refunds().config, { customer });
  expect(matches(report)).toEqual({ exact: 1 });
  expect(customer.requests[0].system).toContain('"123456"');
  expect(customer.requests[0].system).not.toContain('refundable');
  expect(report.spent.tokens).toBe(330);
});
