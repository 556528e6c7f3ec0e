import { createHash } from 'node:crypto';
import { isList, isObject, type Json, type JsonObject } from '../../json.ts';

/** Something that a conversion could not carry over as it is. */
export interface Loss {
  /** The step's line, or the node's title and type. */
  readonly place: string;
  readonly message: string;
}

/** The marks of nodes that stand for no step: the starts of the two special sections, and an end that is implied. */
export const MARKS = { onFailure: '## On failure', finally: '## Finally', implied: '(The workflow ends)' } as const;

/** The keys that say what a node does. Dify adds others, and reorders all, whenever it saves. */
const DECISIVE = new Set([
  'code',
  'answer',
  'url',
  'method',
  'value',
  'text',
  'comparison_operator',
  'case_id',
  'value_selector',
  'variable_selector',
  'iterator_selector',
]);

function leavesOf(value: Json, counts: boolean): string[] {
  if (isList(value)) return value.flatMap((item) => leavesOf(item, counts));
  if (!isObject(value)) return counts && value !== '' && value !== null ? [String(value)] : [];
  return Object.keys(value)
    .sort()
    .flatMap((key) => leavesOf(value[key] ?? null, DECISIVE.has(key)));
}

const fingerprintOf = (data: JsonObject) =>
  createHash('sha256')
    .update(JSON.stringify(leavesOf(data, false)))
    .digest('hex')
    .slice(0, 8);

/** A node whose description holds the step that it came from, with a fingerprint of what the node does. */
export function marked(data: JsonObject, lines: readonly string[]): JsonObject {
  return { ...data, desc: [...lines, `#heddle ${fingerprintOf(data)}`].join('\n') };
}

/** The lines that an exported node came from. `undefined` for any other node, and for one that has been edited since. */
export function linesIn(data: JsonObject): string[] | undefined {
  const lines = typeof data.desc === 'string' ? data.desc.trimEnd().split('\n') : [];
  return lines.pop() === `#heddle ${fingerprintOf(data)}` ? lines : undefined;
}
