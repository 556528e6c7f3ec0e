import type { Json } from '../json.ts';
import type { Command } from './commands.ts';
import { activeTask, type Draft, log, tell } from './draft.ts';
import { needsVerification } from './identity.ts';
import { canComeEarly, fieldsOf } from './situation.ts';
import { askAfresh, createTask, MAX_TASKS, pause, resume } from './tasks.ts';

type Start = Extract<Command, { type: 'start' }>;

/** Puts a request on the stack: in front, or with `afterwards`, behind the task that the customer is busy with. */
function stack(draft: Draft, { workflow, text }: Start, values: ReadonlyMap<string, Json>, afterwards: boolean): void {
  const { state, context } = draft;
  const front = activeTask(state);
  const current = state.tasks.findLast((task) => task.role === 'request');
  const open = state.tasks.find((task) => task.workflow === workflow && !task.unwinding);
  const definition = context.workflows.named(workflow);
  // The same request while another is being started in the same breath is a second task; otherwise it is the open one.
  const again = open && !(afterwards && open.frames.length === 0);
  if (!definition || definition.internal || definition.role === 'verify') return;
  if (again && open === current) {
    if (open.paused) resume(draft, open);
    if (front && !afterwards) askAfresh(front);
    return;
  }
  if (!again && state.tasks.length >= MAX_TASKS) {
    tell(draft, 'tooMany');
    if (front) askAfresh(front);
    return;
  }
  const task = again ? open : createTask(draft, workflow, text);
  const wanted = fieldsOf(definition).filter(({ field }) => canComeEarly(field) && values.has(field.name));
  task.early = {
    ...task.early,
    ...Object.fromEntries(wanted.map(({ field }) => [field.name, values.get(field.name) ?? null])),
  };
  state.tasks = state.tasks.filter((other) => other !== task);
  if (current && afterwards) {
    state.tasks.splice(state.tasks.indexOf(current), 0, task);
    state.workflow = current.workflow;
    pause(draft, task);
    tell(draft, 'queued');
    return;
  }
  if (task.paused) resume(draft, task);
  if (current && !current.paused) tell(draft, 'switching');
  if (front?.role === 'verify' && needsVerification(state, context, task)) {
    // Verification goes on, and the new request is the first to follow it.
    if (current) pause(draft, current);
    state.tasks.splice(-1, 0, task);
    askAfresh(front);
  } else {
    if (front) pause(draft, front);
    state.tasks.push(task);
  }
}

/** Starts what a message asks for. With `busy`, the message also moved the open task on, and that goes first. */
export function startRequests(draft: Draft, commands: readonly Command[], busy: boolean): void {
  const values = new Map(
    commands.flatMap((command) => (command.type === 'answer' ? [[command.name, command.value] as const] : [])),
  );
  const starts = commands.filter((command) => command.type === 'start');
  for (const [index, start] of starts.entries())
    stack(draft, start, index === 0 && !busy ? values : new Map(), busy || index > 0);
}

/** Offers the workflows nearest to a request that none clearly fits. */
export function offerWorkflows(draft: Draft, workflows: readonly string[], request: string): void {
  log(draft, 'unrouted', { text: request, nearest: workflows });
  if (workflows.length > 0) draft.state.offer = { kind: 'choose', workflows, request, due: true };
  else tell(draft, 'unknownRequest');
}
