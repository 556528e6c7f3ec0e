import { type ConversationEvent, type EventData, fromLog } from '../../conversation/events.ts';
import type { LogEvent } from '../../conversation/log.ts';
import { hideHandles } from '../../secrets/handles.ts';
import { detailsOf, isStep, type Recording, SYSTEM, stepsIn } from '../recording.ts';
import { recordingOf } from '../runs.ts';
import { BY_LOG, type Explanation } from './explanation.ts';

/** An event that decided a failure. */
interface Cause {
  readonly event: ConversationEvent;
  readonly agent: string;
  readonly reason: string;
  readonly place?: Explanation['place'];
}

/** Looks for one kind of cause in the events of the turn that went wrong. */
type Finder = (turn: readonly ConversationEvent[], all: readonly ConversationEvent[]) => Cause | undefined;

const sentence = (text: string) => (/[.!?]["”]?$/.test(text.trim()) ? text.trim() : `${text.trim()}.`);
const placeOf = ({ workflow, line }: { readonly workflow: string; readonly line?: number }) =>
  line && line > 0 ? { workflow, line } : undefined;

function ofType<Type extends keyof EventData>(events: readonly ConversationEvent[], type: Type) {
  return events.filter((event): event is Extract<ConversationEvent, { type: Type }> => event.type === type);
}

const isEnding = (event: ConversationEvent) =>
  (event.type === 'task.ended' && ['failed', 'handed-off'].includes(event.data.outcome)) ||
  (event.type === 'request.opened' && event.data.kind === 'hand-off');

const unknownWrite: Finder = (turn) => {
  const call = ofType(turn, 'tool.called').findLast(({ data }) => data.status === 'unknown');
  if (!call) return undefined;
  const reason = `It is not known whether the tool ${call.data.tool} did its work: ${sentence(call.data.error ?? 'it gave no result')}`;
  return { event: call, agent: call.from, reason, place: placeOf(call.data) };
};

const wishForPerson: Finder = (turn) => {
  const asked = ofType(turn, 'understood').some(({ data }) => data.commands.some(({ type }) => type === 'person'));
  const event = ofType(turn, 'message').findLast(({ from }) => from === 'customer');
  return asked && event ? { event, agent: 'customer', reason: 'The customer asked for a person.' } : undefined;
};

/** The step that failed last. A workflow that runs another repeats that one's failure at its own `Run`. */
function failureIn(turn: readonly ConversationEvent[]) {
  const failures = ofType(turn, 'step.failed');
  return failures.find(({ data }) => data.message === failures.at(-1)?.data.message);
}

const failedTool: Finder = (turn) => {
  const failure = failureIn(turn)?.data;
  const call = ofType(turn, 'tool.called').findLast(
    ({ data }) => data.status !== 'ok' && data.task === failure?.task && data.line === failure.line,
  );
  if (!failure || !call) return undefined;
  const reason = `The tool ${call.data.tool} failed: ${sentence(failure.message)}`;
  return { event: call, agent: call.from, reason, place: placeOf(failure) };
};

const silentTeam: Finder = (turn, all) => {
  const ended = ofType(turn, 'request.ended').findLast(({ data }) => ['declined', 'expired'].includes(data.status));
  const event = ofType(all, 'request.opened').find(({ data }) => data.id === ended?.data.id);
  if (!event) return undefined;
  const { team, question } = event.data;
  const how = ended?.data.status === 'declined' ? 'declined to answer' : 'did not answer in time';
  return { event, agent: `team:${team}`, reason: `The team ${team} ${how}: ${sentence(question)}` };
};

const failedStep: Finder = (turn) => {
  const event = failureIn(turn);
  if (!event) return undefined;
  return {
    event,
    agent: 'heddle',
    reason: `A step failed: ${sentence(event.data.message)}`,
    place: placeOf(event.data),
  };
};

/** A failure that another model made up for decided nothing, so only the last call counts. */
const failedModel: Finder = (turn) => {
  const event = ofType(turn, 'model.called').at(-1);
  if (event?.data.error === undefined) return undefined;
  return { event, agent: 'heddle', reason: `The model ${event.data.model} failed: ${sentence(event.data.error)}` };
};

/** The more particular causes come first. */
const FINDERS = [unknownWrite, wishForPerson, failedTool, silentTeam, failedStep, failedModel];

/** Why a conversation failed or went to a person, from its log alone. `undefined` if it did neither. */
export function explainConversation(id: string, log: readonly LogEvent[]): Explanation | undefined {
  const events = fromLog(log);
  const at = events.findIndex(isEnding);
  const ending = events[at];
  if (!ending) return undefined;
  const untilEnding = events.slice(0, at + 1);
  const task = ending.type === 'task.ended' ? ending.data : undefined;
  // A handler of the failure may talk with the customer before the task ends.
  const anchor = (task?.outcome === 'failed' && ofType(untilEnding, 'step.failed').at(-1)) || ending;
  const start = untilEnding.findLastIndex(({ type, sequence }) => type === 'turn.ended' && sequence < anchor.sequence);
  const turn = untilEnding.slice(start + 1);

  const handOff = ofType(events.slice(at), 'request.opened').find(({ data }) => data.kind === 'hand-off');
  const told = handOff ? `Handed to a person: ${sentence(handOff.data.question)}` : 'The task failed.';
  const cause = FINDERS.map((find) => find(turn, events)).find((each) => each !== undefined);
  const { event, agent, reason, place }: Cause = cause ?? { event: ending, agent: 'heddle', reason: told };
  const stepsUntil = (last: number) =>
    stepsIn(
      recordingOf(
        id,
        log.filter(({ sequence }) => sequence <= last),
      ),
    );
  const step = stepsUntil(event.sequence);
  return {
    by: BY_LOG,
    agent,
    step: step || undefined,
    after: step === stepsUntil(event.sequence - 1),
    reason: hideHandles(reason),
    place: place ?? (task && placeOf(task)),
    trail: [],
  };
}

/** Why a run broke off, if it has ended with an error that no step came after. */
export function explainBreak(recording: Recording): Explanation | undefined {
  const { status, outcome } = detailsOf(recording);
  const last = recording.entries.slice(recording.entries.findLastIndex(isStep) + 1);
  const error = last.find((entry) => entry.type === 'error');
  if (error?.type !== 'error' || (status === undefined && outcome === undefined)) return undefined;
  // A team chat logs its end as nobody's doing.
  const unanswered = last.findLast((entry) => entry.type === 'model' && entry.failed);
  const agent = error.agent === SYSTEM && unanswered?.type === 'model' ? unanswered.agent : error.agent;
  const reason = `The run broke off with an error: ${sentence(error.text)}`;
  return { by: BY_LOG, agent, step: stepsIn(recording) || undefined, after: true, reason, trail: [] };
}
