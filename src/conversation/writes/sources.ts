import { own } from '../../json.ts';
import { type Expression, variablesOf } from '../../workflow/expression.ts';
import type { Step } from '../../workflow/tree.ts';
import { expressionsOf } from '../../workflow/walk.ts';
import type { Frame, Sources, Task } from '../task.ts';

const NONE: Sources = [];

/** All of these sources, each once. */
export function union(...lists: readonly (Sources | undefined)[]): Sources {
  let all = NONE;
  for (const list of lists) {
    if (all.length === 0) all = list ?? NONE;
    else for (const serial of list ?? NONE) if (!all.includes(serial)) all = [...all, serial];
  }
  return all;
}

const reads = new WeakMap<Step | Expression, readonly string[]>();

/** The variables that a step itself, or an expression, reads. */
export function variablesRead(reader: Step | Expression): readonly string[] {
  const known = reads.get(reader);
  if (known) return known;
  const names = 'node' in reader ? variablesOf(reader) : [...new Set(expressionsOf(reader).flatMap(variablesOf))];
  reads.set(reader, names);
  return names;
}

/** Where the values of these variables came from. */
export function sourcesOf(frame: Frame, names: readonly string[]): Sources {
  return union(...names.map((name) => own(frame.sources, name)));
}

/** What chose the way to the task's next step. `Finally` runs whichever way was taken before it. */
export function testedBy({ frames }: Task): Sources {
  const from = frames.findLastIndex(({ section }) => section === 'finally');
  return union(...frames.slice(Math.max(0, from)).map(({ tested }) => tested));
}
