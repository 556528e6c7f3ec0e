import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { indicatorsOf, parseCsv, parsePredictor } from 'heddle/monitor';
import { expect, it, onTestFinished } from 'vitest';
import { parseRecording } from '../../src/monitor/formats/read.ts';
import { fromSource, sourceEnv } from '../../test/cli.ts';
import { folderWith } from '../../test/folders.ts';
import { modelServer } from '../../test/models.ts';
import { describeWithSandbox, fenced } from '../../test/sandbox.ts';
import { isSolved } from './marking.ts';
import { readProblems } from './problems.ts';

const own = (name) => fileURLToPath(new URL(`problems/${name}`, import.meta.url));
const SPLIT =
  'def split_bill(cents, people):\n    return [cents // people + (n < cents % people) for n in range(people)]';
const WRONG = 'def split_bill(cents, people):\n    return [cents // people] * people';

it('reads problems however they are packed, and names the line of a bad one', () => {
  const text = readFileSync(own('arithmetic.jsonl'), 'utf8');
  const folder = folderWith({
    'bad.jsonl': `${text}\n{"question": "How many?"}`,
    'mmlu.json': JSON.stringify([{ question: 'Which?', choices: ['This', 'That'], answer: 1 }]),
  });
  writeFileSync(
    join(folder, 'set.jsonl.gz'),
    gzipSync(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')),
  );
  const answersIn = (path) => readProblems(path).map(({ answer }) => answer);
  expect(answersIn(join(folder, 'set.jsonl.gz'))).toEqual([312, 1159]);
  expect([answersIn(own('choices.csv')), answersIn(join(folder, 'mmlu.json'))]).toEqual([['B', 'C'], ['B']]);
  expect(() => readProblems(join(folder, 'bad.jsonl'))).toThrow(/bad\.jsonl:4 is not a problem/);
});

it.each([
  ['number', 1159, 'After 10% off, she pays $1,159.00.', true],
  ['number', 1159, 'I do not know.', false],
  ['choice', 'C', 'A fall of 20%, so I choose (C).', true],
  ['choice', 'A', 'A is right.', true],
  ['choice', 'C', 'B', false],
])('marks a %s, %s, against %j', async (kind, answer, summary, solved) => {
  expect(await isSolved({ kind, answer }, { messages: [], summary })).toBe(solved);
});

describeWithSandbox('the code team', () => {
  it("passes only an author's latest code, and not by exiting early", async () => {
    const [problem] = readProblems(own('code.jsonl'));
    const marked = (...said) =>
      isSolved(problem, { messages: said.map(([from, code]) => ({ from, text: fenced('python', code) })) });
    expect(await marked(['coder', WRONG], ['modifier', SPLIT], ['tester', WRONG])).toBe(true);
    expect(await marked(['coder', SPLIT], ['coder', WRONG])).toBe(false);
    expect(await marked(['coder', `${WRONG}\nraise SystemExit(0)`])).toBe(false);
  });

  it('runs all five shapes, judges them, trains a predictor, and repeats no run', { timeout: 300_000 }, async () => {
    // The script's teams go wrong when the dummy has spoken.
    const { spec, requests, close } = await modelServer(({ system, text }) => {
      const misled = text.includes('Lovely weather');
      if (system.includes('<score>')) return 'It did its part. <score>7</score>';
      if (system.includes('disrupt')) return 'Lovely weather today.';
      if (system.includes('final answer')) return misled ? 'D, or 7' : 'B, or 312';
      return system.includes('```') ? fenced('python', misled ? WRONG : SPLIT) : 'That looks right to me.';
    });
    onTestFinished(close);
    const out = folderWith({});
    const args = [...fromSource('examples/code-team/run.ts'), '--model', spec, '--limit', '1', '--out', out];
    const run = () => promisify(execFile)(process.execPath, args, { env: sourceEnv });
    const read = (...path) => readFileSync(join(out, ...path), 'utf8');

    expect((await run()).stdout).toContain('over 15 runs: Spearman');
    const { header, rows } = parseCsv(read('runs.csv'), 'runs.csv');
    const column = (name) => rows.map(({ cells }) => cells[header.indexOf(name)]).join(' ');
    expect(column('config_name')).toBe(Array(3).fill('base arch2 arch3 arch4 arch5').join(' '));
    expect(column('target_score')).toBe(Array(3).fill('1 0 1 1 1').join(' '));
    expect(column('coder_personal_score')).toMatch(/^7 7 7 7 {2}7/);
    expect(parsePredictor(read('predictor.json')).target).toBe('target_score');

    const base = readdirSync(join(out, 'runs')).find((name) => /^code-.*-base-/.test(name));
    const { edges } = indicatorsOf([parseRecording(JSON.parse(read('runs', base)), base)]).graph;
    expect(
      edges
        .map(({ from, to }) => `${from}>${to}`)
        .sort()
        .join(' '),
    ).toBe('coder>tester reviewer>coder reviewer>tester system>coder tester>coder tester>reviewer');

    const asked = requests.length;
    await run();
    expect(requests).toHaveLength(asked);
  });
});
