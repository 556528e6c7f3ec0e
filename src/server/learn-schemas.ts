import { z } from 'zod';
import { Diagnostic, Paging, pageOf, WorkflowDetail } from './schemas.ts';

const status = z.enum(['open', 'accepted', 'rejected']);

/** What narrows the list of proposals. */
export const ProposalsQuery = Paging.extend({ status: status.default('open') });

/** A drafted workflow or a proposed change, in a list. */
export const ProposalInfo = z.object({
  id: z.string(),
  kind: z.enum(['draft', 'change', 'answer']),
  workflow: z.string().describe('Its name; for an answer, the question'),
  file: z.string().describe("Relative to the project's folder"),
  status,
  summary: z.string(),
  reproduced: z
    .object({ before: z.number(), after: z.number(), of: z.number() })
    .describe('How many conversations the workflow reproduces without the proposal and with it'),
  createdAt: z.string().describe('ISO 8601'),
  decidedBy: z.string().optional(),
});
export type ProposalInfo = z.infer<typeof ProposalInfo>;

/** Proposals, newest first. */
export const ProposalPage = pageOf(ProposalInfo);

/** A proposal with the whole new text, its unified diff and its evidence. */
export const ProposalDetail = ProposalInfo.extend({
  text: z.string(),
  diff: z.string(),
  graph: WorkflowDetail.shape.graph.optional(),
  evidence: z.array(z.object({ place: z.string(), note: z.string() })).readonly(),
  leftOut: z.array(z.string()).readonly().describe('What the runs of a draft hold, and it does not'),
  diagnostics: z.array(Diagnostic).readonly().describe('What `check` finds in the new text'),
});
export type ProposalDetail = z.infer<typeof ProposalDetail>;
