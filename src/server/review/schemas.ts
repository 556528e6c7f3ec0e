import { z } from 'zod';
import { Period, PeriodQuery, upToDate } from '../overview/schemas.ts';

/** Requests that nothing fitted, answers not understood, guesses that were corrected, and questions with no answer. */
export const TROUBLES = ['unrouted', 'unclear', 'corrected', 'unanswered'] as const;

const group = { kind: z.enum(TROUBLES), label: z.string().describe('What the messages of the group share') };
const message = z.object({ conversation: z.string(), text: z.string() });

/** What narrows the review. */
export const ReviewQuery = PeriodQuery.extend({ kind: group.kind.optional() });

/** Messages that went wrong in the same way. */
export const ReviewGroup = z.object({ ...group, count: z.number(), latest: z.string() });
export type ReviewGroup = z.infer<typeof ReviewGroup>;

/** The largest groups of a period, largest first. */
export const Review = z.object({ period: Period, upToDate, groups: z.array(ReviewGroup) });
export type Review = z.infer<typeof Review>;

/** Names one group. */
export const GroupQuery = PeriodQuery.extend(group);

/** The latest messages of a group. */
export const GroupDetail = z.object({
  messages: z.array(message),
  wording: z.string().describe("One of them without the customer's details, for an example or a question"),
});
export type GroupDetail = z.infer<typeof GroupDetail>;

const wording = z.string().min(1).max(400).describe("Customers' details are removed from it");

/** What to propose for a group: an example for `workflow`, or an `answer`. */
export const Remedy = z.union([
  z.strictObject({ ...group, wording, workflow: z.string() }),
  z.strictObject({ ...group, wording, answer: z.string().trim().min(1).max(4000) }),
]);

const way = z.string().nullable().describe("A workflow, or an answer's heading. Null is none");

/** A proposal, and the recorded messages that would go differently with it. */
export const Proposed = z.object({
  proposal: z.string().describe('Its id, for `/v1/proposals`'),
  compared: z.number().describe('How many recorded messages were tried'),
  changes: z.array(message.extend({ before: way, after: way })),
});
export type Proposed = z.infer<typeof Proposed>;
