import { type Draft, log } from '../draft.ts';
import type { Assignment } from '../effects.ts';
import type { InputOf } from '../inputs.ts';
import { endingOf, type Task } from '../task.ts';
import { refusal } from './refusals.ts';
import { departure } from './rewording.ts';

/** Whether a model may put this task's words in its own. Verification is always exact. */
export function mayReword({ context }: Draft, task: Task | undefined): boolean {
  return context.mode === 'guided' && context.hasModel && task?.role === 'request' && !endingOf(task);
}

/** Asks the model to put the turn's words in its own, if there are any for it to word. */
export function wordingWanted({ state }: Draft): Assignment | undefined {
  const script = state.outbox.flatMap((utterance) => (utterance.loose ? [utterance.text] : [])).join(' ');
  if (script === '' || state.life.status === 'handed-off') return undefined;
  return { goal: { kind: 'word', script }, values: {}, trail: [] };
}

/** Takes the model's wording, unless it claims or changes something. Then the workflow's own words go out. */
export function judgeWording(draft: Draft, script: string, { action, objection }: InputOf<'acted'>): void {
  const { state } = draft;
  if (action.type === 'unavailable') log(draft, 'gate.bypassed', { reason: action.reason });
  const reason = action.type === 'say' ? (departure(action.text, script) ?? objection) : undefined;
  if (reason !== undefined) refusal(draft, action, reason);
  const text = action.type === 'say' && reason === undefined ? action.text : undefined;
  const last = state.outbox.findLast((utterance) => utterance.loose);
  state.outbox = state.outbox.flatMap((utterance) => {
    if (text === undefined || !utterance.loose) return [{ ...utterance, loose: false }];
    return utterance === last ? [{ ...utterance, text, loose: false }] : [];
  });
}
