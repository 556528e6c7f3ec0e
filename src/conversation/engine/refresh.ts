import { isList, isObject, type Json, own, sameJson } from '../../json.ts';
import { type Paths, project, readsIn } from '../../personalize/fields.ts';
import { stepsFrom } from '../../workflow/flow.ts';
import type { Step, Workflow } from '../../workflow/tree.ts';
import { askedOf, stepsOf } from '../../workflow/walk.ts';
import { type Draft, nodeAt } from '../draft.ts';
import { type Fact, frameOf, type Task } from '../task.ts';
import { variablesRead } from '../writes/sources.ts';

// After a write, a question shows what the look-ups give now. But a later step may mean the old result, as in "Your balance
// was {balance}" or `credit(balance)`. Where one reads a value that has changed, the variable is left as it is.

const asks = ({ kind }: Step) => kind === 'ask' || kind === 'confirm' || kind === 'ask-team';

const reliesOnOld = ({ kind }: Step) => kind === 'call' || kind === 'set' || kind === 'say' || kind === 'stop';

const shown = new WeakMap<Step, readonly string[]>();

/** The variables that a step is about to put before somebody. One that a `Set` has put aside counts only as options. */
function shownBy(workflow: Workflow, step: Step): readonly string[] {
  const known = shown.get(step);
  if (known) return known;
  const offered = askedOf(step).flatMap(({ type }) => (type.kind === 'list' ? variablesRead(type.list) : []));
  const isKept = (name: string) => stepsOf(workflow).some((each) => each.kind === 'set' && each.name === name);
  const names = asks(step) ? variablesRead(step).filter((name) => offered.includes(name) || !isKept(name)) : [];
  shown.set(step, names);
  return names;
}

/** The same element in a newer list: by its `id`, or else by its first field. */
function counterpart(item: Json, list: readonly Json[]): Json | undefined {
  if (!isObject(item)) return undefined;
  const key = Object.hasOwn(item, 'id') ? 'id' : (Object.keys(item)[0] ?? '');
  const [only, another] = list.filter((each) => isObject(each) && sameJson(own(each, key) ?? null, item[key] ?? null));
  return another ? undefined : only;
}

/** What has become of a value that was part of an old result. */
function follow(value: Json, old: Json, fresh: Json | undefined): Json | undefined {
  if (fresh === undefined || sameJson(value, old)) return fresh;
  const pairs: [Json, Json | undefined][] = isList(old)
    ? old.map((item) => [item, isList(fresh) ? counterpart(item, fresh) : undefined])
    : isObject(old) && isObject(fresh)
      ? Object.entries(old).map(([key, part]) => [part, own(fresh, key)])
      : [];
  for (const [part, now] of pairs) {
    const found = typeof part === 'object' && part !== null ? follow(value, part, now) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

function refreshed(value: Json, old: Json, fresh: Json): Json {
  // A list that a workflow has filtered is no part of the result, but its elements are.
  return follow(value, old, fresh) ?? (isList(value) ? value.map((item) => follow(item, old, fresh) ?? item) : value);
}

/** Whether two facts are readings of one thing. */
export function sameCall(a: Pick<Fact, 'tool' | 'args'>, b: Pick<Fact, 'tool' | 'args'>): boolean {
  return a.tool === b.tool && sameJson(a.args, b.args);
}

type Reads = ReturnType<typeof readsIn>;

const later = new WeakMap<Step, { readonly relied: Reads; readonly tested: Reads; readonly shown: Reads }>();

/** The parts of a variable that later steps rely on, or nothing if those are all that the step in front shows. */
function reliedOn(workflow: Workflow, step: Step, name: string, value: Json): Paths | undefined {
  const steps = (which: (each: Step) => boolean) => readsIn(stepsFrom(workflow, step.at.line).filter(which));
  const reads = later.get(step) ?? {
    relied: steps(reliesOnOld),
    tested: steps(({ kind }) => kind === 'if'),
    shown: readsIn([step]),
  };
  later.set(step, reads);
  // An `If` on a text, such as a kind of payment, picks a part of the procedure. One on a figure wants today's.
  const isText = (path: readonly string[]) =>
    typeof path.reduce<Json | undefined>((part, key) => (isObject(part) ? own(part, key) : undefined), value) ===
    'string';
  const paths = [...reads.relied.paths(name), ...reads.tested.paths(name).filter(isText)];
  const isRelied = (path: readonly string[]) => paths.some((each) => each.every((part, at) => part === path[at]));
  return reads.shown.paths(name).every(isRelied) ? undefined : paths;
}

/** Brings what the next step shows up to date with the task's writes. Returns a fact that has to be read again first. */
export function refreshShown({ context }: Draft, task: Task): Fact | undefined {
  const frame = frameOf(task);
  const { lastWrite } = task;
  if (lastWrite === undefined || frame.line <= 0 || task.facts.length === 0) return undefined;
  const workflow = context.workflows.pinned(frame.hash);
  const { step } = nodeAt(context, frame);
  for (const name of shownBy(workflow, step)) {
    for (const old of task.facts) {
      const sources = own(frame.sources, name) ?? [];
      if (old.serial > lastWrite || !sources.includes(old.serial) || own(context.tools, old.tool)?.effect !== 'lookup')
        continue;
      const value = own(frame.variables, name) ?? null;
      const paths = reliedOn(workflow, step, name, value);
      const isPart = (part: Json) => follow(part, old.result, old.result) !== undefined;
      if (!paths || (!isPart(value) && !(isList(value) && value.some(isPart)))) continue;
      const fresh = task.facts.find((fact) => fact.serial > lastWrite && sameCall(fact, old));
      if (!fresh) return old;
      const now = refreshed(value, old.result, fresh.result);
      if (!sameJson(project(value, paths), project(now, paths))) continue;
      frame.variables = { ...frame.variables, [name]: now };
      frame.sources = { ...frame.sources, [name]: sources.map((each) => (each === old.serial ? fresh.serial : each)) };
    }
  }
  return undefined;
}
