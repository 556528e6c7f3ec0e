import type { Json, JsonObject } from '../../json.ts';
import type { SequenceEntry } from '../metrics/sequence.ts';

/** The agents that come before fulfilment, under the paper's names. A fulfilment agent has its workflow's name. */
export const AGENTS = { react: 'ReActAgent', orchestrator: 'OrchestratorAgent', authenticator: 'AuthenticatorAgent' };

/** What the engine does by itself and a baseline does with a tool. All three are scored as calls. */
export const MOVES = { route: 'intent_identified', askTeam: 'ask_team', handOff: 'hand_off' };

/** One thing that happened in a conversation of an experiment. */
export type Entry =
  | { readonly type: 'agent'; readonly name: string }
  | { readonly type: 'customer'; readonly text: string }
  | { readonly type: 'said'; readonly text: string; readonly ms: number }
  | { readonly type: 'call'; readonly tool: string; readonly args: JsonObject; readonly result?: Json }
  | { readonly type: 'error'; readonly text: string };

/** A workflow as it was cut down for one customer, with what it was cut down from. */
export interface Personalized {
  readonly whole: string;
  readonly text: string;
  readonly facts: readonly { readonly tool: string; readonly args: JsonObject; readonly result: Json }[];
  /** Why a model's shorter version was not used. */
  readonly doubt?: string;
}

/** The company's side of one conversation. It adds all but the words of the two sides to `entries`. */
export interface Agent {
  readonly entries: Entry[];
  /** `over` says that it expects no further message. */
  send(text: string): Promise<{ readonly text: string; readonly over: boolean }>;
  personalized(): Promise<Personalized | undefined>;
  close(): Promise<void>;
}

/** The agents and calls of a conversation, as they are scored. */
export function sequenceOf(entries: readonly Entry[]): SequenceEntry[] {
  return entries.flatMap((entry): SequenceEntry[] => {
    if (entry.type === 'agent') return [`agent: ${entry.name}`];
    return entry.type === 'call' ? [{ tool: entry.tool, args: entry.args }] : [];
  });
}

/** The paper's metrics of a conversation's course. Latencies are in seconds, and null when nothing was said. */
export type CourseScores = {
  readonly turns_all_agents: number;
  readonly turns_fulfill_agents: number;
  readonly average_latency: number | null;
  readonly fulfill_agent_latency: number | null;
  readonly error_count: number;
};

/** Turns, latency and errors. A single agent is taken to fulfil from its last call of an `authentication` tool on. */
export function scoreCourse(entries: readonly Entry[], authentication: readonly string[]): CourseScores {
  const single = entries.some((entry) => entry.type === 'agent' && entry.name === AGENTS.react);
  const verified = entries.findLastIndex((entry) => entry.type === 'call' && authentication.includes(entry.tool));
  const waits: { seconds: number; fulfils: boolean }[] = [];
  const turns: boolean[] = [];
  let agent = '';
  for (const [at, entry] of entries.entries()) {
    const fulfils = single ? at > verified : agent !== AGENTS.orchestrator && agent !== AGENTS.authenticator;
    if (entry.type === 'agent') agent = entry.name;
    else if (entry.type === 'said') waits.push({ seconds: entry.ms / 1000, fulfils });
    else if (entry.type === 'customer') turns.push(single ? fulfils : (waits.at(-1)?.fulfils ?? true));
  }
  const mean = (some: typeof waits) =>
    some.length === 0 ? null : some.reduce((sum, { seconds }) => sum + seconds, 0) / some.length;
  return {
    turns_all_agents: turns.length,
    turns_fulfill_agents: turns.filter(Boolean).length,
    average_latency: mean(waits),
    fulfill_agent_latency: mean(waits.filter(({ fulfils }) => fulfils)),
    error_count: entries.filter(({ type }) => type === 'error').length,
  };
}
