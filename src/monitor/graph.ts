import { MIN_QUOTE, Quotable, quotedIn } from './quotes.ts';
import { agentsOf, detailsOf, type Entry, type Recording } from './recording.ts';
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
  /** Its receiver has replied, though no output shows it. */
  readonly answered?: boolean;
}

/** How many of the latest outputs are looked for inside an input that equals none. */
const QUOTABLE = 30;

/** Gives what each entry of a run delivers, when called with them in order. `task` counts as an output of `system`. */
export function courier(task = ''): (entry: Entry) => Delivery[] {
  const authors = new Map<string, string>();
  const recent: Quotable[] = [];
  const recorded = new Set([SYSTEM]);
  /** The agents behind names that only their messages carry. */
  const aliases = new Map<string, string>();
  /** Who has had each message of a sender that is not recorded. */
  const audiences = new Map<string, Set<string>>();
  let latest: { readonly from: string; readonly text: string } | undefined;

  const produce = (from: string, text: string, readers: readonly string[]) => {
    if (text !== '') authors.set(text, from);
    if (text.length >= MIN_QUOTE && recent.push(new Quotable(from, text, readers)) > QUOTABLE) recent.shift();
  };

  produce(SYSTEM, task.trim(), []);

  function senderNamed(name: string, sent: string): string {
    if (recorded.has(name)) return name;
    const author = sent.length >= MIN_QUOTE ? authors.get(sent) : undefined;
    if (author !== undefined && author !== SYSTEM) aliases.set(name, author);
    return aliases.get(name) ?? name;
  }

  /** A sender that is not recorded, such as a person or a code runner, is taken to answer the latest output. */
  function answeredBy(sender: string, sent: string, to: string): Delivery[] {
    const key = JSON.stringify([sender, sent]);
    const audience = audiences.get(key);
    if (audience && !audience.has(to)) {
      audience.add(to);
      return [];
    }
    audiences.set(key, new Set([to]));
    return latest ? [{ ...latest, to: sender, answered: true }] : [];
  }

  return (entry) => {
    if (entry.type !== 'run') recorded.add(entry.agent);
    if (entry.type === 'output') {
      const { agent: from, text, to = [] } = entry;
      latest = { from, text };
      produce(from, text.trim(), [from, ...to]);
      return to.map((each) => ({ from, to: each, text }));
    }
    if (entry.type !== 'input') return [];
    const { agent: to, text } = entry;
    const sent = (entry.original ?? text).trim();
    if (!latest && entry.from === undefined && !authors.has(sent)) produce(SYSTEM, sent, []);
    const from = entry.from === undefined ? authors.get(sent) : senderNamed(entry.from, sent);
    const isPart = (each: Quotable) => (from === SYSTEM ? sent.includes(each.text) : each.text === sent);
    const quoted = from ? recent.filter(isPart) : quotedIn(sent, recent, to, SYSTEM);
    for (const { readers } of quoted) readers.add(to);
    if (!from && quoted.length > 0) return quoted.map((each) => ({ from: each.from, to, text: each.text }));
    return [...(from && !recorded.has(from) ? answeredBy(from, sent, to) : []), { from, to, text }];
  };
}

/** The graph of one run, or of several with their agents matched by name. */
export function agentGraphOf(recordings: readonly Recording[]): AgentGraph {
  type Tally = { -readonly [Key in keyof AgentEdge]: AgentEdge[Key] };
  const nodes = new Set([SYSTEM]);
  const edges = new Map<string, Tally>();
  for (const recording of recordings) {
    for (const { name } of agentsOf(recording)) nodes.add(name);
    const deliver = courier(detailsOf(recording).task);
    const received = new Map<string, Map<Tally, number>>();
    const replied = (agent: string) => {
      for (const [edge, tokens] of received.get(agent) ?? []) edge.weight += tokens;
    };
    for (const entry of recording.entries) {
      if (entry.type === 'output') replied(entry.agent);
      for (const { from, to, text, answered } of deliver(entry)) {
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
        if (answered) replied(to);
      }
    }
  }
  return { nodes: [...nodes], edges: [...edges.values()] };
}
