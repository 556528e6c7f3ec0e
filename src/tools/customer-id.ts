import type { CustomerId } from '../conversation/state.ts';
import { isObject, own } from '../json.ts';
import type { Signatures } from '../workflow/signature.ts';

/**
 * A customer's id in the type that the tools take. A page's attribute makes text of `1001`, and YAML makes a number of
 * it, whichever is meant. It changes only where the tools insist on the other type, and nothing is lost.
 */
export function fitCustomerId(signatures: Signatures, id: CustomerId): CustomerId {
  const types = Object.values(signatures).map(({ input, customer }) => {
    const schema = customer && isObject(input?.properties) ? own(input.properties, customer) : undefined;
    return isObject(schema) ? schema.type : undefined;
  });
  const wantsNumber = types.includes('number') || types.includes('integer');
  if (wantsNumber === types.includes('string')) return id;
  if (!Number.isSafeInteger(Number(id)) || String(Number(id)) !== String(id)) return id;
  return wantsNumber ? Number(id) : String(id);
}

/** The options of a start, with the customer's id fitted if there is one. */
export function withFittedCustomer<Options extends { readonly customerId?: CustomerId }>(
  signatures: Signatures,
  options: Options,
): Options {
  const { customerId } = options;
  return customerId === undefined ? options : { ...options, customerId: fitCustomerId(signatures, customerId) };
}
