export { exportDify } from './dify/export.ts';
export { importDify } from './dify/import.ts';
export type { Loss } from './dify/mark.ts';
export { type Learned, type LearnedWorkflow, type LearnOptions, learnWorkflows } from './learn.ts';
export { type ImportedProse, importProse, type ProseOptions } from './prose/import.ts';
export type { Run } from './run.ts';
export { readTranscripts } from './transcripts/read.ts';
