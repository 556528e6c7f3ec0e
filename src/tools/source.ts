import { HeddleError } from '../errors.ts';
import { isObject, type JsonObject, own } from '../json.ts';
import { suggest } from '../suggest.ts';
import { RESERVED } from '../workflow/expression.ts';
import { declaredArguments } from '../workflow/signature.ts';
import { jsonSchemaOf } from './schema.ts';
import { TOOL_NAME, type Tool, type ToolContext, ToolFailure, type Tools } from './tool.ts';

/** Tools that are defined elsewhere, for `toolSources`. */
export interface ToolSource {
  /** Names the source in errors. */
  readonly label: string;
  /** Paths are relative to `folder`. */
  open(folder: string): Promise<{ readonly tools: Tools; close(): Promise<void> }>;
}

/** What a project can say of a tool that is defined elsewhere. */
export type ToolOverride = Omit<Tool, 'execute'> & { readonly name?: string };

/** Which of a source's tools to take, and how. A tool is named as its source names it, or as a workflow would. */
export interface SourceOptions {
  /** All of them unless given. */
  readonly include?: readonly string[];
  /** Put before each name. */
  readonly prefix?: string;
  /** The argument that is the customer, in each tool that has it. `false` says that these tools concern no account. */
  readonly customer?: string | false;
  /** `false` lets a model make these writes without the customer's confirmation. */
  readonly confirm?: boolean;
  readonly tools?: Readonly<Record<string, ToolOverride>>;
}

/** A tool as its source offers it. It is defined only once chosen, so a fault in one that is left out does no harm. */
export interface Offer {
  readonly name: string;
  readonly readOnly: boolean;
  define(isWrite: boolean): Omit<Tool, 'execute'> & {
    execute(args: JsonObject, context: ToolContext): Promise<unknown>;
  };
}

/** A name that a workflow can write: `orders.get-latest` becomes `orders_get_latest`. */
export function identifierOf(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const word = TOOL_NAME.test(plain) ? plain : plain.split(/\W+/).filter(Boolean).join('_');
  return RESERVED.has(word) ? `${word}_` : TOOL_NAME.test(word) ? word : `_${word}`;
}

/** Throws on an option that is misspelt or not of its kind. `kinds` lists what each may be, as in `string|list`. */
export function checkOptions(options: unknown, kinds: Readonly<Record<string, string>>, place: string): void {
  if (!isObject(options)) throw new HeddleError(`${place} takes an object of options. Write \`${place}({ … })\`.`);
  const all = {
    ...kinds,
    include: 'list',
    prefix: 'string',
    customer: 'string|boolean',
    confirm: 'boolean',
    tools: 'object',
  };
  for (const [key, value] of Object.entries(options)) {
    const wanted = own<string>(all, key)?.split('|');
    if (!wanted) throw new HeddleError(`${place}: \`${key}\` is not an option. ${suggest(key, Object.keys(all))}`);
    const kind = Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value;
    if (value === undefined || wanted.includes(kind)) continue;
    throw new HeddleError(`${place}: \`${key}\` cannot be of type ${kind}. Make it of type ${wanted.join(' or ')}.`);
  }
}

/** A tool's `customer`, by its own setting or else its source's. What is said of a whole source never unguards `customer_id`. */
function customerFor({ customer, inputSchema }: Tool, shared: SourceOptions['customer']): Tool['customer'] {
  if (customer !== undefined) return typeof customer === 'string' ? identifierOf(customer) : customer;
  if (shared === undefined) return undefined;
  const declared = declaredArguments(inputSchema && jsonSchemaOf(inputSchema, 'input'));
  if (typeof shared === 'string') return declared.find((name) => name === identifierOf(shared));
  return declared.includes('customer_id') ? undefined : shared;
}

/** The offers that the options choose, as tools. Each is a write unless it is read-only or the options say otherwise. */
export function toolsFrom(offers: readonly Offer[], options: SourceOptions, label: string): Tools {
  const { include, prefix = '', customer, confirm, tools: overrides = {} } = options;
  const namesOf = ({ name }: Offer) => [name, identifierOf(name), identifierOf(prefix + name)];
  const known = new Set(offers.flatMap(namesOf));
  const missing = [...(include ?? []), ...Object.keys(overrides)].find((name) => !known.has(name));
  if (missing !== undefined) throw new HeddleError(`${label} has no tool \`${missing}\`. ${suggest(missing, known)}`);

  const chosen = new Map<string, { readonly offer: Offer; readonly tool: Tool }>();
  for (const offer of offers) {
    const names = namesOf(offer);
    if (include && !names.some((each) => include.includes(each))) continue;
    const override = names.map((each) => own(overrides, each)).find(Boolean) ?? {};
    const { name = identifierOf(prefix + offer.name), effect = offer.readOnly ? 'read' : 'write', ...rest } = override;
    const rival = chosen.get(name)?.offer.name;
    if (rival !== undefined) {
      const remedy = `Rename one, as in \`tools: { '${offer.name}': { name: '${name}_2' } }\`.`;
      throw new HeddleError(`${label}: \`${rival}\` and \`${offer.name}\` would both be called \`${name}\`. ${remedy}`);
    }
    const tool = { ...offer.define(effect === 'write'), effect, confirm, ...rest };
    chosen.set(name, { offer, tool: { ...tool, customer: customerFor(tool, customer) } });
  }
  if (
    typeof customer === 'string' &&
    ![...chosen.values()].some(({ tool }) => tool.customer === identifierOf(customer))
  ) {
    const remedy = 'Name the argument that is the customer, or write `false` if none is.';
    throw new HeddleError(`${label}: \`customer\` names \`${customer}\`, which none of its tools takes. ${remedy}`);
  }
  return Object.fromEntries([...chosen].map(([name, { tool }]) => [name, tool]));
}

/** A call that surely did nothing, for a reason that may pass. A write has failed; a read is worth another attempt. */
export function notPerformed(message: string, code: string, isWrite: boolean): Error {
  return isWrite ? new ToolFailure(message, { code }) : Object.assign(new Error(message), { code });
}
