import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Dotenv from 'dotenv';
import { readText } from './text.ts';

const MAX_ENV_BYTES = 1024 * 1024;

/** Adds the variables in a folder's `.env`, if it has one, to the environment. A variable that is already set wins. */
export function loadEnv(folder: string): void {
  const path = join(folder, '.env');
  // A folder of this name is a Python environment.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const { parse }: typeof Dotenv = createRequire(import.meta.url)('dotenv');
  for (const [name, value] of Object.entries(parse(readText(path, MAX_ENV_BYTES)))) {
    if (!Object.hasOwn(process.env, name)) process.env[name] = value;
  }
}
