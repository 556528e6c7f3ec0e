import type { Change } from '../runtime/machine.ts';
import { stopAsking } from './asking.ts';
import { callEnded, recoverCall } from './calls.ts';
import type { CodeResult } from './code/supervise.ts';
import { type Context, type Draft, log, post, reseat } from './draft.ts';
import { finish } from './ending.ts';
import { TASK } from './members.ts';
import { listenersOf } from './plan.ts';
import type { Input, State } from './state.ts';
import { withoutTerminate } from './termination.ts';
import { hear, passTurn, reply, speak, takeTurn } from './turns.ts';

type InputOf<Type extends Input['type']> = Extract<Input, { type: Type }>;

/** The message that reports a run of code, in AutoGen's words, which prompts and termination tests rely on. */
export function reportOf({ exitCode, output }: CodeResult): string {
  return `exitcode: ${exitCode} (execution ${exitCode === 0 ? 'succeeded' : 'failed'})\nCode output: \n${output}`;
}

/** Whether a message from outside can be taken: between turns, or from the person who is being asked. */
export function accepts({ wait }: State, from: string | undefined): boolean {
  return !wait || wait.kind === 'turn' || (wait.kind === 'person' && wait.member === (from ?? wait.member));
}

function send(draft: Draft, { text, from }: InputOf<'send'>): void {
  const { state, plan } = draft;
  const { wait } = state;
  if (!accepts(state, from) || (wait?.kind !== 'person' && text.trim() === '')) {
    log(draft, 'message.refused', { text }, from);
    return;
  }
  if (wait?.kind === 'person') {
    stopAsking(draft, 'withdrawn');
    hear(draft, wait, text);
    return;
  }
  if (state.messages.length === 0)
    log(draft, 'team.started', { team: state.team, task: text, members: draft.introductions });
  const sender = from ?? (plan.rounds === undefined ? plan.members[0]?.name : undefined);
  if (state.end) {
    // What ended the chat must not end it again.
    for (const { name } of plan.members) if (name !== sender) reseat(draft, name, { read: state.messages.length });
    state.round = 1;
    state.end = undefined;
  }
  if (sender !== undefined) speak(draft, sender, text);
  else {
    post(draft, { from: TASK, to: listenersOf(plan, TASK), text });
    passTurn(draft);
  }
}

function replied(draft: Draft, { text, calls, reasoning, exitCode, heard = [] }: InputOf<'replied'>): void {
  const { state } = draft;
  const { wait } = state;
  if (!wait) return;
  const changed = new Map(heard);
  state.messages = state.messages.map((message, index) => {
    const version = changed.get(index);
    return version === undefined
      ? message
      : { ...message, heard: [...(message.heard ?? []), { by: wait.member, text: version }] };
  });
  if (wait.kind !== 'summary') {
    reply(draft, wait.member, { text, calls, reasoning, exitCode });
    return;
  }
  const asker = state.messages.at(-1)?.from ?? TASK;
  const earlier = state.messages.filter(({ from }) => from === wait.member).map((message) => message.text);
  if (text !== '') post(draft, { from: wait.member, to: asker === TASK ? [] : [asker], text });
  for (const { name } of draft.plan.members) reseat(draft, name, { read: state.messages.length });
  // An assistant that thinks it has finished may answer with the bare word.
  const summary = [...earlier, text].map(withoutTerminate).findLast((each) => each !== '');
  finish(draft, { reason: wait.reason, summary });
}

function answered(draft: Draft, input: InputOf<'answered' | 'declined'>): void {
  const { wait } = draft.state;
  if (wait?.kind !== 'person' || wait.request !== input.request) return;
  if (input.type === 'answered') {
    stopAsking(draft, 'answered', input.value, input.by);
    hear(draft, wait, String(input.value), input.by);
    return;
  }
  stopAsking(draft, 'declined', input.reason, input.by);
  finish(draft, {
    reason: 'declined',
    error: `The ${wait.member} declined${input.reason ? `: ${input.reason}` : '.'}`,
  });
}

function tick(draft: Draft): void {
  const { wait } = draft.state;
  if ((wait?.kind !== 'person' && wait?.kind !== 'call') || (wait.deadline ?? Infinity) > draft.now) return;
  if (wait.kind === 'call') {
    callEnded(draft, wait, { status: wait.isWrite ? 'unknown' : 'failed', message: 'The call timed out.' });
    return;
  }
  stopAsking(draft, 'expired');
  finish(draft, { reason: 'expired', error: `The ${wait.member} did not answer in time.` });
}

function recover(draft: Draft): void {
  const { wait } = draft.state;
  if (wait?.kind === 'call') recoverCall(draft, wait);
  if (wait?.kind !== 'code') return;
  const output = 'Heddle was stopped while the code ran. It may have changed files, and was not run again.';
  reply(draft, wait.member, { text: reportOf({ exitCode: 1, output }), exitCode: 1 });
}

function apply(draft: Draft, input: Input): void {
  const { wait, end } = draft.state;
  if ('notes' in input) for (const { type, data } of input.notes ?? []) log(draft, type, data, wait?.member);
  switch (input.type) {
    case 'send':
      send(draft, input);
      break;
    case 'proceed':
      if (wait?.kind === 'turn') takeTurn(draft, wait.member);
      break;
    case 'replied':
      replied(draft, input);
      break;
    case 'answered':
    case 'declined':
      answered(draft, input);
      break;
    case 'called':
      if (wait?.kind === 'call') callEnded(draft, wait, input.outcome);
      break;
    case 'finished':
      if (wait?.kind === 'call' && wait.key === input.key) callEnded(draft, wait, input.outcome);
      else log(draft, 'tool.late', { key: input.key, outcome: input.outcome });
      break;
    case 'silence':
      reseat(draft, input.member, { silent: input.silent });
      if (!input.silent || wait?.kind !== 'person' || wait.member !== input.member) break;
      stopAsking(draft, 'withdrawn');
      passTurn(draft, input.member);
      break;
    case 'tick':
      tick(draft);
      break;
    case 'recover':
      recover(draft);
      break;
    case 'cancel':
      if (!end) finish(draft, { reason: 'cancelled', error: 'The chat was cancelled.' });
      break;
    case 'failed':
      finish(draft, { reason: 'failed', error: input.error });
      break;
    default:
      input satisfies never;
  }
}

/** The next state of a team chat, with its events, requests and messages to other streams. Pure. */
export function step(state: State, input: Input, context: Context): Change<State> {
  const draft: Draft = { ...context, state: { ...state }, events: [], opened: [], ended: [], sends: [] };
  apply(draft, input);
  const { events, opened, ended, sends } = draft;
  return { state: draft.state, events, opened, ended, sends };
}
