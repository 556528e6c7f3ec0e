import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** What an empty file or a folder counts for, so that their number is limited too. */
const LEAST_BYTES = 4096;

/** The bytes in a folder, counted until they pass `limit`. A folder that code has made unreadable counts as full. */
export async function measureFolder(root: string, limit: number): Promise<number> {
  const folders = [root];
  let bytes = 0;
  for (const folder of folders) {
    try {
      for (const name of await readdir(folder)) {
        const stats = await lstat(join(folder, name)).catch(unlessGone);
        if (!stats) continue;
        bytes += Math.max(stats.size, stats.blocks * 512, LEAST_BYTES);
        if (bytes > limit) return bytes;
        const isOthers = process.getuid !== undefined && stats.uid !== process.getuid() && !(stats.mode & 0o007);
        if (stats.isDirectory() && !isOthers) folders.push(join(folder, name));
      }
    } catch (error) {
      if (!isGone(error)) return Infinity;
    }
  }
  return bytes;
}

function isGone(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'ENOENT' || error.code === 'ENOTDIR');
}

function unlessGone(error: unknown): undefined {
  if (!isGone(error)) throw error;
}
