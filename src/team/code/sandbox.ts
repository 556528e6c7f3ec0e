import type { Language } from './blocks.ts';
import type { Limits } from './options.ts';
import type { Launch } from './supervise.ts';

/** Where a sandbox shows the work folder. */
export const WORK = '/work';

/** The variables that code gets, besides `PATH` and `HOME`. */
export const ENVIRONMENT = {
  LANG: 'C.UTF-8',
  PYTHONUNBUFFERED: '1',
  PYTHONDONTWRITEBYTECODE: '1',
  MPLBACKEND: 'Agg',
  // NumPy would start a thread, with its buffers, for each core.
  OPENBLAS_NUM_THREADS: '1',
} as const;

/** One command to confine. It finds its interpreter on the PATH. */
export interface Job {
  readonly command: readonly string[];
  readonly language: Language;
  /** The real path of the work folder. */
  readonly folder: string;
  /** The project's folder, which the code must not see. */
  readonly project: string;
  readonly limits: Limits;
  readonly python?: string;
  readonly image?: string;
}

/** Makes the command that runs a job confined. */
export type Sandbox = (job: Job) => Promise<Launch>;
