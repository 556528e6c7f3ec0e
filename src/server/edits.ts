import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../errors.ts';
import { type Contents, pathsOf, rereadContents } from '../runtime/project.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Log } from './log.ts';

/** Polling also sees editors that replace a file, and folders mounted in a container. */
const POLL_MS = 300;

/** An edit that is not in use. It has no `contents` when a file could not be read. */
export interface Rejected {
  readonly reason: string;
  readonly contents?: Contents;
}

/** Follows the edits to a project's workflows and knowledge. */
export interface Edits {
  /** The latest edit, while the last good workflows run in its place. */
  rejected(): Rejected | undefined;
  stop(): void;
}

function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return `${path} ${stats.mtimeMs} ${stats.size}`;
    return readdirSync(path, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(md|markdown)$/i.test(name))
      .map((name) => stampOf(join(path, name)))
      .join('\n');
  } catch {
    return `${path} unreadable`;
  }
}

function rejectionOf(runtime: Runtime, error: unknown): Rejected {
  try {
    return { reason: messageOf(error), contents: rereadContents(runtime.project) };
  } catch {
    return { reason: messageOf(error) };
  }
}

/** With `watch`, reloads the project whenever its Markdown files have changed and then kept still for a moment. */
export function followEdits(runtime: Runtime, log: Log, watch: boolean): Edits {
  if (!watch) return { rejected: () => undefined, stop() {} };
  const stamp = () =>
    [...pathsOf(runtime.project, 'workflows'), ...pathsOf(runtime.project, 'knowledge')].map(stampOf).join('\n');
  let rejected: Rejected | undefined;
  let loaded = stamp();
  let seen = loaded;

  const timer = setInterval(() => {
    const before = seen;
    seen = stamp();
    if (seen !== before || seen === loaded) return;
    loaded = seen;
    try {
      runtime.reload();
      rejected = undefined;
      log({ level: 'info', message: 'The workflows were reloaded.', workflows: runtime.project.sources.size });
    } catch (error) {
      rejected = rejectionOf(runtime, error);
      log({ level: 'warn', message: 'An edit has errors, so the last good workflows stay.', error: rejected.reason });
    }
  }, POLL_MS).unref();
  return { rejected: () => rejected, stop: () => clearInterval(timer) };
}
