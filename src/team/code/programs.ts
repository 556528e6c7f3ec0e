import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { HeddleError, messageOf } from '../../errors.ts';

const PROBE_TIMEOUT_MS = 20_000;
const WHERE = 'import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep="\\n")';

/** Where systems keep their programs. */
export const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** A Python, and the folders that it is installed in. */
export interface Python {
  readonly path: string;
  readonly prefixes: readonly string[];
}

const pythons = new Map<string, Python>();

/** The first program of this name in the folders, which are those of the PATH unless given. */
export function findProgram(name: string, folders = (process.env.PATH ?? '').split(delimiter)): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return folders.map((folder) => join(folder, file)).find((path) => isAbsolute(path) && existsSync(path));
}

/** What a short command prints. It rejects with the first line of the command's complaint. */
export async function probe(command: string, args: readonly string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { timeout: PROBE_TIMEOUT_MS, cwd: tmpdir() })).stdout;
  } catch (error) {
    const complaint = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : '';
    throw new Error((complaint || messageOf(error)).split('\n')[0]);
  }
}

/** The chosen Python, or else the first on the PATH, or else the system's. Shims and links are seen through. */
export async function findPython(chosen: string | undefined): Promise<Python | undefined> {
  const command = chosen ?? findProgram('python3') ?? findProgram('python3', SYSTEM_PATH);
  if (command === undefined) return undefined;
  if (!pythons.has(command)) {
    const printed = await probe(command, ['-I', '-c', WHERE]).catch((error) => {
      throw new HeddleError(`${command} does not run as Python: ${messageOf(error)}. Name one in \`code.python\`.`);
    });
    const [path = command, ...prefixes] = printed.trim().split('\n');
    pythons.set(command, { path, prefixes: [...new Set(prefixes)] });
  }
  return pythons.get(command);
}
