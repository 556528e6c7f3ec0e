import { readFileSync } from 'node:fs';
import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { manualClock, project, said } from '../../test/project.ts';
import { describePostgres, describeWithPooler, queryPostgres, startPooler } from '../../test/stores.ts';
import { opened } from '../../test/streams.ts';
import { runtimeOf } from './heddle.ts';

const workflows = {
  order: '1. Ask "How many?" as `count` (integer).\n2. Ask "Which size?" as `size` (integer).\n3. Say "{count} it is."',
};

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });
const schemaIn = (url) => new URL(url).searchParams.get('schema');

/** Reads the store alone, since a Heddle that is asked for a conversation acts on its deadlines. */
async function lastWords(store, id) {
  return (await store.events(id)).findLast(({ type }) => type === 'message').data.text;
}

describePostgres('A cluster', (newLocation) => {
  it.each([
    ['its jobs', false],
    ['the jobs lost, as after a restore without them', true],
  ])('fires no deadline while no worker takes jobs, and all once one does, with %s', async (_, isLost) => {
    const store = await newLocation();
    const clock = manualClock();
    const { heddle, open } = await project({ workflows, store, now: clock.now, silence: { nudge: 300 } });
    const { store: own } = runtimeOf(heddle);
    const setPaused = (when) => queryPostgres(store, `UPDATE ${schemaIn(store)}_jobs.queue SET paused_on = ${when}`);
    await setPaused('now()');
    const chats = await Promise.all(Array.from({ length: 20 }, () => heddle.start({ workflow: 'order' })));
    const nudged = async (from) => {
      const words = await Promise.all(chats.map(({ id }) => lastWords(from, id)));
      return words.filter((text) => text !== 'How many?').length;
    };
    clock.advance(1);
    await new Promise((resolve) => setTimeout(resolve, 1200));
    expect(await nudged(own)).toBe(0);

    await heddle.close();
    await (isLost ? queryPostgres(store, `DROP SCHEMA ${schemaIn(store)}_jobs CASCADE`) : setPaused('NULL'));
    const { store: next } = runtimeOf(await open());
    await eventually(async () => expect(await nudged(next)).toBe(20));
  });

  it('moves a distant deadline to the near queue, and fires it there', async () => {
    const [store, clock] = [await newLocation(), manualClock()];
    const jobs = `${schemaIn(store)}_jobs.job`;
    const { heddle, open } = await project({ workflows, store, now: clock.now });
    const { id } = await heddle.start({ workflow: 'order' });
    await heddle.close();
    const waiting = `SELECT split_part(name, '.', 2) AS queue FROM ${jobs} WHERE state = 'created'`;
    expect(await queryPostgres(store, waiting)).toEqual([{ queue: 'later' }]);

    clock.advance(9.99);
    await queryPostgres(store, `UPDATE ${jobs} SET start_after = now()`);
    const { store: next } = runtimeOf(await open());
    await eventually(async () => expect(await queryPostgres(store, waiting)).toEqual([{ queue: 'soon' }]));
    clock.advance(1);
    await eventually(async () => expect(await lastWords(next, id)).not.toBe('How many?'));
  });

  it('has pg-boss retry a conversation that fails, and then tells the inbox', async () => {
    const store = await newLocation();
    const schema = schemaIn(store);
    const { heddle, open, warnings } = await project({ workflows, store });
    const { id } = await heddle.start({ workflow: 'order' });
    await heddle.close();
    await queryPostgres(store, `UPDATE ${schema}.heddle_snapshots SET version = 99`);
    await queryPostgres(store, `UPDATE ${schema}_jobs.queue SET retry_limit = 1, retry_backoff = FALSE`);
    await (await opened(store)).enqueue(id, { body: { type: 'tick' } });

    const failing = await open();
    const dead = `SELECT source_retry_count AS retries FROM ${schema}_jobs.job WHERE name LIKE '%.failed'`;
    await eventually(async () => expect(await queryPostgres(store, dead)).toEqual([{ retries: 1 }]));
    await failing.close();
    expect(warnings.filter((warning) => warning.includes('newer Heddle'))).toHaveLength(2);
    const { inbox } = await open();
    const note = {
      question: expect.stringContaining(`${id} keeps failing`),
      summary: expect.stringContaining('newer'),
    };
    await eventually(async () => expect(await inbox.list()).toMatchObject([note]));
  });

  it('takes a plain turn in three statements, which include its job', async () => {
    const store = await newLocation();
    const { heddle } = await project({ workflows, store });
    const chat = await heddle.start({ workflow: 'order' });
    const query = vi.spyOn(pg.Client.prototype, 'query');
    onTestFinished(() => query.mockRestore());
    await chat.send('2');
    const ours = query.mock.calls.map(([sent]) => sent.text ?? sent).filter((text) => /heddle_|^BEGIN ISO/.test(text));
    expect(ours.map((text) => text.split(' ', 2).join(' '))).toEqual(['SELECT found.*,', 'WITH jobs_0', 'WITH given']);
  });

  it("hears of another process's commits with no polling", async () => {
    const store = await newLocation();
    const { heddle, open } = await project({ workflows, store });
    const chat = await heddle.start({ workflow: 'order' });
    const listener = vi.fn();
    onTestFinished(runtimeOf(await open()).store.watch(chat.id, listener));
    await eventually(() => expect(listener).toHaveBeenCalledTimes(1));
    const query = vi.spyOn(pg.Client.prototype, 'query');
    onTestFinished(() => query.mockRestore());
    await chat.send('2');
    await eventually(() => expect(listener).toHaveBeenCalledTimes(2));
    expect(query.mock.calls.filter(([sent]) => sent.text?.startsWith('SELECT id, revision'))).toEqual([]);
  });

  it("puts a chore on pg-boss's schedule, and runs its jobs", async () => {
    const location = await newLocation();
    const [store, run] = [await opened(location), vi.fn(async () => {})];
    const chore = { name: 'retention', everyMinutes: 10, run, onError: vi.fn() };
    const jobs = `${schemaIn(location)}_jobs`;
    const stop = store.jobs.repeat(chore);
    const schedules = () => queryPostgres(location, `SELECT name, cron FROM ${jobs}.schedule`);
    await eventually(async () => expect(await schedules()).toMatchObject([{ cron: '*/10 * * * *' }])).finally(stop);
    expect(run).not.toHaveBeenCalled();
    // The job that the schedule would send within ten minutes.
    await queryPostgres(location, `INSERT INTO ${jobs}.job (name) SELECT name FROM ${jobs}.schedule`);
    onTestFinished(store.jobs.repeat(chore));
    await eventually(() => expect(run).toHaveBeenCalled());
    expect(chore.onError).not.toHaveBeenCalled();
  });

  it('opens the store of the release before, with its deadlines, unread input and abandoned turns', async () => {
    const store = await newLocation();
    const dump = readFileSync(new URL('../../test/formats/1-postgres.sql', import.meta.url), 'utf8');
    await queryPostgres(store, dump.replace(/\breleased\b/g, schemaIn(store)));
    const clock = manualClock();
    clock.advance(121);
    const { heddle } = await project({ workflows, store, now: clock.now });
    const { store: own } = runtimeOf(heddle);
    const ids = Object.fromEntries((await own.list()).items.map(({ customer, id }) => [customer, id]));
    const endings = { approving: 'Nobody answered.', unread: '3 it is.', abandoned: '4 it is.', silent: 'still there' };
    for (const [customer, words] of Object.entries(endings))
      await eventually(async () => expect(await lastWords(own, ids[customer])).toContain(words));
    const sendAgain = async (customer) => said(await (await heddle.resume(ids[customer])).send('9', { id: 'm1' }));
    expect([await sendAgain('done'), await sendAgain('unread')]).toEqual(['2 it is.', '3 it is.']);
  });
});

describeWithPooler('Through PgBouncer', (newLocation) => {
  it.each(['transaction', 'session'])('in %s mode, turns, deadlines and subscribers work', async (mode) => {
    const pooler = await startPooler(await newLocation(), mode);
    onTestFinished(() => pooler.stop());
    const { heddle, open, warnings } = await project({ workflows, store: pooler.url, silence: { nudge: 1500 } });
    const other = await open();
    const chats = await Promise.all(Array.from({ length: 30 }, () => heddle.start({ workflow: 'order' })));
    const events = (await other.resume(chats[0].id)).subscribe();
    const replies = await Promise.all(
      chats.slice(1).map(async (chat, count) => {
        await chat.send(`${count}`);
        return said(await (await other.resume(chat.id)).send('1'));
      }),
    );
    expect(replies).toEqual(replies.map((_, count) => `${count} it is.`));
    for await (const { data } of events) if (data.text?.includes('still there')) break;
    expect(await heddle.erase('nobody')).toEqual({ conversations: 0 });
    expect(warnings).toEqual([]);
  });
});
