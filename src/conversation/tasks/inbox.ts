import type { Json, JsonObject } from '../../json.ts';
import { hideHandles } from '../../secrets/handles.ts';
import { showAnswer } from '../../values/show.ts';
import { inWords } from '../../words.ts';
import { type Draft, log, nextSerial } from '../draft.ts';
import type { ExpertRequest, RequestStatus } from '../request.ts';
import { lines } from '../speech/outbox.ts';
import type { Written } from '../state.ts';
import { currentAnswers, type Task } from '../task.ts';

/** The most characters of a write's arguments, and of its result, in a summary. The context has them whole. */
const MAX_SHOWN = 400;

/** Puts a request in the inbox, and returns its id. */
export function openRequest(draft: Draft, request: Omit<ExpertRequest, 'id'>): string {
  const opened = { id: `${draft.state.id}-${nextSerial(draft)}`, ...request };
  draft.opened.push(opened);
  log(draft, 'request.opened', opened, 'heddle', `team:${request.team}`);
  return opened.id;
}

/** Ends a request that nobody has answered. */
export function endRequest(draft: Draft, id: string, status: RequestStatus): void {
  draft.ended.push({ id, status });
  log(draft, 'request.ended', { id, status });
}

/** Withdraws the task's question to a team, if one is open. An answer that is on its way no longer counts. */
export function withdrawRequest(draft: Draft, task: Task): void {
  if (task.wait?.kind !== 'expert') return;
  if (!task.wait.outcome) endRequest(draft, task.wait.request, 'withdrawn');
  task.wait = undefined;
}

/** A value on one line, so that nobody's words can pass for a line of the summary. */
export function quoted(value: Json): string {
  return hideHandles(JSON.stringify(value));
}

function describe({ tool, args, result }: Written): string {
  const short = (value: Json) => {
    const text = quoted(value);
    return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
  };
  return `Done: ${tool} with ${short(args)}${result === null ? '' : `, which gave ${short(result)}`}.`;
}

/** What a person needs to know of the conversation so far, in words and as data. */
export function briefing(draft: Draft, focus?: Task): Pick<ExpertRequest, 'summary' | 'context'> {
  const { state, setting } = draft;
  const { status, claim } = state.identity;
  const task = focus?.role === 'request' ? focus : state.tasks.findLast((each) => each.role === 'request');
  const answers = task ? currentAnswers(task) : [];
  const given = answers.map(({ field, value }) => `${inWords(field.name)}: ${showAnswer(field, value, setting)}`);
  const last = state.history.findLast((message) => message.from === 'customer')?.text;
  const oneLine = (text: string) => hideHandles(text).replace(/\s+/g, ' ');
  const summary = lines(
    claim === null
      ? 'The customer is not identified, and not verified.'
      : `Customer ${claim} is ${status === 'verified' ? 'verified' : 'claimed, but not verified'}.`,
    task && `Workflow: ${task.workflow}.`,
    given.length > 0 && `Answers: ${oneLine(given.join('; '))}.`,
    ...state.written.map(describe),
    last !== undefined && `Last message: ${oneLine(last)}`,
  );
  const context: JsonObject = {
    customerId: claim,
    verified: status === 'verified',
    workflow: task?.workflow ?? null,
    answers: Object.fromEntries(answers.map(({ field, value }) => [field.name, value])),
    writes: state.written.map(({ tool }) => tool),
    done: state.written.map(({ tool, args, result }) => ({ tool, args, result })),
    messages: state.history,
  };
  return { summary, context };
}
