import { isList, isObject, type Json, own } from '../../../json.ts';
import { type Node, partsOf } from '../../../workflow/expression/node.ts';
import type { Workflow } from '../../../workflow/tree.ts';
import { askedOf, stepsOf } from '../../../workflow/walk.ts';

/** Field names and list positions. */
export type Keys = readonly (string | number)[];

/** A value that a scenario is free to choose: a part of a tool's result, of an answer, or of the start. */
export interface Slot {
  readonly kind: 'result' | 'answer' | 'input' | 'customer';
  /** The tool, the input, or the workflow and variable of the answer. */
  readonly name: string;
  readonly path: Keys;
}

/** Where an expression stands, with what its `map` and `filter` variables stand for. */
export interface Within {
  readonly workflow: string;
  readonly locals?: ReadonlyMap<string, readonly Slot[]>;
  readonly visiting?: ReadonlySet<string>;
}

/** Traces expressions back to the slots that they read. */
export interface Tracer {
  /** The slots whose value the node has, unchanged. */
  slotsOf(node: Node, within: Within): Slot[];
  /** The node and all that it is computed from, through `Set` and `Run` too. */
  unfold(node: Node, within: Within): { readonly node: Node; readonly within: Within }[];
}

type Origin = Slot | { readonly node: Node; readonly workflow: string; readonly element?: boolean };

/** The name of an answer's slot. */
export const answerName = (workflow: string, variable: string) => `${workflow} ${variable}`;

/** The part of a value at a path. */
export function valueAt(value: Json | undefined, path: Keys): Json | undefined {
  return path.reduce<Json | undefined>(
    (part, key) => (isList(part) ? part[Number(key)] : isObject(part) ? own(part, String(key)) : undefined),
    value,
  );
}

/** A copy with another value at a path. */
export function withValueAt(whole: Json | undefined, [key, ...rest]: Keys, value: Json): Json {
  if (key === undefined) return value;
  const part = withValueAt(valueAt(whole, [key]), rest, value);
  if (typeof key === 'string') return { ...(isObject(whole) ? whole : {}), [key]: part };
  const list = isList(whole) ? whole : [];
  return Array.from({ length: Math.max(list.length, key + 1) }, (_, at) =>
    at < list.length && at !== key ? (list[at] ?? null) : part,
  );
}

function originsIn(workflows: readonly Workflow[]): Map<string, Origin[]> {
  const origins = new Map<string, Origin[]>();
  const add = (workflow: string, variable: string, origin: Origin) => {
    const key = answerName(workflow, variable);
    origins.set(key, [...(origins.get(key) ?? []), origin]);
  };
  const named = new Map(workflows.map((workflow) => [workflow.name, workflow]));
  for (const each of workflows) {
    const { name: workflow } = each;
    add(workflow, 'customer_id', { kind: 'customer', name: '', path: [] });
    for (const name of each.inputs) add(workflow, name, { kind: 'input', name, path: [] });
    for (const step of stepsOf(each)) {
      for (const { name, type } of askedOf(step)) {
        add(workflow, name, { kind: 'answer', name: answerName(workflow, name), path: [] });
        if (type.kind === 'list') add(workflow, name, { node: type.list.node, workflow, element: !type.many });
      }
      if (step.kind === 'set') add(workflow, step.name, { node: step.value.node, workflow });
      else if (step.kind === 'for-each') add(workflow, step.name, { node: step.list.node, workflow, element: true });
      else if (step.kind === 'call' && step.as) add(workflow, step.as, { kind: 'result', name: step.tool, path: [] });
      else if (step.kind === 'run') {
        for (const { name, value } of step.args) add(step.workflow, name, { node: value.node, workflow });
        for (const last of stepsOf(named.get(step.workflow) ?? []))
          if (last.kind === 'stop' && last.value && step.as)
            add(workflow, step.as, { node: last.value.node, workflow: step.workflow });
      }
    }
  }
  return origins;
}

const deeper = (slots: readonly Slot[], key: string | number) =>
  slots.map((slot) => ({ ...slot, path: [...slot.path, key] }));

/** A variable that is set from other variables is followed this far. */
const MAX_DEPTH = 8;

/** The tracer of a project's workflows. */
export function createTracer(workflows: readonly Workflow[]): Tracer {
  const origins = originsIn(workflows);

  function follow<T>(name: string, within: Within, each: (origin: Origin, visiting: ReadonlySet<string>) => T[]): T[] {
    const key = answerName(within.workflow, name);
    if (within.visiting?.has(key) || (within.visiting?.size ?? 0) >= MAX_DEPTH) return [];
    const visiting = new Set(within.visiting).add(key);
    return (origins.get(key) ?? []).flatMap((origin) => each(origin, visiting));
  }

  function slotsOf(node: Node, within: Within): Slot[] {
    switch (node.kind) {
      case 'variable':
        return (
          within.locals?.get(node.name)?.slice() ??
          follow(node.name, within, (origin, visiting) => {
            if ('kind' in origin) return [origin];
            const slots = slotsOf(origin.node, { workflow: origin.workflow, visiting });
            return origin.element ? deeper(slots, 0) : slots;
          })
        );
      case 'local':
        return [...(within.locals?.get(node.name) ?? [])];
      case 'field':
      case 'has':
        return deeper(slotsOf(node.of, within), node.name);
      case 'index': {
        const key = node.index.kind === 'value' ? node.index.value : 0;
        return deeper(slotsOf(node.of, within), typeof key === 'string' ? key : Math.min(Number(key), 20));
      }
      case 'choice':
        return [...slotsOf(node.yes, within), ...slotsOf(node.no, within)];
      case 'each':
        return node.name === 'filter' || node.name === 'sortBy' ? slotsOf(node.of, within) : [];
      default:
        return [];
    }
  }

  function unfold(node: Node, within: Within): ReturnType<Tracer['unfold']> {
    const here = { node, within };
    if (node.kind === 'variable') {
      const behind = follow(node.name, within, (origin, visiting) =>
        'kind' in origin ? [] : unfold(origin.node, { workflow: origin.workflow, visiting }),
      );
      return [here, ...behind];
    }
    if (node.kind !== 'each') return [here, ...partsOf(node).flatMap((part) => unfold(part, within))];
    const locals = new Map(within.locals).set(node.local, deeper(slotsOf(node.of, within), 0));
    return [here, ...unfold(node.of, within), ...unfold(node.body, { ...within, locals })];
  }

  return { slotsOf, unfold };
}
