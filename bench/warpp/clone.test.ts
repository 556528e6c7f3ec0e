import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { groupBy } from '../../src/learn/run.ts';
import { folderWith } from '../../test/folders.ts';
import { describeWithData } from '../../test/needs.ts';
import { findData } from './clone.ts';

const linesOf = (folder, name) =>
  readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('says how to get the data when a folder has none', () => {
  expect(() => findData(folderWith())).toThrow('git clone https://github.com/emiliamazzo/WARPP');
});

/** The published records, laid out as the repository has them. */
function layOut(folder) {
  const customers = linesOf(folder, 'customers.jsonl');
  const domains = new Map(customers.map(({ customer_id, domain }) => [customer_id, domain]));
  const marked = (results, tool_called) =>
    Object.entries(results).map(([tool, value]) => [
      tool,
      { ...(typeof value === 'object' ? value : { value }), tool_called },
    ]);
  const files = (records, pathOf, contentOf) =>
    [...groupBy(records, pathOf)].map(([path, some]) => [path, JSON.stringify(contentOf(some))]);
  return Object.fromEntries([
    ...files(
      customers,
      ({ domain }) => `test_data/customer_data/${domain}_utterance.json`,
      (some) => some,
    ),
    ...files(
      linesOf(folder, 'replays.jsonl'),
      ({ model, method, customer_id }) =>
        `output/dynamic_results/${model}/${method}/Basic/${domains.get(customer_id)}_final.json`,
      (some) =>
        some.map(({ customer_id, tool_results, assumed_results }) => ({
          customer_id,
          dynamic_results: Object.fromEntries([...marked(tool_results, true), ...marked(assumed_results, false)]),
        })),
    ),
    ...files(
      linesOf(folder, 'scored-runs.jsonl'),
      ({ model, method, intent }) => `output/ground_truth_trajectory/${model}/${method}/${intent}/package.json`,
      (some) =>
        Object.fromEntries(some.map(({ customer_id, ground_truth }) => [customer_id, { traxgen: [ground_truth] }])),
    ),
  ]);
}

describeWithData('warpp', "a clone of WARPP's repository", (folder) => {
  it('gives the same 1,500 rows as the prepared file', () => {
    const byRun = (rows) =>
      Object.fromEntries(
        rows.map(({ customer_id, model, mode, answers, tool_results, assumed_results, expected, reference }) => [
          `${customer_id} ${model} ${mode}`,
          { answers, tool_results, assumed_results, expected, reference },
        ]),
      );
    const made = linesOf(findData(folderWith(layOut(folder))), 'replays.jsonl');
    expect(made).toHaveLength(1500);
    const prepared = byRun(linesOf(folder, 'replays.jsonl'));
    for (const [run, row] of Object.entries(byRun(made))) expect(row, run).toEqual(prepared[run]);
  });
});
