import type { JsonObject } from '../json.ts';

/** What calling a tool does: reads facts that rarely change, reads live, or changes something. */
export type ToolEffect = 'lookup' | 'read' | 'write';

/** What checking, personalizing and conversations know of a tool. The schemas are JSON Schema. */
export interface ToolSignature {
  readonly description: string;
  readonly effect: ToolEffect;
  readonly idempotent?: boolean;
  /** The argument that is the customer, or `false` if it has none. Absent when that cannot be told. */
  readonly customer?: string | false;
  /** A model may make this write without the customer's confirmation. */
  readonly confirm?: false;
  readonly input?: JsonObject;
  readonly output?: JsonObject;
}

/** Tool signatures by name. */
export type Signatures = Readonly<Record<string, ToolSignature>>;
