import type { JsonObject } from '../../json.ts';
import type { Setting } from '../../values/field.ts';
import { type Expression, variablesOf } from '../../workflow/expression.ts';
import { programOf, variableName } from './javascript.ts';
import { marked } from './mark.ts';

const CELL = { width: 320, height: 190 };

/** A node's output that holds a variable: as JSON text, as it is, or as the message of a failure. */
export interface Binding {
  readonly node: string;
  readonly output: string;
  readonly form: 'json' | 'plain' | 'error';
}

/** The loose ends that lead to whatever is drawn next, and the outputs that may hold each variable there. */
export interface Flow {
  readonly ends: readonly { readonly node: string; readonly handle: string }[];
  readonly variables: ReadonlyMap<string, readonly Binding[]>;
}

/** What a code node reads and gives. Outputs are JavaScript for a text, unless `type` says otherwise. */
export interface Code {
  readonly reads: readonly Expression[];
  readonly outputs: Readonly<Record<string, string>>;
  readonly statements?: readonly string[];
  /** Fields of the start form, which the code finds in `inputs`. */
  readonly fields?: readonly string[];
  readonly type?: string;
}

/** Where nothing leads. */
export const NOWHERE: Flow = { ends: [], variables: new Map() };

/** The flow after several have met. */
export function merged(flows: readonly Flow[]): Flow {
  const variables = new Map<string, Binding[]>();
  for (const flow of flows.filter(({ ends }) => ends.length > 0))
    for (const [name, bindings] of flow.variables)
      variables.set(name, [...new Set([...(variables.get(name) ?? []), ...bindings])]);
  return { ends: flows.flatMap(({ ends }) => ends), variables };
}

/** The flow out of one handle of a node, where some variables have new values. */
export function leaving(
  flow: Flow,
  node: string,
  handle = 'source',
  bound: readonly (readonly [string, Omit<Binding, 'node'>])[] = [],
): Flow {
  const fresh = bound.map(([name, binding]): [string, Binding[]] => [name, [{ node, ...binding }]]);
  return { ends: [{ node, handle }], variables: new Map([...flow.variables, ...fresh]) };
}

interface Drawn {
  readonly id: string;
  readonly data: JsonObject;
  readonly parent?: string;
  readonly column: number;
}

/** A Dify graph as it is being drawn. Nodes are added in an order in which they can run. */
export class Canvas {
  readonly #setting: Omit<Setting, 'now'>;
  readonly #nodes = new Map<string, Drawn>();
  readonly #edges: JsonObject[] = [];
  /** The iteration that new nodes belong to. */
  parent: string | undefined;

  constructor(setting: Omit<Setting, 'now'>) {
    this.#setting = setting;
  }

  /** Adds a node after a flow, and gives its id. `lines` are those of the step that it stands for. */
  add(flow: Flow, data: JsonObject, lines: readonly string[] = [], id = `n${this.#nodes.size}`): string {
    const { parent } = this;
    const inside: JsonObject = parent === undefined ? {} : { isInIteration: true, iteration_id: parent };
    const column = Math.max(-1, ...flow.ends.map(({ node }) => this.#nodes.get(node)?.column ?? 0)) + 1;
    this.#nodes.set(id, { id, data: marked({ ...data, ...inside }, lines), parent, column });
    for (const { node, handle } of flow.ends) {
      const types = { sourceType: this.#nodes.get(node)?.data.type ?? '', targetType: data.type ?? '' };
      const ends = { source: node, sourceHandle: handle, target: id, targetHandle: 'target' };
      this.#edges.push({
        id: `${node}-${handle}-${id}-target`,
        type: 'custom',
        ...ends,
        data: { ...types, ...inside },
      });
    }
    return id;
  }

  /** Changes a node that could not be complete when it was added. */
  amend(id: string, data: JsonObject): void {
    const node = this.#nodes.get(id);
    if (node) this.#nodes.set(id, { ...node, data: { ...node.data, ...data } });
  }

  /** The data of a code node. Of the outputs that may hold a variable, it takes the last that has run. */
  code(flow: Flow, title: string, { reads, outputs, statements = [], fields = [], type = 'string' }: Code): JsonObject {
    const order = ({ node }: Binding) => Number(node.slice(1)) || 0;
    const variables = fields.map((field) => ({ variable: field, value_selector: ['start', field] }));
    const declarations = [...new Set(reads.flatMap(variablesOf))].map((name) => {
      const choices = (flow.variables.get(name) ?? [])
        .toSorted((a, b) => order(b) - order(a))
        .map(({ node, output, form }) => {
          const variable = `${name.slice(0, 24)}_${variables.length}`;
          variables.push({ variable, value_selector: [node, output] });
          const input = `inputs.${variable}`;
          return `${input} != null ? ${{ json: `$parse(${input})`, plain: input, error: `{ message: ${input}, code: 'tool' }` }[form]} : `;
        });
      return `let ${variableName(name)} = ${choices.join('')}null;`;
    });
    const result = `return { ${Object.entries(outputs)
      .map(([name, source]) => `${name}: ${source}`)
      .join(', ')} };`;
    return {
      type: 'code',
      title,
      code_language: 'javascript',
      code: programOf([...declarations, ...statements, result], this.#setting),
      variables,
      outputs: Object.fromEntries(Object.keys(outputs).map((name) => [name, { type, children: null }])),
    };
  }

  /** The nodes, laid out from left to right, and the edges. */
  graph(): JsonObject {
    const rows = new Map<string, number>();
    const all = [...this.#nodes.values()];
    const nodes = all.map(({ id, data, parent, column }): JsonObject => {
      const cell = `${parent} ${column}`;
      const row = rows.get(cell) ?? 0;
      rows.set(cell, row + 1);
      const inner = all.filter((node) => node.parent === id);
      const size: JsonObject =
        inner.length > 0
          ? { width: (Math.max(...inner.map((node) => node.column)) + 1) * CELL.width, height: 3 * CELL.height }
          : {};
      // An iteration is a frame round its nodes, so it stands clear of the others.
      const position = { x: 30 + column * CELL.width, y: inner.length > 0 ? -3 * CELL.height : 70 + row * CELL.height };
      const type = data.type === 'iteration-start' ? 'custom-iteration-start' : 'custom';
      return {
        id,
        type,
        position,
        ...size,
        ...(parent === undefined ? {} : { parentId: parent, zIndex: 1002 }),
        data: { ...data, ...size },
      };
    });
    return { nodes, edges: this.#edges, viewport: { x: 0, y: 0, zoom: 0.7 } };
  }
}
