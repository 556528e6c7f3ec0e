import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Dotenv from 'dotenv';
import { HeddleError } from '../errors.ts';
import { readExactText, shownPath } from './text.ts';

const MAX_ENV_BYTES = 1024 * 1024;

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)(?:\s*=|:\s)(.*)$/;

/** Why the value that was read may not be the one that was meant, given what stands after its `=`. */
function doubtAbout(written: string, value: string): string | undefined {
  const text = written.trimStart();
  if (/^[“”‘’]/.test(text)) return 'starts with a curly quote, which would be part of it. Use straight quotes.';
  if (/^["'`]/.test(text))
    return value[0] === text[0] && text.startsWith(value) ? 'has a quote that is not closed. Close it.' : undefined;
  if (!/^[^#]*(?<!\s)#/.test(written)) return undefined;
  return 'holds a `#`, which starts a comment. Put the value in single quotes, or a space before the comment.';
}

/** Adds the variables in a folder's `.env`, if it has one, to the environment. A variable that is already set wins. */
export function loadEnv(folder: string): void {
  const path = join(folder, '.env');
  // A folder of this name is a Python environment.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const { parse }: typeof Dotenv = createRequire(import.meta.url)('dotenv');
  const text = readExactText(path, MAX_ENV_BYTES);
  const added = new Map(Object.entries(parse(text)).filter(([name]) => !Object.hasOwn(process.env, name)));
  for (const [index, line] of text.split('\n').entries()) {
    const [, name = '', written = ''] = ASSIGNMENT.exec(line) ?? [];
    const value = added.get(name);
    const doubt = value === undefined ? undefined : doubtAbout(written, value);
    if (doubt) throw new HeddleError(`${shownPath(path)}:${index + 1} The value of ${name} ${doubt}`);
  }
  for (const [name, value] of added) process.env[name] = value;
}
