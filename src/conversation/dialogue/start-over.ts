import { type Draft, log, placeOf } from '../draft.ts';
import { withoutClaim } from '../engine/identity.ts';
import { type EarlyValue, isUnderWay, type Task } from '../task.ts';
import { withdrawRequest } from '../tasks/inbox.ts';
import { dropQuestions, introduction } from '../tasks/stack.ts';

/** Starting over resets a workflow's own count of tries, so it is allowed only so often. */
const MAX_RESTARTS = 2;

/** Whether this is a verification that can begin again, as when its code went to a mistyped number. */
export function canStartOver({ state }: Draft, task: Task): boolean {
  const unproved = task.role === 'verify' && state.identity.status !== 'verified' && isUnderWay(task);
  return (
    unproved && task.lastWrite !== undefined && task.wait?.kind !== 'suspended' && (task.restarts ?? 0) < MAX_RESTARTS
  );
}

/** Takes a verification back to its first step. It asks for everything again, but for the values that are `given`. */
export function startOver(draft: Draft, task: Task, given: readonly EarlyValue[], reason: string): void {
  const { state } = draft;
  log(draft, 'task.rewound', { ...placeOf(draft, task), reason });
  withdrawRequest(draft, task);
  dropQuestions(draft, task);
  state.identity = withoutClaim(state.identity);
  Object.assign(task, {
    restarts: (task.restarts ?? 0) + 1,
    early: [...given, ...introduction(state).filter(({ name }) => !given.some((each) => each.name === name))],
    frames: [],
    wait: undefined,
    words: undefined,
    answers: [],
    agreements: [],
    rebindings: [],
    inDoubt: undefined,
    checkpoints: {},
    lastWrite: undefined,
  } satisfies Partial<Task>);
}
