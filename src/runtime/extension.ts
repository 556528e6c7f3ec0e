import { isObject } from '../json.ts';
import type { Runtime } from './runtime.ts';

/** The key of an extension's method. It is the same in every copy of the package. */
export const EXTEND = Symbol.for('heddle.extend');

const RUNTIME = Symbol.for('heddle.runtime');

/** A team or a tool in a config that needs the runtime itself, as to run streams of its own kind. */
export interface Extension {
  /** Called before work starts. What it returns is closed before the store is. */
  readonly [EXTEND]: (runtime: Runtime) => { close(): Promise<void> };
}

/** Whether a value of a config extends the runtime. */
export function isExtension(value: unknown): value is Extension {
  return isObject(value) && EXTEND in value;
}

/** A call's context, with the runtime in it for a tool that is an extension. */
export function withRuntime<Context extends object>(context: Context, runtime: Runtime): Context {
  return { ...context, [RUNTIME]: runtime };
}

/** The runtime that makes a call. */
export function runtimeIn(context: object): Runtime | undefined {
  return Reflect.get(context, RUNTIME);
}
