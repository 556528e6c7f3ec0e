import { expect, it } from 'vitest';
import { describeWithPython } from '../../../test/python.ts';
import { seeded } from '../random.ts';
import { attributesOf, pageRankOf } from './attributes.ts';

const near = (values, digits) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, digits)]));

it('gives the figures of a small team', () => {
  const edges = 'sa10 ab30 ba20 bc5 ac15'
    .split(' ')
    .map((each) => ({ from: each[0], to: each[1], weight: +each.slice(2) }));
  const graph = { nodes: [...'sabc'], edges };
  expect(Object.values(attributesOf(graph))).toEqual(
    [4, 5, 0.425, 0.5, 0.8333, 0.4653, 0.0833].map((value) => expect.closeTo(value, 4)),
  );
  expect(Object.fromEntries(pageRankOf(graph))).toEqual(near({ s: 0.0894, a: 0.3681, b: 0.298, c: 0.2444 }, 4));
});

describeWithPython('against NetworkX', (python) => {
  it('agrees on random graphs, with empty ones and self-loops', () => {
    const random = seeded(7);
    const graphs = Array.from({ length: 300 }, (_, at) => {
      const nodes = Array.from({ length: at % 13 }, (_, node) => `n${node}`);
      const density = [0, 0.1, 0.3, 0.6, 1][at % 5];
      const pairs = nodes.flatMap((from) => nodes.map((to) => ({ from, to, weight: 1 + Math.floor(random() * 500) })));
      return { nodes, edges: pairs.filter(() => random() < density) };
    });
    const expected = python(
      `import networkx as nx
mean = lambda values: sum(values.values()) / max(1, len(values))
result = []
for graph in data:
    g = nx.DiGraph()
    g.add_nodes_from(graph['nodes'])
    g.add_weighted_edges_from((e['from'], e['to'], e['weight']) for e in graph['edges'])
    result.append([dict(
        total_number_of_nodes=len(g), total_number_of_edges=g.number_of_edges(),
        average_clustering=mean(nx.clustering(g)), transitivity=nx.transitivity(g),
        average_degree_centrality=mean(nx.degree_centrality(g)),
        average_closeness_centrality=mean(nx.closeness_centrality(g)),
        average_betweenness_centrality=mean(nx.betweenness_centrality(g))), nx.pagerank(g)])`,
      graphs,
    );
    const actual = graphs.map((graph) => [attributesOf(graph), Object.fromEntries(pageRankOf(graph))]);
    expect(actual).toEqual(expected.map((pair) => pair.map((values) => near(values, 10))));
  });
});
