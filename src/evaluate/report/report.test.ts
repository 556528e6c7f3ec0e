import { expect, it } from 'vitest';
import { parseCsv } from '../../files/csv.ts';
import { csvOf, notesOf } from './figures.ts';
import { pageOf } from './page.ts';
import { reportOf } from './summary.ts';

const pay = (amount) => ({ tool: 'pay', args: { id: 1, amount } });

function resultsOf(tries) {
  const trials = tries.map(([profile, amount], at) => ({
    ...{ key: `${at}`, profile, workflow: 'bill', method: 'full', model: 'm', trial: 1, ending: 'agent' },
    entries: [
      { type: 'customer', text: '<script>alert(1)</script>' },
      { type: 'call', ...pay(amount) },
    ],
    ground_truth: [pay(5)],
    usage: [{ role: 'fulfil', model: 'm', inputTokens: 90, outputTokens: 10, ms: 1 }],
  }));
  const plan = { keys: trials.map(({ key }) => key), customer: 'scripted', authentication: [], prices: {} };
  return { plan, trials, spent: trials.flatMap(({ usage }) => usage) };
}

const TRIES = [
  ['a', 5],
  ['a', 5],
  ['b', 5],
  ['b', 6],
];

it('gives pass^k, and an interval that counts a customer once however often they were played', () => {
  const { metrics, pass_k } = reportOf(resultsOf(TRIES)).cells.at(-1);
  expect(pass_k).toEqual([0.75, 0.5]);
  expect(metrics.exact_match).toMatchObject({ mean: 0.75, n: 4 });
  expect(reportOf(resultsOf([...TRIES, ...TRIES])).cells.at(-1).metrics.exact_match.low).toBe(metrics.exact_match.low);
});

it('says that a cost is unknown, and leaves it blank in the CSV', () => {
  const report = reportOf(resultsOf(TRIES));
  expect(notesOf(report).join(' ')).toContain('The cost is unknown');
  const { header, rows } = parseCsv(csvOf(report), 'report.csv');
  const row = Object.fromEntries(header.map((name, at) => [name, rows[0].cells[at]]));
  expect(row).toMatchObject({ workflow: 'bill', exact_match: '0.75', tokens: '100', cost: '', pass_2: '0.5' });
});

it('says how many followed the procedure, shows every share as a percentage, and explains its terms', () => {
  const page = pageOf(reportOf(resultsOf(TRIES)));
  expect(page).toContain('full: 3 of 4 conversations followed the procedure.');
  expect(page).toMatch(/Exact match<\/th><td>75\.0% .*Tool F1<\/th><td>100\.0%/s);
  expect(page).toContain('<dt>pass^k</dt>');
});

it('warns when the scripted customer left conversations that then failed', () => {
  const results = resultsOf(TRIES);
  for (const trial of results.trials) trial.ending = 'customer';
  expect(notesOf(reportOf(results)).join(' ')).toContain('The scripted customer left 1 unfinished');
});

it("opens a failure on its first wrong call, and keeps a customer's words as text", () => {
  const page = pageOf(reportOf(resultsOf(TRIES)));
  expect(page.match(/<details class="failure" open>/g)).toHaveLength(1);
  expect(page).toContain('<code>pay(id: 1, <mark>amount: 6</mark>)</code>');
  expect(page).toContain('&#60;script&#62;');
  expect(page).not.toMatch(/<script|src=|href=/);
});

it("leaves a share of nothing out of the means, except by the paper's rules", () => {
  const results = resultsOf(TRIES.slice(1, 3));
  Object.assign(results.trials[0], { entries: [], ground_truth: [] });
  const metrics = (options) => reportOf(results, options).cells.at(-1).metrics;
  const whole = { mean: 100, n: 1 };
  expect(metrics()).toMatchObject({
    exact_match: { n: 2 },
    tool_f1: whole,
    fulfill_tool_f1: whole,
    param_match: whole,
  });
  expect(metrics({ paper: true }).tool_f1).toMatchObject({ mean: 50, n: 2 });
});
