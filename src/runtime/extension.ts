import { isObject } from '../json.ts';

/** The key of an extension's method. It is the same in every copy of the package. */
export const EXTEND = Symbol.for('heddle.extend');

/** A team or a tool in a config that needs the runtime itself, as to run streams of its own kind. A config only holds it. */
export interface Extension<Runtime = never> {
  /** Called before work starts. What it returns is closed before the store is. */
  readonly [EXTEND]: (runtime: Runtime) => { close(): Promise<void> };
}

/** Whether a value of a config extends the runtime. */
export function isExtension<Runtime = never>(value: unknown): value is Extension<Runtime> {
  return isObject(value) && EXTEND in value;
}
