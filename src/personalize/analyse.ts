import { isList, type Json, own } from '../json.ts';
import type { Asked, Branch, Section, Step, StepOf, Steps, Workflow } from '../workflow/tree.ts';
import { askedOf, bindingsOf, childrenOf, expressionsOf, stepsOf } from '../workflow/walk.ts';
import { isSafeCondition, knownTruth } from './estimate.ts';
import { bind, estimateIn, type Findings, type Flow, startFlow } from './flow.ts';
import { factKey, type Known } from './known.ts';
import { arrive, type Meeting, meet, type State } from './state.ts';
import { certain, join, type Kind, mergeReads, partOfFact, readsOf, unknown, type Value } from './value.ts';

/** How often a loop may be gone through again before all that it binds is given up. It keeps nested loops linear. */
const MAX_ROUNDS = 3;

const KINDS: Readonly<Record<string, Kind>> = {
  number: 'number',
  integer: 'number',
  money: 'number',
  'yes/no': 'boolean',
  currency: 'plain',
  date: 'plain',
  time: 'plain',
};

function mark(set: Set<Step>, step: Step, member: boolean): void {
  if (member) set.add(step);
  else set.delete(step);
}

function failUnless(flow: Flow, safe: boolean, state: State): void {
  if (!safe) arrive(flow.failure, state);
}

function areSafe(flow: Flow, step: Step, state: State): boolean {
  return expressionsOf(step).every((expression) => estimateIn(flow, state, expression).safe);
}

function leave(flow: Flow, target: Meeting, state: State): undefined {
  flow.escapes++;
  arrive(target, state);
}

function forget(flow: Flow, state: State, names: readonly string[], pending = false): State {
  return names.reduce((next, name) => bind(flow, next, name, unknown('any', pending)), state);
}

function answer(flow: Flow, { type }: Asked): Value {
  if (type.kind !== 'named') return unknown(type.kind === 'options' ? 'plain' : 'any');
  return unknown(flow.known.types?.includes(type.name) ? 'any' : own(KINDS, type.name));
}

/** A step that waits for a person, a tool, a model or a workflow. It may be interrupted with any part of its results. */
function wait(flow: Flow, step: Step, before: State, pending = false): State | undefined {
  const written = before.written || flow.writes.step(step);
  const entered = written === before.written ? before : { slots: before.slots, written, held: before.held };
  const during = forget(flow, entered, bindingsOf(step), pending);
  arrive(flow.ending, during);
  failUnless(flow, 'onFailure' in step && step.onFailure !== undefined, during);
  const answered = step.kind === 'ask' && !step.until ? askedOf(step) : [];
  const done = answered.reduce((state, asked) => bind(flow, state, asked.name, answer(flow, asked)), during);
  const handlers = childrenOf(step);
  if (handlers.length === 0) return done;
  const { escapes } = flow;
  const handled = handlers.map((steps) => block(flow, steps, pending ? { ...during, held: true } : during));
  if (pending) flow.escapes = escapes;
  return meet([done, ...handled]);
}

/** What is sure of a step's arguments, and the entries of those that are known. */
function argumentsAt(flow: Flow, step: StepOf<'call' | 'run'>, state: State) {
  const estimates = step.args.map((arg) => ({ name: arg.name, ...estimateIn(flow, state, arg.value) }));
  const entries = estimates.flatMap<[string, Json]>(({ name, value, safe }) =>
    safe && value.known ? [[name, value.value]] : [],
  );
  return { estimates, entries };
}

function run(flow: Flow, step: StepOf<'run'>, state: State): State | undefined {
  flow.findings.entered.delete(step);
  if (!state.written) {
    const { estimates, entries } = argumentsAt(flow, step, state);
    const held = state.held || estimates.some(({ value }) => value.pending && !value.known);
    flow.findings.entered.set(step, { inputs: Object.fromEntries(entries), held });
  }
  return wait(flow, step, state);
}

function call(flow: Flow, step: StepOf<'call'>, state: State): State | undefined {
  const { answered, wanted } = flow.findings;
  answered.delete(step);
  wanted.delete(step);
  if (state.written || own(flow.known.tools, step.tool)?.effect !== 'lookup') return wait(flow, step, state);
  const { estimates, entries } = argumentsAt(flow, step, state);
  if (entries.length < estimates.length) {
    const soon = estimates.every(({ value, safe }) => value.pending || (safe && value.known));
    return wait(flow, step, state, soon);
  }
  const args = Object.fromEntries(entries);
  const key = factKey(step.tool, args);
  const fact = flow.facts.get(key);
  if (fact) {
    answered.set(step, fact);
    return bind(flow, state, step.as, partOfFact({ fact, path: [], value: fact.result }));
  }
  if (!flow.failed.has(key)) wanted.set(step, { tool: step.tool, args, key, held: state.held });
  return wait(flow, step, state, !flow.failed.has(key));
}

/** Tests a branch's condition: the value that it has, and the state in which it leaves things. */
function test(flow: Flow, branch: Branch, before: State): { value: Value; state: State } {
  flow.findings.verdicts.delete(branch);
  if (branch.prose) {
    const state = { ...before, written: before.written || flow.writes.prose(branch.prose) };
    arrive(flow.ending, state);
    arrive(flow.failure, state);
    return { value: unknown(), state };
  }
  if (!branch.condition) return { value: certain(true), state: before };
  const estimate = estimateIn(flow, before, branch.condition);
  const [holds, safe] = [knownTruth(estimate.value), isSafeCondition(estimate)];
  failUnless(flow, safe, before);
  if (holds !== undefined) flow.findings.verdicts.set(branch, { holds, safe, reads: readsOf(estimate.value) });
  return { value: estimate.value, state: before };
}

function branches(flow: Flow, step: StepOf<'if'>, before: State): State | undefined {
  const { because, escapes } = flow;
  const end: Meeting = {};
  let rest: State | undefined = before;
  let pending = false;
  for (const branch of step.branches) {
    if (!rest) break;
    const { value, state } = test(flow, branch, rest);
    const holds = knownTruth(value);
    pending ||= value.pending && !value.known;
    rest = pending ? { ...state, held: true } : state;
    flow.because = mergeReads(readsOf(value), flow.because);
    if (holds !== false) arrive(end, block(flow, branch.steps, rest));
    if (holds === true) rest = undefined;
  }
  arrive(end, rest);
  flow.because = because;
  // What follows depends on a pending condition only if one of its branches can leave.
  return end.state && pending && flow.escapes === escapes ? { ...end.state, held: before.held } : end.state;
}

/** The state after a loop's last round, or after `Stop repeating`. `enter` binds its variable. */
function rounds(
  flow: Flow,
  step: StepOf<'repeat' | 'for-each'>,
  before: State,
  repeats: boolean,
  enter = (state: State) => state,
): State | undefined {
  const outer = flow.loopEnd;
  let head = before;
  for (;;) {
    const count = flow.rounds.get(step) ?? 0;
    if (repeats && count >= MAX_ROUNDS) {
      const inside = stepsOf(step.steps);
      const written = head.written || inside.some(flow.writes.step);
      head = forget(flow, { ...head, written }, inside.flatMap(bindingsOf));
    }
    const end: Meeting = {};
    flow.loopEnd = end;
    const after = block(flow, step.steps, enter(head));
    flow.loopEnd = outer;
    const next = repeats && count < MAX_ROUNDS ? meet([head, after]) : head;
    if (!next || next === head) return meet([after, end.state]);
    flow.rounds.set(step, count + 1);
    head = next;
  }
}

function forEach(flow: Flow, step: StepOf<'for-each'>, before: State): State | undefined {
  flow.findings.emptyLoops.delete(step);
  const { value, safe } = estimateIn(flow, before, step.list);
  const items = safe && value.known && isList(value.value) ? value.value : undefined;
  if (items?.length === 0) {
    flow.findings.emptyLoops.set(step, readsOf(value));
    return before;
  }
  failUnless(flow, items !== undefined, before);
  const pending = value.pending && !value.known;
  const item = items?.map((each) => certain(each, readsOf(value))).reduce(join) ?? unknown('any', pending);
  const entry = pending ? { ...before, held: true } : before;
  const after = rounds(flow, step, entry, items?.length !== 1, (state) => bind(flow, state, step.name, item));
  return items ? after : meet([before, after]);
}

function heading(flow: Flow, anchor: string): Meeting {
  const meeting = flow.headings.get(anchor) ?? {};
  flow.headings.set(anchor, meeting);
  return meeting;
}

/** The state after a step, or nothing if the next step never follows it. */
function advance(flow: Flow, step: Step, state: State): State | undefined {
  switch (step.kind) {
    case 'say': {
      const safe = areSafe(flow, step, state);
      mark(flow.findings.safe, step, safe);
      failUnless(flow, safe, state);
      return state;
    }
    case 'set': {
      const { value, safe } = estimateIn(flow, state, step.value);
      failUnless(flow, safe && step.name !== 'customer_id', state);
      return bind(flow, state, step.name, value);
    }
    case 'call':
      return call(flow, step, state);
    case 'run':
      return run(flow, step, state);
    case 'ask':
    case 'ask-team':
    case 'confirm':
    case 'open':
    case 'mark-verified':
      return wait(flow, step, state);
    case 'if':
      return branches(flow, step, state);
    case 'repeat':
      return rounds(flow, step, state, step.times > 1);
    case 'for-each':
      return forEach(flow, step, state);
    case 'stop-repeating':
      return leave(flow, flow.loopEnd, state);
    case 'go-to':
      return leave(flow, heading(flow, step.anchor), state);
    case 'stop':
    case 'hand-off':
      failUnless(flow, areSafe(flow, step, state), state);
      return leave(flow, flow.ending, state);
    case 'nothing':
      return state;
  }
}

function block(flow: Flow, steps: Steps, before: State): State | undefined {
  let state = before;
  for (const step of steps) {
    const next = advance(flow, step, state);
    mark(flow.findings.ends, step, next === undefined);
    if (!next) return undefined;
    state = next;
  }
  return state;
}

function part(flow: Flow, workflow: Workflow, role: Section['role'], before: State | undefined): void {
  let state = before;
  for (const section of workflow.sections) {
    if (section.role !== role) continue;
    if (section.heading) state = meet([state, flow.headings.get(section.heading.anchor)?.state]);
    if (!state) continue;
    flow.findings.reached.add(section);
    state = block(flow, section.steps, state);
  }
  arrive(flow.ending, state);
}

/** Runs a workflow on what is known, along all of its paths at once, to find what is the same on every one. */
export function analyse(workflow: Workflow, known: Known): Findings {
  const { flow, start } = startFlow(workflow, known);
  const { failure, ending } = flow;
  part(flow, workflow, 'main', start);
  // Verification fails when it ends without proof.
  if (workflow.role === 'verify') arrive(failure, ending.state);
  flow.failure = ending;
  part(flow, workflow, 'on-failure', failure.state);
  flow.failure = flow.ending = {};
  part(flow, workflow, 'finally', ending.state);
  return flow.findings;
}
