import { describe, expect, it } from 'vitest';
import { parseWorkflow } from '../workflow/parse.ts';
import { printWorkflow } from '../workflow/print.ts';
import { stepsOf } from '../workflow/walk.ts';
import { pathsRead, project } from './fields.ts';
import { explainDecision, personalize } from './personalize.ts';

const tools = { get_account: { effect: 'lookup' }, get_rate: { effect: 'read' }, pay: {}, waive: { effect: 'write' } };
const account = {
  tier: 'gold',
  name: 'Ada',
  limit: 100,
  cards: [],
  plans: ['a', 'b'],
  home: { city: 'Oslo', zip: '1' },
};
const LOOK_UP = '- Call `get_account(customer_id)` as `account`.';

function cut(lines, { result = account, ...known } = {}) {
  const facts = [{ tool: 'get_account', args: { customer_id: '7' }, result }];
  const personalized = personalize(parseWorkflow(lines.join('\n')), { customerId: '7', tools, facts, ...known });
  const text = printWorkflow(personalized.workflow);
  const body = text.split('---\n')[2].split('\n');
  return { ...personalized, text, lines: body.filter(Boolean).map((line) => line.trim().replace(/^(\d+\.|-) /, '')) };
}

const TIERS = [
  LOOK_UP,
  '  - If it fails:',
  '    - Stop.',
  '- If `account.tier == "basic"`:',
  '  - Call `pay(fee: 5)`.',
  '- Otherwise, if `account.tier == "gold"`:',
  '  - Call `waive()`.',
  '- Otherwise:',
  '  - Say "Unknown tier."',
  '- Say "Bye, {account.name} of {account.home.city}."',
];

describe('pruning', () => {
  it('keeps the branch that applies, the fields still read and the tools still called', () => {
    const { lines, tools: remaining, workflow } = cut(TIERS);
    expect(lines).toEqual([
      'Set `account` to `{"name": "Ada", "home": {"city": "Oslo"}}`.',
      'Call `waive()`.',
      'Say "Bye, {account.name} of {account.home.city}."',
    ]);
    expect(remaining).toEqual(['waive']);
    expect(stepsOf(workflow).map((step) => step.at.line)).toEqual([1, 7, 10]);
  });

  it('gives the reason for each cut as plain JSON, and in words', () => {
    const { decisions } = cut(TIERS);
    expect(JSON.parse(JSON.stringify(decisions))).toStrictEqual(decisions);
    expect(decisions[1]).toEqual({
      line: 4,
      kind: 'branch',
      condition: 'account.tier == "basic"',
      outcome: false,
      facts: [{ tool: 'get_account', args: { customer_id: '7' }, read: [{ path: ['tier'], value: 'gold' }] }],
      removed: [4, 5],
    });
    expect(decisions.map(explainDecision)).toEqual([
      'Line 1: get_account(customer_id: "7") was looked up early, and what is still read of it is kept. Removed line 3.',
      'Line 4: `account.tier == "basic"` is false, because get_account(customer_id: "7") gave tier = "gold". Removed lines 4 and 5.',
      'Line 6: `account.tier == "gold"` is true, because get_account(customer_id: "7") gave tier = "gold". Removed lines 8 and 9.',
    ]);
  });

  it('traces a reason through variables, and to what a stop cuts off', () => {
    const { decisions } = cut([
      LOOK_UP,
      '- If `account.limit > 50`:',
      '  - Set `large` to `true`.',
      '- If `large`:',
      '  - Stop.',
      '- Call `pay()`.',
    ]);
    const facts = [{ read: [{ path: ['limit'], value: 100 }] }];
    expect(decisions.slice(2)).toMatchObject([
      { line: 4, facts },
      { kind: 'unreachable', removed: [6], facts },
    ]);
  });

  it('changes nothing without facts: unknown is not false', () => {
    const { text, decisions } = cut(TIERS, { facts: [] });
    expect(text).toBe(printWorkflow(parseWorkflow(TIERS.join('\n'))));
    expect(decisions).toEqual([]);
  });

  it.each([
    'account.missing > 1',
    'account.tier',
    'account.tier.x == 1',
    'today > "2020-01-01"',
    'now() > "2020-01-01"',
    'hours_between("2026-01-01T00:00:00Z", now()) > 24',
    'hours_between("2026-01-01T00:00", "2026-01-02T00:00") == 24',
    'time("14:30") == "2:30 PM"',
    'money(account.limit) == "$100.00"',
    'days_between("2026-01-01T23:00:00Z", "2026-01-02") == 1',
    'account.tier == "gold" && given',
  ])('leaves `%s` to the conversation', (condition) => {
    expect(cut([LOOK_UP, `- If \`${condition}\`:`, '  - Call `pay()`.']).lines).toContain(`If \`${condition}\`:`);
  });

  it('decides `false && unknown`, and `unknown && false` when the unknown side cannot fail', () => {
    const start = [LOOK_UP, '- Ask "How much?" as `amount` (money).', '- Call `get_rate()` as `rate`.'];
    const after = (condition, known) =>
      cut([...start, `- If \`${condition}\`:`, '  - Call `pay()`.'], known).lines.filter((line) =>
        /^(If|Do)|pay/.test(line),
      );
    expect(after('account.limit < 5 && rate > 1')).toEqual([]);
    expect(after('amount > 1 && account.limit < 5')).toEqual([]);
    expect(after('rate > 1 && account.limit < 5')).toEqual(['If `rate > 1 && account.limit < 5`:', 'Do nothing.']);
    expect(after('amount > 1 && account.limit < 5', { types: ['money'] })).toHaveLength(2);
  });

  it('knows inputs only when they are given', () => {
    const lines = ['---', 'inputs: [urgent]', '---', '- If `urgent == true`:', '  - Call `pay()`.'];
    expect(cut(lines).tools).toEqual(['pay']);
    expect(cut(lines, { inputs: { urgent: false } }).lines).toEqual(['Do nothing.']);
  });

  it('drops a loop over an empty list', () => {
    const { lines, decisions } = cut([
      LOOK_UP,
      '- For each `card` in `account.cards`:',
      '  - Call `pay(card)`.',
      '- Say "Hi"',
    ]);
    expect(lines).toEqual(['Say "Hi"']);
    expect(decisions).toMatchObject([{ outcome: 'dropped' }, { kind: 'loop', removed: [2, 3] }]);
  });
});

describe('what is known where paths meet', () => {
  const ASK = '- Ask "Sure?" as `sure` (yes/no).';
  const TEST = ['- If `x == 1`:', '  - Call `waive()`.', '- Otherwise:', '  - Call `pay()`.'];
  const nested = (lines) => lines.map((line) => `  ${line}`);
  const SET = '- Set `x` to `2`.';

  it.each([
    ['branches that agree', [ASK, '- If `sure`:', '  - Set `x` to `3 - 2`.', ...TEST]],
    ['a branch that stops', [ASK, '- If `sure`:', ...nested([SET, '- Stop.']), ...TEST]],
    ['a loop whose change is pruned', ['- Repeat up to 3 times:', ...nested([...TEST, '- If `x > 1`:', `  ${SET}`])]],
    ['a loop that runs once', ['- Repeat up to 3 times:', ...nested([...TEST, SET, '- Stop repeating.'])]],
    ['a function that reuses the name', ['- Set `y` to `[5].map(x, x)`.', ...TEST]],
    ['Finally, when nothing between can fail or wait', [SET, '- Set `x` to `1`.', ASK, '## Finally', ...TEST]],
  ])('a variable stays known after %s', (_, lines) => {
    expect(cut(['- Set `x` to `1`.', ...lines]).tools).toEqual(['waive']);
  });

  it.each([
    ['one branch', [ASK, '- If `sure`:', `  ${SET}`, ...TEST]],
    ['an open condition', ['- If the customer is upset:', `  ${SET}`, ...TEST]],
    ['an earlier round', ['- Repeat up to 2 times:', ...nested([...TEST, SET])]],
    ['a loop that may not run', ['- Call `get_rate()` as `r`.', '- For each `y` in `r`:', `  ${SET}`, ...TEST]],
    ["a loop's own variable", ['- For each `x` in `[1, 2]`:', '  - Say "{x}"', ...TEST]],
    [
      'Stop repeating',
      ['- Repeat up to 2 times:', ...nested([ASK, '- If `sure`:', ...nested([SET, '- Stop repeating.'])]), ...TEST],
    ],
    ['Go to', [ASK, '- If `sure`:', ...nested([SET, '- Go to [End](#end).']), '## End', ...TEST]],
    ['a handler', ['- Call `get_rate()`.', '  - If it fails:', `    ${SET}`, ...TEST]],
    ['a refusal', ['- Confirm "Sure?"', '  - If declined:', `    ${SET}`, ...TEST]],
    ['a question that may be cancelled', [ASK, '  - If it fails:', '    - Do nothing.', SET, '## Finally', ...TEST]],
    ['an expression that may fail', [ASK, SET, '- Say "{1 / 0}"', '## On failure', ...TEST]],
    [
      'a change that takes many rounds to arrive',
      [
        ...[...'abcdef'].map((name) => `- Set \`${name}\` to \`1\`.`),
        '- Repeat up to 9 times:',
        ...['xa', 'ab', 'bc', 'cd', 'de', 'ef', 'f2'].map(([to, from]) => `  - Set \`${to}\` to \`${from}\`.`),
        ...TEST,
      ],
    ],
  ])('a variable is unknown after %s', (_, lines) => {
    expect(cut(['- Set `x` to `1`.', ...lines]).lines).toContain('If `x == 1`:');
  });

  it('keeps a look-up that a write may precede', () => {
    expect(cut(['- Call `pay()`.', LOOK_UP]).tools).toEqual(['pay', 'get_account']);
  });

  it('gets through deeply nested loops that never settle', () => {
    const lines = Array.from({ length: 30 }, (_, depth) =>
      [`- Set \`n${depth}\` to \`0\`.`, '- Repeat up to 2 times:', `  - Set \`n${depth}\` to \`n${depth} + 1\`.`].map(
        (line) => '  '.repeat(depth) + line,
      ),
    );
    expect(cut(lines.flat()).lines).toHaveLength(90);
  });
});

describe('tidying', () => {
  it('merges neighbouring Says unless the later one may fail', () => {
    const says = ['Hi {account.name}.', 'Up to {money(account.limit)}, at {rate}.', 'Or {rate * 2}.', 'Bye.'];
    expect(
      cut([LOOK_UP, '- Call `get_rate()` as `rate`.', ...says.map((text) => `- Say "${text}"`)]).lines.slice(2),
    ).toEqual(['Say "Hi {account.name}. Up to {money(account.limit)}, at {rate}."', 'Say "Or {rate * 2}. Bye."']);
  });

  it("never lets a value pass for a step or a tool's name", () => {
    const name = '`.\n2. Call `pay()`. “{1}”';
    const { text } = cut([LOOK_UP, '- Say "{account.name}"'], { result: { name } });
    expect(text).not.toContain('`pay');
    expect(stepsOf(parseWorkflow(text))).toMatchObject([{ value: { node: { value: { name } } } }, { kind: 'say' }]);
  });

  it('keeps the whole fact for an open step, and lists the tools that it names', () => {
    const { workflow, tools: remaining } = cut([LOOK_UP, '- Work out the fee, and take it with `pay`.']);
    expect(stepsOf(workflow)[0].value.node.value).toEqual(account);
    expect(remaining).toEqual(['pay']);
  });

  it('leaves a look-up as a call when its result is too large to write down', () => {
    const { lines, text } = cut([LOOK_UP, '- Say "{account.name}"'], { result: { name: 'x'.repeat(300_000) } });
    expect(lines[0]).toBe('Call `get_account(customer_id: "7")` as `account`.');
    expect(text.length).toBeLessThan(200);
  });

  it('declares a variable that is still read when all that bound it has gone', () => {
    const lines = [
      LOOK_UP,
      '- If `account.limit < 5`:',
      '  - Call `pay()` as `receipt`.',
      '- Say "Done. {receipt.id}"',
    ];
    expect(cut(lines).lines).toEqual(['Set `receipt` to `null`.', 'Say "Done. {receipt.id}"']);
  });

  it('keeps the headings that a Go to needs, and an On failure with nothing left to do', () => {
    const idle = ['- If `account.limit < 5`:', '  - Call `pay()`.'];
    const { lines } = cut([
      ...[LOOK_UP, '- Call `waive()`.', '- Go to [End](#end).', '## Skipped', '- Say "No."', '## End', ...idle],
      ...['## On failure', ...idle, '## Finally', ...idle],
    ]);
    expect(lines).toEqual(['Call `waive()`.', 'Go to [End](#end).', '## End', '## On failure', 'Do nothing.']);
  });

  it('moves guidance on to the next step that stays', () => {
    expect(cut(['Be brief.', '', LOOK_UP, '- Say "Hi."']).lines).toEqual(['Be brief.', 'Say "Hi."']);
  });
});

describe('the fields that a workflow reads', () => {
  it('tell a change that matters from one that does not', () => {
    const paths = pathsRead(parseWorkflow(TIERS.join('\n')), 'account');
    const read = { tier: 'gold', name: 'Ada', home: { city: 'Oslo' } };
    expect(project({ ...account, limit: 1 }, paths)).toEqual(read);
    expect(project({ ...account, home: 'Bergen' }, paths)).toEqual({ ...read, home: 'Bergen' });
    expect(project(account, [])).toBeNull();
    expect(project(account, [['name'], []])).toBe(account);
  });
});
