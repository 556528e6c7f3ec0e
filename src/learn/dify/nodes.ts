import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { type DifyNode, objectsIn, textIn } from './app.ts';
import { identifierOf, type References, sourceOf } from './references.ts';
import type { Item, Piece } from './structure.ts';

/** What the translation of one node can use. */
export interface Reading {
  readonly node: DifyNode;
  readonly references: References;
  readonly lose: (message: string) => void;
  /** The steps of the nodes inside it. */
  readonly inside: () => Item[];
}

type Arguments = readonly (readonly [name: string, source: string])[];

const ASKED_TYPES: Readonly<Record<string, string>> = {
  number: 'number',
  integer: 'integer',
  checkbox: 'yes/no',
  boolean: 'yes/no',
  bool: 'yes/no',
};

const steps = (...lines: string[]): Piece => ({ items: lines.map((text) => ({ text })) });
const oneLine = (text: string) => text.replace(/\s+/g, ' ').replaceAll('`', "'").trim();

/** The `Ask` for a field of the start form, or for a parameter that a model would extract. */
export function askFor(references: References, name: string, question: string, { type, options }: JsonObject): string {
  const choices =
    isList(options) && options.length > 0
      ? `one of ${options.map((option) => references.quoted(textIn(option))).join(', ')}`
      : undefined;
  return `Ask ${references.quoted(question)} as \`${name}\` (${choices ?? own(ASKED_TYPES, textIn(type)) ?? 'text'}).`;
}

function call({ node, references }: Reading, tool: string, args: Arguments): Piece {
  const list = [...new Map(args)].map(
    ([name, source]) => `${/^[a-z_]\w*$/i.test(name) ? name : sourceOf(name)}: ${source}`,
  );
  return steps(`Call \`${tool}(${list.join(', ')})\` as \`${references.of(node)}\`.`);
}

const toolNameOf = ({ node, references }: Reading) => references.of(node).replace(/_result(_\d+)?$/, '$1');

/** Every selector and template reference in a value, as arguments. */
function readsIn(references: References, value: Json | undefined, key = ''): Arguments {
  if (isList(value) && /selector$|^query$/.test(key))
    return value.length > 1 ? [[identifierOf(textIn(value.at(-1))) || 'value', references.at(value)]] : [];
  if (isList(value)) return value.flatMap((item) => readsIn(references, item));
  if (isObject(value) && typeof value.variable === 'string' && isList(value.value_selector))
    return [[value.variable, references.at(value.value_selector)]];
  if (isObject(value))
    return Object.entries(value).flatMap(([name, item]) =>
      ['output_selector', 'desc', 'code'].includes(name) ? [] : readsIn(references, item, name),
    );
  return references
    .parts(textIn(value))
    .flatMap((part, at) => (at % 2 === 1 ? [[identifierOf(part), part] as const] : []));
}

/** The fields of a JSON body. A reference may stand in it with or without quotes. */
function bodyArguments(references: References, text: string): Arguments | undefined {
  const sourceIn = (value: Json): string =>
    typeof value === 'string'
      ? references.expression(value)
      : isList(value)
        ? `[${value.map(sourceIn).join(', ')}]`
        : isObject(value)
          ? `{${Object.entries(value)
              .map(([key, item]) => `${sourceOf(key)}: ${sourceIn(item)}`)
              .join(', ')}}`
          : sourceOf(value);
  try {
    const body: Json = JSON.parse(
      text.replace(/"(?:[^"\\]|\\.)*"|\{\{#[\w.-]+#\}\}/g, (part) => (part.startsWith('"') ? part : `"${part}"`)),
    );
    return isObject(body) ? Object.entries(body).map(([name, value]) => [name, sourceIn(value)]) : undefined;
  } catch {
    return undefined;
  }
}

function request(reading: Reading): Piece {
  const { references, node, lose } = reading;
  const { method, url, params, body } = node.data;
  const [address = '', query = ''] = textIn(url).split(/\?(.*)/s);
  const last =
    address
      .replace(/^\w+:\/\/[^/]*/, '')
      .split('/')
      .at(-1) ?? '';
  const tool = (/^[\w.-]+$/.test(last) && identifierOf(last)) || toolNameOf(reading);
  const pairs = [
    ...query.split('&').map((pair) => pair.split(/=(.*)/s)),
    ...textIn(params)
      .split('\n')
      .map((line) => line.split(/:(.*)/s)),
  ];
  const entries =
    isObject(body) && typeof body.data === 'string'
      ? [{ key: '', value: body.data }]
      : objectsIn(isObject(body) ? body.data : []);
  const args = [
    ...readsIn(references, address.replace(/\{\{#env\.\w+#\}\}/g, '')),
    ...pairs.flatMap(([name = '', value = '']) =>
      name.trim() ? [[name.trim(), references.expression(value.trim())] as const] : [],
    ),
    ...entries.flatMap(
      ({ key, value }): Arguments =>
        (!key && bodyArguments(references, textIn(value))) || [
          [textIn(key) || 'body', references.expression(textIn(value))],
        ],
    ),
  ];
  lose(
    `Define the tool \`${tool}\` for ${textIn(method).toUpperCase()} ${address.replace(/\/\/[^/]*@/, '//')}. Its headers and credentials were not copied.`,
  );
  return call(reading, tool, args);
}

function tool(reading: Reading): Piece {
  const { tool_name, provider_name, tool_parameters, tool_configurations } = reading.node.data;
  const name = identifierOf(textIn(tool_name)) || toolNameOf(reading);
  const given = [tool_configurations, tool_parameters].flatMap((each) => (isObject(each) ? Object.entries(each) : []));
  const args = given.map(([key, value]) => [key, reading.references.parameter(value)] as const);
  reading.lose(`Define the tool \`${name}\`, which in Dify comes from ${textIn(provider_name)}.`);
  return call(
    reading,
    name,
    args.filter(([, source]) => source !== 'null'),
  );
}

function branch({ node: { data }, references, lose }: Reading): Piece {
  const cases = isList(data.cases) ? objectsIn(data.cases) : [{ ...data, case_id: 'true' }];
  const arms = cases.map((each) => {
    const source = references.condition(each);
    if (source !== undefined) return { test: `\`${source}\``, handle: textIn(each.case_id) };
    lose('A comparison has no counterpart, so it is an open condition, which needs a model.');
    const words = objectsIn(each.conditions).map(
      (one) =>
        `${references.at(one.variable_selector)} ${textIn(one.comparison_operator)} ${sourceOf(one.sub_variable_condition ?? one.value)}`,
    );
    return {
      test: oneLine(`the value of ${words.join(` ${textIn(each.logical_operator)} `)}`),
      handle: textIn(each.case_id),
    };
  });
  return {
    items: [],
    arms: arms.map(({ test, handle }, at) => ({ text: `${at === 0 ? 'If' : 'Otherwise, if'} ${test}:`, handle })),
    next: 'false',
  };
}

function assignment(
  { references, lose }: Reading,
  { variable_selector, input_type, operation, value }: JsonObject,
): string[] {
  const name = references.at(variable_selector);
  const given = input_type === 'variable' ? references.at(value) : sourceOf(value);
  const forms = {
    set: given,
    'over-write': given,
    clear: 'null',
    append: `${name} + [${given}]`,
    extend: `${name} + ${given}`,
  };
  const source = /^[-+*/]=$/.test(textIn(operation))
    ? `${name} ${textIn(operation)[0]} ${given}`
    : own(forms, textIn(operation));
  if (source === undefined)
    lose(`The operation "${textIn(operation)}" on \`${name}\` has no counterpart, and is left out.`);
  return source === undefined ? [] : [`Set \`${name}\` to \`${source}\`.`];
}

function llm({ node, references, lose }: Reading): Piece {
  const { prompt_template, model, context } = node.data;
  const prompts = isObject(prompt_template) ? [prompt_template] : objectsIn(prompt_template);
  const source = isObject(context) && context.enabled ? `(${references.at(context.variable_selector)})` : '';
  const words = prompts.map(({ text }) =>
    references
      .parts(textIn(text).replaceAll('{{#context#}}', source))
      .map((part, at) => (at % 2 === 1 ? `(${part})` : part))
      .join(''),
  );
  lose(
    `It is an open step, for the project's model. The model ${isObject(model) ? textIn(model.name) : ''} and its settings are left out.`,
  );
  const { schema } = isObject(node.data.structured_output) ? node.data.structured_output : {};
  const fields = Object.entries(isObject(schema) && isObject(schema.properties) ? schema.properties : {}).flatMap(
    ([name, field]) => {
      const { type = '', description } = isObject(field) ? field : {};
      const path = [node.id, 'structured_output', name];
      if (!references.read.has(path.join('.')) || type === 'array' || type === 'object') return [];
      const what = oneLine([name, textIn(description)].filter(Boolean).join(', '));
      return `Without telling the customer, work out from (${references.of(node)}) its ${what} as \`${references.at(path)}\` (${own(ASKED_TYPES, textIn(type)) ?? 'text'}).`;
    },
  );
  return steps(
    `Without telling the customer, work out the reply to this prompt, where a name in brackets is a variable: ${oneLine(words.join(' / '))} as \`${references.of(node)}\` (text).`,
    ...fields,
  );
}

function loop({ node, references, inside }: Reading): Piece {
  const { loop_variables, break_conditions, logical_operator = 'and', loop_count } = node.data;
  const { items } = steps(
    ...objectsIn(loop_variables).map(
      ({ label = '', value_type = '', value = null }) =>
        `Set \`${references.at([node.id, label])}\` to \`${references.parameter({ type: value_type, value })}\`.`,
    ),
  );
  const until =
    objectsIn(break_conditions).length > 0
      ? references.condition({ conditions: break_conditions ?? [], logical_operator })
      : undefined;
  const exit = until === undefined ? [] : [{ text: `If \`${until}\`:`, children: [{ text: 'Stop repeating.' }] }];
  return {
    items: [...items, { text: `Repeat up to ${Number(loop_count) || 1} times:`, children: [...inside(), ...exit] }],
  };
}

function iteration({ node, references, inside }: Reading): Piece {
  const { iterator_selector, output_selector } = node.data;
  const isRead = () => references.read.has(`${node.id}.output`);
  // Read before the nodes inside are written, so that they set it.
  const wanted =
    isRead() && isList(output_selector) && output_selector.length > 0 ? references.at(output_selector) : 'null';
  const text = `For each \`${references.of(node)}\` in \`${references.at(iterator_selector)}\`:`;
  const children = inside();
  if (!isRead()) return { items: [{ text, children }] };
  const outputs = references.at([node.id, 'output']);
  const collect = { text: `Set \`${outputs}\` to \`${outputs} + [${wanted}]\`.` };
  return { items: [{ text: `Set \`${outputs}\` to \`[]\`.` }, { text, children: [...children, collect] }] };
}

function aggregator({ node, references }: Reading): Piece {
  const firstOf = (selectors: Json | undefined) => {
    const sources = (isList(selectors) ? selectors : []).map((selector) => references.at(selector));
    return `${sources.map((source) => `${source} != null ? ${source} : `).join('')}null`;
  };
  const { advanced_settings: settings, variables } = node.data;
  const groups = objectsIn(isObject(settings) && settings.group_enabled ? settings.groups : []).map(
    (group) => `${sourceOf(group.group_name)}: {"output": ${firstOf(group.variables)}}`,
  );
  return steps(
    `Set \`${references.of(node)}\` to \`${groups.length > 0 ? `{${groups.join(', ')}}` : firstOf(variables)}\`.`,
  );
}

function classifier({ node, references, lose }: Reading): Piece {
  lose('Its classes are open conditions, which need a model.');
  const classes = objectsIn(node.data.classes);
  const opening = (at: number) => (at === 0 ? 'If' : 'Otherwise, if');
  const arms = classes.map(({ id, name }, at) => ({
    text: `${opening(at)} the request is of the class ${oneLine(textIn(name))}:`,
    handle: textIn(id),
  }));
  const read = ['name', 'label'].filter((field) => references.read.has(`${node.id}.class_${field}`));
  if (read.length === 0 && !references.read.has(`${node.id}.class_id`)) return { items: [], arms, next: 'false' };
  const variable = (field: string) => references.at([node.id, `class_${field}`]);
  const setting = (chosen: JsonObject) =>
    ['id', ...read].map((field) => ({
      text: `Set \`${variable(field)}\` to \`${sourceOf(textIn(chosen[field] ?? chosen.name))}\`.`,
    }));
  return {
    items: [...setting({}), ...arms.map(({ text }, at) => ({ text, children: setting(classes[at] ?? {}) }))],
    arms: arms.map(({ handle }, at) => ({
      text: `${opening(at)} \`${variable('id')} == ${sourceOf(handle)}\`:`,
      handle,
    })),
    next: 'false',
  };
}

/** The steps for a node that Heddle did not write, or that has been edited since. */
export function pieceOf(reading: Reading): Piece {
  const { node, references, lose } = reading;
  const { data } = node;
  switch (data.type) {
    case 'start':
    case 'iteration-start':
    case 'loop-start':
      return steps();
    case 'answer':
      return steps(`Say ${references.quoted(textIn(data.answer))}`);
    case 'end': {
      const outputs = objectsIn(data.outputs).map(
        ({ variable, value_selector }) => `${sourceOf(textIn(variable))}: ${references.at(value_selector)}`,
      );
      return outputs.length > 0 ? steps(`Stop with \`{${outputs.join(', ')}}\`.`) : steps();
    }
    case 'if-else':
      return branch(reading);
    case 'tool':
      return tool(reading);
    case 'http-request':
      return request(reading);
    case 'llm':
      return llm(reading);
    case 'loop':
      return loop(reading);
    case 'loop-end':
      return steps('Stop repeating.');
    case 'iteration':
      return iteration(reading);
    case 'assigner': {
      const {
        assigned_variable_selector: variable_selector = [],
        write_mode: operation = '',
        input_variable_selector: value = [],
      } = data;
      const items = isList(data.items)
        ? objectsIn(data.items)
        : [{ variable_selector, operation, value, input_type: 'variable' }];
      return steps(...items.flatMap((item) => assignment(reading, item)));
    }
    case 'variable-aggregator':
      return aggregator(reading);
    case 'parameter-extractor':
      lose('Its parameters are questions to the customer, which are skipped when the request already answers them.');
      return steps(
        ...objectsIn(data.parameters).map((each) =>
          askFor(references, references.at([node.id, each.name ?? '']), textIn(each.description || each.name), each),
        ),
      );
    case 'question-classifier':
      return classifier(reading);
    default:
      lose(`This kind of node has no counterpart. Define the tool \`${toolNameOf(reading)}\` to do what it does.`);
      return call(reading, toolNameOf(reading), readsIn(references, data));
  }
}
