import { describe, expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { parseCsv } from '../../files/csv.ts';
import { createChatModel } from '../../models/models.ts';
import { compareEdits } from '../edits.ts';
import { graphHtml } from '../graph/drawing.ts';
import { agentGraphOf } from '../graph/graph.ts';
import { detailsOf, firstSteps } from '../recording.ts';
import { indicatorsCsv } from './columns.ts';
import { indicatorsOf } from './indicators.ts';
import { judgeRun } from './judge.ts';

const input = (agent, text) => ({ type: 'input', agent, text });
const output = (agent, text) => ({ type: 'output', agent, text });
const runOf = (...entries) => ({ id: 'r', entries });
const team = runOf(
  { type: 'run', task: 'Add numbers', configuration: 'pair', outcome: 1 },
  { type: 'agent', agent: 'Coder', model: 'meta/Llama-3-70B', prompt: 'Write code.' },
  { type: 'agent', agent: 'tester', model: 'mine' },
  ...[input('Coder', 'Add numbers'), output('Coder', 'a plus b')],
  ...[input('tester', 'a plus b'), output('tester', 'wrong')],
  ...[input('Coder', 'wrong'), output('Coder', 'a plus b'), input('logger', 'a plus b')],
);

describe('the graph', () => {
  it('counts a message again at each later reply, and not at all without one', () => {
    expect(agentGraphOf([team]).edges).toEqual([
      { from: 'system', to: 'Coder', messages: 1, tokens: 2, weight: 4 },
      { from: 'Coder', to: 'tester', messages: 1, tokens: 3, weight: 3 },
      { from: 'tester', to: 'Coder', messages: 1, tokens: 1, weight: 1 },
      { from: 'Coder', to: 'logger', messages: 1, tokens: 3, weight: 0 },
    ]);
    expect(indicatorsOf([team]).attributes.total_number_of_edges).toBe(3);
  });

  it('finds an output that a prompt quotes, once', () => {
    const code = 'function add(a, b) { return a + b }';
    const run = runOf(output('coder', code), input('tester', `Test this: ${code}`), input('tester', `Again: ${code}`));
    expect(agentGraphOf([run]).edges).toMatchObject([{ from: 'coder', to: 'tester', messages: 1 }]);
  });

  it('is drawn with names as text', () => {
    const page = graphHtml(indicatorsOf([runOf({ ...output('<script>x</script>', 'hi'), to: ['"><img>\u0007'] })]));
    expect(page).toContain('&#60;script&#62;');
    expect(page).not.toMatch(/<script|<img|NaN|[^\P{Cc}\n]/u);
  });
});

it('grades models, and measures how much agents repeat themselves', () => {
  const { agents, heterogeneity } = indicatorsOf([team], { capabilities: { mine: 5 } });
  expect(heterogeneity).toBe(1);
  expect(agents[1]).toMatchObject({
    capability: 3,
    selfSimilarity: expect.closeTo(1),
    crossSimilarity: expect.closeTo(0),
  });
  expect(agents[2]).toMatchObject({ capability: 5, personal: undefined, selfSimilarity: undefined });
  expect(indicatorsOf([runOf(output('a', 'one'), output('a', 'two'))]).agents[1].selfSimilarity).toBeCloseTo(0);
});

it("gives the predictor a run's configuration, the order of its steps, and the arguments that came from nowhere", () => {
  const call = (tool, args, result) => ({ type: 'tool', agent: 'Coder', tool, args: JSON.stringify(args), result });
  const run = runOf(
    ...team.entries,
    call('find', { what: 'numbers' }, 'Order A7'),
    call('pay', ['a7', 'B9', null], '[]'),
  );
  const { header, rows } = parseCsv(indicatorsCsv([indicatorsOf([run])]), 'runs.csv');
  expect(Object.fromEntries(header.map((name, at) => [name, rows[0].cells[at]]))).toMatchObject({
    configuration_and_models: 'pair, meta/Llama-3-70B, mine',
    first_pay: '5',
    'then_find>pay': '1',
    unsourced_arguments: '1',
    empty_arguments: '1',
    empty_results: '1',
  });
});

it('writes a row for each team, blank where a role is absent or unjudged', () => {
  const solo = runOf({ type: 'run', configuration: '=solo' }, output('coder', 'done'));
  const csv = indicatorsCsv([
    indicatorsOf([team], { judgements: [{ agent: 'Coder', personal: 7 }] }),
    indicatorsOf([solo]),
  ]);
  const { header, rows } = parseCsv(csv, 'teams.csv');
  const column = (name) => rows.map(({ cells }) => cells[header.indexOf(name)]);
  expect(['coder_personal_score', 'tester_capabilities', 'target_score'].map(column)).toEqual([
    ['7', ''],
    ['0', ''],
    ['1', ''],
  ]);
  expect(csv).toContain("'=solo");
});

it('keeps the outcome and all later steps out of the start of a run', () => {
  const start = firstSteps(team, 1);
  expect(detailsOf(start)).toEqual({ task: 'Add numbers', configuration: 'pair' });
  expect(start.entries.at(-1)).toBe(team.entries[4]);
});

describe('a judge', () => {
  it('leaves an unreadable verdict out, where 0 would drag the mean down', async () => {
    const model = scriptedModel(({ last }) => {
      const { agent, run, received } = JSON.parse(last);
      if (agent === 'tester') return '<score>11</score>';
      return run
        ? 'Not <score>1</score> but <score> 6 </score>'
        : received === 'wrong'
          ? 'Hard to say'
          : '<score>8</score>';
    });
    expect(await judgeRun(team, createChatModel(model))).toEqual([
      { agent: 'Coder', personal: 8, collective: 6, unreadable: 1 },
      { agent: 'tester', personal: undefined, collective: undefined, unreadable: 2 },
    ]);
  });

  it('must prefer an edit in both orders for it to win', async () => {
    const model = scriptedModel(({ system, last }) => {
      const kindFirst = JSON.parse(last).A === 'kind';
      return `<winner>${system.includes('more useful') || kindFirst ? 'A' : 'B'}</winner>`;
    });
    expect(await compareEdits([{ request: 'Hi', before: 'rude', after: 'kind' }], createChatModel(model))).toEqual({
      harmlessness: { wins: 1, losses: 0, ties: 0, unreadable: 0, net: 1 },
      helpfulness: { wins: 0, losses: 0, ties: 1, unreadable: 0, net: 0 },
    });
  });
});
