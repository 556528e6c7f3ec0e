import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { getMimeType } from 'hono/utils/mime';
import { Refusal } from './problems.ts';

/** The source and the build are both two folders below it. */
const ROOT = new URL('../../', import.meta.url);

/** Plain names only, so that a path can never leave the console's folder. */
const FILE = /^(\/[\w-][\w.-]*)+$/;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Heddle's version. */
export const VERSION: string = JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8')).version;

/** A file of the built console, or the widget. */
export async function consoleFile(path: string): Promise<Response | undefined> {
  const file = path === '/' ? '/index.html' : path;
  if (!FILE.test(file)) return undefined;
  const content = await readFile(new URL(`dist/console${file}`, ROOT)).catch(() => undefined);
  if (!content && path === '/') throw new Refusal('not-found', 'The console is not built. Run `npm run build`.');
  if (!content) return undefined;
  return new Response(content, {
    headers: {
      'content-type': getMimeType(file) ?? 'application/octet-stream',
      // The names of assets change with their content.
      'cache-control': file.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache',
      'content-security-policy': POLICY,
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-resource-policy': file === '/widget.js' ? 'cross-origin' : 'same-origin',
    },
  });
}
