import { secrecyOf } from '../../../conversation/dialogue/secrecy.ts';
import { nodeAt } from '../../../conversation/draft.ts';
import type { ConversationEvent } from '../../../conversation/events.ts';
import type { Input } from '../../../conversation/inputs.ts';
import { frontTask, initialState, openQuestion, type State } from '../../../conversation/state.ts';
import { step } from '../../../conversation/step.ts';
import type { Task } from '../../../conversation/task.ts';
import { isList, type Json, own, sameJson } from '../../../json.ts';
import { createTagger } from '../../../runtime/sealing.ts';
import { secretKindOf } from '../../../secrets/fields.ts';
import { handleFor } from '../../../secrets/handles.ts';
import { expectingFor, maskMessage } from '../../../secrets/message.ts';
import { withStandIns } from '../../../secrets/stand-ins.ts';
import { performCall } from '../../../tools/perform.ts';
import { showDuration } from '../../../values/duration.ts';
import type { Field } from '../../../values/field.ts';
import type { Workflow } from '../../../workflow/tree.ts';
import { askedOf } from '../../../workflow/walk.ts';
import type { Scenario, ToolReply, Turn } from '../scenario.ts';
import { replying } from '../script.ts';
import { typed } from './answers.ts';
import { candidatesFor, distinct, operandsOf } from './candidates.ts';
import { edited, editsFor, type Plan, type World } from './plan.ts';
import { schemaAt } from './samples.ts';
import { answerName, valueAt } from './slots.ts';

const MAX_TURNS = 200;
const MAX_ATTEMPTS = 40;

/** A conversation as far as it has come. It is never changed, so an answer can be tried and taken back. */
interface Position {
  readonly state: State;
  readonly now: number;
  readonly events: readonly ConversationEvent[];
  readonly turns: readonly Turn[];
  readonly replies: readonly (readonly [string, ToolReply])[];
  /** The answers so far, by the name of their slot. */
  readonly given: readonly (readonly [string, Json])[];
  /** Why it cannot go on. */
  readonly stuck?: string;
}

/** A run of the engine under a plan, as a scenario that expects nothing yet. */
export interface Walk extends Pick<Position, 'events' | 'stuck' | 'replies' | 'given'> {
  readonly plan: Plan;
  readonly scenario: Scenario;
}

const timesIn = (entries: readonly (readonly [string, unknown])[], name: string) =>
  entries.filter(([each]) => each === name).length;

/** Gives the engine an input, and performs its effects until it waits. No real tool and no model is called. */
async function feed(world: World, plan: Plan, from: Position, first: Input): Promise<Position> {
  let { state } = from;
  const [events, replies] = [[...from.events], [...from.replies]];
  for (let input = first; ; ) {
    const transition = step(state, input, world.context, from.now);
    state = transition.state;
    events.push(...transition.events);
    const { pending } = state;
    if (pending?.type === 'write-next') input = { type: 'proceed' };
    else if (pending?.type === 'understand')
      input = { type: 'understood', understanding: { reader: 'local', commands: [] } };
    else if (pending?.type === 'call' || pending?.type === 'reread') {
      const { tool: name, args, key } = pending.call;
      const tool = own(world.project.tools, name);
      if (!tool) throw new Error(`The tool ${name} passed \`check\` and does not exist.`);
      const time = timesIn(replies, name);
      const fails = editsFor(plan, 'failure', name, time).at(-1)?.value;
      const reply: ToolReply =
        typeof fails === 'string'
          ? { fails: 'The service is unavailable.', ...(fails !== '' && { code: fails }) }
          : { returns: edited(world.sample('result', name), editsFor(plan, 'result', name, time)) };
      const revealed = withStandIns(args);
      const stand = replying(tool, () => {
        replies.push([name, reply]);
        return reply;
      });
      input = {
        type: 'called',
        outcome: await performCall(stand, revealed, { idempotencyKey: key, conversationId: state.id }),
        ms: 0,
      };
    } else
      return { ...from, state, events, replies, stuck: pending && 'an open step, which only a model can carry out' };
  }
}

/** The secrets of a search are made up, so their key need be no secret. */
const tagFor = createTagger('search');

function say(world: World, plan: Plan, from: Position, words: string): Promise<Position> {
  const { state, now, turns } = from;
  const expecting = expectingFor(secrecyOf(state, world.context).waiting);
  const text = maskMessage(words, expecting, ({ kind, value }) => handleFor(kind, value, tagFor(state.id, value)));
  const input: Input = { type: 'message', key: `m${turns.length}`, text, at: now, seen: state.sequence };
  return feed(world, plan, { ...from, turns: [...turns, { customer: words }] }, input);
}

function placeIn({ context, tracer, setting }: World, task: Task) {
  const frame = task.frames.at(-1);
  if (!frame) throw new Error(`Task ${task.id} waits before it has begun.`);
  const workflow = context.workflows.pinned(frame.hash).name;
  const asked = askedOf(nodeAt(context, frame).step);
  const operands = () => {
    const nodes = asked.flatMap(({ where }) => (where ? tracer.unfold(where.condition.node, { workflow }) : []));
    return operandsOf(
      nodes.map(({ node }) => node),
      { variables: frame.variables, setting },
    );
  };
  return { workflow, line: frame.line, asked, operands };
}

/** The values to try for a field: the plan's, and then any that its `where` might let through. */
function valuesFor(
  world: World,
  plan: Plan,
  field: Field,
  name: string,
  time: number,
  operands: () => Json[],
): readonly Json[] {
  const edits = editsFor(plan, 'answer', name, time);
  if (field.choices) {
    const choices = field.choices.map(({ value }) => value);
    const whole = (value: Json) => (field.type === 'some of' ? [value] : value);
    const wanted = choices.filter(
      (value) =>
        edits.length > 0 && edits.every((edit) => sameJson(valueAt(whole(value), edit.path) ?? null, edit.value)),
    );
    const pick = editsFor(plan, 'pick', name, time).at(-1)?.value;
    const picked =
      typeof pick === 'number'
        ? choices.slice(pick, pick + 1).map(whole)
        : pick === 'all' && field.type === 'some of'
          ? [choices]
          : [];
    return distinct([...picked, ...wanted.map(whole), ...choices.map(whole)]);
  }
  const [usual, ...others] = world.answers(field);
  if (usual === undefined) return [];
  const near = secretKindOf(field)
    ? operands().flatMap((each) =>
        typeof each === 'number' && each > 0 && each < 20 ? ['1357'.padEnd(each, '9').slice(0, each)] : [],
      )
    : candidatesFor(usual, operands());
  return distinct([edited(usual, edits), usual, ...others, ...near]).filter((value) => value !== null);
}

function wordings(world: World, { choices, type }: Field, value: Json): string[] {
  if (!choices) return [typed(value, world.setting)];
  const items = type === 'some of' && isList(value) ? value : [value];
  const positions = items.map((item) => choices.findIndex((choice) => sameJson(choice.value, item)));
  return [positions.map((at) => choices[at]?.label).join(' and '), positions.map((at) => at + 1).join(' and ')];
}

async function answer(world: World, plan: Plan, from: Position, task: Task, field: Field): Promise<Position> {
  const { workflow, operands } = placeIn(world, task);
  const name = answerName(workflow, field.name);
  const time = timesIn(from.given, name);
  const noting = (value: Json): Position => ({ ...from, given: [...from.given, [name, value]] });
  const instead = editsFor(plan, 'pick', name, time).at(-1)?.value;
  if (field.choices && instead === 'none') return say(world, plan, noting(null), 'None of these');
  if (instead === 'lacks') return say(world, plan, noting(null), "I don't have it");
  for (const value of valuesFor(world, plan, field, name, time, operands).slice(0, MAX_ATTEMPTS)) {
    for (const words of wordings(world, field, value)) {
      const next = await say(world, plan, noting(value), words);
      const news = next.events.slice(from.events.length);
      if (
        news.some(
          ({ type, data }) =>
            type === 'step.failed' || (type === 'answer' && data.name === field.name && data.source === 'asked'),
        )
      )
        return next;
    }
  }
  const remedy = own(world.context.types, field.type) ? ` (put an example in the hint of the type ${field.type})` : '';
  return { ...from, stuck: `the question for \`${field.name}\`, to which no accepted answer was found${remedy}` };
}

async function consult(
  world: World,
  plan: Plan,
  from: Position,
  task: Task,
  deadline: number | undefined,
): Promise<Position> {
  const { workflow, asked, operands } = placeIn(world, task);
  const request = from.events.findLast((event) => event.type === 'request.opened')?.data;
  const name = answerName(workflow, asked[0]?.name ?? '');
  const time = timesIn(from.given, name);
  const instead = editsFor(plan, 'expert', name, time).at(-1)?.value;
  const after = (turn: Turn, value: Json): Position => ({
    ...from,
    turns: [...from.turns, turn],
    given: [...from.given, [name, value]],
  });
  if (!request) throw new Error('A task waits for an expert who was never asked.');
  if (instead === 'silent' && deadline !== undefined)
    return feed(
      world,
      plan,
      { ...after({ wait: showDuration(deadline - from.now) }, null), now: deadline },
      { type: 'tick' },
    );
  const by = { request: request.id, by: 'scenario' };
  const reason = 'I cannot say.';
  if (instead === 'declines')
    return feed(world, plan, after({ expertDeclines: reason }, null), { type: 'declined', reason, ...by });
  const field = { name: asked[0]?.name ?? '', type: request.type, choices: request.choices };
  for (const value of valuesFor(world, plan, field, name, time, operands).slice(0, MAX_ATTEMPTS)) {
    const next = await feed(world, plan, after({ expert: value }, value), { type: 'answered', value, ...by });
    if (next.events.slice(from.events.length).some(({ type }) => type === 'steps' || type === 'task.ended'))
      return next;
  }
  return { ...from, stuck: `the question to ${request.team}, to which no accepted answer was found` };
}

function customerFor({ project, sample }: World, plan: Plan): Json {
  const schemas = Object.values(project.signatures).map(({ input }) => schemaAt(input, ['customer_id']));
  const numeric = schemas.some(({ type }) => type === 'number' || type === 'integer');
  const usual = project.config.samples?.[0]?.customerId ?? (numeric ? 1001 : sample('input', 'customer_id'));
  return edited(usual, editsFor(plan, 'customer', ''));
}

function scriptOf(replies: Position['replies']): Record<string, ToolReply[]> {
  const script = new Map<string, ToolReply[]>();
  for (const [name, reply] of replies) script.set(name, [...(script.get(name) ?? []), reply]);
  for (const each of script.values())
    while (each.length > 1 && JSON.stringify(each.at(-1)) === JSON.stringify(each.at(-2))) each.pop();
  return Object.fromEntries(script);
}

/** Runs a workflow under a plan. With `verifying`, it starts unverified, and the run ends with the verification. */
export async function walk(world: World, workflow: Workflow, plan: Plan, verifying: boolean): Promise<Walk> {
  const { now, ...setting } = world.setting;
  const id = customerFor(world, plan);
  const customerId = typeof id === 'string' || typeof id === 'number' ? id : undefined;
  const verified = !verifying && customerId !== undefined;
  const inputs = Object.fromEntries(
    workflow.inputs.map((name) => [name, edited(world.sample('input', name), editsFor(plan, 'input', name))]),
  );
  const state = initialState({ id: 'search', customerId, verified, ...setting }, now);
  let at = await feed(
    world,
    plan,
    { state, now, events: [], turns: [], replies: [], given: [] },
    { type: 'start', workflow: workflow.name, inputs },
  );
  const leaving = editsFor(plan, 'leave', '').at(-1)?.value?.toString();
  while (!at.stuck && !(verifying && at.state.identity.status === 'verified')) {
    const task = frontTask(at.state);
    const wait = openQuestion(at.state) ?? task?.wait;
    if (!task || !wait || at.state.life.status === 'handed-off') break;
    if (at.turns.length >= MAX_TURNS) at = { ...at, stuck: `a conversation of more than ${MAX_TURNS} turns` };
    else if (leaving && wait.kind !== 'expert' && !at.turns.some(({ customer }) => customer === leaving))
      at = await say(world, plan, at, leaving);
    else if (wait.kind === 'ask' && wait.fields[0]) at = await answer(world, plan, at, task, wait.fields[0]);
    else if (wait.kind === 'expert') at = await consult(world, plan, at, task, wait.deadline);
    else if (wait.kind === 'confirm') {
      const place = placeIn(world, task);
      const name = `${place.workflow} ${place.line}`;
      const declined = editsFor(plan, 'consent', name, timesIn(at.given, name)).length > 0;
      at = await say(world, plan, { ...at, given: [...at.given, [name, !declined]] }, declined ? 'no' : 'yes');
    } else break;
  }
  const scenario = {
    name: workflow.name,
    customerId,
    verified: verified || undefined,
    workflow: workflow.name,
    inputs: workflow.inputs.length > 0 ? inputs : undefined,
    tools: scriptOf(at.replies),
    conversation: [...at.turns],
  };
  return { plan, scenario, events: at.events, stuck: at.stuck, replies: at.replies, given: at.given };
}
