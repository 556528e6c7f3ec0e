import { z } from 'zod';
import type { ChatModel } from '../../models/model.ts';
import type { Store } from '../../store/store.ts';
import { detailsOf, type Recording, stepsIn } from '../recording.ts';
import { explainBreak, explainConversation } from './by-log.ts';
import { type ExplainOptions, explainRun } from './by-model.ts';
import { type Explanation, ExplanationSchema } from './explanation.ts';

const COLLECTION = 'monitor-explanations';
const Kept = z.object({ steps: z.number(), explanation: ExplanationSchema });

/** Whether a run is known to have done its task, so that there is nothing to explain. */
export function hasSucceeded(recording: Recording): boolean {
  return detailsOf(recording).outcome === 1;
}

/** What is known with no model of why a stored run failed: what its log says, or what a model found for it as it now stands. */
export async function knownExplanation(store: Store, recording: Recording): Promise<Explanation | undefined> {
  const { id } = recording;
  if (hasSucceeded(recording)) return undefined;
  const kept = Kept.safeParse((await store.records.get(COLLECTION, id))?.value).data;
  if (kept?.steps === stepsIn(recording)) return kept.explanation;
  const isConversation = (await store.snapshot(id))?.kind === 'conversation';
  return isConversation ? explainConversation(id, await store.events(id)) : explainBreak(recording);
}

/** Has a model explain a stored run, and keeps what it finds for the run's page. */
export async function explainStored(
  store: Store,
  recording: Recording,
  model: ChatModel,
  options: ExplainOptions,
): Promise<Explanation | undefined> {
  const { id } = recording;
  const explanation = await explainRun(recording, model, options);
  if (explanation) await store.records.put(COLLECTION, id, { steps: stepsIn(recording), explanation }, { stream: id });
  else await store.records.delete(COLLECTION, id);
  return explanation;
}
