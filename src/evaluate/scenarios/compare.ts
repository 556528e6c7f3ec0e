import type { ConversationEvent, EventData } from '../../conversation/events.ts';
import type { Status } from '../../conversation/reply.ts';
import { type Json, type JsonObject, own } from '../../json.ts';
import { hideHandles } from '../../secrets/handles.ts';
import type { Path } from './read.ts';
import type { ExpectedCall, Scenario, Turn } from './scenario.ts';
import { fits } from './script.ts';

/** A way in which a run was not as its scenario says. `path` leads to the part of the scenario that says it. */
export interface Mismatch {
  readonly path: Path;
  readonly message: string;
}

type Called = EventData['tool.called'];

const shown = (value: Json | undefined) => (value === undefined ? 'nothing' : hideHandles(JSON.stringify(value)));
const plain = (text: string) =>
  text.normalize().toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

/** A call as a workflow would write it. */
export function showCall(tool: string, args: JsonObject): string {
  return `${tool}(${Object.entries(args)
    .map(([name, value]) => `${name}: ${shown(value)}`)
    .join(', ')})`;
}

/** What the customer was told in these events. */
export function wordsIn(events: readonly ConversationEvent[]): string[] {
  return events.flatMap((event) => (event.type === 'message' && event.from !== 'customer' ? [event.data.text] : []));
}

/** The calls that steps made, in order. The second reading of a fact is not one. */
export function callsIn(events: readonly ConversationEvent[]): Called[] {
  return events.flatMap((event) => (event.type === 'tool.called' && !event.data.recheck ? [event.data] : []));
}

/** How the conversation stands after these events. */
export function endingOf(events: readonly ConversationEvent[]): Omit<NonNullable<Scenario['expect']>, 'calls'> {
  const requests = new Set(
    events.flatMap(({ type, data }) => (type === 'task.started' && data.role === 'request' ? [data.task] : [])),
  );
  const ending: ReturnType<typeof endingOf> = {};
  for (const { type, data } of events) {
    if (type === 'turn.ended') ending.status = data.status;
    else if (type === 'conversation.closed') ending.status = 'closed';
    else if (type === 'task.ended' && requests.has(data.task)) ending.outcome = data.outcome;
    else if (type === 'request.opened') ending.team = data.team;
  }
  return { outcome: ending.outcome, status: ending.status, team: ending.team };
}

/** Compares what a turn expects with what was said since the last thing happened. */
export function compareTurn(turn: Turn, path: Path, said: readonly string[], status: Status): Mismatch[] {
  const all = plain(said.join('\n'));
  const actual = said.length > 0 ? said.join('\n').replaceAll('\n', '\n          ') : '(nothing)';
  const each = (key: 'heddle' | 'never') =>
    [turn[key] ?? []].flat().map((words, index) => ({ words, path: [...path, key, index] }));
  const found = [
    ...each('heddle')
      .filter(({ words }) => !all.includes(plain(words)))
      .map(({ words, path }) => ({
        path,
        message: `Heddle did not say this.\nexpected: ${words}\n    said: ${actual}`,
      })),
    ...each('never')
      .filter(({ words }) => all.includes(plain(words)))
      .map(({ words, path }) => ({
        path,
        message: `Heddle said what it must not.\n   never: ${words}\n    said: ${actual}`,
      })),
  ];
  if (turn.status === undefined || turn.status === status) return found;
  return [...found, { path: [...path, 'status'], message: `The status is ${status}, not ${turn.status}.` }];
}

function compareCalls(listed: readonly ExpectedCall[], all: readonly Called[]): Mismatch[] {
  const expected = listed.flatMap((call): [string, JsonObject][] =>
    typeof call === 'string' ? [[call, {}]] : Object.entries(call),
  );
  const names = new Set(expected.map(([tool]) => tool));
  const made = all.filter(({ tool, effect }) => effect !== 'lookup' || names.has(tool));
  const found: Mismatch[] = [];
  for (let index = 0; index < Math.max(expected.length, made.length); index++) {
    const [tool, args = {}] = expected[index] ?? [];
    const call = made[index];
    const path = ['expect', 'calls', index];
    if (!call || call.tool !== tool) {
      const wanted = tool === undefined ? '(no more calls)' : showCall(tool, args);
      const actual = call ? showCall(call.tool, call.args) : '(no more calls)';
      // All later calls are out of step, and would only repeat this difference.
      return [...found, { path, message: `Call ${index + 1} differs.\nexpected: ${wanted}\n  called: ${actual}` }];
    }
    for (const [name, value] of Object.entries(args)) {
      const actual = own(call.args, name);
      if (fits(value, actual)) continue;
      const message = `${tool} got another \`${name}\`.\nexpected: ${shown(value)}\n     got: ${shown(actual)}`;
      found.push({ path: [...path, tool, name], message });
    }
  }
  return found;
}

/** Compares a scenario's `expect` with the whole log. */
export function compareEnd({ expect = {} }: Scenario, events: readonly ConversationEvent[]): Mismatch[] {
  const ending = endingOf(events);
  const others = (['outcome', 'status', 'team'] as const)
    .filter((key) => expect[key] !== undefined && expect[key] !== ending[key])
    .map((key) => ({
      path: ['expect', key],
      message: ending[key]
        ? `The ${key} is ${ending[key]}, not ${expect[key]}.`
        : `There is no ${key} yet, and ${expect[key]} was expected.`,
    }));
  return [...(expect.calls ? compareCalls(expect.calls, callsIn(events)) : []), ...others];
}
