import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { measureFolder } from './disk.ts';
import { type Limits, MB } from './options.ts';

/** A program that prints more than this is stopped. */
const MAX_PRINTED_MB = 16;
const WATCH_EVERY_MS = 50;
/** How long output is waited for after the program has ended, since an unconfined child can keep the pipe open. */
const DRAIN_MS = 1000;

/** A program to start. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Whether its processes are ours to count, as they are not under Docker. */
  readonly watched?: boolean;
  /** Stops what a signal to the program does not reach. */
  readonly kill?: () => Promise<void>;
}

/** How code ended, and what it printed on both of its outputs. */
export interface CodeResult {
  readonly exitCode: number;
  readonly output: string;
}

/** Keeps the start and the end of an output, where results and errors are. */
function excerpt(size: number) {
  const half = Math.floor(size / 2);
  let head = Buffer.alloc(0);
  let tail = Buffer.alloc(0);
  let total = 0;
  return {
    add(chunk: Buffer): number {
      const room = half - head.length;
      if (room > 0) head = Buffer.concat([head, chunk.subarray(0, room)]);
      tail = Buffer.concat([tail, chunk.subarray(room)]).subarray(-half);
      total += chunk.length;
      return total;
    },
    text(): string {
      const cut = total - head.length - tail.length;
      if (cut <= 0) return Buffer.concat([head, tail]).toString();
      // Either cut may fall inside a character.
      const start = head.toString().replace(/\uFFFD$/, '');
      const end = tail.toString().replace(/^\uFFFD{1,3}/, '');
      return `${start}\n[${cut} bytes left out]\n${end}`;
    },
  };
}

const tooMuchDisk = ({ diskMb }: Limits) => `Stopped: more than ${diskMb} MB of files`;

/** The sizes of the files that a process holds open and that have no name, by their identity. No folder shows them. */
function namelessFiles(pid: string): [id: string, bytes: number][] {
  return readdirSync(`/proc/${pid}/fd`).flatMap((descriptor): [string, number][] => {
    const stats = statSync(`/proc/${pid}/fd/${descriptor}`, { throwIfNoEntry: false });
    return stats?.isFile() && stats.nlink === 0 ? [[`${stats.dev} ${stats.ino}`, stats.size]] : [];
  });
}

/** The kernel's limits are for each process, and do not bind root, so the tree as a whole is measured too. */
function excessOf(root: number, limits: Limits, folderBytes: number): string | undefined {
  const { processes, memoryMb, diskMb } = limits;
  const nameless = new Map<string, number>();
  const pids = [String(root)];
  let threads = 0;
  let kilobytes = 0;
  for (const pid of pids) {
    try {
      const tasks = readdirSync(`/proc/${pid}/task`);
      threads += tasks.length;
      if (threads > processes) return `Stopped: more than ${processes} processes`;
      const status = readFileSync(`/proc/${pid}/status`, 'utf8');
      for (const [, size] of status.matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm)) kilobytes += Number(size);
      for (const task of tasks)
        pids.push(...(readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []));
      for (const [id, bytes] of namelessFiles(pid)) nameless.set(id, bytes);
    } catch {
      // It has ended meanwhile.
    }
  }
  if ([...nameless.values()].reduce((sum, bytes) => sum + bytes, folderBytes) > diskMb * MB) return tooMuchDisk(limits);
  return kilobytes * 1024 > memoryMb * MB ? `Stopped: more than ${memoryMb} MB of memory` : undefined;
}

/** Runs a program to its end, or to a limit, and leaves none of its process group behind. */
export function supervise(
  launch: Launch,
  input: string,
  { limits, folder }: { readonly limits: Limits; readonly folder: string },
): Promise<CodeResult> {
  const { command, args, cwd, env } = launch;
  const child = spawn(command, args, { cwd, env, detached: true });
  const output = excerpt(limits.outputBytes);
  let stopped: { readonly why: string; readonly done?: Promise<void> } | undefined;
  let draining: NodeJS.Timeout | undefined;
  let folderBytes = 0;
  const ended = new AbortController();

  function killGroup(): void {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
    } catch {
      child.kill('SIGKILL');
    }
  }

  function stop(why: string | undefined): void {
    if (why === undefined || stopped) return;
    const isRunning = !ended.signal.aborted;
    stopped = { why, done: isRunning ? launch.kill?.() : undefined };
    if (isRunning) killGroup();
  }

  /** Measures until the program has ended, and once after. */
  async function watchFolder(): Promise<void> {
    for (let isLast = false; !isLast && !stopped; ) {
      await sleep(WATCH_EVERY_MS, undefined, { signal: ended.signal }).catch(() => {});
      isLast = ended.signal.aborted;
      folderBytes = await measureFolder(folder, limits.diskMb * MB);
      if (folderBytes > limits.diskMb * MB) stop(tooMuchDisk(limits));
    }
  }

  const measured = watchFolder();
  const timer = setTimeout(() => stop('Timeout'), limits.ms);
  const watch = launch.watched
    ? setInterval(
        () => stop(child.pid === undefined ? undefined : excessOf(child.pid, limits, folderBytes)),
        WATCH_EVERY_MS,
      )
    : undefined;
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) {
    stream.on('data', (chunk: Buffer) => {
      if (output.add(chunk) > MAX_PRINTED_MB * MB) stop(`Stopped: more than ${MAX_PRINTED_MB} MB of output`);
    });
  }
  child.stdin.on('error', () => {}).end(input);
  child.on('exit', () => {
    clearTimeout(timer);
    clearInterval(watch);
    killGroup();
    ended.abort();
    draining = setTimeout(() => {
      for (const stream of streams) stream.destroy();
    }, DRAIN_MS);
  });
  return new Promise<CodeResult>((resolve, reject) => {
    child.on('error', reject).on('close', async (code, signal) => {
      ended.abort();
      await measured;
      const text = output.text();
      if (!stopped) resolve({ exitCode: code ?? 128 + (signal ? constants.signals[signal] : 0), output: text });
      else resolve({ exitCode: 1, output: `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${stopped.why}` });
    });
  }).finally(async () => {
    for (const each of [timer, watch, draining]) clearTimeout(each);
    ended.abort();
    await stopped?.done;
  });
}
