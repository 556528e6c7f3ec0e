import { HeddleError } from '../../errors.ts';
import { MARKS } from './mark.ts';

/** A list item of a workflow. */
export interface Item {
  readonly text: string;
  readonly children?: readonly Item[];
}

/** A way out of a node: the line that opens it, and the handle that its edges leave from. */
export interface Way {
  readonly text: string;
  readonly handle: string;
}

/** What one node comes to. `arms` are those of an `If`, and `handlers` nest under its last step. */
export interface Piece {
  readonly items: readonly Item[];
  readonly arms?: readonly Way[];
  readonly handlers?: readonly Way[];
  /** The handle that is taken when no arm or handler is. `source` unless given. */
  readonly next?: string;
  /** One of `MARKS`. */
  readonly mark?: string;
}

/** The nodes that an entry leads to, each after all that lead to it. */
export interface Region {
  readonly order: readonly string[];
  readonly edges: readonly { readonly source: string; readonly sourceHandle: string; readonly target: string }[];
  readonly pieces: ReadonlyMap<string, Piece>;
}

/** Steps, and the `Go to` or `Stop` that follows them. */
type Chain = { readonly items: readonly Item[]; readonly end: string };

const STOP = 'Stop.';
const LEAVES = /^(?:Stop|Hand off)\b/;

/** The nodes that can be reached from an entry, in an order in which they can run. */
export function orderFrom(entry: string, edges: Region['edges'], file: string): string[] {
  const [order, open] = [new Set<string>(), new Set<string>()];
  const visit = (id: string) => {
    if (open.has(id))
      throw new HeddleError(`${file}: its edges go round in a circle through the node ${id}. Use a loop node in Dify.`);
    if (order.has(id)) return;
    open.add(id);
    for (const { target } of edges.filter(({ source }) => source === id).reverse()) visit(target);
    open.delete(id);
    order.add(id);
  };
  visit(entry);
  return [...order].reverse();
}

/** Whether some handle has several edges, which Dify runs side by side. */
export function fansOut({ edges }: Region): boolean {
  return new Set(edges.map(({ source, sourceHandle }) => `${source} ${sourceHandle}`)).size < edges.length;
}

const block = (text: string, children: readonly Item[]): Item => ({ text, children });

function withHandlers(items: readonly Item[], handlers: readonly Item[]): Item[] {
  return items.map((item, at) =>
    at === items.length - 1 ? block(item.text, [...(item.children ?? []), ...handlers]) : item,
  );
}

/** Any graph as one list: each node in turn, under the condition that a way to it was taken. */
export function asSequence({ order, edges, pieces }: Region, nameFor: (id: string) => string): Item[] {
  const conditions = new Map<string, readonly string[]>();
  const forks = (id: string) => Boolean(pieces.get(id)?.arms ?? pieces.get(id)?.handlers?.length);
  const taking = (id: string, handle: string | null): Item => ({
    text: `Set \`${nameFor(id)}\` to \`${JSON.stringify(handle).replaceAll('`', '')}\`.`,
  });
  const steps = order.flatMap((id, at) => {
    const ways = edges
      .filter(({ target }) => target === id)
      .flatMap(({ source, sourceHandle }) =>
        forks(source)
          ? `${nameFor(source)} == ${JSON.stringify(sourceHandle).replaceAll('`', '')}`
          : (conditions.get(source) ?? []),
      );
    const tests = at === 0 || ways.includes('true') ? ['true'] : [...new Set(ways)];
    conditions.set(id, tests);
    const { items = [], arms = [], handlers = [], next = 'source' } = pieces.get(id) ?? {};
    const noting = ({ text, handle }: Way) => block(text, [taking(id, handle)]);
    const own = [
      ...(forks(id) ? [taking(id, next)] : []),
      ...withHandlers(items, handlers.map(noting)),
      ...arms.map(noting),
    ];
    return tests[0] === 'true' || own.length === 0 ? own : [block(`If \`${tests.join(' || ')}\`:`, own)];
  });
  return [...order.filter(forks).map((id) => taking(id, null)), ...steps];
}

/** A graph with one edge from each handle, as sections. Arms are nested, and a node where ways meet gets a heading. */
export function asSections({ order, edges, pieces }: Region): { heading?: string; items: readonly Item[] }[] {
  const markOf = (id: string | undefined) => pieces.get(id ?? '')?.mark;
  const isEnd = (id: string) => markOf(id) !== undefined || pieces.get(id)?.items[0]?.text === STOP;
  const joins = order.filter((id) => !isEnd(id) && edges.filter(({ target }) => target === id).length > 1);
  const goTo = (id: string) => `Go to [Part ${joins.indexOf(id) + 2}](#part-${joins.indexOf(id) + 2}).`;
  const targetOf = (id: string, handle: string) =>
    edges.find(({ source, sourceHandle }) => source === id && sourceHandle === handle)?.target;
  const follow = (id: string | undefined): Chain =>
    id === undefined || isEnd(id)
      ? { items: [], end: STOP }
      : joins.includes(id)
        ? { items: [], end: goTo(id) }
        : chainFrom(id);
  const closed = ({ items, end }: Chain) => (LEAVES.test(items.at(-1)?.text ?? '') ? items : [...items, { text: end }]);

  function chainFrom(id: string): Chain {
    const { items = [], arms = [], handlers = [], next = 'source' } = pieces.get(id) ?? {};
    const rest = follow(targetOf(id, next));
    // An edge to a marked node is what the workflow does by itself when the step has no handler.
    const written = handlers.filter(({ handle }) => markOf(targetOf(id, handle)) === undefined);
    const handled = written.map(({ text, handle }) => {
      const chain = follow(targetOf(id, handle));
      return block(text, chain.end === rest.end && rest.items.length === 0 ? chain.items : closed(chain));
    });
    const taken = arms.map(({ text, handle }) => ({ text, ...follow(targetOf(id, handle)) }));
    // An arm that ends where the rest does falls through to there, unless that is a Stop, which reads better written out.
    const rejoins = ({ end }: Chain) => end === rest.end && end !== STOP;
    const branches = taken.map((arm) => block(arm.text, rejoins(arm) ? arm.items : closed(arm)));
    const after = taken.some(rejoins) && rest.items.length > 0 ? [block('Otherwise:', rest.items)] : rest.items;
    return { items: [...withHandlers(items, handled), ...branches, ...after], end: rest.end };
  }

  const owners = new Map<string, string | undefined>();
  for (const id of order) {
    const before = edges.find(({ target }) => target === id)?.source ?? '';
    owners.set(id, markOf(id) === MARKS.onFailure || markOf(id) === MARKS.finally ? markOf(id) : owners.get(before));
  }
  return [undefined, MARKS.onFailure, MARKS.finally].flatMap((part) => {
    const starts = order.filter(
      (id, at) =>
        owners.get(id) === part && (at === 0 || joins.includes(id) || (part !== undefined && markOf(id) === part)),
    );
    return starts.map((id, at) => {
      const chain = chainFrom(id);
      const following = starts[at + 1];
      const heading = joins.includes(id) ? `${part ? '###' : '##'} Part ${joins.indexOf(id) + 2}` : markOf(id);
      return {
        heading,
        items: chain.end === (following === undefined ? STOP : goTo(following)) ? chain.items : closed(chain),
      };
    });
  });
}

/** Items as a Markdown list. */
export function listOf(items: readonly Item[], indent = ''): string[] {
  return items.flatMap(({ text, children = [] }) => {
    const nested =
      children.length === 0 && /^(?:If|Otherwise|For each|Repeat)\b.*:$/.test(text)
        ? [{ text: 'Do nothing.' }]
        : children;
    return [`${indent}- ${text.replaceAll('\n', `\n${indent}  `)}`, ...listOf(nested, `${indent}  `)];
  });
}
