import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { answerFor, diceFor, runnableWorkflows, toolsFor } from '../../test/workflows/runnable.ts';
import { fetchFacts } from '../runtime/facts.ts';
import { createHeddle, runtimeOf } from '../runtime/heddle.ts';
import { performCall } from '../tools/perform.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import { printWorkflow } from '../workflow/print.ts';
import { stepsOf } from '../workflow/walk.ts';
import { factKey } from './lookups.ts';
import { personalize } from './personalize.ts';

const CASES = Number(process.env.HEDDLE_TEST_CASES ?? 50);
const CASES_IN_A_PROJECT = 50;
const CONVERSATIONS = 2;
const MAX_TURNS = 25;
const customerId = '42';

async function caseFor(seed) {
  const texts = runnableWorkflows(seed);
  const [original, child] = [parseWorkflow(texts.main), parseWorkflow(texts.child)];
  const tools = toolsFor(seed);
  const call = (tool, args) => performCall(tools[tool], args, { idempotencyKey: 'early', conversationId: 'early' });
  const given = { customerId, tools, workflows: { [child.name]: child } };
  const known = await fetchFacts(original, given, { call, now: Date.now }).done;
  const result = personalize(original, known);
  return { seed, ...texts, ...result, original, smaller: printWorkflow(result.workflow), facts: known.facts };
}

/**
 * Whether the engine has done what only the whole workflow lets it: read a look-up again after a write, or handed off
 * because the steps after a failure hold a write. It always runs the whole one, so the printed one is compared up to there.
 */
function looksPastWrite(events) {
  const wrote = events.findIndex(({ type }) => type === 'tool.intent');
  return events.some(
    ({ type, data }, at) =>
      wrote >= 0 &&
      at > wrote &&
      (type === 'fact.fetched' || (type === 'request.opened' && data.question.includes('between writes'))),
  );
}

/** A project with one form of each case's workflow. `play` gives what was said and called in a case's conversations. */
async function projectOf(cases, form, settings) {
  const files = cases.flatMap((each) => [
    [`workflows/main_${each.seed}.md`, each[form]],
    [`workflows/child_${each.seed}.md`, each.child],
  ]);
  const warnings = [];
  let now = Date.parse('2026-05-10T12:00:00Z');
  let current;
  // A look-up that is still under way when its conversation ends must not reach the tools of the next.
  const toolsOf = new Map();
  const relayed = Object.entries(toolsFor(0)).map(([name, tool]) => {
    const execute = (args, { conversationId }) => (toolsOf.get(conversationId) ?? current)[name].execute(args);
    return [name, { ...tool, execute }];
  });
  const heddle = await createHeddle({
    folder: folderWith(Object.fromEntries(files)),
    store: ':memory:',
    embeddings: false,
    tools: Object.fromEntries(relayed),
    now: () => new Date(now),
    factsMaxAge: '300 days',
    silence: { nudge: false, expire: false, close: false },
    warn: (message) => warnings.push(message),
    ...settings,
  });

  async function actAsExpert(chat, { pick }) {
    const [{ id, question, deadline }] = await heddle.inbox.list({ conversationId: chat.id });
    const act = pick(true, false, 'decline', deadline ? 'wait' : true);
    if (act === 'wait') {
      now = Date.parse(deadline) + 1;
      await runtimeOf(heddle).driver.wake(chat.id);
    } else if (act === 'decline') await heddle.inbox.decline(id, { by: 'sam' });
    else await heddle.inbox.answer(id, act, { by: 'sam' });
    return question;
  }

  async function converse(seed, round) {
    const [calls, turns] = [[], []];
    current = toolsFor(seed, calls, round);
    const chat = await heddle.start({ customerId, verified: true, workflow: `main_${seed}` });
    toolsOf.set(chat.id, current);
    let alike;
    for (let turn = 0; ; turn++) {
      const { messages, status, asking } = await chat.latest();
      if (alike === undefined && looksPastWrite(await chat.events())) alike = turns.length;
      turns.push({ status, asking, words: messages.map(({ text }) => text).join(' ') });
      if (asking && turn < MAX_TURNS) await chat.send(answerFor([seed, round], turn, asking.fields[0]));
      else if (status === 'waiting-for-expert') turns.push(await actAsExpert(chat, diceFor(seed, round, turn)));
      else return { turns, calls, alike };
    }
  }

  async function play(seed) {
    const played = [];
    for (let round = 0; round < CONVERSATIONS; round++) played.push(await converse(seed, round));
    expect(warnings).toEqual([]);
    return played;
  }
  return { play, close: () => heddle.close() };
}

const without = (played, isLeftOut) =>
  played.map(({ turns, calls }) => ({ turns, calls: calls.filter((call) => !isLeftOut(call)) }));

async function expectSameness({ seed, main, smaller, workflow, tools, decisions, facts }, projects) {
  const hint = `Seed ${seed}\n${main}\n\n${smaller}\n`;
  const [expected, printed, lookingAhead] = await Promise.all(projects.map(({ play }) => play(seed)));
  const keys = new Set(facts.map(({ tool, args }) => factKey(tool, args)));
  const isEarly = ({ tool, args, writes }) => writes === 0 && keys.has(factKey(tool, args));
  const comparable = (played) =>
    without(played, isEarly).map((each, round) =>
      expected[round].alike === undefined ? each : each.turns.slice(0, expected[round].alike),
    );
  expect(comparable(printed), hint).toEqual(comparable(expected));
  const isLookUp = ({ effect }) => effect === 'lookup';
  expect(without(lookingAhead, isLookUp), hint).toEqual(without(expected, isLookUp));

  const called = printed.flatMap(({ calls }) => calls.map(({ tool }) => tool));
  if (stepsOf(workflow).every(({ kind }) => kind !== 'run'))
    expect(tools, hint).toEqual(expect.arrayContaining(called));
  const removed = decisions.flatMap((decision) => decision.removed);
  expect(new Set(removed).size, hint).toBe(removed.length);
  return expected;
}

it('makes the same calls and says the same words after personalizing', { timeout: CASES * 2000 }, async () => {
  const cases = await Promise.all(Array.from({ length: CASES }, (_, seed) => caseFor(seed)));
  const conversations = [];
  for (let first = 0; first < CASES; first += CASES_IN_A_PROJECT) {
    const batch = cases.slice(first, first + CASES_IN_A_PROJECT);
    const projects = [
      await projectOf(batch, 'main', { personalize: false }),
      await projectOf(batch, 'smaller', { personalize: false }),
      await projectOf(batch, 'main', { personalize: true }),
    ];
    try {
      for (const each of batch) conversations.push(...(await expectSameness(each, projects)));
    } finally {
      await Promise.all(projects.map(({ close }) => close()));
    }
  }

  const kindsOf = (items) => [...new Set(items.map(({ kind }) => kind))].sort();
  // Every kind but `Mark as verified`, which only verification may use.
  expect(kindsOf(cases.flatMap(({ original }) => stepsOf(original)))).toHaveLength(16);
  expect(kindsOf(cases.flatMap(({ decisions }) => decisions))).toEqual(['branch', 'look-up', 'loop', 'unreachable']);
  const cutByFact = ({ kind, facts, removed }) => kind === 'branch' && facts.length > 0 && removed.length > 0;
  expect(cases.filter(({ decisions }) => decisions.some(cutByFact)).length / CASES).toBeGreaterThan(0.5);
  expect(conversations.map(({ turns }) => turns.at(-1).status)).toEqual(expect.arrayContaining(['done', 'handed-off']));
  expect(conversations.flatMap(({ turns }) => turns).length / conversations.length).toBeGreaterThan(2);
});
