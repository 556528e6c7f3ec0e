import type { Json, JsonObject } from '../json.ts';
import type { Choice } from '../values/field.ts';

/** Something that a stream needs from a person on a team. */
export interface ExpertRequest {
  readonly id: string;
  /** An approval is a question of type `yes/no`. */
  readonly kind: 'question' | 'approval' | 'hand-off';
  readonly team: string;
  readonly question: string;
  /** The type of the answer, as in workflows. */
  readonly type: string;
  readonly choices?: readonly Choice[];
  /** What has happened so far, in a few lines. */
  readonly summary: string;
  /** The workflow, whether the customer was verified, their answers, and the calls made. */
  readonly context: JsonObject;
  /** ISO 8601. No answer is taken from then on. */
  readonly deadline?: string;
}

/** Where a request stands. Only an open one can change. */
export type RequestStatus = 'open' | 'answered' | 'declined' | 'expired' | 'withdrawn';

/** A request as the inbox holds it. */
export interface InboxItem extends ExpertRequest {
  readonly conversationId: string;
  readonly status: RequestStatus;
  /** ISO 8601. */
  readonly createdAt: string;
  readonly claimedBy?: string;
  readonly answer?: Json;
  /** Who answered or declined. */
  readonly answeredBy?: string;
}
