import { showDuration } from '../values/duration.ts';
import { printAsked, printBranch, printStep } from './syntax/print-step.ts';
import type { Step, Steps, Workflow } from './tree.ts';

/** A step, or one condition of an `If`. Its id is its line; the start and the end are `START` and `END`. */
export interface GraphNode {
  readonly id: number;
  readonly kind: Step['kind'] | 'start' | 'end' | 'on-failure' | 'finally';
  readonly label: string;
  /** The heading that it stands under. */
  readonly section?: string;
}

/** A way from one node to the next, with the outcome that takes it. */
export interface GraphEdge {
  readonly from: number;
  readonly to: number;
  readonly label?: string;
}

/** The id of the node at which a workflow begins. */
export const START = 0;

/** The id of the node at which a workflow ends. */
export const END = -1;

/** An edge that waits for its target. */
type Exit = Omit<GraphEdge, 'to'>;

const MAX_LABEL = 80;

/** The handlers nested under a step, each with the outcome that leads to it. */
function handlersOf(step: Step): (readonly [string, Steps])[] {
  const handlers: (readonly [string, Steps])[] = [];
  if (step.kind === 'confirm' && step.onDeclined) handlers.push(['declined', step.onDeclined]);
  if (step.kind === 'ask-team' && step.timeout)
    handlers.push([`nobody answers in ${showDuration(step.timeout.ms)}`, step.timeout.steps]);
  if ('onFailure' in step && step.onFailure) handlers.push(['it fails', step.onFailure]);
  return handlers;
}

function labelOf(step: Step): string {
  const names = step.kind === 'ask' && step.grouped ? ` ${step.fields.map(({ name }) => name).join(', ')}` : '';
  return printStep(step) + names;
}

/** A workflow's control flow. One edge from the start stands for every failure that leads to `On failure`. */
export function graphOf(workflow: Workflow): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const nodes: GraphNode[] = [{ id: START, kind: 'start', label: workflow.name }];
  const edges: GraphEdge[] = [];
  const jumps = new Map<string, Exit[]>();
  const ended: Exit[] = [];
  let section: string | undefined;

  function link(exits: readonly Exit[], to: number): void {
    for (const exit of exits) edges.push({ ...exit, to });
  }

  function add(id: number, kind: GraphNode['kind'], label: string, entries: readonly Exit[]): Exit[] {
    nodes.push({ id, kind, label, ...(section !== undefined && { section }) });
    link(entries, id);
    return [{ from: id }];
  }

  function follow(step: Step, entries: Exit[], breaks: Exit[]): Exit[] {
    if (step.kind === 'if') {
      let rest = entries;
      const exits = step.branches.flatMap((branch) => {
        if (!branch.condition && !branch.prose) return walk(branch.steps, rest.splice(0), breaks);
        const from = branch.at.line;
        add(from, 'if', printBranch(branch, true).slice(0, -1), rest);
        rest = [{ from, label: 'no' }];
        return walk(branch.steps, [{ from, label: 'yes' }], breaks);
      });
      return [...exits, ...rest];
    }
    const from = step.at.line;
    const next = add(from, step.kind, labelOf(step), entries);
    switch (step.kind) {
      case 'repeat':
      case 'for-each': {
        const left: Exit[] = [];
        link(walk(step.steps, [{ from, label: 'each time' }], left), from);
        return [{ from, label: 'done' }, ...left];
      }
      case 'stop-repeating':
        breaks.push({ from });
        return [];
      case 'go-to':
        jumps.set(step.anchor, [...(jumps.get(step.anchor) ?? []), { from }]);
        return [];
      case 'stop':
      case 'hand-off':
        ended.push({ from });
        return [];
      default: {
        const handled = handlersOf(step).flatMap(([label, steps]) => walk(steps, [{ from, label }], breaks));
        if (step.kind !== 'confirm') return [...next, ...handled];
        if (!step.onDeclined) ended.push({ from, label: 'declined' });
        return [{ from, label: 'yes' }, ...handled];
      }
    }
  }

  function walk(steps: Steps, entries: Exit[], breaks: Exit[]): Exit[] {
    return steps.reduce((exits, step) => follow(step, exits, breaks), entries);
  }

  let exits: Exit[] = [{ from: START }];
  for (const { heading, steps } of workflow.sections.filter(({ role }) => role === 'main')) {
    section = heading?.text;
    exits = walk(steps, [...exits, ...((heading && jumps.get(heading.anchor)) ?? [])], []);
  }
  for (const role of ['on-failure', 'finally'] as const) {
    const { heading, steps = [] } = workflow.sections.find((each) => each.role === role) ?? {};
    if (!heading) continue;
    section = heading.text;
    const entries =
      role === 'finally' ? [...exits.splice(0), ...ended.splice(0)] : [{ from: START, label: 'a step fails' }];
    exits = [...exits, ...walk(steps, add(heading.at.line, role, heading.text, entries), [])];
  }
  section = undefined;
  add(END, 'end', 'End', [...exits, ...ended]);
  return { nodes, edges };
}

/** A label in quotes, with everything that Mermaid or HTML could act on written as an entity. */
function mermaidLabel(text: string): string {
  const characters = [...text.replaceAll('`', '').replace(/\s+/g, ' ')];
  const short = characters.length > MAX_LABEL ? [...characters.slice(0, MAX_LABEL - 1), '…'] : characters;
  return `"${short.join('').replace(/["#$%&:;<>\\{|}\p{Cc}]/gu, (char) => `#${char.charCodeAt(0)};`) || ' '}"`;
}

const SHAPES: Partial<Record<GraphNode['kind'], readonly [string, string]>> = {
  start: ['([', '])'],
  end: ['([', '])'],
  'on-failure': ['([', '])'],
  finally: ['([', '])'],
  if: ['{', '}'],
  repeat: ['{{', '}}'],
  'for-each': ['{{', '}}'],
  call: ['[[', ']]'],
  run: ['[[', ']]'],
  ask: ['[/', '/]'],
  'ask-team': ['[/', '/]'],
  confirm: ['[/', '/]'],
  open: ['(', ')'],
};

/** A workflow as a Mermaid flowchart. */
export function mermaidOf(workflow: Workflow): string {
  const { nodes, edges } = graphOf(workflow);
  const name = (id: number) => (id === START ? 'first' : id === END ? 'last' : `line${id}`);
  const boxes = nodes.map(({ id, kind, label }) => {
    const [open, close] = SHAPES[kind] ?? ['[', ']'];
    return name(id) + open + mermaidLabel(label) + close;
  });
  const arrows = edges.map(
    ({ from, to, label }) => `${name(from)} -->${label ? `|${mermaidLabel(label)}|` : ''} ${name(to)}`,
  );
  return `${['flowchart TD', ...boxes, ...arrows].join('\n  ')}\n`;
}

/** A row of an outline: the line in the file, if it has one of its own, and the text. */
type Row = readonly [line: number | undefined, text: string];

function rowsOf(steps: Steps, indent: string): Row[] {
  const inner = `${indent}  `;
  return steps.flatMap((step): Row[] => {
    if (step.kind === 'if')
      return step.branches.flatMap((branch, index): Row[] => [
        [branch.at.line, indent + printBranch(branch, index === 0)],
        ...rowsOf(branch.steps, inner),
      ]);
    const fields = step.kind === 'ask' && step.grouped ? step.fields : [];
    const prose = step.kind === 'open' ? step.prose.text.split('\n').slice(1).filter(Boolean) : [];
    return [
      [step.at.line, indent + (step.kind === 'open' ? '[open] ' : '') + printStep(step)],
      ...fields.map((field): Row => [field.at.line, inner + printAsked(field)]),
      ...prose.map((line): Row => [undefined, inner + line]),
      ...('steps' in step ? rowsOf(step.steps, inner) : []),
      ...handlersOf(step).flatMap(([outcome, nested]): Row[] => [
        [undefined, `${inner}If ${outcome}:`],
        ...rowsOf(nested, `${inner}  `),
      ]),
    ];
  });
}

/** A workflow as indented text, each step with its line in the file. */
export function outlineOf(workflow: Workflow): string {
  const { name, description, inputs, role, verify, internal, sections } = workflow;
  const notes = [
    role ? 'verifies customers' : !verify && 'needs no verification',
    internal && 'internal',
    inputs.length > 0 && `inputs: ${inputs.join(', ')}`,
  ].filter(Boolean);
  const rows = sections.map(({ steps }) => rowsOf(steps, ''));
  const width = String(rows.flat().reduce((most, [line = 0]) => Math.max(most, line), 0)).length + 2;
  const parts = sections.map(({ heading }, index) => [
    ...(heading ? [heading.text] : []),
    ...(rows[index] ?? []).map(([line, text]) => `${String(line ?? '').padStart(width)}  ${text}`),
  ]);
  const title = [
    name + (notes.length > 0 ? ` (${notes.join('; ')})` : ''),
    ...(description ? [description.trim()] : []),
  ];
  return `${[title, ...parts].flatMap((lines) => lines.join('\n') || []).join('\n\n')}\n`;
}
