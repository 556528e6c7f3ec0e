import type { ConversationEvent } from '../../../src/conversation/events.ts';
import { explainDecision } from '../../../src/personalize/decision.ts';
import { counted, duration, inWords, valueText } from '../format.ts';
import { Badge, type Tone } from '../parts/labels.tsx';
import { Block, numbered } from '../parts/layout.tsx';
import { Bubble } from '../parts/messages.tsx';
import { lastOf } from '../trace/use-events.ts';

/** An event in a few words. Opening it shows `detail`, or else its data. */
interface Gist {
  readonly tag: string;
  readonly text: string;
  readonly tone?: Tone;
  readonly ms?: number;
  readonly detail?: string;
}

function gistOf({ type, data }: ConversationEvent): Gist | undefined {
  switch (type) {
    case 'tool.called': {
      const tag = { ok: data.effect === 'write' ? 'Write' : 'Call', failed: 'Failed', unknown: 'Unknown outcome' };
      return { tag: tag[data.status], text: data.tool, tone: data.status === 'ok' ? 'cool' : 'bad', ms: data.ms };
    }
    case 'fact.fetched':
      return { tag: 'Look-up', text: data.tool, tone: 'warm', ms: data.ms };
    case 'personalized': {
      const text = `${data.workflow}: ${counted(data.decisions.length, 'decision')}`;
      return {
        tag: 'Personalized',
        text,
        tone: 'warm',
        ms: data.ms,
        detail: data.decisions.map(explainDecision).join('\n\n'),
      };
    }
    case 'model.called': {
      const usage = data.error ?? `${data.inputTokens} tokens in, ${data.outputTokens} out`;
      return {
        tag: 'Model',
        text: `${data.model} (${data.role}): ${usage}`,
        tone: data.error ? 'bad' : 'cool',
        ms: data.ms,
      };
    }
    case 'task.started':
      return { tag: 'Started', text: data.workflow };
    case 'task.ended':
      return { tag: inWords(data.outcome), text: data.workflow, tone: data.outcome === 'completed' ? 'good' : 'warm' };
    case 'task.rewound':
      return { tag: 'Went back', text: `to line ${data.line}: ${data.reason}` };
    case 'identity.verified':
      return { tag: 'Verified', text: `customer ${data.customerId}`, tone: 'good' };
    case 'answer':
      return {
        tag: data.source === 'corrected' ? 'Correction' : 'Answer',
        text: `${data.name} = ${valueText(data.value)}`,
      };
    case 'consent':
      return { tag: data.granted ? 'Consent' : 'Declined', text: data.text, tone: data.granted ? 'good' : 'warm' };
    case 'step.failed':
      return { tag: 'Failed', text: `line ${data.line}: ${data.message}`, tone: 'bad' };
    case 'unrouted':
      return { tag: 'No workflow', text: data.text, tone: 'warm' };
    case 'request.opened':
      return { tag: inWords(data.kind), text: `${data.team}: ${data.question}`, tone: 'warm' };
    case 'request.ended':
      return { tag: inWords(data.status), text: data.by ? `by ${data.by}` : 'the request' };
    case 'reply.guarded':
      return { tag: 'Guard', text: `${data.by}: ${data.reason ?? data.verdict}`, tone: 'warm' };
    case 'gate.refused':
    case 'gate.bypassed':
    case 'conversation.closed':
      return { tag: inWords(type), text: data.reason, tone: 'warm' };
    case 'tool.suspended':
    case 'tool.late':
    case 'identity.expired':
      return { tag: inWords(type), text: '', tone: 'warm' };
    default:
      return undefined;
  }
}

function EventRow({ event, everything }: { event: ConversationEvent; everything: boolean }) {
  if (event.type === 'message') return <Bubble from={event.from} text={event.data.text} />;
  const gist = gistOf(event) ?? (everything ? { tag: event.type, text: '' } : undefined);
  if (!gist) return null;
  return (
    <details className="event">
      <summary>
        <Badge tone={gist.tone}>{gist.tag}</Badge>
        <span>{valueText(gist.text)}</span>
        {gist.ms !== undefined && <small>{duration(gist.ms)}</small>}
      </summary>
      <Block>{valueText(gist.detail || JSON.stringify(event.data, null, 2))}</Block>
    </details>
  );
}

/** The tool calls, model calls and tokens in some events. */
export function usageOf(events: readonly ConversationEvent[]) {
  const models = events.flatMap(({ type, data }) => (type === 'model.called' ? data : []));
  return {
    calls: events.filter(({ type }) => type === 'tool.called' || type === 'fact.fetched').length,
    modelCalls: models.length,
    tokens: models.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0),
  };
}

/** A log cut after the end of each turn. A turn in which nothing was said goes with the next. */
export function turnsOf(events: readonly ConversationEvent[]): ConversationEvent[][] {
  const turns: ConversationEvent[][] = [];
  let open: ConversationEvent[] | undefined;
  for (const event of events) {
    if (!open) {
      open = [];
      turns.push(open);
    }
    open.push(event);
    if (event.type === 'turn.ended' && lastOf(open, 'message')) open = undefined;
  }
  return turns;
}

/** Each turn's messages, calls, model usage and latency. */
export function Turns({ events, everything }: { events: readonly ConversationEvent[]; everything: boolean }) {
  return (
    <ol className="turns" aria-label="Turns">
      {numbered(turnsOf(events)).map(([index, turn]) => {
        const { calls, modelCalls, tokens } = usageOf(turn);
        const ms = lastOf(turn, 'turn.ended')?.data.ms;
        const facts = [
          new Date(turn[0]?.time ?? 0).toLocaleTimeString(),
          calls > 0 && counted(calls, 'call'),
          modelCalls > 0 ? counted(tokens, 'token') : 'no model',
          ms !== undefined && duration(ms),
        ];
        return (
          <li key={index}>
            <header>
              <h3>Turn {index + 1}</h3>
              <small>{facts.filter(Boolean).join(' · ')}</small>
            </header>
            {turn.map((event) => (
              <EventRow key={event.sequence} event={event} everything={everything} />
            ))}
          </li>
        );
      })}
    </ol>
  );
}
