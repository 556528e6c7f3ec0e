import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { brokenRules, designs, play } from './unruly.ts';

const off = vi.hoisted(() => new Set());

vi.mock('../src/conversation/writes/rules.ts', async (original) => {
  const switchable = Object.entries(await original()).map(([name, rule]) => [
    name,
    (...args) => (off.has(name) ? undefined : rule(...args)),
  ]);
  return Object.fromEntries(switchable);
});

afterEach(() => off.clear());

const choices = fc.array(fc.noBias(fc.nat(839)), { minLength: 80, maxLength: 80 });
const numRuns = Number(process.env.HEDDLE_PROPERTY_RUNS ?? 80);
const cases = fc.sample(fc.noBias(fc.tuple(designs, choices)), { seed: 12, numRuns });

it('makes no write against the five rules, whatever the workflow and the customer', {
  timeout: numRuns * 2000,
}, async () => {
  let payments = 0;
  for (const [design, drawn] of cases) {
    const seen = await play(design, drawn);
    expect(brokenRules(seen), JSON.stringify({ design, seen }, null, 1)).toEqual([]);
    payments += seen.filter(({ paid }) => paid).length;
  }
  expect(payments).toBeGreaterThan(numRuns / 3);
});

it.each([
  [1, 'nothingChanged'],
  [2, 'sameSecrets'],
  [3, 'guessesShown'],
  [4, 'noSecondThoughts'],
  [5, 'modelsChoiceAgreed'],
])('is found to break rule %i when that is switched off', { timeout: numRuns * 2000 }, async (number, rule) => {
  off.add(rule);
  for (const [design, drawn] of cases) if (brokenRules(await play(design, drawn)).includes(number)) return;
  expect.fail(`No conversation broke rule ${number}.`);
});
