import type { Draft } from '../draft.ts';
import { tell, utter } from '../speech/outbox.ts';
import type { Command } from '../understanding.ts';

/** Gives the answers to a message's side questions. */
export function answerQuestions(draft: Draft, commands: readonly Command[]): void {
  for (const command of commands) {
    if (command.type !== 'question') continue;
    if (command.answer === null) tell(draft, 'unknownAnswer');
    else utter(draft, { text: command.answer });
  }
}
