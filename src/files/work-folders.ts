import { rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Where a team chat runs code, unless its members name a folder. */
export function workFolderOf(projectFolder: string, chat: string): string {
  return join(projectFolder, '.heddle', 'work', chat);
}

/** Deletes the work folders that these streams have on this machine. */
export async function removeWorkFolders(projectFolder: string, streams: readonly string[]): Promise<void> {
  // A recorded run is named by its agents, and such a name may be a path.
  for (const id of streams.filter((each) => /^\w{1,64}$/.test(each)))
    await rm(workFolderOf(projectFolder, id), { recursive: true, force: true });
}
