import { z } from 'zod';
import { type Duration, readDuration } from '../../values/duration.ts';

/** Where and how code runs. Every limit is for one block. */
export interface CodeOptions {
  /** The work folder, which keeps its files. Without it there is a new one, deleted afterwards. */
  readonly folder?: string;
  /** `auto` takes bubblewrap, or else Docker. `unconfined` gives the code all of this user's files and network. */
  readonly sandbox?: 'auto' | 'bubblewrap' | 'docker' | 'unconfined';
  /** 60 seconds unless given. */
  readonly timeout?: Duration;
  /** 512 unless given. */
  readonly memoryMb?: number;
  /** The largest file, and the size of `/tmp`. 64 unless given. */
  readonly fileMb?: number;
  /** All that the work folder may hold. 256 unless given. */
  readonly diskMb?: number;
  /** Processes and threads at once. 128 unless given. */
  readonly processes?: number;
  /** Bytes of output that are sent back. 16,000 unless given. */
  readonly outputBytes?: number;
  /** A Python to use in place of the first on the PATH, such as a virtual environment's. */
  readonly python?: string;
  /** The Docker image, in place of `python:3.12-slim` and `node:22-slim`. */
  readonly image?: string;
}

/** A length of time that a timer can hold. */
export const DurationSchema = z
  .union([z.string(), z.number()])
  .refine((value) => (readDuration(value) ?? 0) > 0, "expected a time such as '30 seconds', or milliseconds");

/** The shape of `CodeOptions`. */
export const CodeOptionsSchema = z.strictObject({
  folder: z.string().min(1).optional(),
  sandbox: z.enum(['auto', 'bubblewrap', 'docker', 'unconfined']).optional(),
  timeout: DurationSchema.optional(),
  memoryMb: z.int().min(32).max(1_000_000).optional(),
  fileMb: z.int().min(1).max(1_000_000).optional(),
  diskMb: z.int().min(1).max(10_000_000).optional(),
  processes: z.int().min(16).max(100_000).optional(),
  outputBytes: z.int().min(100).max(1_000_000).optional(),
  python: z.string().min(1).optional(),
  image: z
    .string()
    .regex(/^\w[\w./:@-]*$/, "expected an image's name")
    .optional(),
});

/** Bytes in what the options call a megabyte. */
export const MB = 2 ** 20;

const MAX_TIMEOUT_MS = 24 * 60 * 60_000;

/** The limits of one block, with their defaults. */
export function limitsOf(options: CodeOptions) {
  const { timeout, memoryMb = 512, fileMb = 64, diskMb = 256, processes = 128, outputBytes = 16_000 } = options;
  const ms = Math.min(readDuration(timeout ?? 60_000) ?? 60_000, MAX_TIMEOUT_MS);
  return { ms, memoryMb, fileMb, diskMb, processes, outputBytes } as const;
}

/** The limits of one block. */
export type Limits = ReturnType<typeof limitsOf>;
