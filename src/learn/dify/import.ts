import { parse } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { parseYaml } from '../../files/yaml.ts';
import { isObject } from '../../json.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { printWorkflow } from '../../workflow/print.ts';
import { bindingsOf, stepsOf } from '../../workflow/walk.ts';
import { type App, appOf, type DifyNode, objectsIn, placeOf, textIn } from './app.ts';
import { type Loss, linesIn, MARKS } from './mark.ts';
import { askFor, pieceOf } from './nodes.ts';
import { References, sourceOf, workflowNameOf } from './references.ts';
import { asSections, asSequence, fansOut, type Item, listOf, orderFrom, type Piece, type Region } from './structure.ts';

const FAILS = { text: 'If it fails:', handle: 'fail-branch' };

interface Importing {
  readonly app: App;
  readonly file: string;
  readonly references: References;
  readonly losses: Loss[];
  readonly reached: Set<string>;
}

/** The step that an exported node came from. */
function restored({ data }: DifyNode, lines: readonly string[], inside: () => Item[]): Piece {
  const [first, ...more] = lines;
  if (first === undefined || data.type === 'start') return { items: [] };
  if (Object.values<string>(MARKS).includes(first)) return { items: [], mark: first };
  if (data.type === 'iteration') return { items: [{ text: first, children: inside() }] };
  if (data.type === 'llm') return { items: [{ text: lines.join('\n') }] };
  if (data.type !== 'if-else') return { items: [{ text: first, children: more.map((text) => ({ text })) }] };
  if (first.startsWith('Confirm'))
    return { items: [{ text: first }], handlers: [{ text: 'If declined:', handle: 'false' }], next: 'true' };
  const arms = objectsIn(data.cases).map(({ case_id }, at) => ({ text: lines[at] ?? '', handle: textIn(case_id) }));
  return { items: [], arms, next: 'false' };
}

function regionFrom(importing: Importing, entry: DifyNode): Region {
  const { app, file, references, losses, reached } = importing;
  const nodes = app.workflow.graph.nodes.filter(({ parentId }) => (parentId ?? null) === (entry.parentId ?? null));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const all = app.workflow.graph.edges.filter(({ source, target }) => byId.has(source) && byId.has(target));
  const order = orderFrom(entry.id, all, file);
  for (const id of order) reached.add(id);
  const edges = all.filter(({ source }) => reached.has(source));
  const pieces = new Map<string, Piece>();
  // Later nodes come first, so that it is known whether an edited node still reads an exported one that has no step.
  for (const node of order.toReversed().flatMap((id) => byId.get(id) ?? [])) {
    const lose = (message: string) => losses.push({ place: placeOf(node), message });
    const inside = () => {
      const first = app.workflow.graph.nodes.find(
        ({ id, parentId }) => id === textIn(node.data.start_node_id) && parentId === node.id,
      );
      return first && !reached.has(first.id)
        ? asSequence(regionFrom(importing, first), (id) => references.name(`way ${id}`, 'way'))
        : [];
    };
    const lines = linesIn(node.data);
    const needed = lines?.length === 0 && [...references.read].some((key) => key.startsWith(`${node.id}.`));
    const piece = lines && !needed ? restored(node, lines, inside) : pieceOf({ node, references, lose, inside });
    const catches =
      node.data.error_strategy === 'fail-branch' && /^(?:Call|Ask|Run)\b/.test(piece.items.at(-1)?.text ?? '');
    const whole = catches ? { ...piece, handlers: [FAILS] } : piece;
    const known = [
      whole.next ?? 'source',
      ...[...(whole.arms ?? []), ...(whole.handlers ?? [])].map(({ handle }) => handle),
    ];
    if (!lines) {
      for (const { sourceHandle, target } of edges.filter(({ source }) => source === node.id))
        if (!known.includes(sourceHandle))
          lose(
            `Its way out "${sourceHandle}", to ${placeOf(byId.get(target) ?? node)}, is left out with what only that leads to.`,
          );
      if (node.data.error_strategy === 'default-value') lose('Its default value for a failure is left out.');
      if (isObject(node.data.retry_config) && node.data.retry_config.retry_enabled)
        lose('Its retries are left out. Heddle retries a read once.');
    }
    pieces.set(node.id, whole);
  }
  return { order, edges, pieces };
}

/** The steps that give values to all that the nodes read from outside the graph. */
function opening({ app, references, losses }: Importing, start: DifyNode): Item[] {
  const { features, conversation_variables, environment_variables } = app.workflow;
  const isRead = (root: string, name: string) => references.read.has(`${root}.${name}`);
  const set = (root: string, name: string, source: string) =>
    `Set \`${references.at([root, name])}\` to \`${source}\`.`;
  const lose = (place: string, message: string) => losses.push({ place, message });
  const lines = textIn(features?.opening_statement)
    ? [`Say ${references.quoted(textIn(features?.opening_statement))}`]
    : [];
  for (const [name, feature] of Object.entries(features ?? {}))
    if (isObject(feature) && feature.enabled === true) lose(`The feature ${name}`, 'It has no counterpart.');
  for (const { name, value } of conversation_variables ?? []) {
    lose(
      `conversation.${textIn(name)}`,
      'It starts afresh with each run of the workflow. In Dify it lasts from one message to the next.',
    );
    lines.push(set('conversation', textIn(name), sourceOf(value)));
  }
  for (const { name, value, value_type } of environment_variables?.filter((each) => isRead('env', textIn(each.name))) ??
    []) {
    if (value_type === 'secret')
      lose(`env.${textIn(name)}`, 'A secret is not copied, and is null here. Read it in the tool that needs it.');
    lines.push(set('env', textIn(name), value_type === 'secret' ? 'null' : sourceOf(value)));
  }
  for (const name of [...references.read].flatMap((key) => /^sys\.(?!user_id$)(.*)/.exec(key)?.[1] ?? [])) {
    const source = name === 'dialogue_count' ? '1' : 'null';
    lose(
      `sys.${name}`,
      name === 'query' ? 'The customer is asked for it.' : `It has no counterpart, and is always ${source}.`,
    );
    lines.push(
      name === 'query'
        ? askFor(references, references.at(['sys', name]), 'What would you like to know?', {})
        : set('sys', name, source),
    );
  }
  for (const field of objectsIn(start.data.variables)) {
    const name = textIn(field.variable);
    if (name === 'customer_id' || (linesIn(start.data) && !isRead(start.id, name))) continue;
    if (/^file|^json/.test(textIn(field.type)))
      lose(`The field ${name}`, `It is asked for as text, not as ${textIn(field.type)}.`);
    lines.push(askFor(references, references.at([start.id, name]), textIn(field.label) || name, field));
  }
  return lines.map((text) => ({ text }));
}

/** A Dify app as a workflow, with all that had no counterpart. Nothing in the app is run. */
export function importDify(
  yaml: string,
  options: { readonly file: string; readonly name?: string },
): { name: string; text: string; losses: Loss[] } {
  const { file } = options;
  const app = appOf(parseYaml(yaml, file), file);
  const { nodes } = app.workflow.graph;
  const start = nodes.find(({ data, parentId }) => !parentId && data.type === 'start');
  if (!start) throw new HeddleError(`${file} has no start node. Add one in Dify, and export the app again.`);
  const bound = nodes.map(({ id, data }) => ({
    id,
    names: stepsOf(readWorkflow(`- ${linesIn(data)?.[0] ?? ''}`).workflow).flatMap(bindingsOf),
  }));
  const references = new References(
    nodes,
    bound.flatMap(({ names }) => names),
  );
  for (const { id, names } of bound) if (names[0] !== undefined) references.adopt(id, names[0]);
  const importing: Importing = { app, file, references, losses: [], reached: new Set() };
  const region = regionFrom(importing, start);
  const losses = importing.losses.reverse();
  if (fansOut(region)) losses.push({ place: 'Parallel branches', message: 'They run one after another.' });
  const sections = fansOut(region)
    ? [{ heading: undefined, items: asSequence(region, (id) => references.name(`way ${id}`, 'way')) }]
    : asSections(region);
  const first = opening(importing, start);
  for (const node of nodes.filter(({ id }) => !importing.reached.has(id)))
    losses.push({
      place: placeOf(node),
      message: node.type === 'custom-note' ? 'Notes are left out.' : 'No edge leads to it, so it is left out.',
    });

  const readWith = (items: readonly Item[]) => {
    const body = sections.flatMap((section, at) => [
      section.heading ?? '',
      '',
      ...listOf(at === 0 ? [...items, ...section.items] : section.items),
      '',
    ]);
    return readWorkflow([...(linesIn(start.data) ?? []), ...body].join('\n'), { file });
  };
  const set = new Set(stepsOf(readWith(first).workflow).flatMap(bindingsOf));
  const unset = [...references.origins].filter(([name]) => !set.has(name));
  for (const [name, place] of unset)
    losses.push({ place, message: `No step gives it a value, so \`${name}\` is null.` });
  const { workflow, diagnostics } = readWith([
    ...unset.map(([name]) => ({ text: `Set \`${name}\` to \`null\`.` })),
    ...first,
  ]);
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new HeddleError(`${file} cannot be written as one workflow: ${fault.message}`);
  const name = options.name ?? workflowNameOf(textIn(app.app.name), parse(file).name);
  const description = textIn(app.app.description).replace(/\s+/g, ' ').trim() || undefined;
  return { name, text: printWorkflow({ ...workflow, name, description }), losses };
}
