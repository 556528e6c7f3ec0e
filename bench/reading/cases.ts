import type { Case } from './case.ts';
import { nluppCases } from './nlupp.ts';
import { sgdCases } from './sgd.ts';
import { warppCases } from './warpp.ts';

/** Every case of the three public sets, from the folder that holds `warpp/`, `sgd/` and `nlupp/`. */
export async function loadCases(data: string): Promise<Case[]> {
  return (await Promise.all([warppCases(data), sgdCases(data), nluppCases(data)])).flat();
}
