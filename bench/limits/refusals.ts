import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** The cap on the heap of the process that is given the inputs. */
export const HEAP_MIB = 160;

/** How each oversized input is refused. It rejects if one of them runs the process out of memory. */
export async function refusals(): Promise<{ input: string; refusal?: string; ms: number }[]> {
  const script = fileURLToPath(new URL('oversized.mjs', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [`--max-old-space-size=${HEAP_MIB}`, script]);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
