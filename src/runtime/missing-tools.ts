import { messageOf } from '../errors.ts';
import { everyItem } from '../store/paging.ts';
import { stepsOf } from '../workflow/walk.ts';
import type { Runtime } from './runtime.ts';
import { CONVERSATION, pinnedByTasks } from './snapshots.ts';

/** The statuses of a conversation that may have an open task. */
const UNDER_WAY = ['waiting', 'waiting-for-expert'];
/** So that a large store still starts quickly, only the newest conversations of each status are read. */
const MAX_READ = 2000;
const MAX_NAMED = 3;

/** For each earlier version of a workflow that calls tools which are gone, the names of those. */
async function missingByVersion({ project, versions }: Runtime): Promise<Map<string, string[]>> {
  const current = new Set([...project.sources.values()].map(({ hash }) => hash));
  const missing = new Map<string, string[]>();
  for await (const hash of versions.stored()) {
    // A version that no longer parses is reported when a task needs it.
    const version = current.has(hash) ? undefined : await versions.load(hash).catch(() => undefined);
    const tools = stepsOf(version?.workflow ?? []).flatMap((step) =>
      step.kind === 'call' && !Object.hasOwn(project.tools, step.tool) ? step.tool : [],
    );
    if (tools.length > 0) missing.set(hash, tools);
  }
  return missing;
}

async function conversationsByMissingTool(runtime: Runtime): Promise<Map<string, Set<string>>> {
  const { store } = runtime;
  const missing = await missingByVersion(runtime);
  const needing = new Map<string, Set<string>>();
  for (const status of missing.size > 0 ? UNDER_WAY : []) {
    let read = 0;
    for await (const { id } of everyItem((cursor) => store.list({ kind: CONVERSATION, status, cursor }))) {
      const snapshot = await store.snapshot(id);
      const tools = snapshot ? pinnedByTasks(snapshot).flatMap((hash) => missing.get(hash) ?? []) : [];
      for (const tool of tools) needing.set(tool, (needing.get(tool) ?? new Set()).add(id));
      if (++read === MAX_READ) break;
    }
  }
  return needing;
}

/** Warns of each tool that is gone while open tasks, which keep the workflow that they began with, still call it. */
export async function warnOfMissingTools(runtime: Runtime): Promise<void> {
  const { warn } = runtime.project.settings;
  try {
    for (const [tool, ids] of await conversationsByMissingTool(runtime)) {
      const named =
        [...ids].slice(0, MAX_NAMED).join(', ') + (ids.size > MAX_NAMED ? ` and ${ids.size - MAX_NAMED} more` : '');
      warn(
        `The tool ${tool} no longer exists, and open tasks call it: in ${named}. A task keeps the workflow that it began with, so they will fail at that step. Keep the tool under its old name too until they have ended.`,
      );
    }
  } catch (error) {
    warn(`Open tasks were not checked for tools that no longer exist: ${messageOf(error)}`);
  }
}
