import { agentsOf, type Recording, SYSTEM } from '../recording.ts';
import { countWordTokens } from '../texts.ts';
import { traceMessages } from './senders.ts';

/** All that one agent sent to another. */
export interface AgentEdge {
  readonly from: string;
  readonly to: string;
  readonly messages: number;
  readonly tokens: number;
  /** The paper's weight: each message's tokens, counted again at every later reply of its receiver. */
  readonly weight: number;
}

/** Who spoke to whom. The nodes include `system`. */
export interface AgentGraph {
  readonly nodes: readonly string[];
  readonly edges: readonly AgentEdge[];
  /** For each agent that has any, the messages whose sender could not be told. They make no edge. */
  readonly untraced: readonly { readonly to: string; readonly messages: number }[];
}

type Tally = { -readonly [Key in keyof AgentEdge]: AgentEdge[Key] };

/** The graph of one run, or of several with their agents matched by name. */
export function agentGraphOf(recordings: readonly Recording[]): AgentGraph {
  const nodes = new Set([SYSTEM]);
  const edges = new Map<string, Tally>();
  const untraced = new Map<string, number>();
  for (const recording of recordings) {
    for (const { name } of agentsOf(recording)) nodes.add(name);
    const deliveries = traceMessages(recording).reverse();
    const received = new Map<string, Map<Tally, number>>();
    const replied = (agent: string) => {
      for (const [edge, tokens] of received.get(agent) ?? []) edge.weight += tokens;
    };
    for (const [at, entry] of recording.entries.entries()) {
      const before = recording.entries[at - 1];
      // One reply may hold words and several calls.
      const goesOn = (before?.type === 'call' || before?.type === 'output') && entry.type === 'call';
      if (entry.type === 'output' || (entry.type === 'call' && !(goesOn && before.agent === entry.agent)))
        replied(entry.agent);
      for (let next = deliveries.at(-1); next?.at === at; next = deliveries.at(-1)) {
        deliveries.pop();
        const { from, to, text, answered } = next;
        if (from === undefined) {
          untraced.set(to, (untraced.get(to) ?? 0) + 1);
          continue;
        }
        const key = JSON.stringify([from, to]);
        const edge = edges.get(key) ?? { from, to, messages: 0, tokens: 0, weight: 0 };
        const tokens = countWordTokens(text);
        const tallies = received.get(to) ?? new Map<Tally, number>();
        edge.messages++;
        edge.tokens += tokens;
        nodes.add(from).add(to);
        edges.set(key, edge);
        received.set(to, tallies.set(edge, (tallies.get(edge) ?? 0) + tokens));
        if (answered) replied(to);
      }
    }
  }
  return {
    nodes: [...nodes],
    edges: [...edges.values()],
    untraced: [...untraced].map(([to, messages]) => ({ to, messages })),
  };
}
