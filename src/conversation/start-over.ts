import type { JsonObject } from '../json.ts';
import { isUnderWay } from './calling.ts';
import { type Draft, log, placeOf } from './draft.ts';
import { withdrawRequest } from './experts.ts';
import type { Task } from './state.ts';
import { introductionFor } from './tasks.ts';

/** Starting over resets a workflow's own count of tries, so it is allowed only so often. */
const MAX_RESTARTS = 2;

/** Whether this is a verification that can begin again, as when its code went to a mistyped number. */
export function canStartOver({ state }: Draft, task: Task): boolean {
  const unproved = task.role === 'verify' && !state.verified && isUnderWay(task);
  return unproved && task.deeds.length > 0 && task.wait?.kind !== 'suspended' && (task.restarts ?? 0) < MAX_RESTARTS;
}

/** Takes a verification back to its first step. It asks for everything again, but for the values that are `given`. */
export function startOver(draft: Draft, task: Task, given: JsonObject, reason: string): void {
  const { state } = draft;
  log(draft, 'task.rewound', { ...placeOf(draft, task), reason });
  withdrawRequest(draft, task);
  if (!state.frozen) state.claim = state.introduced;
  Object.assign(task, {
    restarts: (task.restarts ?? 0) + 1,
    early: { ...introductionFor(state), ...given },
    frames: [],
    wait: undefined,
    fixing: undefined,
    kept: [],
    answers: [],
    consents: [],
    checkpoints: {},
    deeds: [],
  } satisfies Partial<Task>);
}
