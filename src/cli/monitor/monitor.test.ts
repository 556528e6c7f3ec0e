import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { modelServer } from '../../../test/models.ts';

/** Teams with a tester succeed. */
const runs = Array.from({ length: 20 }, (_, at) => ({
  id: `r${at}`,
  question: 'Add two numbers',
  success: at % 2 === 0,
  history: (at % 2 === 0 ? ['coder', 'tester', 'coder'] : ['coder']).map((agent) => ({
    agent,
    content: `${agent} speaks`,
  })),
}));
const TEAMS = `
- name: alone
  agents: [{ name: coder, hears: [system] }]
- name: pair
  agents: [{ name: coder, hears: [system, tester] }, { name: tester, hears: [coder] }]
`;

it('goes from logs to a ranking of teams, in a folder that is no project', async () => {
  const cwd = folderWith({ 'runs.json': JSON.stringify(runs), 'teams.yaml': TEAMS });
  const monitor = async (...args) => {
    const { code, stdout, stderr } = await heddle(['monitor', ...args], { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  expect(await monitor('import', 'runs.json')).toContain('imported: 20');
  expect(await heddle(['monitor', 'score', '--csv', 'runs.json'], { cwd })).toMatchObject({ code: 2 });
  await monitor('score', '--paper', '--csv', 'runs.csv');
  const report = await monitor(
    'train',
    'runs.csv',
    '--target',
    'target_score',
    '--group',
    'run',
    '--json',
    '--out',
    'model.json',
  );
  expect(JSON.parse(report)).toMatchObject({ pearson: expect.closeTo(1, 1), rmse: expect.closeTo(0, 1), groups: 20 });
  const ranking = JSON.parse(await monitor('predict', 'model.json', 'teams.yaml', '--json'));
  expect(ranking.map(({ name }) => name)).toEqual(['pair', 'alone']);
  await monitor('draw', 'r0', '--out', 'graph.html');
  expect(readFileSync(join(cwd, 'graph.html'), 'utf8')).toContain('coder → tester');

  await monitor('draw', 'r1', '--out', 'graph.html');
  await monitor('score', '--csv', 'runs.csv');
  for (const args of [
    ['export', 'r0'],
    ['train', 'runs.csv', '--target', 'target_score'],
  ]) {
    const refused = await heddle(['monitor', ...args, '--out', 'teams.yaml'], { cwd });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  }
  expect(readFileSync(join(cwd, 'teams.yaml'), 'utf8')).toBe(TEAMS);
});

it('names the column that was probably meant', async () => {
  const cwd = folderWith({ 'runs.csv': 'size,score\n1,2\n' });
  expect(await heddle(['monitor', 'train', 'runs.csv', '--target', 'scroe'], { cwd })).toMatchObject({
    code: 1,
    stderr: 'runs.csv has no column `scroe`. Did you mean `score`?\n',
  });
});

it('prints the baseline beside the predictor, and will not watch with one that does not beat it', async () => {
  const rows = runs.map(({ success }, at) => `${success ? 'pair' : 'solo'},${at},${Number(success)}`);
  const cwd = folderWith({ 'runs.csv': ['configuration,steps,success', ...rows].join('\n') });
  const { stdout } = await heddle(['monitor', 'train', 'runs.csv', '--target', 'success', '--out', 'm.json'], { cwd });
  expect(stdout).toMatch(/Predictor +Baseline\nauroc +1 +1\n.*same configuration.*does not clearly beat it/s);
  expect(await heddle(['monitor', 'watch', 'm.json', '--threshold', '0.5', '--once'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('m.json did not beat its baseline'),
  });
});

it('explains a stored run with a model once, and from then on with none', async () => {
  const judge = await modelServer([
    { trail: [{ step: 1, finding: 'No code.' }], step: 1, reason: 'It wrote nothing.' },
  ]);
  onTestFinished(judge.close);
  const cwd = folderWith({ 'runs.json': JSON.stringify(runs.slice(0, 2)) });
  const monitor = (...args) => heddle(['monitor', ...args], { cwd });
  await monitor('import', 'runs.json');
  expect((await monitor('explain', 'r1')).stderr).toContain('--judge openai/gpt-4o');
  await monitor('explain', 'r1', '--judge', judge.spec);
  expect((await monitor('explain', 'r0', 'r1')).stdout).toMatch(
    /^r0: it succeeded\.\nr1: coder, at step 1 of 1\nIt wrote nothing\..*#\/monitor\/r1\?step=1/s,
  );
});
