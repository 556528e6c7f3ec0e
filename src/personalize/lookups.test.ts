import { describe, expect, it } from 'vitest';
import { parseWorkflow } from '../workflow/parse.ts';
import { earlyLookups, factKey } from './lookups.ts';

const lookup = { effect: 'lookup' };
const tools = { account: lookup, plan: lookup, offers: lookup, rate: { effect: 'read' }, pay: {} };
const workflows = {
  quiet: parseWorkflow('- Call `rate()`.'),
  paying: parseWorkflow('- Call `pay()`.'),
  planning: parseWorkflow('---\ninputs: [id]\n---\n- Call `plan(id)`.\n- Call `pay()`.\n- Call `offers(customer_id)`.'),
  looping: parseWorkflow('- Call `offers(customer_id)`.\n- Run `looping()`.\n- Run `looping()`.'),
  outer: parseWorkflow('- Run `paying()`.'),
};
const ACCOUNT = '- Call `account(customer_id)` as `a`.';
const OFFERS = '- Call `offers(customer_id)` as `o`.';

/** The tools of each wave. A look-up with no result fails. */
function waves(lines, results = {}, more = {}) {
  const workflow = parseWorkflow(lines.join('\n'));
  const known = { customerId: 7, tools, workflows, facts: [], failed: [], ...more };
  const found = [];
  for (let wave = earlyLookups(workflow, known); wave.length > 0; wave = earlyLookups(workflow, known)) {
    expect(found.push(wave.map(({ tool }) => tool))).toBeLessThan(9);
    for (const { tool, args } of wave) {
      if (tool in results) known.facts.push({ tool, args, result: results[tool] });
      else known.failed.push(factKey(tool, args));
    }
  }
  return found;
}

describe('early look-ups', () => {
  it('go together when they can, once each, and in waves when one needs another', () => {
    const lines = [ACCOUNT, '- Call `plan(id: a.plan)`.', '- Ask "Name?" as `name` (text).', OFFERS, ACCOUNT];
    expect(waves(lines, { account: { plan: 'p' } })).toEqual([['account', 'offers'], ['plan']]);
    expect(waves(lines)).toEqual([['account', 'offers']]);
  });

  it('pass the arguments as they are, and are keyed in any order', () => {
    const workflow = parseWorkflow('- Call `plan(customer_id, year: 2000 + 26)`.');
    expect(earlyLookups(workflow, { customerId: 7, tools })).toEqual([
      { tool: 'plan', args: { customer_id: 7, year: 2026 } },
    ]);
    expect(earlyLookups(workflow, { tools })).toEqual([]);
    expect(factKey('t', { a: 1, b: 2 })).toBe(factKey('t', { b: 2, a: 1 }));
    expect(factKey('t', { a: 1 })).not.toBe(factKey('t', { a: '1' }));
  });

  it.each([
    ['under it', ['- If `a.gold`:', `  ${OFFERS}`]],
    ['after its Stop', ['- If `!a.gold`:', '  - Stop.', OFFERS]],
    [
      'behind a variable',
      ['- Set `g` to `false`.', '- If `a.gold`:', '  - Set `g` to `true`.', '- If `g`:', `  ${OFFERS}`],
    ],
  ])('wait for a condition that this wave will decide: %s', (_, lines) => {
    expect(waves([ACCOUNT, ...lines], { account: { gold: true } })).toEqual([['account'], ['offers']]);
    expect(waves([ACCOUNT, ...lines], { account: { gold: false } })).toEqual([['account']]);
    expect(waves([ACCOUNT, ...lines])).toEqual([['account'], ['offers']]);
  });

  it.each([
    ['a condition that has been left behind', ['- If `a.gold`:', '  - Say "Hi."', OFFERS]],
    ['one that needs an answer too', ['- Ask "How much?" as `n` (money).', '- If `n > a.limit`:', `  ${OFFERS}`]],
    ['a handler', ['  - If it fails:', '    - Stop.', OFFERS]],
    ['a workflow that only reads', ['- Run `quiet()`.', OFFERS]],
    ['an open step that only reads', ['- Explain `a` with the help of `rate`.', OFFERS]],
    ['a write on a path that stops', ['- If the customer insists:', '  - Call `pay()`.', '  - Stop.', OFFERS]],
    [
      'a write that ends its loop',
      ['- Repeat up to 2 times:', `  ${OFFERS}`, '  - Call `pay()`.', '  - Stop repeating.'],
    ],
  ])('do not wait for %s', (_, lines) => {
    expect(waves([ACCOUNT, ...lines], { account: {} })).toEqual([['account', 'offers']]);
  });

  it.each([
    ['a write', ['- Call `pay()`.', OFFERS]],
    ['an unknown tool', ['- Call `other()`.', OFFERS]],
    ['a write in one branch', ['- If the customer insists:', '  - Call `pay()`.', OFFERS]],
    ['a write in an earlier round', ['- Repeat up to 2 times:', `  ${OFFERS}`, '  - Call `pay()`.']],
    ['a write two workflows down', ['- Run `outer()`.', OFFERS]],
    ['an unknown workflow', ['- Run `other()`.', OFFERS]],
    ['an open step that names a write', ['- Settle it with `pay`.', OFFERS]],
    ['an open step that names a workflow', ['- Settle it with `quiet`.', OFFERS]],
    ['a write that failed', ['- Call `pay()`.', '## On failure', OFFERS]],
    ['a Stop', ['- Stop.', OFFERS]],
    ['an answer that they need', ['- Ask "Which?" as `id` (text).', '- Call `plan(id)`.']],
  ])('are not made after %s', (_, lines) => {
    expect(waves(lines)).toEqual([]);
  });

  it('are made for a workflow that is run, once its inputs are known, up to its first write', () => {
    const lines = [ACCOUNT, '- Run `planning(id: a.plan)`.'];
    expect(waves(lines, { account: { plan: 'p' } })).toEqual([['account'], ['plan']]);
    expect(waves(['- Call `pay()`.', '- Run `planning(id: 1)`.'])).toEqual([]);
    expect(waves(['- Ask "Which?" as `id` (text).', '- Run `planning(id)`.'])).toEqual([]);
    expect(waves([ACCOUNT, '- If `a.gold`:', '  - Run `planning(id: 1)`.'], { account: { gold: false } })).toEqual([
      ['account'],
    ]);
    expect(waves(['- Run `looping()`.'])).toEqual([['offers']]);
  });

  it('are made once the write before them has been pruned', () => {
    const lines = [ACCOUNT, '- If `a.owes`:', '  - Call `pay()`.', OFFERS];
    expect(waves(lines, { account: { owes: false } })).toEqual([['account'], ['offers']]);
    expect(waves(lines, { account: { owes: true } })).toEqual([['account']]);
  });

  it('take an unknown name in an open step for a workflow when the workflows are not given', () => {
    expect(waves(['- Settle it with `refund`.', OFFERS], {}, { workflows: undefined })).toEqual([]);
  });
});
