/** A directed graph. Edges whose weight is not positive do not count. */
export interface WeightedGraph {
  readonly nodes: readonly string[];
  readonly edges: readonly { readonly from: string; readonly to: string; readonly weight: number }[];
}

/** The paper's attributes of a graph, under its names, as NetworkX defines them. Averages of no nodes are 0. */
export type GraphAttributes = {
  readonly total_number_of_nodes: number;
  readonly total_number_of_edges: number;
  readonly average_clustering: number;
  readonly transitivity: number;
  readonly average_degree_centrality: number;
  readonly average_closeness_centrality: number;
  readonly average_betweenness_centrality: number;
};

interface Vertex {
  readonly name: string;
  /** Weights by successor, with any self-loop. */
  readonly out: Map<Vertex, number>;
  /** Neighbours other than the vertex itself. */
  readonly successors: Set<Vertex>;
  readonly predecessors: Set<Vertex>;
}

const DAMPING = 0.85;
/** NetworkX's own tolerance and limit, so that the iteration stops where its does. */
const [TOLERANCE, MAX_ROUNDS] = [1e-6, 100];

function sum<T>(items: Iterable<T>, value: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : 0);
const shared = (a: ReadonlySet<Vertex>, b: ReadonlySet<Vertex>) => sum(a, (vertex) => Number(b.has(vertex)));

function verticesOf({ nodes, edges }: WeightedGraph): Vertex[] {
  const byName = new Map<string, Vertex>();
  const vertex = (name: string) => {
    const known = byName.get(name) ?? { name, out: new Map(), successors: new Set(), predecessors: new Set() };
    byName.set(name, known);
    return known;
  };
  nodes.forEach(vertex);
  for (const edge of edges.filter(({ weight }) => weight > 0)) {
    const [from, to] = [vertex(edge.from), vertex(edge.to)];
    from.out.set(to, (from.out.get(to) ?? 0) + edge.weight);
    if (from === to) continue;
    from.successors.add(to);
    to.predecessors.add(from);
  }
  return [...byName.values()];
}

function clustering({ successors, predecessors }: Vertex): number {
  const around = (side: ReadonlySet<Vertex>) => shared(side, successors) + shared(side, predecessors);
  const neighbours = [...successors, ...predecessors];
  const triangles = sum(neighbours, (other) => around(other.successors) + around(other.predecessors));
  return ratio(triangles, 2 * (neighbours.length * (neighbours.length - 1) - 2 * shared(successors, predecessors)));
}

/** How many other vertices can reach this one, and their total distance to it in hops. */
function reach(target: Vertex): { readonly count: number; readonly distance: number } {
  const hops = new Map([[target, 0]]);
  for (const [vertex, far] of hops)
    for (const next of vertex.predecessors) if (!hops.has(next)) hops.set(next, far + 1);
  return { count: hops.size - 1, distance: sum(hops.values(), (far) => far) };
}

/** Every attribute of a graph but PageRank. */
export function attributesOf(graph: WeightedGraph): GraphAttributes {
  const vertices = verticesOf(graph);
  const n = vertices.length;
  const edges = sum(vertices, ({ out }) => out.size);
  const reaches = vertices.map(reach);
  // Each shortest path has one vertex fewer inside it than it has hops, which gives the mean betweenness directly.
  const between = sum(reaches, ({ count, distance }) => distance - count);
  return {
    total_number_of_nodes: n,
    total_number_of_edges: edges,
    average_clustering: ratio(sum(vertices, clustering), n),
    transitivity: ratio(
      sum(vertices, ({ successors }) => sum(successors, (other) => shared(other.successors, successors))),
      sum(vertices, ({ successors }) => successors.size * (successors.size - 1)),
    ),
    average_degree_centrality: n === 1 ? 1 : ratio(2 * edges, n * (n - 1)),
    average_closeness_centrality: ratio(
      sum(reaches, ({ count, distance }) => ratio(count ** 2, (n - 1) * distance)),
      n,
    ),
    average_betweenness_centrality: ratio(between, n * (n - 1) * (n - 2)),
  };
}

/** Each node's weighted PageRank. The rank of a node with no way out is spread over all. */
export function pageRankOf(graph: WeightedGraph): Map<string, number> {
  const vertices = verticesOf(graph);
  const n = vertices.length;
  let ranks = new Map(vertices.map((vertex) => [vertex, 1 / n]));
  for (let round = 0, change = 1; round < MAX_ROUNDS && change >= n * TOLERANCE; round++) {
    const dangling = sum(ranks, ([{ out }, rank]) => (out.size === 0 ? rank : 0));
    const next = new Map(vertices.map((vertex) => [vertex, (DAMPING * dangling + 1 - DAMPING) / n]));
    for (const [{ out }, rank] of ranks) {
      const share = (DAMPING * rank) / sum(out.values(), (weight) => weight);
      for (const [to, weight] of out) next.set(to, (next.get(to) ?? 0) + share * weight);
    }
    change = sum(ranks, ([vertex, rank]) => Math.abs(rank - (next.get(vertex) ?? 0)));
    ranks = next;
  }
  return new Map([...ranks].map(([{ name }, rank]) => [name, rank]));
}
