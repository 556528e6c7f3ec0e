export { type EvaluateOptions, evaluateProject } from './experiments/evaluate.ts';
export type { Profile } from './experiments/profile.ts';
export type { Report } from './report/summary.ts';
export type { Coverage, WorkflowBranch } from './scenarios/coverage.ts';
export type { ScenarioOptions, ScenarioReport, ScenarioResult } from './scenarios/suite.ts';
export { testProject } from './scenarios/suite.ts';
