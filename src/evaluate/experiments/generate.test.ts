import { expect, it } from 'vitest';
import { refunds } from '../../../test/refunds.ts';
import { loadProject } from '../../runtime/project.ts';
import { evaluateProject } from './evaluate.ts';
import { generateProfiles } from './generate.ts';

it('makes customers who take every branch, the same for one seed, with no real call', async () => {
  const { config, called } = refunds();
  const project = await loadProject(config);
  const { profiles, covered, branches } = await generateProfiles(project, { seed: 3 });
  expect(covered).toBe(branches);
  expect((await generateProfiles(project, { seed: 3 })).profiles).toEqual(profiles);
  const openings = profiles.map(({ opening }) => opening);
  expect(new Set(openings).size).toBeGreaterThan(2);
  expect(openings.join()).not.toContain('$15');

  const { runs } = await evaluateProject(config, { profiles });
  expect(runs.map(({ metrics }) => metrics.exact_match)).toEqual(profiles.map(() => 1));
  const tools = runs.flatMap(({ generated }) => generated.map(({ tool }) => tool));
  expect(tools).toEqual(expect.arrayContaining(['refund', 'ask_team', 'hand_off']));
  expect(called).toEqual([]);
});
