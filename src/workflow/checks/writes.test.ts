import { describe, expect, it } from 'vitest';
import { checkWorkflows } from '../check.ts';
import { parseWorkflow } from '../parse.ts';

const write = { description: '', effect: 'write', customer: false };
const tools = {
  send: write,
  wire: write,
  waive: write,
  close_case: write,
  note: { ...write, confirm: false },
  quote: { ...write, effect: 'read' },
};

/** What the checks of writes find in lines of steps, with `child` as an internal workflow. */
function findings(lines, child = []) {
  const texts = {
    main: ['- Ask "How much?" as `amount` (money).', ...lines],
    child: ['---', 'internal: true', 'inputs: [amount]', '---', ...child],
  };
  const workflows = Object.entries(texts).map(([file, text]) => parseWorkflow(text.join('\n'), { file }));
  return checkWorkflows(workflows, { tools, types: [], hasModel: true }).filter(({ code }) =>
    ['ignored-no', 'stale-test', 'too-many-paths'].includes(code),
  );
}

const found = (lines, child) => findings(lines, child).map(({ severity, code }) => `${severity} ${code}`);
const under = (head, ...lines) => [head, ...lines.flat().map((line) => `  ${line}`)];
const declined = (...lines) => under('- Confirm "Send {amount}?"', under('- If declined:', ...lines));
const when = (condition, ...lines) => under(`- If \`${condition}\`:`, ...lines);
const set = (name, value) => `- Set \`${name}\` to \`${value}\`.`;
const APPROVE = '- Ask `supervisors` "Send {amount}?" as `approved` (yes/no).';
const silent = (...lines) => under(APPROVE, under('- If nobody answers in 2 hours:', ...lines));
const [SEND, STOP, SAY] = ['- Call `send(amount)`.', '- Stop.', '- Say "OK."'];
const [CONFIRM, AGAIN] = ['- Confirm "Send {amount} now?"', '- Ask "How much, then?" as `amount` (money).'];
const CLOSE = '- Call `close_case(customer_id, amount)`.';
const RUN = '- Run `child(amount)` as `ok`.';
const flagged = [set('ok', true), ...declined(set('ok', false))];
const manyBranches = Array.from({ length: 30 }, (_, at) => when(`amount > ${at}`, set(`v${at}`, at))).flat();

describe('a no that changes nothing', () => {
  it('is refused at the question, with the write and the fix', () => {
    expect(findings([...declined(SAY), SEND])).toMatchObject([
      { line: 2, message: expect.stringMatching(/^If the customer says no, send on line 5 is still called.*`Stop\.`/) },
    ]);
    expect(findings([APPROVE, SEND])[0].message).toContain('add "If `!approved`:" with `Stop.` under it');
  });

  it.each([
    ['a handler that only notes it', [...declined('- Call `close_case()`.'), SEND]],
    ['a handler that makes the write itself', [...declined(SEND, STOP), SEND]],
    ['a handler that sometimes stops', [...declined(when('amount > 5', STOP)), SEND]],
    ['a jump to the write', [...declined('- Go to [Pay](#pay).'), SAY, '## Pay', SEND]],
    ['a flag that nothing tests', [...flagged, SEND]],
    [
      'a value that is copied',
      [...declined(set('amount', 'amount')), set('total', 'amount + 1'), '- Call `send(total)`.'],
    ],
    ['a look-up in between', [...declined(SAY), '- Call `quote(amount)` as `q`.', '- Call `send(fee: q.fee)`.']],
    ['housekeeping before the write', [APPROVE, ...when('approved', '- Call `note()`.'), SEND]],
    [
      'one of two ways to pay',
      [...declined(when('amount > 5', STOP)), ...when('amount > 5', '- Call `wire(amount)`.', STOP), SEND],
    ],
    [
      'a loop that runs out',
      [...under('- Repeat up to 3 times:', AGAIN, flagged, when('ok', '- Stop repeating.')), SEND],
    ],
    [
      'leaving a loop',
      [...under('- Repeat up to 99 times:', declined('- Stop repeating.'), '- Stop repeating.'), SEND],
    ],
    ['each item of a list', under('- For each `amount` in `[1, 2]`:', declined(SAY), SEND)],
    ['a write in a workflow that is run', [...declined(SAY), RUN], [SEND]],
    ['a `Stop` that ends only the workflow that asked', [RUN, SEND], declined(STOP)],
    ['a result that the caller ignores', [RUN, SEND], [APPROVE, '- Stop with `approved`.']],
    ['an approval that is never tested', [...when('amount > 500', APPROVE), CONFIRM, SEND]],
    ['an approval that is only spoken of', [APPROVE, ...when('!approved', SAY), CONFIRM, SEND]],
    ['an approval that is tested too late', [APPROVE, SEND, ...when('!approved', STOP)]],
    ['an approval that is tested for null', [APPROVE, ...when('approved == null', STOP), SEND]],
    ['the first of two approvals', [APPROVE, APPROVE.replace('approved', 'second'), ...when('!second', STOP), SEND]],
    ['an approval that is only recorded', [APPROVE, '- Call `close_case(amount, approved)`.', SEND]],
    [
      'the approval of every item but the last',
      [...under('- For each `amount` in `[1, 2]`:', APPROVE), ...when('!approved', STOP), '- Call `send()`.'],
    ],
    ['the only write in `Finally`', [CONFIRM, SAY, '## Finally', SEND]],
    ['an approval before an open step', [APPROVE, '- Pay it with `send`.']],
    ['a time-out that falls through', [...silent(SAY), ...when('approved == false', STOP), SEND]],
    [
      'a refusal that falls through',
      [...under(APPROVE, under('- If it fails:', SAY)), ...when('approved == false', STOP), SEND],
    ],
    [
      'a failure that the caller passes over',
      [...under(RUN, under('- If it fails:', SAY)), ...when('ok == false', STOP), SEND],
      [APPROVE, '- Stop with `approved`.'],
    ],
    ['a question in `On failure`', ['- Call `quote()`.', '## On failure', ...declined(SAY), SEND]],
    ['many branches in between', [...declined(SAY), ...manyBranches, '- Call `send(amount, v0)`.']],
  ])('is found with %s', (_, lines, child) => {
    expect(found(lines, child)).toEqual(['error ignored-no']);
  });

  it.each([
    ['a handler that stops', [...declined(SAY, STOP), SEND]],
    ['a handler that hands off', [...declined('- Hand off to `support` "No."'), SEND]],
    ['a later `Confirm`', [...declined(SAY, CONFIRM), SEND]],
    ['other arguments', [...declined(set('amount', 'amount / 2')), SEND]],
    ['a new answer', [...declined(AGAIN), SEND]],
    ['an extra that the write is told of', [...flagged, '- Call `send(amount, insured: ok)`.']],
    ['housekeeping after both', [...declined('- Go to [End](#end).'), SEND, '## End', CLOSE]],
    ['housekeeping after a write that may be skipped', [...flagged, ...when('ok && amount > 0', SEND), CLOSE]],
    ['housekeeping on every way out', [...declined(CLOSE, STOP), ...when('amount > 5', CLOSE, STOP), SEND]],
    ['housekeeping that says so', [...declined(SAY), '- Call `note(amount)`.']],
    ['`Finally`', [...declined(STOP), SEND, '## Finally', CLOSE]],
    ['a `Finally` that tests the outcome', [CONFIRM, '## Finally', ...when("outcome != 'completed'", STOP), SEND]],
    ['a tool that acts on the answer', [APPROVE, '- Call `send(amount, approved)`.', '- Call `close_case()`.']],
    [
      'items that are approved one by one',
      [...under('- For each `amount` in `[1, 2]`:', APPROVE, when('approved', SEND)), CLOSE],
    ],
    [
      'an approval that is sought again for a new sum',
      [
        ...under('- Repeat up to 3 times:', APPROVE, when('approved', '- Stop repeating.'), AGAIN),
        ...when('!approved', STOP),
        SEND,
      ],
    ],
    [
      'a loop that stops when it runs out',
      [
        ...under('- Repeat up to 3 times:', AGAIN, flagged, when('ok', '- Stop repeating.')),
        ...when('!ok', STOP),
        SEND,
      ],
    ],
    [
      'a loop that counts',
      [
        set('n', 0),
        ...under(
          '- Repeat up to 3 times:',
          set('n', 'n + 1'),
          flagged,
          when('ok', '- Stop repeating.'),
          when('n == 3', STOP),
        ),
        SEND,
      ],
    ],
    ['items that are skipped', [...under('- For each `amount` in `[1, 2]`:', flagged, when('ok', SEND)), CLOSE]],
    [
      'items that are gathered',
      [
        set('all', '[]'),
        ...under('- For each `amount` in `[1, 2]`:', flagged, when('ok', set('all', 'all + [amount]'))),
        '- Call `send(all)`.',
      ],
    ],
    [
      'a result that the caller tests',
      [RUN, ...when('ok != true', STOP), SEND],
      [...declined(STOP), '- Stop with `true`.'],
    ],
    ['a `Confirm` that cancels the caller too', [RUN, SEND], [CONFIRM]],
    ['a tested approval', [APPROVE, ...when('approved', SEND), CLOSE]],
    [
      'an approval that only large sums need',
      [...when('amount > 500', APPROVE), ...when('amount <= 500 || approved', SEND)],
    ],
    ['the same test twice', [...when('amount > 500', APPROVE), ...when('amount > 500', when('!approved', STOP)), SEND]],
    [
      'an appeal',
      [
        APPROVE,
        ...when('!approved', APPROVE.replace('supervisors', 'managers')),
        ...when('!approved', STOP),
        CONFIRM,
        SEND,
      ],
    ],
    ['an approval that sets a price', [APPROVE, ...when('approved && amount > 9', set('amount', 9)), CONFIRM, SEND]],
    ['an approval of something else', [APPROVE, ...when('approved', '- Call `waive()`.'), CONFIRM, SEND]],
    ['a question whose yes is the bad news', [APPROVE, ...when('approved', STOP), SEND]],
    ['a time-out whose null fails the test', [...silent(SAY), ...when('!approved', STOP), SEND]],
    ['a time-out that is said to approve', [...silent(set('approved', true)), ...when('!approved', STOP), SEND]],
  ])('is not seen in %s', (_, lines, child) => {
    expect(found(lines, child)).toEqual([]);
  });

  it('is only a warning where the workflow weighs the no against something else', () => {
    expect(found([APPROVE, ...when('!approved && amount > 1000', STOP), SEND])).toEqual(['warning ignored-no']);
  });

  it('is said to be unchecked where there are too many paths', () => {
    const nested = Array.from({ length: 12 }).reduce((lines) => under('- Repeat up to 9 times:', lines), declined(SAY));
    expect(found([...nested, SEND])).toEqual(['warning too-many-paths']);
  });
});

describe('a value that is asked for again after its test', () => {
  const LARGE = when('amount > 500', APPROVE, when('!approved', STOP));

  it.each([
    ['in a handler', [...LARGE, ...declined(AGAIN, CONFIRM), SEND]],
    ['because it failed the test', [...when('amount > 500', AGAIN), SEND]],
    ['under another name', [...LARGE, '- Ask "?" as `other` (money).', set('amount', 'other'), SEND]],
    [
      'by a workflow that is run',
      [...LARGE, '- Run `child(amount)` as `amount`.', SEND],
      [AGAIN, '- Stop with `amount`.'],
    ],
    ['when the test was on a result', ['- Call `quote(amount)` as `q`.', ...when('q.risky', STOP), AGAIN, SEND]],
  ])('is warned of %s', (_, lines, child) => {
    expect(found(lines, child)).toEqual(['warning stale-test']);
  });

  it.each([
    ['it is tested again', [...LARGE, AGAIN, ...LARGE, SEND]],
    ['a loop tests each answer', [...under('- Repeat up to 3 times:', AGAIN, when('amount < 5', SEND, STOP))]],
    ['its `where` is the test', [...when('amount > 500', AGAIN.replace(/\.$/, ', where `amount <= 500`')), SEND]],
    ['it was only missing', [...when('amount == null', AGAIN), SEND]],
    ['no write takes it', [...LARGE, SEND, AGAIN, '- Call `close_case()`.']],
  ])('is fine when %s', (_, lines) => {
    expect(found(lines)).toEqual([]);
  });

  it('is fine when another workflow tested a variable of the same name', () => {
    const child = [set('total', 'size([customer_id])'), ...when('total > 5', SAY)];
    const extra = '- Ask "And the tip?" as `tip` (money).';
    const lines = [set('total', 'amount'), RUN, extra, set('total', 'total + tip'), '- Call `send(amount: total)`.'];
    expect(found(lines, child)).toEqual([]);
  });
});

it.each(['[Pay](transfer.md#pay)', '[Pay](./transfer.md)', '[Pay](../bank/transfer.markdown#pay).', '[Pay](pay)'])(
  'refuses `Go to %s`, which would be left to a model',
  (link) => {
    expect(() => parseWorkflow(`- Go to ${link}`)).toThrow('`Run`');
  },
);
