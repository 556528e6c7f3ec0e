import type { Draft } from '../draft.ts';
import { frontTask, openQuestion, type State } from '../state.ts';
import { type Task, withoutRound } from '../task.ts';
import { type Command, isYes, type Understanding } from '../understanding.ts';

/** Has the task's next write wait for a new yes, if the customer has agreed to something or it is about to happen. */
export function putInDoubt(task: Task): void {
  const imminent = task.wait?.kind === 'write' || (task.wait?.kind === 'expert' && task.role === 'request');
  if (imminent || task.agreements.some(({ standing }) => standing !== 'spent')) task.inDoubt = true;
}

/** Whether a command cannot be a second thought about what the customer has agreed to. */
function isHarmless(state: State, command: Command, reader: Understanding['reader']): boolean {
  switch (command.type) {
    case 'small-talk':
    case 'answer':
    case 'none':
    case 'not-offered':
    case 'lacks':
    case 'more':
    case 'repeat':
    case 'keep':
      return true;
    case 'pick':
    case 'remark': {
      // Words about a question that has been answered are a change to it.
      const names = command.type === 'pick' ? [withoutRound(command.name)] : (command.fields ?? []);
      const answers = frontTask(state)?.answers ?? [];
      const isAnswered = answers.some(({ field }) => names.includes(field.name) && !field.round);
      return !isAnswered && (reader !== 'model' || openQuestion(state) !== undefined);
    }
    case 'consent':
      return command.granted || openQuestion(state)?.kind === 'confirm';
    case 'wait':
      // With no question open, it is about what was agreed.
      return openQuestion(state) !== undefined;
    case 'question':
      // The local reader knows a question only by its form, which "can you not send it?" has too.
      return command.answer !== null || reader !== 'local';
    case 'start':
      // Words about the open request itself may as well be against it as for it.
      return (
        command.another === true || !state.tasks.some(({ workflow, wait }) => workflow === command.workflow && wait)
      );
    default:
      return false;
  }
}

/** Whether a message was understood, and holds nothing that could be a second thought. */
export function areHarmless(state: State, { commands, reader }: Understanding): boolean {
  // Words to act on later may be a second thought, unless they follow a yes that has counted.
  const agrees = commands.some(isYes);
  return (
    commands.length > 0 &&
    commands.every((command) => isHarmless(state, command, reader) || (agrees && command.type === 'postpone'))
  );
}

/** These are about an answer of the task in front, which sees to them itself. */
const ABOUT_ANSWERS = new Set<Command['type']>(['correct', 'doubt', 'which-field', 'reopen', 'back']);

/** Notes a message against every task: it cannot be told which of them a second thought is about. */
export function noteDoubts({ state }: Draft, { commands, reader }: Understanding): void {
  const others = commands.filter(({ type }) => !ABOUT_ANSWERS.has(type));
  if (areHarmless(state, { commands: others, reader }) || (others.length === 0 && commands.length > 0)) return;
  // Nothing that is said during a verification is about the requests behind it.
  const front = frontTask(state);
  for (const task of front?.role === 'verify' ? [front] : state.tasks) putInDoubt(task);
}
