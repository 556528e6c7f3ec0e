import { z } from 'zod';
import { ExplanationSchema } from '../monitor/explain/explanation.ts';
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
  fallback: z.string().optional().describe('What was delivered in place of a reply that was stopped'),
  reason: z.string().optional(),
});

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

const Step = z.object({
  number: z.number(),
  agent: z.string(),
  text: z.string().describe("An output's words, or a call's result. The middle of a very long one is left out"),
  call: z.object({ tool: z.string(), args: z.string(), failed: z.boolean() }).optional(),
  uses: z.array(z.number()).readonly().describe('The steps of other agents that it had just read'),
  told: z.array(z.string()).readonly().describe('What it had just been told by no recorded step'),
  errors: z.array(z.string()).readonly(),
});

/** What a model may be told of a run that it is to explain. */
export const ExplainRequest = z.strictObject({
  expected: z.string().min(1).optional().describe('The right answer or result'),
});

/** The agent and the step that decided a failure. It is left out if none was found. */
export const Explained = z.object({ explanation: ExplanationSchema.optional() });
export type Explained = z.infer<typeof Explained>;

/** A run with its indicators, and both versions of each reply that guards changed. An unknown measure is left out. */
export const RunDetail = RunInfo.extend({
  indicators: z.object({
    outcome: measure,
    agents: z.array(Agent).readonly(),
    graph: z.object({
      nodes: z.array(z.string()).readonly(),
      edges: z.array(Edge).readonly(),
      untraced: z
        .array(z.object({ to: z.string(), messages: z.number() }))
        .readonly()
        .describe('Messages whose sender could not be told'),
    }),
    attributes: z.record(z.string(), z.number()),
    heterogeneity: z.number(),
    activity: z.record(z.string(), z.number()),
  }),
  edits: z.array(Edit).readonly(),
  steps: z.array(Step).readonly(),
  score: RunScore.optional(),
  explanation: ExplanationSchema.optional(),
  hasJudge: z.boolean().describe('Whether the project has a model that can explain the run'),
});
export type RunDetail = z.infer<typeof RunDetail>;

/** The runs that a watcher has scored. */
export const ScorePage = pageOf(RunScore);
