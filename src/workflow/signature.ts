import { isList, isObject, type JsonObject } from '../json.ts';

/** What calling a tool does: reads facts that rarely change, reads live, or changes something. */
export type ToolEffect = 'lookup' | 'read' | 'write';

/** An argument that is the customer's only if it stands at `path` in the result of the tool `source`. */
export interface Owned {
  readonly argument: string;
  readonly source: string;
  readonly path: readonly string[];
}

/** What checking, personalizing and conversations know of a tool. The schemas are JSON Schema. */
export interface ToolSignature {
  readonly description: string;
  readonly effect: ToolEffect;
  readonly idempotent?: boolean;
  /** The argument that is the customer, or `false` if it has none. Absent when that cannot be told. */
  readonly customer?: string | false;
  readonly owned?: Owned;
  /** A verified customer may be told of its results, or of these fields of them. */
  readonly tell?: true | readonly string[];
  /** A model may make this write without the customer's confirmation. */
  readonly confirm?: false;
  readonly input?: JsonObject;
  readonly output?: JsonObject;
}

/** Tool signatures by name. */
export type Signatures = Readonly<Record<string, ToolSignature>>;

/** The names of the arguments that a schema lists. */
export function declaredArguments(input: JsonObject | undefined): string[] {
  return isObject(input?.properties) ? Object.keys(input.properties) : [];
}

/** The arguments that a call has to give, beside the customer. */
export function neededArguments({ input, customer }: Pick<ToolSignature, 'input' | 'customer'>): string[] {
  const required = isList(input?.required) ? input.required : [];
  return required.map(String).filter((name) => name !== customer);
}
