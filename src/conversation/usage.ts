/** The record of one request to a model, whether or not it was answered. */
export type ModelUsage = {
  readonly role: string;
  readonly model: string;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly ms: number;
  /** Served from the disk cache. */
  readonly cached?: boolean;
  readonly error?: string;
};
