import type { Indicators } from '../indicators/indicators.ts';
import type { AgentEdge, AgentGraph } from './graph.ts';

type Point = { readonly x: number; readonly y: number };

const RADIUS = 24;
const MAX_LABEL = 32;
/** Room for a character of a label, at the font size used. */
const CHARACTER = 8;
/** The paper's scale: a node is wholly red from this many messages on. */
const BUSY = 30;

/** Text that is safe in HTML and XML, which forbids most control characters even when escaped. */
function escaped(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|\p{Cs}|[\uFFFE\uFFFF]/gu, '')
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

const at = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;
const moved = ({ x, y }: Point, angle: number, by: number) => ({
  x: x + by * Math.cos(angle),
  y: y + by * Math.sin(angle),
});
const heading = (from: Point, to: Point) => Math.atan2(to.y - from.y, to.x - from.x);
const labelOf = (name: string) =>
  [...name].length > MAX_LABEL ? `${[...name].slice(0, MAX_LABEL - 1).join('')}…` : name;

/** An arrow that bends to its own left, so that the one coming back has room. A self-loop points inwards. */
function arrow(edge: AgentEdge, from: Point, to: Point, most: number): string {
  const width = 1.2 + 6 * Math.sqrt(edge.tokens / most);
  const head = 7 + width * 1.3;
  const inwards = heading(from, { x: 0, y: 0 });
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const bend = moved(middle, heading(from, to) - Math.PI / 2, Math.hypot(to.x - from.x, to.y - from.y) / 7);
  const [leave, arrive] = from === to ? [moved(from, inwards - 0.5, 100), moved(to, inwards + 0.5, 100)] : [bend, bend];
  const back = heading(to, arrive);
  const [start, tip] = [moved(from, heading(from, leave), RADIUS), moved(to, back, RADIUS + 2)];
  const end = moved(tip, back, head);
  const curve = from === to ? `C${at(leave)} ${at(arrive)}` : `Q${at(bend)}`;
  const corners = [tip, moved(end, back + Math.PI / 2, head / 2), moved(end, back - Math.PI / 2, head / 2)];
  const title = `${edge.from} → ${edge.to}: ${edge.messages} messages, ${edge.tokens} tokens`;
  const dashes = edge.weight > 0 ? '' : ' stroke-dasharray="6 5"';
  return (
    `<g opacity=".75"><title>${escaped(title)}</title><polygon points="${corners.map(at).join(' ')}" fill="#52606d"/>` +
    `<path d="M${at(start)} ${curve} ${at(end)}" fill="none" stroke="#52606d" stroke-width="${width.toFixed(1)}"${dashes}/></g>`
  );
}

/**
 * The graph as a self-contained SVG. Nodes go from green to red with their messages, and arrows widen with their tokens.
 * A dashed arrow was never answered, and a question mark counts the messages whose sender was not found.
 */
export function graphSvg({ nodes, edges, untraced }: AgentGraph): string {
  const ring = Math.max(150, nodes.length * 16);
  const places = new Map(
    nodes.map((name, index) => [name, moved({ x: 0, y: 0 }, 2 * Math.PI * (index / nodes.length - 0.25), ring)]),
  );
  const traffic = new Map<string, number>();
  let most = 1;
  for (const { from, to, messages, tokens } of edges) {
    for (const name of [from, to]) traffic.set(name, (traffic.get(name) ?? 0) + messages);
    most = Math.max(most, tokens);
  }
  const arrows = edges.map((edge) => {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    return from && to ? arrow(edge, from, to, most) : '';
  });
  const circles = [...places].map(([name, place]) => {
    const messages = traffic.get(name) ?? 0;
    const hue = Math.round(120 * (1 - Math.min(1, messages / BUSY)));
    const label = moved(place, heading({ x: 0, y: 0 }, place), RADIUS + 14);
    const anchor = Math.abs(place.x) < 1 ? 'middle' : place.x > 0 ? 'start' : 'end';
    const [x, y] = [place.x.toFixed(1), place.y.toFixed(1)];
    const lost = untraced.find(({ to }) => to === name)?.messages;
    const note = lost ? `, and ${lost} whose sender was not found` : '';
    return (
      `<g><title>${escaped(`${name}: ${messages} messages sent and received${note}`)}</title>` +
      `<circle cx="${x}" cy="${y}" r="${RADIUS}" fill="hsl(${hue},65%,72%)" stroke="#323f4b"/>` +
      `<text x="${x}" y="${y}" dy=".35em" text-anchor="middle">${messages}${lost ? `+${lost}?` : ''}</text>` +
      `<text x="${label.x.toFixed(1)}" y="${label.y.toFixed(1)}" dy=".35em" text-anchor="${anchor}">${escaped(labelOf(name))}</text></g>`
    );
  });
  const tall = ring + RADIUS + 36;
  const wide = tall + CHARACTER * nodes.reduce((longest, name) => Math.max(longest, labelOf(name).length), 0);
  const size = `width="${2 * wide}" height="${2 * tall}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${-wide} ${-tall} ${2 * wide} ${2 * tall}" ${size} role="img" ` +
      'aria-label="Who spoke to whom" font-family="system-ui, sans-serif" font-size="14" fill="#1f2933">',
    `<rect x="${-wide}" y="${-tall}" ${size} fill="#fff"/>`,
    ...arrows,
    ...circles,
    '</svg>\n',
  ].join('\n');
}

/** A number as reports show it, and a dash for one that is missing. */
export function figure(value: number | null | undefined): string {
  return value == null ? '–' : Number.isInteger(value) ? String(value) : value.toFixed(3);
}

/** The header and rows of the table of agents, in the page and in the terminal alike. */
export function agentTable({ agents }: Indicators): [header: string[], rows: string[][]] {
  const header = 'Agent,Model,Messages,Tokens,PageRank,Personal,Collective,Self-similar,Cross-similar'.split(',');
  const rows = agents.map((agent) => {
    const { messages, tokens, pagerank, personal, collective, selfSimilarity, crossSimilarity } = agent;
    const numbers = [messages, Math.round(tokens), pagerank, personal, collective, selfSimilarity, crossSimilarity];
    return [agent.name, agent.model ?? '–', ...numbers.map(figure)];
  });
  return [header, rows];
}

function tableHtml(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (tag: string, cells: readonly string[]) =>
    `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join('')}</tr>`;
  return `<table>${row('th', header)}\n${rows.map((cells) => row('td', cells)).join('\n')}</table>`;
}

/** A page with the graph and its figures, which runs no script and loads nothing. */
export function graphHtml(indicators: Indicators): string {
  const { runs, graph, attributes } = indicators;
  const title = escaped(runs.length === 1 ? `Run ${runs[0]}` : `${runs.length} runs`);
  const untraced = graph.untraced.map(({ to, messages }) => ['Sender not found', to, String(messages), '–', '–']);
  const edges = graph.edges.map(({ from, to, messages, tokens, weight }) => [
    from,
    to,
    ...[messages, tokens, weight].map(figure),
  ]);
  const figures = Object.entries(attributes).map(([name, value]) => [name.replaceAll('_', ' '), figure(value)]);
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
body { font: 15px system-ui, sans-serif; color: #1f2933; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
svg { display: block; margin: auto; max-width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { border-bottom: 1px solid #d9dee3; padding: .3rem 1rem .3rem 0; text-align: left; overflow-wrap: anywhere }
</style></head><body>
<h1>${title}</h1>
${graphSvg(graph)}<p>A node shows its messages, sent and received. Wider arrows carried more tokens. A dashed one was never answered.
A question mark counts the messages whose sender was not found, which have no arrow.</p>
<h2>Agents</h2>${tableHtml(...agentTable(indicators))}
<h2>Messages</h2>${tableHtml(['From', 'To', 'Messages', 'Tokens', 'Weight'], [...edges, ...untraced])}
<h2>Graph</h2>${tableHtml(['Attribute', 'Value'], figures)}
</body></html>
`;
}
