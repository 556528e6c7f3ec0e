import type { Store } from '../store.ts';
import { announceOpen } from './announcing.ts';
import type { Chore, Jobs, Stop } from './jobs.ts';
import { type FindDue, Scheduler } from './scheduler.ts';

function repeat({ everyMinutes, run, onError }: Chore): Stop {
  let running = Promise.resolve();
  const timer = setInterval(() => {
    running = running.then(run).catch(onError);
  }, everyMinutes * 60_000).unref();
  return () => {
    clearInterval(timer);
    return running;
  };
}

/** The background work of a store on one machine, where looking at the store costs next to nothing. */
export function embeddedJobs(store: Pick<Store, 'requests' | 'records'>, findDue: FindDue): Jobs {
  return {
    runStreams(handler) {
      const scheduler = new Scheduler(findDue, handler);
      return () => scheduler.stop();
    },
    announce: (announcer) => announceOpen(store, announcer),
    repeat,
  };
}
