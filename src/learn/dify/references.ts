import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { literal, RESERVED } from '../../workflow/expression.ts';
import { type DifyNode, objectsIn, textIn } from './app.ts';

const REFERENCE = /\{\{#([\w.-]+)#\}\}/;
const TAKEN = ['customer_id', 'error', 'outcome', 'it'];

/** The output of each kind of node that is its whole result in Heddle. */
const WHOLE: Readonly<Record<string, string>> = {
  tool: 'text',
  llm: 'text',
  'http-request': 'body',
  'template-transform': 'output',
  'variable-aggregator': 'output',
  iteration: 'item',
};

/** A value as an expression. */
export const sourceOf = (value: Json | undefined) => literal(value ?? null, { line: 1, column: 1 }).source;

/** Words as a name, or an empty one if they have no Latin letter to start it. */
export function identifierOf(words: string): string {
  return words
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/\W+/g, '_')
    .replace(/^[\d_]+|_+$/g, '')
    .slice(0, 40);
}

/** Turns Dify's selectors and templates into expressions, and gives each node's result a variable. */
export class References {
  readonly #nodes: ReadonlyMap<string, DifyNode>;
  readonly #names = new Map<string, string>();
  readonly #taken: Set<string>;
  /** Each selector that has been read, as `node.output`. */
  readonly read = new Set<string>();

  constructor(nodes: readonly DifyNode[], taken: readonly string[]) {
    this.#nodes = new Map(nodes.map((node) => [node.id, node]));
    this.#taken = new Set([...RESERVED, ...TAKEN, ...taken]);
  }

  /** The one variable for a key, named as nearly as wished as is possible. */
  name(key: string, wish: string): string {
    const base = identifierOf(wish) || 'value';
    let name = this.#names.get(key) ?? base;
    for (let count = 2; !this.#names.has(key) && this.#taken.has(name); count++) name = `${base}_${count}`;
    this.#names.set(key, name);
    this.#taken.add(name);
    return name;
  }

  /** Gives a node's result the variable that an exported step binds. */
  adopt(id: string, name: string): void {
    this.#names.set(id, name);
  }

  /** The variable for a node's result. */
  of({ id, data }: DifyNode): string {
    const words = [data.tool_name, data.title, data.type]
      .map((each) => identifierOf(textIn(each)).toLowerCase())
      .find(Boolean);
    return this.name(id, data.type === 'iteration' ? 'item' : `${words}_result`);
  }

  /** The expression for a selector. */
  at(selector: Json | undefined): string {
    const [root = '', output = '', ...fields] = isList(selector) ? selector.map(String) : [];
    const key = `${root}.${output}`;
    this.read.add(key);
    const node = this.#nodes.get(root);
    const type = textIn(node?.data.type);
    const within = (path: readonly string[]) =>
      path
        .map((field) => (/^[a-z_]\w*$/i.test(field) && !RESERVED.has(field) ? `.${field}` : `[${sourceOf(field)}]`))
        .join('');
    if (key === 'sys.user_id' || (type === 'start' && output === 'customer_id')) return 'customer_id';
    if (output === 'error_message') return 'error.message';
    if (node && !['start', 'parameter-extractor', 'loop'].includes(type))
      return this.of(node) + within(own(WHOLE, type) === output ? fields : [output, ...fields]);
    return this.name(key, output) + within(fields);
  }

  /** A template's texts, with an expression between each two. */
  parts(template: string): string[] {
    return template.split(REFERENCE).map((part, at) => (at % 2 === 0 ? part : this.at(part.split('.'))));
  }

  /** A template as one expression. */
  expression(template: string): string {
    const parts = this.parts(template).flatMap((part, at) => (at % 2 === 1 ? part : part === '' ? [] : sourceOf(part)));
    return parts.length > 1 ? `join([${parts.join(', ')}], "")` : (parts[0] ?? '""');
  }

  /** A template as a step's quoted text. */
  quoted(template: string): string {
    const escaped = (text: string) =>
      text
        .replace(/[\\"]/g, '\\$&')
        .replace(/[{}]/g, '$&$&')
        .replace(/[\n\r`“”]+/g, (odd) => `{${sourceOf(odd)}}`);
    return `"${this.parts(template.trim())
      .map((part, at) => (at % 2 === 0 ? escaped(part) : `{${part}}`))
      .join('')}"`;
  }

  /** The expression for a tool's parameter, in any of the forms that Dify has had. */
  parameter(given: Json | undefined): string {
    const { type, value } = isObject(given) && 'value' in given ? given : { type: 'mixed', value: given };
    if (type === 'variable') return this.at(value);
    return type === 'mixed' && typeof value === 'string' ? this.expression(value) : sourceOf(value);
  }

  /** The expression for a group of conditions. `undefined` when one has an operator with no counterpart. */
  condition({ conditions, logical_operator }: JsonObject): string | undefined {
    const tests = objectsIn(conditions).map(
      ({ variable_selector, comparison_operator, value = null, varType, sub_variable_condition }) => {
        const left = this.at(variable_selector);
        const operator = textIn(comparison_operator);
        const plain =
          ('=≠<>≤≥'.includes(operator) || varType === 'boolean') && /^(-?\d+(\.\d+)?|true|false)$/.test(textIn(value));
        const right = plain ? textIn(value) : typeof value === 'string' ? this.expression(value) : sourceOf(value);
        const sign = own(
          { is: '==', 'is not': '!=', '=': '==', '≠': '!=', '>': '>', '<': '<', '≥': '>=', '≤': '<=', in: 'in' },
          operator,
        );
        const forms = {
          contains: `${left}.contains(${right})`,
          'not contains': `!${left}.contains(${right})`,
          'start with': `${left}.startsWith(${right})`,
          'not in': `!(${left} in ${right})`,
          'all of': `${right}.all(part, part in ${left})`,
          empty: `${left} in [null, "", []]`,
          'not empty': `!(${left} in [null, "", []])`,
          null: `${left} == null`,
          'not exists': `${left} == null`,
          'not null': `${left} != null`,
          exists: `${left} != null`,
        };
        return sub_variable_condition ? undefined : sign ? `${left} ${sign} ${right}` : own(forms, operator);
      },
    );
    return tests.includes(undefined) ? undefined : tests.join(logical_operator === 'or' ? ' || ' : ' && ') || 'false';
  }
}
