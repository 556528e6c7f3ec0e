import type { ConversationEvent } from '../../conversation/events.ts';
import type { Json, JsonObject } from '../../json.ts';
import { withStandIns } from '../../secrets/stand-ins.ts';
import type { RecordedCall, RecordedMessage, Run, Trouble } from '../run.ts';

interface Growing extends Run {
  readonly messages: RecordedMessage[];
  readonly calls: RecordedCall[];
  readonly logged: {
    readonly workflow?: string;
    readonly inputs?: JsonObject;
    readonly answers: { name: string; value: Json }[];
    readonly troubles: Trouble[];
  };
}

/**
 * A run for each request in one conversation's log, without its verification. A request that fitted no workflow is a run
 * with no calls, unless the customer then chose one.
 */
export function readLog(log: readonly ConversationEvent[], place: string): Run[] {
  const events = withStandIns(log);
  const ids = events.flatMap(({ type, data }) =>
    type === 'conversation.started' || type === 'identity.claimed' ? (data.customerId ?? []) : [],
  );
  const runs: Growing[] = [];
  const tasks = new Map<string, Growing>();
  const questions = new Map<string, string>();
  let current: Growing | undefined;
  let heard: RecordedMessage | undefined;
  let unrouted: Growing | undefined;
  const open = (event: ConversationEvent, request: string, logged: Pick<Growing['logged'], 'workflow' | 'inputs'>) => {
    const run: Growing = {
      place: runs.length === 0 ? place : `${place}#${runs.length + 1}`,
      customerId: ids.at(-1),
      time: Date.parse(event.time) || undefined,
      messages: request === '' ? [] : [{ at: -1, from: 'customer', text: request }],
      calls: [],
      logged: { ...logged, answers: [], troubles: [] },
    };
    runs.push(run);
    return run;
  };

  for (const [at, event] of events.entries()) {
    if (event.type === 'message') {
      const message = { at, from: event.from === 'customer' ? 'customer' : 'agent', text: event.data.text } as const;
      if (message.from === 'customer') heard = message;
      current?.messages.push(message);
    } else if (event.type === 'unrouted') unrouted = open(event, event.data.text, {});
    else if (event.type === 'task.started') {
      current = undefined;
      if (event.data.role !== 'request') continue;
      const { workflow, inputs, request, task } = event.data;
      const missed = unrouted?.messages[0]?.text === request ? runs.splice(runs.indexOf(unrouted), 1) : [];
      current = open(event, request || (heard?.text ?? ''), { workflow, inputs });
      if (missed.length > 0) current.logged.troubles.push({ kind: 'misrouted' });
      tasks.set(task, current);
      unrouted = undefined;
    } else if (event.type === 'request.opened' && event.data.kind === 'hand-off') {
      (current ?? runs.at(-1))?.logged.troubles.push({ kind: 'hand-off' });
    } else if (event.type === 'request.opened') questions.set(event.data.id, event.data.question);
    else if (event.type === 'request.ended') {
      const { id, status, answer = null } = event.data;
      if (questions.has(id) && (status === 'answered' || status === 'declined'))
        current?.logged.troubles.push({ kind: 'expert', question: questions.get(id), answer });
    } else if ('task' in event.data) {
      current = tasks.get(event.data.task);
      if (current) note(current, event, at);
      if (event.type === 'task.ended') current = undefined;
    }
  }
  return runs;
}

function note({ calls, logged }: Growing, event: ConversationEvent, at: number): void {
  if (event.type === 'answer') logged.answers.push({ name: event.data.name, value: event.data.value });
  else if (event.type === 'step.failed') logged.troubles.push({ kind: 'failure', line: event.data.line });
  else if (event.type === 'tool.called' && !event.data.recheck) {
    const { tool, args, result = null, status } = event.data;
    calls.push({ at, tool, args, result, failed: status !== 'ok' });
  } else if (event.type === 'fact.fetched' && 'result' in event.data) {
    const { tool, args, result = null } = event.data;
    calls.push({ at, tool, args, result, early: true });
  }
}
