import { z } from 'zod';
import { Paging, pageOf } from './schemas.ts';

const measure = z.number().optional();

/** What narrows the list of runs. */
export const RunsQuery = Paging.extend({
  search: z.string().optional().describe('Text in the id or the first words'),
  status: z.string().optional(),
});

/** A conversation, a team chat or a recorded run, in a list. */
export const RunInfo = z.object({
  id: z.string(),
  kind: z.string(),
  status: z.string(),
  title: z.string().optional(),
  configuration: z.string().optional(),
  updatedAt: z.string().describe('ISO 8601'),
});
export type RunInfo = z.infer<typeof RunInfo>;

/** Runs, newest first. */
export const RunPage = pageOf(RunInfo);

const Agent = z.object({
  name: z.string(),
  model: z.string().optional(),
  personal: measure,
  collective: measure,
  pagerank: z.number(),
  capability: measure,
  selfSimilarity: measure,
  crossSimilarity: measure,
  messages: z.number(),
  tokens: z.number(),
});

const Edge = z.object({
  from: z.string(),
  to: z.string(),
  messages: z.number(),
  tokens: z.number(),
  weight: z.number(),
});

const Edit = z.object({
  agent: z.string(),
  verdict: z.enum(['edit', 'block', 'failed']),
  by: z.string(),
  request: z.string(),
  before: z.string(),
  after: z.string().optional(),
  reason: z.string().optional(),
});

/** A run with its indicators, and both versions of each reply that guards changed. An unknown measure is left out. */
export const RunDetail = RunInfo.extend({
  indicators: z.object({
    outcome: measure,
    agents: z.array(Agent).readonly(),
    graph: z.object({ nodes: z.array(z.string()).readonly(), edges: z.array(Edge).readonly() }),
    attributes: z.record(z.string(), z.number()),
    heterogeneity: z.number(),
    activity: z.record(z.string(), z.number()),
  }),
  edits: z.array(Edit).readonly(),
});
export type RunDetail = z.infer<typeof RunDetail>;

/** The latest prediction for a run, and its outcome once it has one. */
export const RunScore = z.object({
  run: z.string(),
  title: z.string().optional(),
  predicted: z.number(),
  steps: z.number().describe('How far the run had come when it was scored'),
  atRisk: z.boolean(),
  inProgress: z.boolean(),
  actual: measure,
});
export type RunScore = z.infer<typeof RunScore>;

/** The runs that a watcher has scored. */
export const ScorePage = pageOf(RunScore);
