import { WAYS_TO_PROVE } from '../../workflow/customer.ts';
import type { Draft } from '../draft.ts';
import type { Goal, Wording } from '../effects.ts';
import { newCall } from '../engine/calls.ts';
import { countEffort, EFFORT, MAX_STEPS } from '../engine/effort.ts';
import { needsProof } from '../engine/identity.ts';
import { refreshShown } from '../engine/refresh.ts';
import { runStep } from '../engine/run.ts';
import type { InputOf } from '../inputs.ts';
import { nextAssignment } from '../model-steps/goal.ts';
import { judgeWording, mayReword } from '../model-steps/guided.ts';
import { actInOpenStep, beginOpen, type ModelNeed } from '../model-steps/open-steps.ts';
import { tell, utter } from '../speech/outbox.ts';
import { askAfresh } from '../speech/prompt.ts';
import { isSilent, openTurn } from '../speech/turns.ts';
import { frontTask, openQuestion, questionOf, type State } from '../state.ts';
import { endingOf, type Fact, frameOf, type Task, waitsElsewhere } from '../task.ts';
import { sameSecrets } from '../writes/rules.ts';
import { confirm } from './agreements.ts';
import { ask } from './asking.ts';
import { callEnded, callTool, startCall } from './calling.ts';
import { wordsToRecall } from './early-words.ts';
import { finishTask } from './ending.ts';
import { askTeam, useExpertOutcome } from './experts.ts';
import { staleFact } from './facts.ts';
import { conclude, handOff } from './hand-off.ts';
import { offerToResume } from './offers.ts';
import { readPostponed } from './postponed.ts';
import { settleRetyped } from './secrets.ts';
import { attempt, beginTask, createTask, dropQuestions, unwind } from './stack.ts';

/** Sees to what a step, or a model's action, needs. */
function provide(draft: Draft, task: Task, need: ModelNeed | undefined): unknown {
  switch (need?.kind) {
    case undefined:
      return undefined;
    case 'say':
      return utter(draft, { text: need.text, loose: mayReword(draft, task) });
    case 'ask':
      return ask(draft, task, need);
    case 'confirm':
      return confirm(draft, task, need);
    case 'ask-team':
      return askTeam(draft, task, need);
    case 'call':
      return callTool(draft, task, need);
    case 'open':
      return provide(draft, task, beginOpen(draft, task, need.arm));
    case 'model-call':
      return startCall(draft, task, need.call, 'model');
    case 'reply':
      return draft.state.questions.push({ kind: 'reply', task: task.id, text: need.text, due: need.text !== '' });
    case 'hand-off':
      if (need.apologise) tell(draft, 'failed');
      return handOff(draft, need);
    case 'ended':
      return finishTask(draft, task, need.outcome, need.frame);
  }
}

/** Takes in what a model has decided to do. */
export function modelActed(draft: Draft, goal: Goal | Wording, input: InputOf<'acted'>): void {
  const task = frontTask(draft.state);
  if (goal.kind === 'word') judgeWording(draft, goal.script, input);
  else if (task) attempt(draft, task, () => provide(draft, task, actInOpenStep(draft, task, goal, input)));
}

function reread(draft: Draft, { tool, args }: Fact, purpose: 'compare' | 'refresh'): void {
  draft.state.pending = { type: 'reread', call: newCall(draft, tool, args), purpose };
}

/** Takes a task that has begun one step further. Returns false when it has to wait. */
function proceed(draft: Draft, task: Task): boolean {
  const { state } = draft;
  const { wait } = task;
  const question = questionOf(state, task);
  if (question?.kind === 'correction') return false;
  if (wait?.kind === 'expert' || wait?.kind === 'suspended') {
    if (!wait.outcome) return false;
    openTurn(draft);
    if (wait.kind === 'expert') useExpertOutcome(draft, task, wait, wait.outcome);
    else callEnded(draft, task, wait, wait.outcome, draft.now - wait.since);
    return true;
  }
  // The check would find a retyped secret too, but only after the customer had been shown what the lost one led to.
  const retyped = sameSecrets(draft, task);
  const stale = staleFact(task);
  const frame = frameOf(task);
  if (retyped?.rule === 'retyped') settleRetyped(draft, task, retyped.answer, retyped.same);
  else if (stale) reread(draft, stale, 'compare');
  else if (question || wait) {
    const text = question?.kind === 'ask' ? wordsToRecall(draft, task, question) : undefined;
    if (text === undefined) return false;
    state.pending = { type: 'understand', text, purpose: 'earlier' };
  } else if (frame.open) state.pending = { type: 'act', assignment: nextAssignment(draft, task, frame.open) };
  else {
    const outdated = refreshShown(draft, task);
    if (outdated) reread(draft, outdated, 'refresh');
    else provide(draft, task, runStep(draft, task));
  }
  return true;
}

/** Breaks off a task that will not stop by itself. What it has not yet sent is dropped. */
function stopRunaway(draft: Draft, task: Task): void {
  draft.state.effort = 0;
  draft.state.outbox = [];
  task.frames = [];
  task.wait = undefined;
  tell(draft, 'failed');
  const reason = `${task.workflow} ran more than ${MAX_STEPS} steps without a pause, where a call or a message counts as ${EFFORT.call} and so do 100 characters. Shorten its loops, or move the work into a tool.`;
  handOff(draft, { reason });
}

/** Has the identity proved for a task, or ends the task if the project has no way to. */
function prove(draft: Draft, task: Task): void {
  const { state, context } = draft;
  const { verifier } = context.workflows;
  if (verifier !== undefined) state.tasks.push(createTask(draft, verifier, task.request));
  else if (state.identity.status === 'lapsed') {
    tell(draft, 'signInAgain');
    for (const each of state.tasks.filter((other) => needsProof(state, context, other)))
      unwind(draft, each, 'cancelled');
  } else {
    tell(draft, 'notVerified');
    const reason = `${task.workflow} uses \`customer_id\`, which is only a claim. ${WAYS_TO_PROVE}`;
    handOff(draft, { reason });
  }
}

/** Takes the task in front one step further. Returns false when it has to wait. */
function move(draft: Draft, task: Task): boolean {
  const { state, context } = draft;
  const ending = endingOf(task);
  if (openQuestion(state)?.kind === 'offer' && !ending) return false;
  let moved = true;
  if (task.status === 'paused') offerToResume(draft, task);
  else if (needsProof(state, context, task)) prove(draft, task);
  else if ((state.effort ?? 0) > MAX_STEPS && task.wait?.kind !== 'suspended') stopRunaway(draft, task);
  else if (task.frames.length > 0) {
    countEffort(draft, EFFORT.step);
    attempt(draft, task, () => {
      moved = proceed(draft, task);
    });
  } else if (ending) finishTask(draft, task, ending);
  else beginTask(draft, task);
  return moved;
}

/** A task behind the one in front that should take its place, now that the one in front has to wait. */
function betterInFront(state: State, front: Task): Task | undefined {
  const question = openQuestion(state);
  const offering = question?.kind === 'offer' && question.offer.type !== 'resume';
  if (front.role === 'verify' || offering || (front.wait?.kind === 'write' && !question)) return undefined;
  return state.tasks.findLast((task) => {
    if (task === front || task.status !== 'active' || waitsElsewhere(task)) return false;
    const own = questionOf(state, task);
    // An approved write is not held back by another request.
    if (!own && (task.wait?.kind === 'expert' || task.wait?.kind === 'suspended')) return true;
    // But a new question does not cut into one that the customer is answering.
    return question ? question.task !== undefined && question.saidAt === undefined && own?.saidAt !== undefined : true;
  });
}

/** Brings another task to the front, if one should be there. Returns whether it did. */
function bringForward(draft: Draft, front: Task): boolean {
  const { state } = draft;
  const task = state.tasks.length > 1 ? betterInFront(state, front) : undefined;
  if (!task) return false;
  dropQuestions(draft, undefined);
  state.tasks = [...state.tasks.filter((other) => other !== task), task];
  if (task.frames.length === 0) tell(draft, 'nextRequest');
  if (!isSilent(state) || state.turn?.heard) askAfresh(questionOf(state, task));
  return true;
}

/** Runs the tasks until the one in front has to wait for the customer, a person or an effect. */
export function advance(draft: Draft): void {
  const { state } = draft;
  while (!state.pending && !readPostponed(draft)) {
    const task = frontTask(state);
    if (!task) conclude(draft);
    if (!task || (!move(draft, task) && !bringForward(draft, task))) return;
  }
}
