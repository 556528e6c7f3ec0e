import { setImmediate } from 'node:timers/promises';
import { fromLog } from '../../conversation/events.ts';
import { HeddleError, messageOf } from '../../errors.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { CONVERSATION } from '../../runtime/snapshots.ts';
import type { Digest, StreamInfo } from '../../store/store.ts';
import type { Log } from '../log.ts';
import { calendarIn } from './days.ts';
import { digestOf } from './digest.ts';
import { refusalsIn } from './refusals.ts';

/** Keeps the conversations' digests up with their logs. It works apart from turns, which write nothing for it. */
export interface Digester {
  /** Digests what has changed. False if that is too much to wait for, and the rest is being done in the background. */
  refresh(): Promise<boolean>;
  /** Today, in the project's time zone. */
  today(): string;
  /** Resolves when no work is under way. */
  settled(): Promise<unknown>;
}

/** How long after a commit the changes are digested, if nobody asks sooner. An idle server looks for none. */
const DELAY_MS = 60_000;

/** How many conversations a request waits for, and how many are found at a time in the background. */
const [AWAITED, PAGE] = [200, 1000];

/** Few enough for one transaction that a turn hardly waits behind it. */
const BATCH = 20;

/** Raise it when `digestOf` counts differently, and every digest is made again. */
const EDITION = 1;

/** Starts digesting, until `closing` is aborted. */
export function startDigester(runtime: Runtime, log: Log, closing: AbortSignal): Digester {
  const { store, versions } = runtime;
  const { timeZone, now } = runtime.project.settings;
  const dayOf = calendarIn(timeZone);
  const workflows = new Map<string, { lines: string[]; refusals: Set<number> }>();
  let isCurrent = false;
  let awaited: Promise<unknown> = Promise.resolve();
  let background: Promise<void> | undefined;

  async function load(hash: string): Promise<void> {
    const { sources, signatures } = runtime.project;
    try {
      const { workflow, text } =
        [...sources.values()].find((each) => each.hash === hash) ?? (await versions.load(hash));
      workflows.set(hash, { lines: text.split('\n'), refusals: refusalsIn(workflow, signatures) });
    } catch (error) {
      // A version that is lost must not keep its conversations out of the figures.
      if (!(error instanceof HeddleError) || error.code === 'unavailable') throw error;
    }
  }

  async function read(stream: StreamInfo): Promise<Digest> {
    const events = await store.events(stream.id, { limit: stream.sequence });
    for (const { type, data } of fromLog(events))
      if ((type === 'task.started' || type === 'steps') && !workflows.has(data.hash)) await load(data.hash);
    return digestOf(stream, events, { dayOf, workflows });
  }

  async function checkEdition(): Promise<void> {
    const edition = `${EDITION} ${timeZone}`;
    if ((await store.records.get('store', 'digests'))?.value !== edition) {
      await store.digests.expire();
      await store.records.put('store', 'digests', edition);
    }
    isCurrent = true;
  }

  /** Digests one page of the conversations that have changed, and gives the cursor of the next. */
  async function digestPage(limit: number, cursor?: string): Promise<string | undefined> {
    if (!isCurrent) await checkEdition();
    const { items, next } = await store.digests.stale(CONVERSATION, { limit, cursor });
    for (let start = 0; start < items.length; start += BATCH) {
      if (closing.aborted) return undefined;
      const digests: Digest[] = [];
      for (const stream of items.slice(start, start + BATCH)) digests.push(await setImmediate(stream).then(read));
      await store.digests.save(digests);
    }
    return next;
  }

  async function digestAll(): Promise<void> {
    try {
      let cursor: string | undefined;
      do cursor = await digestPage(PAGE, cursor);
      while (cursor);
    } catch (error) {
      log({ level: 'warn', message: 'The overview and the search are not up to date.', error: messageOf(error) });
    }
  }

  function catchUp(): void {
    background ??= digestAll().finally(() => {
      background = undefined;
    });
  }

  let timer: NodeJS.Timeout | undefined;
  const stopWatching = runtime.driver.onCommit(() => {
    timer ??= setTimeout(() => {
      timer = undefined;
      catchUp();
    }, DELAY_MS).unref();
  });
  closing.addEventListener('abort', () => {
    stopWatching();
    clearTimeout(timer);
  });
  return {
    async refresh() {
      const page = awaited.then(() => digestPage(AWAITED));
      awaited = page.catch(() => {});
      if ((await page) === undefined) return true;
      catchUp();
      return false;
    },
    today: () => dayOf(now()),
    settled: () => Promise.all([awaited, background]),
  };
}
