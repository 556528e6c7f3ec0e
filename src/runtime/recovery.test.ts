import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fromSource, sourceEnv } from '../../test/cli.ts';
import { project, said } from '../../test/project.ts';
import { describeEachSharedStore, describeEachStore } from '../../test/stores.ts';
import { openStore } from '../store/open.ts';
import { heddleOf } from './heddle.ts';
import { loadProject } from './project.ts';
import { startRuntime } from './start.ts';

const workflows = {
  main: '1. Confirm "Pay?"\n2. Call `hold()`.\n3. Run `child()`.\n4. Say "Paid."',
  child: '1. Call `screen()`.\n2. Call `pay()`.',
};

function toolsWith(settings = {}) {
  const execute = () => null;
  return { hold: { execute, ...settings }, screen: { effect: 'read', execute }, pay: { execute, ...settings } };
}

/** The store as a process sees it that dies at one commit, just before or just after it is saved. */
function dyingAt(store, cut, when) {
  let commits = 0;
  let dead = false;
  const die = () => {
    dead = true;
    throw new Error('The process has died.');
  };
  async function commit(change) {
    const here = ++commits === cut;
    if (here && when === 'before') die();
    // The lease of a dead process runs out; this one does so at once.
    const result = await store.commit(
      change.lease ? { ...change, lease: { ...change.lease, ms: here ? 0 : 60_000 } } : change,
    );
    return here ? die() : result;
  }
  const proxy = new Proxy(store, {
    get(target, key) {
      const value = key === 'commit' ? commit : key === 'close' ? async () => {} : target[key];
      if (typeof value !== 'function' || key === 'close') return value;
      return async (...args) => (dead && key !== 'renew' ? die() : value.apply(target, args));
    },
  });
  return { proxy, died: () => dead };
}

describeEachStore('a conversation cut at every commit', (newStore) => {
  it.each([
    ['before', false],
    ['after', false],
    ['before', true],
    ['after', true],
  ])('resumes when cut %s it, with idempotent: %s', async (when, idempotent) => {
    const { config, calls } = await project({ workflows, tools: toolsWith({ idempotent }) });
    const store = await openStore(await newStore());
    onTestFinished(() => store.close());
    const on = async (seen) => heddleOf(await startRuntime(await loadProject(config), async () => seen));
    const survivor = await on(dyingAt(store, 0).proxy);
    const endings = new Set();
    for (let cut = 1; ; cut++) {
      calls.length = 0;
      const { id } = await survivor.start({ workflow: 'main' });
      const { proxy, died } = dyingAt(store, cut, when);
      const victim = await on(proxy);
      await (await victim.resume(id)).send('yes', { id: 'm1' }).catch(() => {});
      await victim.close();
      if (!died()) break;

      const chat = await survivor.resume(id);
      const reply = await chat.send('yes', { id: 'm1' });
      const events = await chat.events();
      const count = (type, test) => events.filter((event) => event.type === type && test(event)).length;
      expect(events.map((event) => event.sequence)).toEqual(events.map((_, index) => index + 1));
      expect([count('message', (event) => event.from === 'customer'), count('consent', () => true)]).toEqual([1, 1]);
      for (const tool of ['hold', 'pay']) {
        const keys = calls.filter((call) => call.tool === tool).map((call) => call.key);
        expect(idempotent ? new Set(keys).size : keys.length).toBeLessThanOrEqual(1);
        expect(count('tool.called', (event) => event.data.tool === tool)).toBeLessThanOrEqual(1);
        if (reply.status === 'done') expect(keys).not.toEqual([]);
      }
      if (reply.status === 'done') expect(said(reply)).toBe('Paid.');
      else
        expect(await survivor.inbox.list({ conversationId: id })).toMatchObject([{ context: { unknownOutcome: {} } }]);
      endings.add(reply.status);
    }
    await survivor.close();
    expect([...endings].sort()).toEqual(idempotent ? ['done'] : ['done', 'handed-off']);
  });
});

describeEachSharedStore('a process killed with SIGKILL', (newStore) => {
  it.each([
    ['screen', 'done', ['screen', 'pay']],
    ['pay', 'handed-off', []],
  ])('inside %s of a sub-workflow leaves the conversation to end as %s', async (hangIn, status, callsAfter) => {
    const { folder, open, calls } = await project({ workflows, tools: toolsWith() });
    const store = await newStore();
    const child = spawn(process.execPath, [...fromSource('test/crashing.ts'), folder, store, hangIn], {
      env: sourceEnv,
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const [id] = await once(child.stdout, 'data');
    child.kill('SIGKILL');
    await once(child, 'close');

    const chat = await (await open({ store })).resume(String(id).trim());
    expect((await chat.send('yes', { id: 'm1' })).status).toBe(status);
    expect(calls.map((call) => call.tool)).toEqual(callsAfter);
    expect(readFileSync(join(folder, 'calls.txt'), 'utf8').match(/hold/g)).toHaveLength(1);
  });
});
