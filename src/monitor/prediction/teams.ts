import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { columnKey } from '../../files/csv.ts';
import { conform } from '../../files/shape.ts';
import { suggest } from '../../suggest.ts';
import { attributesOf, pageRankOf } from '../indicators/attributes.ts';
import { type Capabilities, capabilityOf, heterogeneityOf } from '../indicators/capability.ts';
import { type Column, predictColumns, roleColumns } from '../indicators/columns.ts';
import { SYSTEM } from '../recording.ts';
import type { Predictor } from './xgboost.ts';

/** The most agents in a team that is only described. */
const MAX_TEAM = 200;

const TeamSchema = z.strictObject({
  name: z.string(),
  agents: z
    .array(z.strictObject({ name: z.string(), model: z.string().optional(), hears: z.array(z.string()) }))
    .min(1)
    .max(MAX_TEAM),
});

/** A team that has not been run: each agent's model, and whose messages it reacts to. `system` sends the task. */
export type TeamPlan = z.infer<typeof TeamSchema>;

/** Checks a list of teams that was read from a file. */
export function teamsIn(value: unknown, place: string): TeamPlan[] {
  return conform(z.array(TeamSchema).min(1), value, place);
}

function columnsOf(team: TeamPlan, capabilities?: Capabilities): Column[] {
  const nodes = [...new Set([SYSTEM, ...team.agents.map(({ name }) => name)])];
  const edges = team.agents.flatMap(({ name: to, hears }) => hears.map((from) => ({ from, to, weight: 1 })));
  const stray = edges.find(({ from }) => !nodes.includes(from));
  if (stray) {
    const { from, to } = stray;
    throw new HeddleError(`In ${team.name}, ${to} hears \`${from}\`, who is not in the team. ${suggest(from, nodes)}`);
  }
  const ranks = pageRankOf({ nodes, edges });
  const roles = nodes.map((name) => {
    const model = team.agents.find((agent) => agent.name === name)?.model;
    return {
      name,
      model,
      pagerank: ranks.get(name),
      capability: model ? capabilityOf(model, capabilities) : undefined,
    };
  });
  const heterogeneity = heterogeneityOf(team.agents.flatMap(({ model }) => model ?? []));
  return [
    ...roleColumns(roles),
    ...Object.entries(attributesOf({ nodes, edges })),
    ['heterogeneous_score', heterogeneity],
  ];
}

/** Teams by predicted score, best first. `unseen` lists the agents whose roles the model has no column for. */
export function rankTeams(
  predictor: Predictor,
  teams: readonly TeamPlan[],
  capabilities?: Capabilities,
): { name: string; predicted: number; unseen: string[] }[] {
  const known = new Set(predictor.features.map(({ column }) => columnKey(column)));
  const isUnseen = (role: { name: string }) => roleColumns([role]).every(([column]) => !known.has(columnKey(column)));
  const scored = teams.map((team) => ({
    name: team.name,
    predicted: predictColumns(predictor, columnsOf(team, capabilities), false),
    unseen: team.agents.filter(isUnseen).map(({ name }) => name),
  }));
  return scored.sort((a, b) => b.predicted - a.predicted);
}
