import { join } from 'node:path';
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
const FIRST = Number(process.env.HEDDLE_TEST_SEED ?? 0);
const CONVERSATIONS = 2;
const MAX_TURNS = 25;
const customerId = '42';

async function personalized(texts, seed) {
  const workflows = { main: parseWorkflow(texts.main), child: parseWorkflow(texts.child) };
  const tools = toolsFor(seed);
  const call = (tool, args) => performCall(tools[tool], args, { idempotencyKey: 'early', conversationId: 'early' });
  const known = await fetchFacts(workflows.main, { customerId, tools, workflows }, { call, now: Date.now }).done;
  return { ...personalize(workflows.main, known), original: workflows.main, facts: known.facts };
}

/** Plays conversations with one project, and gives for each what was said and which calls were made. */
async function play(texts, seed, settings) {
  const folder = folderWith({ 'main.md': texts.main, 'child.md': texts.child });
  const warnings = [];
  let [now, tools] = [Date.parse('2026-05-10T12:00:00Z'), toolsFor(seed)];
  const relayed = Object.entries(tools).map(([name, { effect }]) => [
    name,
    { effect, execute: (args) => tools[name].execute(args) },
  ]);
  const heddle = await createHeddle({
    workflows: [join(folder, 'main.md'), join(folder, 'child.md')],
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

  const played = [];
  for (let round = 0; round < CONVERSATIONS; round++) {
    const [calls, turns] = [[], []];
    tools = toolsFor(seed, calls, round);
    const chat = await heddle.start({ customerId, verified: true, workflow: 'main' });
    for (let turn = 0; turn <= MAX_TURNS; turn++) {
      const { messages, status, asking } = await chat.latest();
      turns.push({ status, asking, words: messages.map(({ text }) => text).join(' ') });
      if (asking) await chat.send(answerFor([seed, round], turn, asking.fields[0]));
      else if (status === 'waiting-for-expert') turns.push(await actAsExpert(chat, diceFor(seed, round, turn)));
      else break;
    }
    played.push({ turns, calls });
  }
  await heddle.close();
  expect(warnings).toEqual([]);
  return played;
}

const without = (played, isLeftOut) =>
  played.map(({ turns, calls }) => ({ turns, calls: calls.filter((call) => !isLeftOut(call)) }));

it(
  'makes the same calls and says the same words after personalizing',
  async () => {
    const seen = { kinds: new Set(), decisions: new Set(), ends: new Set(), pruned: 0, turns: 0 };
    for (let seed = FIRST; seed < FIRST + CASES; seed++) {
      const texts = runnableWorkflows(seed);
      const { original, workflow, tools, decisions, facts } = await personalized(texts, seed);
      const main = printWorkflow(workflow);
      const hint = `Seed ${seed}\n${texts.main}\n\n${main}\n`;
      const expected = await play(texts, seed, { personalize: false });

      const keys = new Set(facts.map(({ tool, args }) => factKey(tool, args)));
      const isEarly = ({ tool, args, writes }) => writes === 0 && keys.has(factKey(tool, args));
      const smaller = await play({ ...texts, main }, seed, { personalize: false });
      expect(without(smaller, isEarly), hint).toEqual(without(expected, isEarly));

      const isLookUp = ({ effect }) => effect === 'lookup';
      expect(without(await play(texts, seed, {}), isLookUp), hint).toEqual(without(expected, isLookUp));

      const steps = stepsOf(workflow);
      if (!steps.some(({ kind }) => kind === 'run')) {
        expect(tools, hint).toEqual(
          expect.arrayContaining(smaller.flatMap(({ calls }) => calls.map(({ tool }) => tool))),
        );
      }
      const removed = decisions.flatMap((decision) => decision.removed);
      expect(new Set(removed).size, hint).toBe(removed.length);

      for (const { kind } of stepsOf(original)) seen.kinds.add(kind);
      for (const { kind } of decisions) seen.decisions.add(kind);
      for (const { turns } of expected) seen.ends.add(turns.at(-1).status);
      seen.turns += expected.flatMap(({ turns }) => turns).length;
      if (decisions.some(({ kind, facts, removed }) => kind === 'branch' && facts.length && removed.length))
        seen.pruned++;
    }

    // Every kind but `Mark as verified`, which only verification may use.
    expect(seen.kinds.size).toBe(16);
    expect([...seen.decisions].sort()).toEqual(['branch', 'look-up', 'loop', 'unreachable']);
    expect([...seen.ends]).toEqual(expect.arrayContaining(['done', 'handed-off']));
    expect(seen.pruned / CASES).toBeGreaterThan(0.5);
    expect(seen.turns / CASES / CONVERSATIONS).toBeGreaterThan(2);
  },
  CASES * 3000,
);
