import { createContext, Script } from 'node:vm';

let sandbox: { readonly context: object; readonly script: Script } | undefined;

/**
 * The text without any match of the pattern; a string matches itself, in any letter case. Throws after `timeoutMs`:
 * only `node:vm` can stop an expression that backtracks for ever.
 */
export function redactPattern(text: string, pattern: RegExp | string, replacement: string, timeoutMs: number): string {
  const everywhere =
    typeof pattern === 'string'
      ? new RegExp(pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu')
      : new RegExp(pattern.source, `${pattern.flags.replace(/[gy]/g, '')}g`);
  sandbox ??= { context: createContext(), script: new Script('search()') };
  const search = () => text.replace(everywhere, (match) => (match === '' ? '' : replacement));
  try {
    return sandbox.script.runInContext(Object.assign(sandbox.context, { search }), { timeout: Math.ceil(timeoutMs) });
  } finally {
    Object.assign(sandbox.context, { search: undefined });
  }
}
