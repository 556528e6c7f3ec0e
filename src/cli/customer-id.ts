import type { CustomerId } from '../conversation/state.ts';
import type { Project } from '../runtime/project.ts';
import { fitCustomerId } from '../tools/customer-id.ts';

/** The command line has only text. A sample, or else the tools' schemas, tell whether the id is a number. */
export function customerIdOf({ config, signatures }: Project, text: string): CustomerId {
  const sample = config.samples?.find(({ customerId }) => String(customerId) === text);
  return sample?.customerId ?? fitCustomerId(signatures, text);
}
