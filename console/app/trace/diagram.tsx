import { useMemo } from 'react';
import type { WorkflowDetail } from '../../../src/server/schemas.ts';
import { type GraphProps, GraphView, type Shape } from '../parts/graph.tsx';

const LINK = /\[([^[\]]+)\]\([^()]*\)/g;

type Graph = WorkflowDetail['graph'];

/**
 * The graph without the arrows that would run its whole length and push every other box aside: a `Stop` or a hand-off
 * is an end in itself, a declined `Confirm` gets an end of its own, and `On failure` stands apart.
 */
function untangled({ nodes, edges }: Graph): Shape<number> {
  const kinds = new Map(nodes.map(({ id, kind }) => [id, kind]));
  const ends: Shape<number>['nodes'][number][] = [];
  const kept = edges.flatMap((edge) => {
    const [from, to] = [kinds.get(edge.from), kinds.get(edge.to)];
    if (from === 'stop' || from === 'hand-off' || to === 'on-failure') return [];
    if (edge.label !== 'declined' || (to !== 'end' && to !== 'finally')) return edge;
    const id = -2 - ends.length;
    ends.push({ id, kind: 'stop', label: 'Cancelled' });
    return { ...edge, to: id };
  });
  const reached = nodes.filter(({ id, kind }) => kind !== 'end' || kept.some(({ to }) => to === id));
  const plain = reached.map((node) => ({ ...node, label: node.label.replaceAll('`', '').replace(LINK, '$1') }));
  return { nodes: [...plain, ...ends], edges: kept };
}

/** A workflow as boxes and arrows. */
export function Diagram({ graph, ...marks }: { graph: Graph } & Pick<GraphProps<number>, 'focus' | 'marksOf'>) {
  const shape = useMemo(() => untangled(graph), [graph]);
  return <GraphView label="Workflow diagram" shape={shape} {...marks} />;
}
