import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { describeWithData } from '../../../test/needs.ts';
import { REFUND_FILES } from '../../../test/refunds.ts';
import { readCsv } from '../../files/csv.ts';
import { readJsonLines } from '../../files/json.ts';

const CONFIG = `const never = (effect) => ({ effect, execute() { process.exit(9); } });
export default { embeddings: false, tools: { check_code: never('read'), get_order: never('lookup'), refund: never('write') } };`;

const PROFILES = `- name: ada
  workflow: refund_order
  customerId: "7"
  opening: I want my money back
  answers: { code: "123456", amount: 20 }
  tools:
    check_code: { returns: true }
    get_order: { returns: { total: 80, refundable: true } }
    refund: { returns: null }
`;

it('runs profiles from a file, writes its reports, and resumes', async () => {
  const cwd = folderWith({ ...REFUND_FILES, 'heddle.config.ts': CONFIG, 'customers.yaml': PROFILES });
  const first = await heddle(
    ['eval', '--profiles', 'customers.yaml', '--html', 'out/report.html', '--min-match', '1'],
    { cwd },
  );
  expect(first, first.stderr).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^exact: 1 of 1 conversations followed the procedure\..*refund_order +100\.0%/s),
  });
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('refund_order');
  const workflow = join(cwd, 'notes.md');
  writeFileSync(workflow, '- Say "Mine."');
  const report = (...args) => heddle(['eval', 'report', ...args], { cwd });
  for (const flag of ['--html', '--csv'])
    expect(await report(flag, 'notes.md')).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(readFileSync(workflow, 'utf8')).toBe('- Say "Mine."');
  expect([
    (await report('--html', 'out/report.html')).code,
    (await report('--csv', 'notes.md', '--force')).code,
  ]).toEqual([0, 0]);
  const again = await heddle(['eval', '--profiles', 'customers.yaml', '--json'], { cwd });
  expect(again.stderr).toContain('--fresh');
  expect(JSON.parse(again.stdout).runs).toHaveLength(1);
});

it('scores strictly unless asked for the rules of the paper, and names a bad line', async () => {
  const line = JSON.stringify({ generated: ['tool: pay(sum=12.4)'], ground_truth: ['tool: pay(sum=12)'] });
  const cwd = folderWith({ 'runs.jsonl': `\uFEFF${line}\r\n`, 'bad.jsonl': `${line}\n{"generated":[]}\n` });
  const [strict, bad] = await Promise.all(
    ['runs.jsonl', 'bad.jsonl'].map((file) => heddle(['eval', 'score', file, '--json'], { cwd })),
  );
  expect(JSON.parse(strict.stdout)).toMatchObject([{ exact_match: false, tool_f1: 100, param_match: 0 }]);
  expect(bad).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('bad.jsonl:2: `ground_truth`') });
});

describeWithData('warpp', "heddle eval score on WARPP's runs", (folder) => {
  it("gives every published score, and so the paper's table", async () => {
    const file = join(folder, 'scored-runs.jsonl');
    const scores = JSON.parse((await heddle(['eval', 'score', file, '--paper', '--json'])).stdout);
    const runs = await readJsonLines(file, (run) => run);
    expect(scores).toHaveLength(2250);
    expect(runs.map(({ metrics }) => metrics)).toMatchObject(scores);
    const names = Object.keys(scores[0]);
    const { header, rows } = await readCsv(join(folder, 'table.csv'));
    expect([names.length, rows.length]).toEqual([11, 15]);
    for (const { cells } of rows) {
      const own = scores.filter((_, at) => runs[at].intent === cells[0] && runs[at].method === cells[1]);
      for (const name of names) {
        const mean = own.reduce((sum, each) => sum + Number(each[name]), 0) / own.length;
        expect(Math.abs(mean - cells[header.indexOf(name)]), `${cells[0]} ${cells[1]} ${name}`).toBeLessThan(0.00501);
      }
    }
  });
});
