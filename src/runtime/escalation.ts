// Background work that keeps failing ends in the inbox. A note's id says what it is about, so each is made only once.
import { createHash } from 'node:crypto';
import { withDots } from '../secrets/records.ts';
import type { Store } from '../store/store.ts';
import type { Settings } from './config.ts';
import { notice } from './notices.ts';

type Telling = Pick<Settings, 'now' | 'defaultTeam'>;

const idFor = (subject: string) => `n${createHash('sha256').update(subject).digest('hex').slice(0, 20)}`;

/** Tells a person of a stream that cannot go on: once for each place at which it is stuck. */
export async function escalate(store: Store, settings: Telling, stream: string, cause: string): Promise<void> {
  // The fault may be that the snapshot cannot be read.
  const sequence = (await store.snapshot(stream).catch(() => undefined))?.sequence;
  const note = {
    id: idFor(`${stream} ${sequence}`),
    team: settings.defaultTeam,
    question: `Conversation ${stream} keeps failing, and its customer may be waiting. Heddle goes on trying. Have the cause mended, and note what you did.`,
    summary: withDots(cause),
    context: { stuck: stream },
  };
  await store.commit(notice(settings.now(), note, stream));
}

/** Tells a person that old conversations are not being deleted: once a day at most. */
export async function escalateRetention(store: Store, { now, defaultTeam }: Telling, cause: string): Promise<void> {
  const note = {
    id: idFor(`retention ${new Date(now()).toISOString().slice(0, 10)}`),
    team: defaultTeam,
    question:
      'Deleting what is older than `retention` keeps failing. Heddle goes on trying. Have the cause mended, and note what you did.',
    summary: withDots(cause),
    context: {},
  };
  await store.commit(notice(now(), note));
}
