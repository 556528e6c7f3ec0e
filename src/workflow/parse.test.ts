import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeWithData } from '../../test/needs.ts';
import { withoutPlaces } from '../../test/workflows/arbitrary.ts';
import { parseWorkflow } from './parse.ts';
import { printWorkflow } from './print.ts';

const stepsIn = (text) => withoutPlaces(parseWorkflow(text).sections.flatMap(({ steps }) => steps));
const named = (name) => ({ kind: 'named', name });
const STOP = [{ kind: 'stop' }];

describe('exact steps', () => {
  it.each([
    [
      'Say "Hi {name}, {{a}} \\"b\\" *c* _d_ <e> C:\\new".',
      { kind: 'say', text: ['Hi ', '=name', ', {a} "b" *c* _d_ <e> C:\\new'] },
    ],
    ['Say "{join(a, "}")} {join(a, \\", \\")}"', { text: ['=join(a, "}")', ' ', '=join(a, ", ")'] }],
    ['Say "one{"\\n"}two"', { text: ['one\ntwo'] }],
    ['Say “the “best” one”', { text: ['the “best” one'] }],
    ['Say "Hi". <!-- greet -->', { text: ['Hi'] }],
    ['Ask "Sure?" as `a` (Yes / No).', { kind: 'ask', grouped: false, fields: [{ name: 'a', type: named('yes/no') }] }],
    [
      'Ask "?" as `a` (money), where `a > 0` else "No {a}."',
      { fields: [{ where: { condition: '=a > 0', reason: ['No ', '=a', '.'] } }] },
    ],
    [
      'Ask "?" as `a` (one of red, "a, b", big (XL), or blue)',
      { fields: [{ type: { many: false, options: ['red', 'a, b', 'big (XL)', 'blue'] } }] },
    ],
    ['Ask "?" as `a` (one of `x`, `y`)', { fields: [{ type: { options: ['x', 'y'] } }] }],
    [
      'Ask "?" as `a` (some of `b`, shown as "{it.c}")',
      { fields: [{ type: { many: true, list: '=b', shownAs: ['=it.c'] } }] },
    ],
    [
      'Ask "?" for, until `a != null`:\n  - `a` (date) "Day?", where `a > today`\n  - `b` (time)\n  - If it fails:\n    - Stop.',
      {
        grouped: true,
        until: '=a != null',
        fields: [{ question: ['Day?'], where: {} }, { name: 'b' }],
        onFailure: STOP,
      },
    ],
    ['Confirm "Go?"\n  - If declined:\n    - Stop.', { kind: 'confirm', text: ['Go?'], onDeclined: STOP }],
    [
      'Call `crm.find(a: min(1, 2), b, "x y": "),")` as `r`.\n  - If it fails:\n    - Stop.',
      {
        tool: 'crm.find',
        as: 'r',
        args: [{ value: '=min(1, 2)' }, { name: 'b', value: '=b' }, { name: 'x y' }],
        onFailure: STOP,
      },
    ],
    ['Run `pay-bill()` as `r`.', { kind: 'run', workflow: 'pay-bill', args: [], as: 'r' }],
    ['Set `a` to `` "`" ``.', { kind: 'set', name: 'a', value: '="`"' }],
    [
      'Repeat up to three times:\n  - Stop repeating.',
      { kind: 'repeat', times: 3, steps: [{ kind: 'stop-repeating' }] },
    ],
    [
      'For each `a` in `b`:\n  - Do nothing.',
      { kind: 'for-each', name: 'a', list: '=b', steps: [{ kind: 'nothing' }] },
    ],
    ['Go to [Étape](#%C3%89tape).', { kind: 'go-to', label: 'Étape', anchor: 'étape' }],
    [
      'Ask `leads` "Ok?" as `ok` (yes/no).\n  - If nobody answers in 2 hours:\n    - Stop.',
      { kind: 'ask-team', team: 'leads', field: { name: 'ok' }, timeout: { ms: 7_200_000, steps: STOP } },
    ],
    ['Hand off to `leads` "Why."', { kind: 'hand-off', team: 'leads', reason: ['Why.'] }],
    ['Stop with `a`.', { kind: 'stop', value: '=a' }],
    ['Mark as verified.', { kind: 'mark-verified' }],
    [
      'If `a`:\n  - Stop.\n- Otherwise, if `b`:\n  - Stop.\n- Otherwise:\n  - Stop.',
      { kind: 'if', branches: [{ condition: '=a' }, { condition: '=b' }, { steps: STOP }] },
    ],
  ])('reads %j', (text, step) => {
    expect(stepsIn(`- ${text}`)).toMatchObject([step]);
  });

  it('joins wrapped lines, and knows where each expression stands', () => {
    const [step] = parseWorkflow('\n1. Say "You paid\n   {total} in\n   2024. Thanks."').sections[0].steps;
    expect(step.text).toMatchObject(['You paid ', { at: { line: 3, column: 5 } }, ' in 2024. Thanks.']);
  });
});

describe('open steps', () => {
  it('keeps prose children, and lists the names in backticks', () => {
    expect(
      stepsIn('1. If it is *damaged*:\n   - Note it with `log(a)`.\n     - Ask for `photo`, not `a > 1`.'),
    ).toEqual([
      {
        kind: 'open',
        prose: {
          text: 'If it is *damaged*:\n- Note it with `log(a)`.\n  - Ask for `photo`, not `a > 1`.',
          names: ['log', 'photo'],
        },
      },
    ]);
  });

  it.each(['- Find the cause as `why` (text).', '- Find the cause:\n  - Note it as `why` (text).'])(
    'hands on a value in %j',
    (text) => {
      expect(stepsIn(text)).toMatchObject([{ prose: { names: [] }, result: { name: 'why', type: named('text') } }]);
    },
  );

  it('reads prose above exact steps as a condition', () => {
    expect(stepsIn('- If they are upset:\n  - Stop.\n- Otherwise, if they ask for `x`:\n  - Explain.')).toMatchObject([
      {
        branches: [
          { prose: { text: 'they are upset' }, steps: STOP },
          { prose: { names: ['x'] }, steps: [{ kind: 'open' }] },
        ],
      },
    ]);
  });

  it.each([
    'Ask the customer what happened.',
    'Call them back with `dial`.',
    'Get `order` from the system.',
    'Use `lookup`.',
    'Tell "white lies" from real ones.',
    'Stop the payment.',
    'If they insist, escalate.',
    'Otherwise tell them no.',
    'Go to [the portal](https://example.com).',
    'Treat it as `urgent` (see the policy) from now on.',
    'Repeat the number back.',
  ])('takes %j as prose', (text) => {
    expect(stepsIn(`- ${text}`)).toMatchObject([{ kind: 'open', prose: { text } }]);
  });

  it('makes one step of a prose body, whatever it looks like', () => {
    const body = 'If so:\n\n1. Say "unclosed\n\n## Finally\n\n- Use `refund`.';
    const workflow = parseWorkflow(`---\nprose: true\n---\n\n${body}\n`);
    expect(workflow.sections).toEqual([
      { role: 'main', steps: [{ kind: 'open', at: { line: 5, column: 1 }, prose: { text: body, names: ['refund'] } }] },
    ]);
    expect(printWorkflow(workflow)).toContain(`prose: true\n---\n\n${body}\n`);
  });
});

describe('a file', () => {
  it('takes its name from the front matter, else from the file, else is `workflow`', () => {
    const file = 'C:\\flows\\refund.MD';
    const names = [parseWorkflow('---\nname: a\n---', { file }), parseWorkflow('', { file }), parseWorkflow('')];
    expect(names.map(({ name }) => name)).toEqual(['a', 'refund', 'workflow']);
  });

  it('reads every key of the front matter', () => {
    const text =
      '---\nDescription: “Hi”\nexamples:\n\t• 007\ninputs: a, b\nverify: No\ninternal: true\nrole: verify\nformat: 1\n---';
    expect(parseWorkflow(text)).toMatchObject({
      description: 'Hi',
      examples: ['007'],
      inputs: ['a', 'b'],
      verify: false,
      internal: true,
      role: 'verify',
    });
  });

  it('has sections, guidance, and no steps inside comments or code', () => {
    const text =
      'Be kind.\n\n- Stop.\n\n<!--\n- Say "a"\n-->\n\n```\n- Say "b"\n```\n\nPay up!\n---\n## **On Failure:**\n### Log\n- Stop.\n## Pay up';
    expect(withoutPlaces(parseWorkflow(text).sections)).toMatchObject([
      { steps: [{ kind: 'stop', guidance: ['Be kind.'] }], guidance: ['```\n- Say "b"\n```'] },
      { heading: { anchor: 'pay-up' }, role: 'main' },
      { role: 'on-failure', steps: STOP },
      { heading: { anchor: 'pay-up-1' }, role: 'main' },
    ]);
  });

  const clean =
    '---\nname: a\n---\n## Pay up\n1. If `t == "x"`:\n   - If `b`:\n     - Say "It\'s {n}."\n2. Otherwise:\n   - Stop.\n';
  const listed = (a, b, c) =>
    clean
      .replace(/^\d\. /gm, a)
      .replace(/^ {3}- /gm, b)
      .replace(/^ {5}- /gm, c);
  it.each([
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['old Mac line ends', clean.replaceAll('\n', '\r')],
    ['blank lines and trailing spaces', `\n${clean.replaceAll('\n', '  \n\n')}`],
    ['curly quotes', clean.replace(/"(.*?)"/g, '“$1”')],
    ['other case', clean.replace(/If|Say|Otherwise|Stop|name/g, (word) => word.toUpperCase())],
    ['bold keywords', clean.replace(/If|Say|Otherwise:|Stop\./g, '**$&**')],
    ['Else and no final marks', clean.replace('Otherwise', 'Else').replace(/[:.]$/gm, '')],
    ['dashes for the front matter', clean.replaceAll('---', '—')],
    ['non-breaking spaces', clean.replace(/(?<!It's) /g, '\u00a0')],
    ['tabs', listed('1)\t', '\t* ', '\t\t+ ')],
    ['dashes', listed('– ', '  – ', '    — ')],
    ['an indented word processor list', listed('\t•\t', '\t\t◦\t', '\t\t\t▪\t')],
    ["Word's markers", listed('·\u00a0\u00a0\u00a0\u00a0\u00a0\u00a0 ', '\to\t', '\t\t§\t')],
    ['letters and numerals', listed('(1) ', '    a. ', '        ii. ')],
    ['numbers that do not start at one', listed('5. ', '   3. ', '      7. ')],
    ['check boxes', listed('- [ ] ', '  - [x] ', '    - ')],
  ])('reads the same with %s', (_, text) => {
    expect(withoutPlaces(parseWorkflow(text))).toEqual(withoutPlaces(parseWorkflow(clean)));
  });
});

describeWithData('abcd', 'published procedures', (folder) => {
  it('all load as prose, word for word', () => {
    const procedures = readFileSync(join(folder, 'procedures.jsonl'), 'utf8').trim().split('\n');
    expect(procedures).toHaveLength(55);
    for (const { instructions, actions } of procedures.map((line) => JSON.parse(line))) {
      const list = actions.flatMap(({ text, subtext }, index) => [
        `${index + 1}. ${text}`,
        ...subtext.map((each) => `   - ${each}`),
      ]);
      const body = [...instructions, ...list].join('\n').trim();
      const workflow = parseWorkflow(printWorkflow(parseWorkflow(`---\nprose: true\n---\n${body}`)));
      expect(workflow.sections[0].steps[0].prose.text).toBe(body);
    }
  });
});

it('refuses colour codes, behind which an exact step would be left to a model', () => {
  expect(() => parseWorkflow('- Say "a"\n- \u001b[32mStop.\u001b[0m')).toThrow(/2:1 .*colour codes/);
});
