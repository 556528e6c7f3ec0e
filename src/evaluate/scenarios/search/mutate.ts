import { isList, isObject, type Json, own } from '../../../json.ts';
import type { Random } from '../../../monitor/random.ts';
import { validatorOf } from '../../../tools/schema.ts';
import { type Expression, variablesOf } from '../../../workflow/expression.ts';
import { askedOf, expressionsOf, stepsOf } from '../../../workflow/walk.ts';
import { candidatesFor, operandsOf } from './candidates.ts';
import { type Edit, edited, editsFor, type World } from './plan.ts';
import { schemaAt } from './samples.ts';
import type { Visit } from './shadow.ts';
import { answerName, type Slot, valueAt, withValueAt } from './slots.ts';
import type { Walk } from './walk.ts';

const LEAVING = ['I want to talk to a person', 'Never mind, cancel that'];

/** One of the items, the first ones more often. */
export function favouring<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() ** 2 * items.length)];
}

/** One of the items. */
export function anyOf<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() * items.length)];
}

/** The whole value that a slot is part of, as this run had it. `undefined` when the run never used it. */
function wholeOf(world: World, { plan, replies, given, scenario }: Walk, { kind, name }: Slot): Json | undefined {
  if (kind === 'customer') return scenario.customerId ?? null;
  if (kind === 'input') return scenario.inputs && own(scenario.inputs, name);
  if (kind === 'answer') return given.findLast(([each]) => each === name)?.[1];
  return replies.some(([tool]) => tool === name)
    ? edited(world.sample('result', name), editsFor(plan, 'result', name))
    : undefined;
}

/** Whether a tool could return this, by its schema. A schema that the ordinary result already misses is not held against it. */
function isPossible(world: World, { kind, name }: Slot, before: Json, after: Json): boolean {
  const schema = kind === 'result' ? own(world.project.signatures, name)?.output : undefined;
  if (!schema) return true;
  // Workflows cannot tell a null field from an absent one.
  const bare = (value: Json): Json =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, bare(item)]])))
      : isList(value)
        ? value.map(bare)
        : value;
  const passes = (value: Json) => [value, bare(value)].some((each) => !('problem' in validatorOf(schema)(each)));
  return passes(after) || !passes(before);
}

function editsOfValues(world: World, walk: Walk, { workflow, scope }: Visit, { node }: Expression): Edit[][] {
  const parts = world.tracer.unfold(node, { workflow });
  const operands = operandsOf(
    parts.map((part) => part.node),
    scope,
  );
  if (parts.some((part) => part.node.kind === 'has')) operands.push(null);
  const slots = new Map(
    parts.flatMap((part) => world.tracer.slotsOf(part.node, part.within)).map((slot) => [JSON.stringify(slot), slot]),
  );
  return [...slots.values()].map((slot) => {
    const whole = wholeOf(world, walk, slot);
    if (whole === undefined) return [];
    const schema = schemaAt(
      slot.kind === 'result' ? own(world.project.signatures, slot.name)?.output : undefined,
      slot.path,
    );
    const field = slot.kind === 'answer' ? askedIn(world, slot.name) : undefined;
    const usual = field ? world.answers(field) : [];
    const values = candidatesFor(valueAt(whole, slot.path) ?? null, operands, isList(schema.enum) ? schema.enum : []);
    return [...(slot.path.length === 0 ? usual.filter((value) => value !== whole) : []), ...values]
      .filter((value) => isPossible(world, slot, whole, withValueAt(whole, slot.path, value)))
      .map((value) => ({ ...slot, value }));
  });
}

function askedIn({ project }: World, slot: string): { name: string; type: string } | undefined {
  for (const workflow of project.workflows.filter(({ name }) => slot.startsWith(answerName(name, '')))) {
    const asked = stepsOf(workflow)
      .flatMap(askedOf)
      .find(({ name }) => answerName(workflow.name, name) === slot);
    if (asked?.type.kind === 'named') return { name: asked.name, type: asked.type.name };
  }
  return undefined;
}

/** The codes of failure that a workflow tells apart. */
function errorCodes({ project, tracer }: World, workflow: string): string[] {
  const expressions = stepsOf(project.sources.get(workflow)?.workflow ?? []).flatMap(expressionsOf);
  return expressions
    .filter(({ source }) => source.includes('error.code'))
    .flatMap(({ node }) => tracer.unfold(node, { workflow }))
    .flatMap(({ node }) =>
      node.kind === 'value' ? [node.value].flat().filter((value) => typeof value === 'string') : [],
    );
}

/** The edits that may send a run another way at a step: for each thing that could change, its likeliest values first. */
export function editsAt(world: World, walk: Walk, visit: Visit): Edit[][] {
  const { workflow, step } = visit;
  const control = (kind: Edit['kind'], name: string, values: readonly Json[]) =>
    values.map((value) => ({ kind, name, path: [], value }));
  const through = (expression: Expression | undefined) =>
    expression ? editsOfValues(world, walk, visit, expression) : [];
  const picks = askedOf(step).flatMap(({ name, type, where }) => [
    ...(type.kind === 'named' ? [] : [control('pick', answerName(workflow, name), ['none', 1, 2, 'all', 3])]),
    ...(type.kind === 'list' ? through(type.list) : []),
    ...through(where?.condition),
  ]);
  const edits = (): Edit[][] => {
    switch (step.kind) {
      case 'if':
        return [
          ...step.branches.flatMap(({ condition }) => through(condition)),
          expressionsOf(step).flatMap(variablesOf).includes('outcome') ? control('leave', '', LEAVING) : [],
        ];
      case 'for-each':
        return through(step.list);
      case 'call':
        return [control('failure', step.tool, ['', ...errorCodes(world, workflow)])];
      case 'confirm':
        return [control('consent', `${workflow} ${step.at.line}`, [false])];
      case 'ask': {
        const lacks = askedOf(step).map(({ name }) => control('pick', answerName(workflow, name), ['lacks']));
        return [...picks, ...through(step.until), ...(step.onFailure ? lacks : [])];
      }
      case 'ask-team':
        return [control('expert', answerName(workflow, step.field.name), ['silent', 'declines']), ...picks];
      default:
        return [];
    }
  };
  return edits().filter((each) => each.length > 0);
}
