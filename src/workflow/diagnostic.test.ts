import { describe, expect, it } from 'vitest';
import { isHeddleError } from '../errors.ts';
import { MAX_LINES, MAX_NESTING, MAX_STEPS, MAX_WORKFLOW_LENGTH, MAX_WRAPPED_LINES } from './limits.ts';
import { parseWorkflow, readWorkflow } from './parse.ts';

const found = (text) =>
  readWorkflow(text).diagnostics.map((d) => `${d.line}:${d.column} ${d.severity} ${d.code} ${d.message}`);

describe('a mistake in the text', () => {
  it.each([
    ['- Say "Hello', '1:7 error malformed-step This quote is never closed'],
    ["- Say 'Hello'", '1:7 error malformed-step A text in double quotes'],
    ['- Say "a {b"', '1:10 error malformed-step This `{` is never closed'],
    ['- Say "a" politely', '1:11 error malformed-step The step should end before “politely”'],
    ['- Ask "a"', '1:10 error malformed-step The answer needs a name'],
    ['- Ask "a" as `b`.', '1:17 error malformed-step `b` needs a type'],
    ['- Call `t(a.b)`', '1:11 error malformed-step Each argument needs its name'],
    ['- Call `t(a: 1`', '1:10 error malformed-step This parenthesis'],
    ['- Call `t(a, a)`', '1:14 error duplicate'],
    ['- Hand off to `t`.', '1:18 error malformed-step A text'],
    ['- Go to [Pay].', '1:9 error malformed-step `Go to` needs a link'],
    ['- If `a`: Stop.\n- Otherwise:\n  - Stop.', '1:11 error malformed-step'],
    ['- If `a`:\n  - Stop.\n- Otherwise say sorry.', '3:3 error malformed-step This would run whatever'],
    ['- While they wait:\n  - Say "a"', '1:3 error malformed-step Exact steps are nested'],
    [
      '- Ask `t` "a" as `b` (text)\n  - If nobody answers in a bit:\n    - Stop.',
      '2:26 error malformed-step This is not a length',
    ],
    ['- If `a &&\n    b = 1`:\n  - Stop.', '2:7 error invalid-expression'],
    ['- Say "a {sise(b)}"', '1:11 error invalid-expression There is no function `sise`'],
    ['- Sya "Hello"', '1:3 error misspelt-keyword “Sya” is not a keyword. Write it like this: Say'],
    ['- **Cal** `t()`', '1:3 error misspelt-keyword'],
    ['- Confrim “Sure?”', '1:3 error misspelt-keyword'],
    ['- Let `a` to `1`', '1:3 error misspelt-keyword'],
    ['- Hand of to `t` "a"', '1:3 error misspelt-keyword'],
    ['- Otherwize, if `a`:\n  - Stop.', '1:3 error misspelt-keyword'],
    [
      '- Mark as verifed.',
      '1:3 error misspelt-keyword “Mark as verifed.” is not a keyword. Did you mean `Mark as verified`?',
    ],
    ['- If they agree:\n  - Sya "a"', '2:5 error misspelt-keyword'],
    ['10. If `a`:\n   - Stop.', '1:5 error empty-block This has no steps nested under it. Indent them by 4 spaces'],
    ['10. If they agree:\n   - Stop.', '1:5 error empty-block'],
    ['- Ask "a" for:', '1:3 error empty-block This has no values'],
    ['- Ask "a" for:\n  - `b` (text)\n  - `b` (date)', '3:5 error duplicate'],
    ['- Say "a"\n  - Stop.', '2:5 error unexpected-child Nothing can be nested'],
    ['- Call `t()`\n  - If it fials:\n    - Stop.', '2:5 error unexpected-child Only `If it fails:`'],
    ['- Call `t()`\n- If it fails:\n  - Stop.', '2:3 error misplaced-handler'],
    ['- Call `t()`\n  - If declined:\n    - Stop.', '2:5 error misplaced-handler'],
    ['- Say "a"\n- Otherwise:\n  - Stop.', '2:3 error otherwise-without-if'],
    ['- If `a`:\n  - Stop.\n  - Otherwise:\n    - Stop.', '3:5 error otherwise-without-if'],
    ['- If `a`:\n  - Stop.\n- Else:\n  - Stop.\n- Else:\n  - Stop.', '5:3 error otherwise-without-if'],
    ['If the order is late:\n\n- Stop.', '1:1 error conditional-paragraph'],
    ['Check it. When it is late, do the following.\n- Stop.', '1:1 error conditional-paragraph'],
    ['- Set `in` to `1`', '1:8 error reserved-name'],
    ['- Ask "a" as `first name` (text)', '1:15 error invalid-name'],
    ['- Repeat up to 0 times:\n  - Stop.', '1:3 error repeat-count'],
    ['- Repeat up to 1,000,000 times:\n  - Stop.', '1:3 error repeat-count'],
    ['- Stop.\n  ## Pay', '2:3 error nested-heading'],
    ['## Finally\n## finally', '2:1 error duplicate'],
    ['```\n- Stop.', '1:1 error unclosed'],
    ['<!-- note\n- Stop.', '1:1 error unclosed'],
    ['---\nname: a', '1:1 error unclosed'],
    ['---\nexampels: [a]\n---', '2:1 error unknown-key `exampels` is not a front matter key. Did you mean `examples`?'],
    ['---\ndescription: Refunds: all\n---', '2:14 error front-matter The front matter is not YAML'],
    ['---\nverify: maybe\n---', '2:9 error front-matter `verify` must be'],
    ['---\nname: a\nName: b\n---', '3:1 error front-matter `name` is already set'],
    ['---\nformat: 2\n---', '2:9 error front-matter This version'],
    ['---\nrole: admin\n---', '2:7 error front-matter The only role'],
    ['---\ninputs: [a, for]\n---', '2:13 error reserved-name'],
    ['PK\u0003\u0004\u0000', '1:1 error not-text'],
    ['## Finaly', '1:1 warning misspelt-heading'],
    ['Say "Hello"', '1:1 warning step-as-paragraph'],
    ['- Greet them:\n  - Say "Hi"', '2:5 warning exact-in-open'],
  ])('is found in %j', (text, expected) => {
    expect(found(text).map((each) => each.slice(0, expected.length))).toEqual([expected]);
  });

  it('is not found in a paragraph that only advises', () => {
    expect(found('If the customer is upset, be patient.\n\n- Stop.')).toEqual([]);
  });

  it('is thrown together with all the others, each with its file', () => {
    const parse = () => parseWorkflow('- Sya "a"\n- Stop.\n- Say "b', { file: 'a.md' });
    expect(parse).toThrow(/^a\.md:1:3 .*\na\.md:3:7 /);
    expect(parse).toThrow(expect.toSatisfy((error) => isHeddleError(error) && error.diagnostics.length === 2));
  });
});

describe('limits', () => {
  const nested = (depth) =>
    Array.from({ length: depth }, (_, n) => `${'  '.repeat(n)}- ${n + 1 < depth ? 'If `a`:' : 'Stop.'}`).join('\n');

  it.each([
    ['characters', 'a'.repeat(MAX_WORKFLOW_LENGTH + 1)],
    ['lines', '\n'.repeat(MAX_LINES)],
    ['steps', '- Stop.\n'.repeat(MAX_STEPS + 1)],
    ['nesting', nested(MAX_NESTING + 1)],
    ['wrapped lines', `- a${'\nb'.repeat(MAX_WRAPPED_LINES)}`],
    ['front matter', `---\nname: ${'a'.repeat(200_000)}\n---`],
  ])('refuse too many %s', (_, text) => {
    expect(found(text)).toEqual([expect.stringContaining('error too-large')]);
  });

  it('allow what is just within them', () => {
    expect([...found(nested(MAX_NESTING)), ...found('- Stop.\n'.repeat(MAX_STEPS))]).toEqual([]);
  });

  it.each(['[', '*a', '> ', '- ', '`a', '<a ', '![a](', '{', ' ', '#'])('leave a flood of %j as text', (unit) => {
    const flood = unit.repeat(50_000);
    const { workflow } = readWorkflow(`a${flood}\n\n- a${flood}b`);
    expect(workflow.sections[0].steps).toMatchObject([{ kind: 'open' }]);
  });

  it('refuse front matter that nests without end', () => {
    expect(found(`---\nexamples: ${'['.repeat(20_000)}\n---`)).toEqual([expect.stringContaining('error front-matter')]);
  });
});
