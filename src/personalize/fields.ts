import { isObject, type Json } from '../json.ts';
import { pathsOf } from '../workflow/expression.ts';
import type { Step, Workflow } from '../workflow/tree.ts';
import { expressionsOf, stepsOf } from '../workflow/walk.ts';
import { proseOf } from './writes.ts';

/** Paths of fields below a value. The empty path is the whole value, and no path at all is none of it. */
export type Paths = readonly (readonly string[])[];

function groupByFirst(paths: Paths): Map<string, (readonly string[])[]> {
  const groups = new Map<string, (readonly string[])[]>();
  for (const path of paths) {
    const first = path[0];
    if (first === undefined) continue;
    const group = groups.get(first) ?? [];
    group.push(path.slice(1));
    groups.set(first, group);
  }
  return groups;
}

const knownPaths = new WeakMap<Step, Paths>();

function pathsIn(step: Step): Paths {
  const paths = knownPaths.get(step) ?? expressionsOf(step).flatMap(pathsOf);
  knownPaths.set(step, paths);
  return paths;
}

/** What some steps read: by their expressions, and by any means. A model that does an open step sees every variable. */
export function readsIn(steps: readonly Step[]): { named: ReadonlySet<string>; paths: (variable: string) => Paths } {
  const paths: (readonly string[])[] = [];
  for (const step of steps) for (const path of pathsIn(step)) paths.push(path);
  const read = groupByFirst(paths);
  const open = steps.some((step) => proseOf(step).length > 0);
  return {
    named: new Set(read.keys()),
    paths: (variable) => (open || variable === 'customer_id' ? [[]] : (read.get(variable) ?? [])),
  };
}

/** The fields of a variable that a workflow reads, without the variable's own name. */
export function pathsRead(workflow: Workflow, variable: string): Paths {
  return readsIn(stepsOf(workflow)).paths(variable);
}

/** A function that cuts values down to these paths. It does the work that depends only on the paths once. */
export function projector(paths: Paths): (value: Json) => Json {
  if (paths.length === 0) return () => null;
  if (paths.some((path) => path.length === 0)) return (value) => value;
  const fields = new Map([...groupByFirst(paths)].map(([name, rest]) => [name, projector(rest)]));
  return (value) => {
    if (!isObject(value)) return value;
    const kept = Object.entries(value).flatMap(([name, item]) => {
      const cut = fields.get(name);
      return cut ? [[name, cut(item)] as const] : [];
    });
    return Object.fromEntries(kept);
  };
}

/** A value with only the fields on these paths, so that reading them gives what it gave before. With no path, null. */
export function project(value: Json, paths: Paths): Json {
  return projector(paths)(value);
}
