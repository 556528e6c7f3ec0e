import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { numbered } from './layout.tsx';

/** Layout time grows faster than the graph does. */
const MAX_PARTS = 1000;
const [CHARACTER, LINE, WIDEST, MOST_LINES] = [7, 17, 250, 3];
const LEAST_LEGIBLE_ZOOM = 0.75;
const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.2, 2, 1.25];

/** Boxes and arrows. Keep the object from one drawing to the next, and it is laid out once. */
export interface Shape<Id> {
  readonly nodes: readonly { readonly id: Id; readonly label: string; readonly kind?: string }[];
  readonly edges: readonly { readonly from: Id; readonly to: Id; readonly label?: string; readonly faint?: boolean }[];
}

/** `marksOf` gives a node's class and a note for its corner. `focus` is kept in view. With `fits`, all is in view at first. */
export interface GraphProps<Id> {
  readonly label: string;
  readonly shape: Shape<Id>;
  readonly across?: boolean;
  readonly focus?: Id;
  readonly fits?: boolean;
  marksOf?(id: Id): { readonly state?: string; readonly note?: string };
}

function arrange<Id>({ nodes, edges }: Shape<Id>, across: boolean) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({
    rankdir: across ? 'LR' : 'TB',
    align: across ? undefined : 'UR',
    nodesep: 28,
    ranksep: across ? 50 : 30,
    marginx: 24,
    marginy: 24,
  });
  // Dagre keeps names as object keys, so it is given numbers.
  const names = new Map(nodes.map(({ id }, index) => [id, String(index)]));
  const boxes = nodes.map((node, index) => {
    const length = node.label.length * CHARACTER;
    const lines = Math.min(MOST_LINES, Math.ceil(length / (WIDEST - 40)));
    const place: NodeLabel = { width: Math.max(80, Math.min(WIDEST, length + 40)), height: lines * LINE + 18 };
    graph.setNode(String(index), place);
    return { ...node, place };
  });
  const arrows = edges.flatMap((edge, index) => {
    const [from, to] = [names.get(edge.from), names.get(edge.to)];
    if (from === undefined || to === undefined) return [];
    const place: EdgeLabel = edge.label ? { width: edge.label.length * CHARACTER, height: LINE, labelpos: 'c' } : {};
    graph.setEdge(from, to, place, String(index));
    return [{ ...edge, place }];
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { boxes, arrows, width, height };
}

function curveThrough(points: readonly Point[]): string {
  const parts = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return parts.join('');
}

function Drawing<Id>({ label, shape, across = false, focus, fits, marksOf }: GraphProps<Id>) {
  const { boxes, arrows, width, height } = useMemo(() => arrange(shape, across), [shape, across]);

  const viewport = useRef<HTMLElement>(null);
  const arrowhead = useId();
  const { x = 0, y = 0 } = (boxes.find(({ id }) => id === focus) ?? boxes[0])?.place ?? {};
  const [view, setView] = useState({ x, y, zoom: 1 });
  const { zoom } = view;
  useLayoutEffect(() => setView((before) => ({ ...before, x, y })), [x, y]);
  useLayoutEffect(() => {
    const box = viewport.current;
    if (!fits || !box) return;
    const whole = Math.min(1, box.clientWidth / width, box.clientHeight / height);
    setView({ x: width / 2, y: height / 2, zoom: Math.max(LEAST_ZOOM, whole) });
  }, [fits, width, height]);
  const [opensWide] = useState(!fits && focus === undefined);
  useLayoutEffect(() => {
    const box = viewport.current;
    if (!opensWide || !box) return;
    // With no step to show, as much width as is legible is in view, since the main path may run down either side.
    setView((before) => ({ ...before, zoom: Math.max(LEAST_LEGIBLE_ZOOM, Math.min(1, box.clientWidth / width)) }));
  }, [opensWide, width]);
  useLayoutEffect(() => {
    const box = viewport.current;
    box?.scrollTo(view.x * view.zoom - box.clientWidth / 2, view.y * view.zoom - box.clientHeight / 2);
  }, [view]);

  function zoomTo(wanted: number): void {
    const box = viewport.current;
    if (!box) return;
    setView({
      x: (box.scrollLeft + Math.min(box.clientWidth, width * zoom) / 2) / zoom,
      y: (box.scrollTop + box.clientHeight / 2) / zoom,
      zoom: Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, wanted)),
    });
  }

  return (
    <div className="graph">
      <div className="zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(zoom / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(zoom * ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={() => zoomTo(Math.min(1, (viewport.current?.clientWidth ?? width) / width))}>
          Fit width
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section ref={viewport} aria-label={label} tabIndex={0}>
        <div className="canvas" style={{ width, height, zoom }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker id={arrowhead} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0l8 4-8 4z" />
            </marker>
            {numbered(arrows).map(([key, { from, to, faint, place, label: text }]) => {
              const cut = [from, to].some((id) => marksOf?.(id).state === 'cut');
              return (
                <g key={key} className={faint || cut ? 'faint' : undefined}>
                  <path d={curveThrough(place.points ?? [])} markerEnd={`url(#${arrowhead})`} />
                  {text && (
                    <text x={place.x} y={place.y}>
                      {text}
                    </text>
                  )}
                </g>
              );
            })}
          </svg>
          {boxes.map(({ id, kind, label: text, place: { x = 0, y = 0, width, height } }) => {
            const { state, note } = marksOf?.(id) ?? {};
            const style = { left: x - width / 2, top: y - height / 2, width, height };
            return (
              <div key={String(id)} className="node" data-kind={kind} data-state={state} style={style} title={text}>
                <span>{text}</span>
                {note && <small>{note}</small>}
              </div>
            );
          })}
        </div>
      </section>
    </div>
  );
}

/** A directed graph that can be scrolled and zoomed. */
export function GraphView<Id>(props: GraphProps<Id>) {
  const { nodes, edges } = props.shape;
  if (nodes.length + edges.length <= MAX_PARTS) return <Drawing {...props} />;
  return <p className="notice">This is too large to draw: it has more than {MAX_PARTS} boxes and arrows.</p>;
}
