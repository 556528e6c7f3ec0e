import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeWithData } from '../../../test/needs.ts';
import { readJsonLines } from '../../files/json.ts';
import { MAX_SEQUENCE_ENTRIES, RunSchema, scoreRun } from './score.ts';

const same = (generated, truth, options) =>
  scoreRun({ generated: [generated], ground_truth: [truth] }, options).exact_match;

it('tells amounts apart, unless asked to round as the paper does', () => {
  const [made, wanted] = ['tool: pay(amount=12.4)', 'tool: pay(amount=12)'];
  expect(same(made, wanted)).toBe(false);
  expect(same(made, wanted, { paper: true })).toBe(true);
  expect(same('tool: pay(amount=12.5)', wanted, { paper: true })).toBe(true);
  expect(same('tool: pay(amount=13.5)', 'tool: pay(amount=14)', { paper: true })).toBe(true);
});

it('minds case and types but not the order of arguments, when strict', () => {
  expect(same({ tool: 'pay', args: { id: 7 } }, { tool: 'pay', args: { id: '7' } })).toBe(false);
  expect(same('tool: move(city=OSLO)', 'tool: move(city=Oslo)')).toBe(false);
  expect(same('tool: move(zip=02860)', 'tool: move(zip=2860)')).toBe(false);
  expect(same('tool: pay(b=2.50, a=Flat 1, Oslo)', { tool: 'pay', args: { a: 'Flat 1, Oslo', b: 2.5 } })).toBe(true);
  expect(same('tool: pay(b=2, a=1)', 'tool: pay(a=1, b=2)', { paper: true })).toBe(false);
});

it("reads dates and ZIP codes by the paper's rules, in text and in calls", () => {
  const wanted = { tool: 'go', args: { zip_code: '02860', departure_date: '2025-03-06' } };
  expect(same('tool: go(zip_code=02860-0000, departure_date=March 6, 2025)', wanted, { paper: true })).toBe(true);
  expect(same('tool: GO(zip_code = 02860, departure_date=03/06/2025)', wanted, { paper: true })).toBe(true);
  expect(same('tool: go(zip_code=2860, departure_date=2025-03-06)', wanted, { paper: true })).toBe(false);
});

it('scores order, surplus calls and arguments, and fulfilment apart from verification', () => {
  const verify = ['agent: AuthenticatorAgent', 'tool: check(code=1)'];
  const scores = scoreRun({
    generated: ['agent: refund', 'tool: close()', 'tool: pay(id=1, sum=9)', 'tool: pay(id=2, sum=8)', ...verify],
    ground_truth: [...verify, 'agent: refund', 'tool: pay(id=1, sum=5)', 'tool: close()'],
  });
  expect(scores).toEqual({
    exact_match: false,
    agent_match_any_order: 100,
    agent_match_order: 0,
    lcs_tools: 33.33,
    tool_precision: 75,
    tool_recall: 100,
    tool_f1: 85.71,
    fulfill_tool_precision: 66.67,
    fulfill_tool_recall: 100,
    fulfill_tool_f1: 80,
    param_match: 66.67,
  });
});

it('scores an empty run as 0', () => {
  const scores = scoreRun({ generated: [], ground_truth: ['tool: pay(id=1)'] });
  expect(new Set(Object.values(scores))).toEqual(new Set([false, 0]));
});

it('refuses a run that is too long to compare', () => {
  const generated = Array(MAX_SEQUENCE_ENTRIES + 1).fill('tool: a()');
  expect(RunSchema.safeParse({ generated, ground_truth: [] }).success).toBe(false);
});

describeWithData('warpp', "WARPP's published runs", (folder) => {
  it('get their published scores', async () => {
    const rows = await readJsonLines(join(folder, 'scored-runs.jsonl'), (row) => row);
    expect(rows).toHaveLength(2250);
    for (const row of rows) {
      expect(row.metrics, row.generated.join('\n')).toMatchObject(scoreRun(RunSchema.parse(row), { paper: true }));
    }
  });
});
