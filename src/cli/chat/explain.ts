import type { At, ConversationEvent, EventOf, HeldBecause } from '../../conversation/events.ts';
import type { Command } from '../../conversation/understanding.ts';
import type { Json, JsonObject } from '../../json.ts';
import { explainDecision } from '../../personalize/personalize.ts';
import type { Versions } from '../../runtime/catalogue.ts';
import { hideHandles } from '../../secrets/handles.ts';

const MAX_VALUE_LENGTH = 160;
const MAX_STEP_LENGTH = 70;
const LABEL_WIDTH = 13;

const HELD: Readonly<Record<HeldBecause, string>> = {
  changed: 'something has changed since it was agreed to',
  retyped: 'a secret was typed again',
  guessed: 'the customer has not seen a guess',
  'in-doubt': 'a message may have been a second thought',
  'model-chose': 'a model chose it',
};

function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}

const brief = (value: Json) => clipped(hideHandles(JSON.stringify(value)), MAX_VALUE_LENGTH);
const line = (label: string, text: string) => `${label.padEnd(LABEL_WIDTH)} ${text}`.trimEnd();
const place = ({ workflow, line }: Pick<At, 'workflow' | 'line'>) => `${workflow}:${line}`;

function call({ tool, args }: { readonly tool: string; readonly args: JsonObject }): string {
  const given = Object.entries(args).map(([name, value]) => `${name}: ${brief(value)}`);
  return `${tool}(${given.join(', ')})`;
}

function meaning(command: Command): string {
  if ('value' in command) return `${command.type} ${command.name} = ${brief(command.value)}`;
  if ('name' in command) return `${command.type} ${command.name}`;
  if (command.type === 'consent') return command.granted ? 'consent' : 'no consent';
  if (command.type === 'start') return `start ${command.workflow}`;
  return command.type === 'choose' ? `one of ${command.workflows.join(', ')}` : command.type;
}

function outcome({ status, result, error }: EventOf<'tool.called'>['data']): string {
  if (status !== 'ok') return `${status === 'failed' ? 'failed' : 'outcome unknown'}: ${error}`;
  return result === undefined ? 'ok' : brief(result);
}

/** Each step as it is written, and for an `If` whether its condition held. */
function steps({ workflow, lines, arms }: EventOf<'steps'>['data'], markdown: string): string[] {
  const source = markdown.split('\n');
  const left = [...arms];
  return lines.map((at) => {
    const written = clipped(source[at - 1]?.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, '') ?? '', MAX_STEP_LENGTH);
    const arm = left[0]?.[0] === at ? left.shift()?.[1] : undefined;
    const taken = arm === undefined ? '' : arm === 0 ? ' → yes' : ' → no';
    return line('step', `${place({ workflow, line: at })}  ${written}${taken}`);
  });
}

/** What an event shows of Heddle's work, as labelled lines. Messages, and events that only keep the books, have none. */
export async function explain({ type, data }: ConversationEvent, versions: Versions): Promise<string[]> {
  switch (type) {
    case 'understood':
      return [
        line(
          'understood',
          `${data.commands.map(meaning).join('; ') || 'nothing'}${data.reader ? ` (${data.reader})` : ''}`,
        ),
        ...(data.setAside ?? []).map((reason) => line('set aside', reason)),
      ];
    case 'unrouted':
      return [line('no route', data.nearest.length > 0 ? `nearest: ${data.nearest.join(', ')}` : '')];
    case 'identity.claimed':
    case 'identity.verified':
      return [line(type.replace('identity.', ''), `customer ${data.customerId}`)];
    case 'identity.expired':
      return [line('expired', 'the verification')];
    case 'task.started':
      return [line('started', data.workflow)];
    case 'task.paused':
    case 'task.resumed':
      return [line(type.replace('task.', ''), 'a task')];
    case 'task.rewound':
      return [line('rewound', `to ${place(data)}: ${data.reason}`)];
    case 'task.ended':
      return [line('ended', `${data.workflow}: ${data.outcome}`)];
    case 'steps':
      return steps(data, (await versions.load(data.hash)).text);
    case 'step.failed':
      return [line('failed', `${place(data)}  ${data.message}`)];
    case 'answer':
      return data.source === 'asked' ? [] : [line('value', `${data.name} = ${brief(data.value)} (${data.source})`)];
    case 'fact.fetched':
      return [line('early look-up', `${call(data)} → ${brief(data.result)}`)];
    case 'personalized':
      return [
        ...data.decisions.map((decision) => line('decision', explainDecision(decision))),
        line('personalized', `${data.workflow} can now call ${data.tools.join(', ') || 'nothing'}`),
      ];
    case 'write.held':
      return [line('held back', `${data.tool}: ${HELD[data.reason]}`)];
    case 'tool.called':
      return [line(data.effect === 'lookup' ? 'look-up' : data.effect, `${call(data)} → ${outcome(data)}`)];
    case 'tool.suspended':
      return [line('suspended', `${data.tool}, until it is finished with the key ${data.key}`)];
    case 'tool.late':
      return [line('late result', `${data.key}: ${data.outcome.status}`)];
    case 'model.called': {
      const cost = data.error ?? `${data.inputTokens} tokens in, ${data.outputTokens} out, ${Math.round(data.ms)} ms`;
      return [line('model', `${data.model} (${data.role}): ${cost}`)];
    }
    case 'gate.refused':
    case 'gate.bypassed':
      return [line(type.replace('.', ' '), data.reason)];
    case 'reply.guarded':
      return [line('guard', `${data.by}: ${data.verdict}${data.reason ? `, ${data.reason}` : ''}`)];
    case 'request.opened':
      return [line(data.kind, `${data.id} for ${data.team}: ${data.question}`)];
    case 'request.ended':
      return [line(data.status, `${data.id}${data.by ? ` by ${data.by}` : ''}`)];
    default:
      return [];
  }
}
