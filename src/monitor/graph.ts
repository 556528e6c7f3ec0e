import { agentsOf, type Entry, type Recording } from './recording.ts';
import { countWordTokens } from './texts.ts';

/** The node that sends the task. */
export const SYSTEM = 'system';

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
}

/** A text that an agent received, and its sender where that is known. */
export interface Delivery {
  readonly from: string | undefined;
  readonly to: string;
  readonly text: string;
}

/** How many of the latest outputs are looked for inside an input that equals none. */
const QUOTABLE = 30;
/** A shorter output could be inside an input by chance. */
const MIN_QUOTE = 16;

/** Gives what each entry of a run delivers, when called with them in order. */
export function courier(): (entry: Entry) => Delivery[] {
  const authors = new Map<string, string>();
  const recent: { readonly from: string; readonly text: string; readonly readers: Set<string> }[] = [];
  let begun = false;
  const produce = (from: string, text: string, readers: readonly string[]) => {
    if (text !== '') authors.set(text, from);
    if (text.length >= MIN_QUOTE && recent.push({ from, text, readers: new Set(readers) }) > QUOTABLE) recent.shift();
  };
  return (entry) => {
    if (entry.type === 'output') {
      begun = true;
      const { agent: from, text, to = [] } = entry;
      produce(from, text.trim(), [from, ...to]);
      return to.map((each) => ({ from, to: each, text }));
    }
    if (entry.type !== 'input') return [];
    const { agent: to, text } = entry;
    const sent = (entry.original ?? text).trim();
    if (!begun && entry.from === undefined && !authors.has(sent)) produce(SYSTEM, sent, []);
    const from = entry.from ?? authors.get(sent);
    const quoted = recent.filter(
      (each) => !each.readers.has(to) && (from ? each.text === sent : sent.includes(each.text)),
    );
    for (const { readers } of quoted) readers.add(to);
    return from || quoted.length === 0
      ? [{ from, to, text }]
      : quoted.map((each) => ({ from: each.from, to, text: each.text }));
  };
}

/** The graph of one run, or of several with their agents matched by name. */
export function agentGraphOf(recordings: readonly Recording[]): AgentGraph {
  type Tally = { -readonly [Key in keyof AgentEdge]: AgentEdge[Key] };
  const nodes = new Set([SYSTEM]);
  const edges = new Map<string, Tally>();
  for (const recording of recordings) {
    for (const { name } of agentsOf(recording)) nodes.add(name);
    const deliver = courier();
    const received = new Map<string, Map<Tally, number>>();
    for (const entry of recording.entries) {
      for (const [edge, tokens] of (entry.type === 'output' && received.get(entry.agent)) || []) edge.weight += tokens;
      for (const { from, to, text } of deliver(entry)) {
        if (from === undefined) continue;
        const key = JSON.stringify([from, to]);
        const edge = edges.get(key) ?? { from, to, messages: 0, tokens: 0, weight: 0 };
        const tokens = countWordTokens(text);
        const tallies = received.get(to) ?? new Map<Tally, number>();
        edge.messages++;
        edge.tokens += tokens;
        nodes.add(from);
        edges.set(key, edge);
        received.set(to, tallies.set(edge, (tallies.get(edge) ?? 0) + tokens));
      }
    }
  }
  return { nodes: [...nodes], edges: [...edges.values()] };
}
