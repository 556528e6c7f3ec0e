import anyAscii from 'any-ascii';
import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { literal, RESERVED } from '../../workflow/expression.ts';
import { type DifyNode, objectsIn, placeOf, textIn } from './app.ts';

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

/** The kinds of node that become questions, to the customer or to a model. */
const ASKING = ['start', 'parameter-extractor', 'llm', 'question-classifier'];

/** A value as an expression. */
export const sourceOf = (value: Json | undefined) => literal(value ?? null, { line: 1, column: 1 }).source;

/** Words of any script as a name in Latin letters, or an empty one if they have no letter to start it. */
export function identifierOf(words: string): string {
  return anyAscii(words.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' '))
    .replace(/\W+/g, '_')
    .replace(/^[\d_]+|_+$/g, '')
    .slice(0, 40);
}

/** A workflow's name from the first of these titles that has letters, or else digits. */
export function workflowNameOf(...titles: readonly string[]): string {
  const candidates = [...titles, ...titles.map((title) => `imported ${title}`)];
  return candidates.map(identifierOf).find(Boolean)?.toLowerCase() ?? 'imported';
}

/** A selector's parts. Dify also takes a system variable for an output of the start node. */
function pathOf(selector: Json | undefined): string[] {
  const path = isList(selector) ? selector.map(String) : [];
  if (path[1]?.startsWith('sys.')) return [...path[1].split('.'), ...path.slice(2)];
  return path[1] === 'sys' && path.length > 2 ? path.slice(1) : path;
}

/** Turns Dify's selectors and templates into expressions, and gives each node's result a variable. */
export class References {
  readonly #nodes: ReadonlyMap<string, DifyNode>;
  readonly #names = new Map<string, string>();
  readonly #taken: Set<string>;
  /** Each selector that has been read, as `node.output`. */
  readonly read = new Set<string>();
  /** The variables that stand for what was read, each with what Dify calls it. */
  readonly origins = new Map<string, string>();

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
    const [root = '', output = '', ...fields] = pathOf(selector);
    const key = `${root}.${output}`;
    this.read.add(key);
    const node = this.#nodes.get(root);
    const type = textIn(node?.data.type);
    const variable = (name: string, path: readonly string[], within: readonly string[]) => {
      this.origins.set(name, [node ? placeOf(node) : root, ...path].join('.'));
      const isPlain = (field: string) => /^[a-z_]\w*$/i.test(field) && !RESERVED.has(field);
      return name + within.map((field) => (isPlain(field) ? `.${field}` : `[${sourceOf(field)}]`)).join('');
    };
    const path = [output, ...fields];
    if (key === 'sys.user_id' || (type === 'start' && output === 'customer_id')) return 'customer_id';
    if (type === 'parameter-extractor' && output === '__is_success') return '1';
    if (type === 'iteration' && output === 'index') return `size(${this.at([root, 'output'])})`;
    if (output === 'error_message' && node?.data.error_strategy === 'fail-branch' && !ASKING.includes(type))
      return 'error.message';
    const isWhole = own(WHOLE, type) === output;
    // An answer is plain text or a number, so a part of one, such as a file's size, is a variable of its own.
    if (ASKING.includes(type) && !(isWhole && fields.length === 0)) {
      this.read.add([root, ...path].join('.'));
      const wish = output === 'structured_output' && fields.length > 0 ? fields : path;
      return variable(this.name([root, ...path].join('.'), wish.join(' ')), path, []);
    }
    if (node && type !== 'loop' && (type !== 'iteration' || isWhole))
      return variable(this.of(node), [], isWhole ? fields : path);
    return variable(this.name(key, output), [output], fields);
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
