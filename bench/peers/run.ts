// One conversation (verification and a payment) on Heddle and on two peers, with a scripted model, in one run.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { table } from '../../dist/cli/output.js';
import { countTokens } from '../../dist/models/tokens.js';
import * as heddle from './heddle.ts';
import * as langgraph from './langgraph.ts';
import * as agents from './openai-agents.ts';
import { says, script } from './scene.ts';

const { values } = parseArgs({ options: { rounds: { type: 'string', default: '9' } } });
const ROUNDS = Number(values.rounds);
const SLOW = { modelMs: 800, lookupMs: 300, typingMs: 1000 };
const RUNTIMES = { Heddle: heddle, '@openai/agents': agents, '@langchain/langgraph': langgraph };

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The milliseconds that the customer waits in one conversation, starting it included, and the replies. */
async function converse(runtime, typingMs = 0) {
  const replies = [];
  let from = performance.now();
  const send = await runtime.start();
  let ms = performance.now() - from;
  for (const text of says) {
    if (typingMs > 0) await sleep(typingMs);
    from = performance.now();
    replies.push(await send(text));
    ms += performance.now() - from;
  }
  return { ms, replies };
}

/** Counts a conversation's model use, and makes sure that it is the same conversation. */
async function modelUse({ open }) {
  const [seen, calls] = [[], []];
  const runtime = await open({ seen, calls });
  const { replies } = await converse(runtime);
  await runtime.close();
  const withoutReference = (text) => text.replace(/C-\d+/, '');
  assert.deepEqual(
    replies.map(withoutReference),
    script.flatMap(({ text }) => (text === undefined ? [] : withoutReference(text))),
  );
  assert.deepEqual(calls.toSorted(), script.flatMap((action) => action.calls?.map((call) => call.tool) ?? []).sort());
  const tokens = await Promise.all(seen.map((text) => countTokens(text)));
  return { calls: seen.length, tokens: tokens.reduce((sum, each) => sum + each, 0) };
}

/** Milliseconds a turn. The runtimes take turns, a round each, so that a busy moment falls on all alike. */
async function timePerTurn(names, optionsFor, { warmUp, each }) {
  const opened = await Promise.all(names.map((name, index) => RUNTIMES[name].open(optionsFor(index))));
  const rounds = names.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, runtime] of opened.entries()) {
      const count = round === 0 ? warmUp : each;
      let ms = 0;
      for (let n = 0; n < count; n++) ms += (await converse(runtime)).ms;
      if (round > 0) rounds[index].push(ms / count / says.length);
    }
  }
  for (const runtime of opened) await runtime.close();
  return Object.fromEntries(names.map((name, index) => [name, median(rounds[index])]));
}

async function feltWait({ open }) {
  const runtime = await open(SLOW);
  const { ms } = await converse(runtime, SLOW.typingMs);
  await runtime.close();
  return ms;
}

const names = Object.keys(RUNTIMES);
const forEach = async (measure) =>
  Object.fromEntries(await Promise.all(names.map(async (name) => [name, await measure(RUNTIMES[name])])));
const folder = mkdtempSync(join(tmpdir(), 'heddle-peers-'));
try {
  console.error('Counting model calls and tokens…');
  const use = await forEach(modelUse);
  console.error('Timing turns in memory…');
  const memory = await timePerTurn(names, () => ({}), { warmUp: 150, each: 20 });
  console.error('Timing turns on SQLite…');
  const durable = await timePerTurn([names[0], names[2]], (index) => ({ file: join(folder, `${index}.db`) }), {
    warmUp: 5,
    each: 5,
  });
  console.error('Timing the wait with a slow model and slow look-ups…');
  const felt = await forEach(feltWait);

  const row = (label, figures, digits) => {
    const best = Math.min(...names.slice(1).map((name) => figures[name] ?? Infinity));
    return [label, ...names.map((name) => figures[name]?.toFixed(digits) ?? '–'), (figures.Heddle / best).toFixed(3)];
  };
  const part = (key) => Object.fromEntries(names.map((name) => [name, use[name][key]]));
  console.log(
    `A scripted model; ${says.length} turns a conversation; the median of ${ROUNDS} rounds; Node ${process.version}.\n`,
  );
  console.log(
    table(
      ['', ...names, 'Heddle / best peer'],
      [
        row('ms a turn, in memory', memory, 3),
        row('ms a turn, on SQLite', durable, 1),
        row('model calls a conversation', part('calls'), 0),
        row('tokens a conversation', part('tokens'), 0),
        row('ms of waiting a conversation', felt, 0),
      ],
    ),
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
