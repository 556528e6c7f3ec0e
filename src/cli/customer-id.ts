import type { CustomerId } from '../conversation/state.ts';
import { isObject } from '../json.ts';
import type { Project } from '../runtime/project.ts';

/** The command line has only text. A sample, or else the tools' schemas, tell whether the id is a number. */
export function customerIdOf({ config, signatures }: Project, text: string): CustomerId {
  const sample = config.samples?.find(({ customerId }) => String(customerId) === text);
  const wantsNumber = Object.values(signatures).some(({ input }) => {
    const id = isObject(input?.properties) ? input.properties.customer_id : undefined;
    return isObject(id) && (id.type === 'number' || id.type === 'integer');
  });
  return sample?.customerId ?? (wantsNumber && String(Number(text)) === text ? Number(text) : text);
}
