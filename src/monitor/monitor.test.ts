import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { scriptedModel } from '../../test/models.ts';
import { describeEachSharedStore } from '../../test/stores.ts';
import { guard } from '../agents/guards.ts';
import { openStore } from '../store/open.ts';
import { agentGraphOf } from './graph/graph.ts';
import { createMonitor, GuardError, guardedReplies } from './index.ts';
import { detailsOf } from './recording.ts';

const CARD = '4111 1111 1111 1111';
const both = { input: 'reply', output: 'reply' };

function start(options = {}) {
  const faults = [];
  const monitor = createMonitor({ store: ':memory:', onError: (error) => faults.push(error), ...options });
  onTestFinished(() => monitor.close());
  const texts = async (run) =>
    (await monitor.recording(run)).entries.flatMap(({ type, text }) => (text === undefined ? [] : `${type} ${text}`));
  const wrap = (reply, more) => {
    const agent = { reply };
    monitor.register(agent, { ...both, ...more });
    return agent;
  };
  return { monitor, faults, texts, wrap };
}

async function drain(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

describe('a registered agent', () => {
  it('records separate methods, state and memory of a class with private fields, until undone', async () => {
    class Counter {
      #heard = 0;
      memory = { notes: [] };
      hear(message) {
        this.#heard++;
        this.memory.notes.push(message.content);
      }
      speak() {
        return `heard ${this.#heard}`;
      }
      mood() {
        return { calm: true };
      }
    }
    const { monitor, texts } = start();
    const agent = new Counter();
    const undo = monitor.register(agent, {
      input: agent.hear,
      output: 'speak',
      state: 'mood',
      context: 'memory.notes',
    });
    agent.hear({ content: 'hi' });
    expect(agent.speak()).toBe('heard 1');
    agent.mood();
    expect(Object.keys(agent)).toEqual(['memory']);
    undo();
    agent.hear({ content: 'unrecorded' });
    expect(agent.speak).toBe(Counter.prototype.speak);
    expect(await texts()).toEqual(['input hi', 'output heard 1', 'state {"calm":true}']);
    expect((await monitor.recording()).entries[2]).toMatchObject({ agent: 'agent1', context: '["hi"]' });
  });

  it('returns and throws the very same things', async () => {
    const { wrap, texts } = start();
    const [answer, error] = [{ content: 'ok' }, new RangeError('no')];
    expect(wrap(() => answer).reply('a')).toBe(answer);
    await expect(wrap(async () => answer).reply('b')).resolves.toBe(answer);
    await expect(wrap(() => Promise.reject(error)).reply('c')).rejects.toBe(error);
    expect(await texts()).toEqual(['input a', 'output ok', 'input b', 'output ok', 'input c', 'error no']);
  });

  it('keeps a promise that has methods of its own', async () => {
    class Cancellable extends Promise {
      cancel() {}
    }
    const { wrap, texts } = start();
    const promise = Cancellable.resolve('late');
    expect(wrap(() => promise).reply('a')).toBe(promise);
    expect(await promise).toBe('late');
    expect(await texts()).toEqual(['input a', 'output late']);
  });

  it.each([
    [
      'a generator',
      function* () {
        yield* ['Hel', 'lo'];
      },
    ],
    [
      'an async generator',
      async function* () {
        yield* ['Hel', 'lo'];
      },
    ],
    ['a web stream', () => ReadableStream.from(['Hel', 'lo'])],
    [
      'a promise of an iterable',
      async () => ({
        async *[Symbol.asyncIterator]() {
          yield* ['Hel', 'lo'];
        },
      }),
    ],
  ])('records %s as one output, and guards it whole', async (_, reply) => {
    const { wrap, texts } = start();
    expect(await drain(await wrap(reply).reply('a'))).toEqual(['Hel', 'lo']);
    expect(await drain(await wrap(reply, { guards: [guard.pattern('ell')] }).reply('b'))).toEqual(['H[redacted]o']);
    expect(await texts()).toEqual(['input a', 'output Hello', 'input b', 'output H[redacted]o']);
  });

  it('lets an abandoned stream clean up, and records what was read', async () => {
    const { wrap, texts } = start();
    let cleaned = false;
    const agent = wrap(async function* () {
      try {
        yield* [{ choices: [{ delta: { content: 'one' } }] }, 'two'];
      } finally {
        cleaned = true;
      }
    });
    for await (const _ of agent.reply('a')) break;
    expect(cleaned).toBe(true);
    expect(await texts()).toEqual(['input a', 'output one']);
  });

  it('names a method that is not there, and wraps nothing twice', () => {
    const { monitor, wrap } = start();
    expect(() => monitor.register(new EventEmitter(), { input: 'emitt', output: 'on' })).toThrow(
      'Did you mean `emit`?',
    );
    expect(() =>
      monitor.register(
        wrap(() => ''),
        both,
      ),
    ).toThrow('already registered');
    expect(() => monitor.register(Object.freeze({ reply() {} }), both)).toThrow('read-only');
  });

  it('delivers and records disturbed text, and still knows who sent it', async () => {
    const { monitor, wrap, texts } = start();
    const writer = wrap(() => 'draft 1', { name: 'writer' });
    const reader = wrap((message) => `saw ${message.content}`, {
      name: 'reader',
      turbulence: { input: { kind: 'mask', probability: 1 } },
    });
    const message = { role: 'user', content: writer.reply('go') };
    expect(reader.reply(message)).toBe('saw _____ 1');
    expect(message.content).toBe('draft 1');
    expect(await texts()).toContain('input _____ 1');
    expect(agentGraphOf([await monitor.recording()]).edges.at(-1)).toMatchObject({ from: 'writer', to: 'reader' });
  });
});

describe('guards on an agent', () => {
  it('keeps both versions of a rewritten reply', async () => {
    const { monitor, wrap } = start({ guardModel: scriptedModel([{ changed: true, reply: 'Please wait.' }]) });
    const agent = wrap(async () => ({ role: 'assistant', content: 'Wait, fool.' }), { guards: [guard.rewrite()] });
    expect(await agent.reply('Hurry')).toEqual({ role: 'assistant', content: 'Please wait.' });
    expect(guardedReplies(await monitor.recording())).toMatchObject([
      { request: 'Hurry', before: 'Wait, fool.', after: 'Please wait.', by: 'rewrite' },
    ]);
  });

  it('throws or falls back when a reply is stopped, and works on the next turn', () => {
    const { wrap } = start();
    const guards = [guard.cards({ action: 'block' })];
    const agent = wrap((text) => ({ message: 'ok', result: { answer: text } }), { guards });
    expect(() => agent.reply(CARD)).toThrow(GuardError);
    expect(agent.reply('fine')).toEqual({ message: 'ok', result: { answer: 'fine' } });
    expect(wrap(() => CARD, { guards, fallback: 'Sorry.' }).reply('')).toBe('Sorry.');
    expect(() => wrap(() => 'hi', { guards: [async () => true] }).reply('')).toThrow('Make that method async');
  });
});

describe('a monitor', () => {
  it('keeps concurrent runs apart', async () => {
    const { monitor, wrap, texts } = start();
    const agent = wrap(async (text) => tick(`${text}!`));
    const work = async (id) => agent.reply(await agent.reply(id));
    expect(await Promise.all(['a', 'b'].map((id) => monitor.run({ id, task: id }, work)))).toEqual(['a!!', 'b!!']);
    expect(await texts('b')).toEqual(['input b', 'output b!', 'input b!', 'output b!!']);
    expect(detailsOf(await monitor.recording('a'))).toMatchObject({ task: 'a', status: 'done' });
  });

  it('stores no card number or key', async () => {
    const { monitor, wrap } = start();
    const text = `card ${CARD} key sk-${'k'.repeat(24)}`;
    await monitor.run({ id: 'r', task: text }, () =>
      wrap(() => text, { guards: [guard.cards()], prompt: text }).reply(text),
    );
    expect(JSON.stringify(await monitor.recording('r'))).not.toMatch(/1111 1111|kkkk/);
  });

  it('reports what it cannot record, and the agent goes on', async () => {
    const { monitor, wrap, faults, texts } = start();
    const unreadable = { toJSON: () => JSON.parse('{') };
    expect(wrap(() => 'fine', { context: () => JSON.parse('{') }).reply(unreadable)).toBe('fine');
    monitor.record({ type: 'output', agent: 'x' });
    expect(await texts()).toEqual(['output fine']);
    expect(faults).toHaveLength(3);
  });

  it('loses and repeats nothing when the store fails after saving', async () => {
    const store = await openStore(join(folderWith(), 'heddle.db'));
    onTestFinished(() => store.close());
    let fails = true;
    const commit = async (change) => {
      const result = await store.commit(change);
      if (fails) throw new Error('connection lost');
      return result;
    };
    const { monitor, wrap, texts } = start({ store: { ...store, commit } });
    const agent = wrap((text) => text);
    agent.reply('a');
    await expect(monitor.flush()).rejects.toThrow('connection lost');
    fails = false;
    agent.reply('b');
    expect(await texts()).toEqual(['input a', 'output a', 'input b', 'output b']);
  });
});

describeEachSharedStore('monitors that share a run', (newLocation) => {
  it('keep every entry, each in its own order', async () => {
    const store = await newLocation();
    const monitors = ['a', 'b', 'c'].map((agent) => ({ agent, ...start({ store }) }));
    const counts = [...Array(8).keys()].map(String);
    await Promise.all(
      monitors.map(async ({ agent, monitor }) => {
        for (const text of counts) {
          monitor.record({ type: 'output', agent, text }, 'shared');
          await monitor.flush();
        }
      }),
    );
    const { entries } = await monitors[0].monitor.recording('shared');
    for (const { agent } of monitors) {
      expect(entries.filter((entry) => entry.agent === agent).map(({ text }) => text)).toEqual(counts);
    }
  });
});

it.each([
  ['a response', () => new Response(CARD)],
  ['a `textStream`', () => ({ textStream: ReadableStream.from([CARD]) })],
  ['a promise inside an object', () => ({ answer: { words: Promise.resolve(CARD) } })],
])('delivers nothing that guards cannot see whole: %s', async (_, reply) => {
  const { wrap } = start();
  const guards = [guard.cards()];
  expect(() => wrap(reply, { guards }).reply('Card?')).toThrow(GuardError);
  await expect(wrap(async () => reply(), { guards }).reply('Card?')).rejects.toThrow(GuardError);
});

it('records a value that holds itself, and a part that it holds twice', async () => {
  const { wrap, texts, faults } = start();
  const shared = { n: 1 };
  const plan = { a: shared, b: shared, steps: [] };
  plan.steps.push({ plan });
  wrap(() => plan).reply('Plan?');
  expect(await texts()).toEqual(['input Plan?', 'output {"a":{"n":1},"b":{"n":1},"steps":[{}]}']);
  expect(faults).toEqual([]);
});
