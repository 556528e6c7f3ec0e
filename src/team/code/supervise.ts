import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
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

/** The kernel's limits are for each process, and do not bind root, so the tree as a whole is measured too. */
function excessOf(root: number, { processes, memoryMb }: Limits): string | undefined {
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
    } catch {
      // It has ended meanwhile.
    }
  }
  return kilobytes * 1024 > memoryMb * MB ? `Stopped: more than ${memoryMb} MB of memory` : undefined;
}

/** Runs a program to its end, or to a limit, and leaves none of its process group behind. */
export function supervise(launch: Launch, input: string, limits: Limits): Promise<CodeResult> {
  const { command, args, cwd, env } = launch;
  const child = spawn(command, args, { cwd, env, detached: true });
  const output = excerpt(limits.outputBytes);
  let stopped: { readonly why: string; readonly done?: Promise<void> } | undefined;
  let draining: NodeJS.Timeout | undefined;

  function killGroup(): void {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
    } catch {
      child.kill('SIGKILL');
    }
  }

  function stop(why: string | undefined): void {
    if (why === undefined || stopped) return;
    stopped = { why, done: launch.kill?.() };
    killGroup();
  }

  const timer = setTimeout(() => stop('Timeout'), limits.ms);
  const watch = launch.watched
    ? setInterval(() => stop(child.pid === undefined ? undefined : excessOf(child.pid, limits)), WATCH_EVERY_MS)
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
    draining = setTimeout(() => {
      for (const stream of streams) stream.destroy();
    }, DRAIN_MS);
  });
  return new Promise<CodeResult>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      const text = output.text();
      if (!stopped) resolve({ exitCode: code ?? 128 + (signal ? constants.signals[signal] : 0), output: text });
      else resolve({ exitCode: 1, output: `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${stopped.why}` });
    });
  }).finally(async () => {
    for (const each of [timer, watch, draining]) clearTimeout(each);
    await stopped?.done;
  });
}
