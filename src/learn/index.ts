export { type Learned, type LearnedWorkflow, type LearnOptions, learnWorkflows } from './learn.ts';
export { acceptProposal, getProposal, listProposals, type Proposal, rejectProposal } from './proposals.ts';
export type { Run } from './run.ts';
export { readTranscripts } from './transcripts/read.ts';
