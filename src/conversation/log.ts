import type { Json } from '../json.ts';

/** The envelope of every event in the log, whether from a conversation, a team or another framework's agents. */
export interface LogEvent<Type extends string = string, Data = Json> {
  readonly stream: string;
  /** The stream that opened this one. */
  readonly parent?: string;
  /** Counts from 1 within the stream, with no gaps. */
  readonly sequence: number;
  /** ISO 8601. */
  readonly time: string;
  readonly from: string;
  readonly to?: string;
  readonly type: Type;
  /** The version of this type's `data`. */
  readonly version: number;
  readonly data: Data;
}
