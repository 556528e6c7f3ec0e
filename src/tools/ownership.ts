import { HeddleError } from '../errors.ts';
import { isObject, type JsonObject, own } from '../json.ts';
import { suggest } from '../suggest.ts';
import { declaredArguments, neededArguments, type Signatures, type ToolSignature } from '../workflow/signature.ts';
import { TOOL_NAME, type Tool } from './tool.ts';

// Whose account a tool concerns, and whether that customer may be told of its results.

/** The keywords by which a schema takes arguments that its `properties` do not list. */
const FURTHER_ARGUMENTS = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];
const EXAMPLE = "`{ order_id: 'get_account.orders' }`";

function fault(tool: string, message: string): HeddleError {
  return new HeddleError(`Tool \`${tool}\`: ${message}`);
}

function listsEveryArgument(input: JsonObject | undefined): boolean {
  if (!input || FURTHER_ARGUMENTS.some((keyword) => input[keyword])) return false;
  return isObject(input.properties) || input.additionalProperties === false;
}

function checkArgument(name: string, argument: string, input: JsonObject | undefined): void {
  const declared = declaredArguments(input);
  if (declared.includes(argument) || !listsEveryArgument(input)) return;
  const remedy = declared.length > 0 ? suggest(argument, declared) : 'It takes none, so remove the setting.';
  throw fault(name, `\`customer\` names \`${argument}\`, which is not one of its arguments. ${remedy}`);
}

function accountOf(
  name: string,
  { customer }: Tool,
  input: JsonObject | undefined,
): Pick<ToolSignature, 'customer' | 'owned'> {
  const declared = declaredArguments(input);
  const byDefault = declared.includes('customer_id') && 'customer_id';
  if (customer === undefined)
    return byDefault || (declared.length === 0 && listsEveryArgument(input)) ? { customer: byDefault } : {};
  if (customer === false) return { customer };
  if (typeof customer === 'string' && TOOL_NAME.test(customer)) {
    checkArgument(name, customer, input);
    return { customer };
  }
  if (!isObject(customer)) {
    const remedy = 'Name the argument that is the customer, or write `false` if none is.';
    throw fault(name, `\`customer\` is not an argument's name. ${remedy}`);
  }
  const [[argument, list] = [], another] = Object.entries(customer);
  const [source, ...path] = typeof list === 'string' ? list.split('.') : [];
  if (argument === undefined || another || !source || path.includes(''))
    throw fault(name, `\`customer\` has to name one argument, and where the customer's own are listed: ${EXAMPLE}.`);
  checkArgument(name, argument, input);
  return { customer: byDefault, owned: { argument, source, path } };
}

/** A tool's settings `customer` and `tell`, as its signature has them. Throws where they cannot work. */
export function ownershipOf(
  name: string,
  tool: Tool,
  input: JsonObject | undefined,
): Pick<ToolSignature, 'customer' | 'owned' | 'tell'> {
  const account = accountOf(name, tool, input);
  const { tell = false, effect = 'write' } = tool;
  if (tell === false) return account;
  if (tell !== true && !(Array.isArray(tell) && tell.length > 0 && tell.every((each) => typeof each === 'string')))
    throw fault(name, "`tell` is neither true, false nor a list of fields. Write it like `['status', 'total']`.");
  if (effect === 'write')
    throw fault(name, "`tell` is for reads, and this is a write. If it changes nothing, give it `effect: 'read'`.");
  if (account.customer === undefined) {
    const remedy = `Set \`customer\` to the argument that is the customer, to ${EXAMPLE}, or to \`false\` if anybody may know.`;
    throw fault(name, `it has \`tell\`, and Heddle cannot tell whose account it reads. ${remedy}`);
  }
  return { ...account, tell };
}

/** Throws unless each list of what a customer owns comes from a read that needs nothing but the customer. */
export function checkOwnedLists(signatures: Signatures): void {
  for (const [name, { owned }] of Object.entries(signatures)) {
    if (!owned) continue;
    const source = own(signatures, owned.source);
    const named = `\`customer\` takes its list from \`${owned.source}\``;
    if (!source) throw fault(name, `${named}, which is no tool. ${suggest(owned.source, Object.keys(signatures))}`);
    if (source.effect === 'write' || !source.customer || source.owned || neededArguments(source).length > 0)
      throw fault(name, `${named}. That has to be a read whose only required argument is the customer.`);
  }
}
