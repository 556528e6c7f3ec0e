import { expect, it } from 'vitest';
import { graphOf, mermaidOf, outlineOf } from './diagram.ts';
import { parseWorkflow } from './parse.ts';

const edgesOf = (...lines) =>
  graphOf(parseWorkflow(lines.join('\n'))).edges.map(({ from, to, label = '' }) => `${from}>${to} ${label}`.trim());

it('draws branches, jumps and the way through Finally', () => {
  expect(
    edgesOf(
      '- If `a`:',
      '  - Go to [B](#b)',
      '- Else if `b`:',
      '  - Stop.',
      '- Else:',
      '  - Say "x"',
      '## B',
      '- Confirm "?"',
      '## Finally',
      '- Say "y"',
    ),
  ).toEqual([
    '0>1',
    '1>2 yes',
    '1>3 no',
    '3>4 yes',
    '3>6 no',
    '6>8',
    '2>8',
    '8>9 yes',
    '4>9',
    '8>9 declined',
    '9>10',
    '10>-1',
  ]);
});

it('draws loops, handlers and On failure', () => {
  expect(
    edgesOf(
      '- Repeat up to 2 times:',
      '  - Call `t()`',
      '    - If it fails:',
      '      - Stop repeating.',
      '## On failure',
      '- Say "x"',
    ),
  ).toEqual(['0>1', '1>2 each time', '2>4 it fails', '2>1', '0>5 a step fails', '5>6', '1>-1 done', '4>-1', '6>-1']);
});

it('keeps text from acting as Mermaid or HTML', () => {
  expect(mermaidOf(parseWorkflow('- Say "<b>%% #1; |`x`"'))).toBe(`flowchart TD
  first(["workflow"])
  line1["Say #34;#60;b#62;#37;#37; #35;1#59; #124;x#34;"]
  last(["End"])
  first --> line1
  line1 --> last
`);
});

it('outlines the steps with their lines', () => {
  const text =
    '---\nverify: false\n---\n## Ask\n- Ask "?" for:\n  - `a` (text)\n  - If it fails:\n    - Explain:\n      - gently';
  expect(outlineOf(parseWorkflow(text))).toBe(`workflow (needs no verification)

Ask
  5  Ask "?" for:
  6    \`a\` (text)
       If it fails:
  8      [open] Explain:
           - gently
`);
});
