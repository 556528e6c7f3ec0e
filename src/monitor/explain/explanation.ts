import { z } from 'zod';

/** The shape of an explanation, checked when a kept one is read. */
export const ExplanationSchema = z.object({
  /** `log`, or the name of the model that judged. */
  by: z.string(),
  agent: z.string(),
  /** Missing when the run failed before its first step. */
  step: z.number().optional(),
  /** What failed, such as an error, is no step itself and came after that one. */
  after: z.boolean().optional(),
  reason: z.string(),
  /** In a conversation, the step of the workflow. */
  place: z.object({ workflow: z.string(), line: z.number() }).optional(),
  /** The way back from the outcome to the step. */
  trail: z.array(z.object({ step: z.number(), finding: z.string() })).readonly(),
});

/** Which agent and which step decided that a run failed, and why. */
export type Explanation = Readonly<z.infer<typeof ExplanationSchema>>;

/** What `by` is when no model took part. */
export const BY_LOG = 'log';
