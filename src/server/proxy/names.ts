import { createHash } from 'node:crypto';
import { SYSTEM } from '../../monitor/recording.ts';
import { isPrompt, type Message, ProxyError, wordsIn } from './wire.ts';

const MAX_NAME = 200;
/** How far into a prompt an agent's name is looked for. */
const OPENING = 2000;

const PROPER = String.raw`["'\x60*]{0,2}(\p{Lu}[\p{L}\p{N}_-]{0,30}(?: [\p{Lu}\p{N}][\p{L}\p{N}_-]{0,30}){0,3})`;
const NAMED = [
  new RegExp(String.raw`\b[Yy]our name is ${PROPER}`, 'u'),
  new RegExp(String.raw`\bYou(?: are|'re) [^.\n]{0,80}?\bnamed ${PROPER}`, 'u'),
  new RegExp(String.raw`\bYou(?: are|'re) (?!(?:A|An|AN|The|THE|NOT|NEVER|ONLY)\b)${PROPER}`, 'u'),
];
const ROLE =
  /\byou(?: are|'re) (?:an?|the) ([\p{L}\p{N} -]{1,40}?)(?= (?:who|that|and|with|for|in|at|of)\b|[^\p{L}\p{N} -]|$)/iu;

/** The name of a run or an agent, as a URL or a header gave it. */
export function checkedName(name: string, what: 'run' | 'agent'): string {
  if (name.trim() === '' || name.length > MAX_NAME || /\p{Cc}/u.test(name)) {
    const message = `The name of the ${what} must be 1 to ${MAX_NAME} characters, with no control characters.`;
    throw new ProxyError(400, message, { code: 'invalid_name' });
  }
  if (what === 'agent' && name === SYSTEM) {
    throw new ProxyError(400, '`system` is the sender of the task. Give the agent another name.', {
      code: 'invalid_name',
    });
  }
  return name;
}

/** A header holds only ASCII, so other names come percent-encoded. */
export function decodedName(header: string): string {
  try {
    return decodeURIComponent(header);
  } catch {
    return header;
  }
}

/**
 * Names an agent after its system prompt: by the name that the prompt gives it, or else by its role and a digest of the
 * prompt. One prompt has the same name in every run and process, whichever of `outputs` have been set into it.
 */
export function agentNamedBy(messages: readonly Message[], outputs: readonly string[] = []): string {
  const first = messages.find(isPrompt);
  const prompt = first ? wordsIn(first).trim() : '';
  if (prompt === '') return 'agent';
  const opening = prompt.slice(0, OPENING);
  // The earliest, since a prompt may go on to quote other agents.
  const named = NAMED.map((pattern) => pattern.exec(opening))
    .filter((match) => match !== null)
    .sort((a, b) => a.index - b.index)[0]?.[1];
  if (named) return named;
  // A prompt that is the whole request grows with the chat.
  const lasting = messages.every(isPrompt)
    ? (opening.split('\n', 1)[0] ?? '')
    : outputs.reduce((left, output) => left.replaceAll(output, ''), prompt).trim();
  const digest = createHash('sha256').update(lasting).digest('hex').slice(0, 6);
  return `${ROLE.exec(opening)?.[1]?.trim() || 'agent'}-${digest}`;
}
