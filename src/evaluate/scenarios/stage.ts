import type { ConversationEvent } from '../../conversation/events.ts';
import { wakeAt } from '../../conversation/tasks/deadlines.ts';
import { HeddleError, isHeddleError } from '../../errors.ts';
import { type Conversation, type Heddle, heddleOf } from '../../runtime/heddle.ts';
import type { Project } from '../../runtime/project.ts';
import { hasVerification } from '../../runtime/project.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { openState } from '../../runtime/snapshots.ts';
import { startRuntime } from '../../runtime/start.ts';
import { suggest } from '../../suggest.ts';
import { withFittedCustomer } from '../../tools/customer-id.ts';
import { ToolFailure } from '../../tools/tool.ts';
import { readDuration } from '../../values/duration.ts';
import { compareEnd, compareTurn, type Mismatch, showCall, wordsIn } from './compare.ts';
import type { Path } from './read.ts';
import { ACTIONS, DEFAULT_NOW, type Scenario, type Turn } from './scenario.ts';
import { scriptedTools } from './script.ts';

const BY = { by: 'scenario' };

/** What came of playing a scenario. */
export interface Played {
  readonly events: readonly ConversationEvent[];
  readonly mismatches: readonly Mismatch[];
}

/** Plays scenarios on the real engine, each on a store of its own. They share one index of the workflows. */
export interface Stage {
  readonly context: Runtime['context'];
  play(scenario: Scenario): Promise<Played>;
}

interface Run {
  readonly runtime: Runtime;
  readonly heddle: Heddle;
  readonly chat: Conversation;
  readonly clock: { now: number };
}

/** Look-ups are made at their steps, so that the calls have one order. The caller keeps the project open. */
function isolated(project: Project, now: () => number): Project {
  const settings = { ...project.settings, store: ':memory:', personalize: false, retention: undefined, now };
  return { ...project, settings, close: async () => {} };
}

async function passTime({ runtime, chat, clock }: Run, ms: number): Promise<void> {
  const until = clock.now + ms;
  for (let last = -Infinity; ; ) {
    const snapshot = await runtime.store.snapshot(chat.id);
    const due = snapshot && wakeAt(await openState(runtime, snapshot), runtime.context);
    if (due === undefined || due > until || due <= last) break;
    last = due;
    clock.now = Math.max(clock.now, due);
    await runtime.driver.wake(chat.id);
  }
  clock.now = until;
}

async function openRequest({ heddle, chat }: Run): Promise<string> {
  const request = (await heddle.inbox.list({ conversationId: chat.id })).at(-1);
  if (!request) throw new HeddleError('Nothing waits for an expert here.');
  return request.id;
}

async function finish(
  { heddle, chat }: Run,
  { returns = null, fails, breaks }: NonNullable<Turn['finish']>,
): Promise<void> {
  const events = await chat.events();
  const ended = new Set(events.flatMap(({ type, data }) => (type === 'tool.called' ? [data.key] : [])));
  const key = events
    .flatMap(({ type, data }) => (type === 'tool.suspended' && !ended.has(data.key) ? [data.key] : []))
    .at(-1);
  if (key === undefined) throw new HeddleError('No call is suspended here. Script its tool with `suspends: true`.');
  const error = fails === undefined ? breaks : new ToolFailure(fails);
  await heddle.finishCall(key, error === undefined ? { result: returns } : { error });
}

async function act(run: Run, turn: Turn): Promise<void> {
  const { inbox } = run.heddle;
  if (turn.customer !== undefined) {
    await run.chat.send(turn.customer);
    return;
  }
  if (turn.wait !== undefined) await passTime(run, readDuration(turn.wait) ?? 0);
  else if (turn.finish !== undefined) await finish(run, turn.finish);
  else if (turn.expertWrites !== undefined) await inbox.write(await openRequest(run), turn.expertWrites, BY);
  else if (turn.expertDeclines !== undefined)
    await inbox.decline(await openRequest(run), { ...BY, reason: turn.expertDeclines });
  else await inbox.answer(await openRequest(run), turn.expert, BY);
  await run.runtime.driver.wake(run.chat.id);
}

function unknownTools({ tools }: Project, scenario: Scenario): Mismatch[] {
  const named: [string, Path][] = [
    ...Object.keys(scenario.tools ?? {}).map((name): [string, Path] => [name, ['tools', name]]),
    ...(scenario.expect?.calls ?? []).map((call, index): [string, Path] => [
      typeof call === 'string' ? call : Object.keys(call).join(),
      ['expect', 'calls', index],
    ]),
  ];
  return named
    .filter(([name]) => !Object.hasOwn(tools, name))
    .map(([name, path]) => ({ path, message: `There is no tool \`${name}\`. ${suggest(name, Object.keys(tools))}` }));
}

async function play(project: Project, shared: Runtime, scenario: Scenario): Promise<Played> {
  const { name: _name, tools: script = {}, conversation, expect: _expect, now = DEFAULT_NOW, ...start } = scenario;
  const mismatches = unknownTools(project, scenario);
  const events: ConversationEvent[] = [];
  if (mismatches.length > 0) return { events, mismatches };
  const clock = { now: Date.parse(now) };
  let path: Path = [];
  const tools = scriptedTools(project.tools, script, (tool, args) => {
    const message = `${showCall(tool, args)} is a write that the scenario does not script, so it was not made.\nAdd \`${tool}: { returns: … }\` under \`tools\`.`;
    mismatches.push({ path, message });
  });
  const runtime = await startRuntime({ ...isolated(project, () => clock.now), tools });
  const { router, knowledge } = runtime;
  Object.assign(runtime, { router: shared.router, knowledge: shared.knowledge });
  try {
    const heddle = heddleOf(runtime);
    const { verified = start.customerId !== undefined && !hasVerification(project) } = start;
    const run = {
      runtime,
      heddle,
      clock,
      chat: await heddle.start(withFittedCustomer(project.signatures, { ...start, verified })),
    };
    const catchUp = async () => {
      const fresh = await run.chat.events({ after: events.length });
      events.push(...fresh);
      return wordsIn(fresh);
    };
    let said = await catchUp();
    for (const [index, turn] of conversation.entries()) {
      // What follows a difference was written for a conversation that went another way.
      if (mismatches.length > 0) break;
      path = ['conversation', index];
      if (ACTIONS.some((action) => turn[action] !== undefined)) {
        await act(run, turn);
        said = await catchUp();
      }
      if (mismatches.length === 0) mismatches.push(...compareTurn(turn, path, said, (await run.chat.latest()).status));
    }
    if (mismatches.length === 0) mismatches.push(...compareEnd(scenario, events));
  } catch (error) {
    if (!isHeddleError(error)) throw error;
    mismatches.push({ path, message: error.message });
  } finally {
    Object.assign(runtime, { router, knowledge });
    await runtime.close();
  }
  return { events, mismatches };
}

/** Does some work with a stage for the project, and clears it away. */
export async function withStage<T>(project: Project, work: (stage: Stage) => Promise<T>): Promise<T> {
  const shared = await startRuntime(isolated(project, () => Date.parse(DEFAULT_NOW)));
  try {
    return await work({ context: shared.context, play: (scenario) => play(project, shared, scenario) });
  } finally {
    await shared.close();
  }
}
