import { createHash } from 'node:crypto';
import type { ExpertRequest } from '../../conversation/request.ts';
import { ALERT } from '../../runtime/notices.ts';
import type { Commit, Store, StreamInfo } from '../../store/store.ts';
import { shortened } from '../explain/excerpts.ts';
import { stepsOf } from '../explain/steps.ts';
import { detailsOf, type Recording } from '../recording.ts';

/** How many of a run's latest steps an alert shows, and how much of each. */
const [SHOWN_STEPS, SHOWN_CHARACTERS] = [30, 400];

/** A prediction that is below its threshold, and whose inbox it goes to. */
export interface Risk {
  readonly predicted: number;
  readonly threshold: number;
  readonly team: string;
}

const alertOf = (run: string) => `alert-${createHash('sha256').update(run).digest('hex').slice(0, 20)}`;
const oneLine = (text: string) => shortened(text.replace(/\s+/g, ' ').trim(), SHOWN_CHARACTERS);

/** An expert's key opens only the inbox, so the alert itself has to show the run. */
function transcriptOf(recording: Recording): string {
  const { task } = detailsOf(recording);
  const steps = stepsOf(recording);
  const lines = steps
    .slice(-SHOWN_STEPS)
    .flatMap(({ number, agent, text, call, told, errors }) => [
      ...told.filter((each) => each !== task).map((each) => `To ${agent}: ${oneLine(each)}`),
      call
        ? `${number}. ${agent} called ${oneLine(`${call.tool}(${call.args})`)}${call.failed ? ', which failed' : ''}: ${oneLine(text)}`
        : `${number}. ${agent}: ${oneLine(text)}`,
      ...errors.map((error) => `Error in ${oneLine(error)}`),
    ]);
  const earlier = steps.length > SHOWN_STEPS ? [`The last ${SHOWN_STEPS} of ${steps.length} steps:`] : [];
  return [...(task ? [`Task: ${oneLine(task)}`] : []), ...earlier, ...lines].join('\n');
}

/** Changes a run's alert, if it has one that is still open. Of several processes that try at once, one does. */
async function amend(store: Store, run: string, status: string, change: (id: string) => Partial<Commit>) {
  const id = alertOf(run);
  const before = await store.snapshot(id);
  if (before?.status !== 'open' || (await store.requests.get(id))?.status !== 'open') return before;
  const snapshot = { ...before, status, updatedAt: Date.now(), revision: before.revision + 1 };
  await store.commit({ snapshot, events: [], ...change(id) });
  return before;
}

/** Puts a run in the inbox, or brings its alert up to date. Only the first commit can create the alert's stream. */
export async function raiseAlert(store: Store, run: StreamInfo, recording: Recording, risk: Risk): Promise<void> {
  const { predicted, threshold, team } = risk;
  const summary = transcriptOf(recording);
  const context = { run: run.id, kind: run.kind, workflow: run.workflow ?? null, predicted, threshold };
  if (await amend(store, run.id, 'open', (id) => ({ revised: [{ id, summary, context }] }))) return;
  const id = alertOf(run.id);
  const question = `The ${run.kind} ${run.id} is at risk: its predicted score is ${predicted.toFixed(2)}, below ${threshold}. Look at it, and note what you did.`;
  const request: ExpertRequest = { id, kind: 'question', team, question, type: 'text', summary, context };
  const now = Date.now();
  const listing = { id, kind: ALERT, parent: run.id, status: 'open', title: `At risk: ${run.id}` };
  const snapshot = { ...listing, sequence: 0, createdAt: now, updatedAt: now, revision: 1, version: 1, state: {} };
  await store.commit({ snapshot, events: [], opened: [request] });
}

/** Takes a run's alert out of the inbox, if nobody has answered it. */
export async function withdrawAlert(store: Store, run: string): Promise<void> {
  await amend(store, run, 'done', (id) => ({ ended: [{ id, status: 'withdrawn' }] }));
}
