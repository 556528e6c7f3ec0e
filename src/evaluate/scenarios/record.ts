import { join } from 'node:path';
import type { ConversationEvent, EventOf } from '../../conversation/events.ts';
import { HeddleError } from '../../errors.ts';
import { shownPath } from '../../files/text.ts';
import { writeText } from '../../files/write.ts';
import { canonical, type JsonObject } from '../../json.ts';
import type { Project } from '../../runtime/project.ts';
import { withStandIns } from '../../secrets/stand-ins.ts';
import { callsIn, endingOf } from './compare.ts';
import { printScenarios } from './print.ts';
import { testsFolder } from './read.ts';
import type { Scenario, ToolReply, Turn } from './scenario.ts';
import { hiddenResult } from './search/hidden.ts';
import { withStage } from './stage.ts';

const MINUTE = 60_000;
const MAX_NAME_LENGTH = 60;

function replyOf(project: Project, events: readonly ConversationEvent[], called: EventOf<'tool.called'>): ToolReply {
  const { status, error = '', result } = called.data;
  if (status === 'unknown') return { breaks: error };
  if (status === 'ok') return { returns: result === undefined ? hiddenResult(project, events, called) : result };
  const next = events.find(({ sequence }) => sequence === called.sequence + 1);
  return { fails: error, ...(next?.type === 'step.failed' && next.data.code !== 'tool' && { code: next.data.code }) };
}

function scriptOf(project: Project, events: readonly ConversationEvent[]): Record<string, ToolReply[]> {
  const calls = new Map<string, { args?: JsonObject; reply: ToolReply }[]>();
  const add = (tool: string, reply: ToolReply, args?: JsonObject) =>
    calls.set(tool, [...(calls.get(tool) ?? []), { args, reply }]);
  const suspended = new Set(events.flatMap(({ type, data }) => (type === 'tool.suspended' ? [data.key] : [])));
  for (const event of events) {
    if (event.type === 'fact.fetched') add(event.data.tool, { returns: event.data.result }, event.data.args);
    else if (event.type === 'tool.suspended') add(event.data.tool, { suspends: true });
    else if (event.type === 'tool.called' && !suspended.has(event.data.key))
      add(
        event.data.tool,
        replyOf(project, events, event),
        event.data.effect === 'lookup' ? event.data.args : undefined,
      );
  }
  const scripts = [...calls].map(([tool, made]) => {
    // Early look-ups come in no order, so their arguments tell them apart.
    const byArguments = new Set(made.map(({ args = null }) => canonical(args))).size > 1;
    const replies = made.map(({ args, reply }) => (byArguments ? { when: args, ...reply } : reply));
    while (replies.length > 1 && JSON.stringify(replies.at(-1)) === JSON.stringify(replies.at(-2))) replies.pop();
    return [tool, replies] as const;
  });
  return Object.fromEntries(scripts);
}

function actionOf(event: ConversationEvent, events: readonly ConversationEvent[]): Turn | undefined {
  const { type, from, data } = event;
  if (type === 'message' && from === 'customer') return { customer: data.text };
  if (type === 'message' && from.startsWith('expert:')) {
    const before = events.findLast(
      (each) => each.sequence < event.sequence && (each.type === 'turn.ended' || each.type === 'request.ended'),
    );
    // The last message of a hand-back is part of the answer.
    return before?.type === 'request.ended' ? undefined : { expertWrites: data.text };
  }
  if (type === 'request.ended' && data.status === 'answered') return { expert: data.answer ?? null };
  if (type === 'request.ended' && data.status === 'declined') return { expertDeclines: String(data.answer ?? '') };
  if (type !== 'tool.called' || !events.some((each) => each.type === 'tool.suspended' && each.data.key === data.key))
    return undefined;
  if (data.status === 'ok') return { finish: { returns: data.result ?? null } };
  return { finish: data.status === 'failed' ? { fails: data.error } : { breaks: data.error } };
}

function conversationOf(events: readonly ConversationEvent[], began: number): Turn[] {
  // A model's words differ from run to run.
  const worded = events.some(({ type, data }) => type === 'model.called' && data.role === 'fulfil');
  const turns: Turn[] = [];
  let clock = began;
  for (const event of events) {
    const action = actionOf(event, events);
    const speaks = event.type === 'message' && event.from === 'heddle';
    const gap = Date.parse(event.time) - clock;
    if (gap >= MINUTE && (action || speaks || event.type === 'request.ended' || event.type === 'conversation.closed')) {
      const minutes = Math.ceil(gap / MINUTE);
      turns.push({ wait: `${minutes} minute${minutes === 1 ? '' : 's'}` });
      clock += gap;
    }
    if (action) {
      turns.push(action);
      clock = Date.parse(event.time);
    } else if (speaks && !worded) {
      const turn = turns.pop() ?? {};
      turns.push({
        ...turn,
        heddle: turn.heddle === undefined ? event.data.text : [turn.heddle, event.data.text].flat(),
      });
    }
  }
  return turns;
}

/** The scenario that plays a conversation again, and expects its calls and words. Its secrets become stand-ins. */
export function scenarioOf(
  project: Project,
  log: readonly ConversationEvent[],
  options: { readonly name?: string } = {},
): Scenario {
  const events = withStandIns(log);
  const [first] = events;
  if (first?.type !== 'conversation.started')
    throw new HeddleError('A scenario needs the whole log of a conversation, from its first event.');
  const { customerId, verified, locale, timeZone, currency } = first.data;
  const opening = events.find(
    ({ type, from }) => type === 'task.started' || (type === 'message' && from === 'customer'),
  );
  const task = opening?.type === 'task.started' ? opening.data : undefined;
  const title =
    opening?.type === 'message'
      ? opening.data.text.replace(/\s+/g, ' ').trim().slice(0, MAX_NAME_LENGTH)
      : task?.workflow;
  const calls = callsIn(events).filter(({ effect }) => effect !== 'lookup');
  const { settings } = project;
  return {
    name: options.name?.trim() || title || first.stream,
    customerId: customerId ?? undefined,
    verified: verified || undefined,
    workflow: task?.workflow,
    inputs: task && Object.keys(task.inputs).length > 0 ? task.inputs : undefined,
    now: first.time.replace('.000Z', 'Z'),
    locale: locale === settings.locale ? undefined : locale,
    timeZone: timeZone === settings.timeZone ? undefined : timeZone,
    currency: currency === settings.currency ? undefined : currency,
    tools: scriptOf(project, events),
    conversation: conversationOf(events, Date.parse(first.time)),
    expect: {
      calls: calls.map(({ tool, args }) => (Object.keys(args).length > 0 ? { [tool]: args } : tool)),
      ...endingOf(events),
    },
  };
}

/** A name that is safe for a file on any system. */
export function fileNameOf(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .slice(0, MAX_NAME_LENGTH)
      .replace(/^-|-$/g, '') || 'scenario'
  );
}

/** Saves a conversation in the project's `tests` folder. `differences` says where playing it again goes otherwise. */
export async function saveConversation(
  project: Project,
  events: readonly ConversationEvent[],
  options: { readonly name?: string; readonly force?: boolean } = {},
): Promise<{ file: string; name: string; text: string; differences: string[] }> {
  const scenario = scenarioOf(project, events, options);
  const path = join(testsFolder(project), `${fileNameOf(options.name ?? events[0]?.stream ?? '')}.yaml`);
  const text = printScenarios([scenario]);
  const { mismatches } = await withStage(project, (stage) => stage.play(scenario));
  writeText(path, text, options.force ?? false);
  return { file: shownPath(path), name: scenario.name, text, differences: mismatches.map(({ message }) => message) };
}
