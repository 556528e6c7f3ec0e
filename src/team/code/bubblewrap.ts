import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { homedir, release } from 'node:os';
import { dirname, join } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { isWithin, realPathOf } from './folder.ts';
import { MB } from './options.ts';
import { findProgram, findPython, probe, SYSTEM_PATH } from './programs.ts';
import { ENVIRONMENT, type Job, type Sandbox, WORK } from './sandbox.ts';

const PARTS = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec'];

/** Not all of `/usr`, since applications and their secrets are often deployed to `/usr/src`. */
const SYSTEM = [
  ...['/', '/usr', '/usr/local'].flatMap((root) => PARTS.map((part) => join(root, part))),
  '/usr/share',
  '/etc/alternatives',
  '/etc/ld.so.cache',
];

/** Holds a `python`, which is what models type, and which many systems have only as `python3`. */
const ALIASES = '/run/bin';

const MAX_OPEN_FILES = 256;

/** V8 maps far more than it uses, so Node is held to its limit by measuring it. */
const NODE_HEADROOM_MB = 1024;

// Root keeps its capabilities unless they are dropped, and could then make the read-only folders writable.
const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--clearenv', '--cap-drop', 'ALL'];

function shown(paths: readonly string[]): string[] {
  return paths
    .filter((path) => existsSync(path))
    .flatMap((path) =>
      SYSTEM.includes(path) && lstatSync(path).isSymbolicLink()
        ? ['--symlink', readlinkSync(path), path]
        : ['--ro-bind', path, path],
    );
}

const isSystem = (path: string) => SYSTEM.some((folder) => isWithin(path, folder));

/** Before Linux 5.14 the kernel would count all of the user's processes, not only the sandbox's. */
function countsByNamespace(): boolean {
  return release().localeCompare('5.14', 'en', { numeric: true }) >= 0;
}

function kernelLimits({ limits, language }: Job): string[] {
  const memoryMb = limits.memoryMb + (language === 'python' ? 0 : NODE_HEADROOM_MB);
  return [
    `--data=${memoryMb * MB}`,
    `--fsize=${limits.fileMb * MB}`,
    `--nofile=${MAX_OPEN_FILES}`,
    '--core=0',
    ...(countsByNamespace() ? [`--nproc=${limits.processes}`] : []),
  ];
}

async function interpreters(job: Job): Promise<{ readonly mounts: string[]; readonly path: string[] }> {
  const python = await findPython(job.python);
  const own = [homedir(), job.project].map(realPathOf);
  const exposed = python?.prefixes.find(
    (prefix) => own.includes(realPathOf(prefix)) && !SYSTEM.includes(join(prefix, 'lib')),
  );
  if (exposed !== undefined) {
    const remedy = 'Make a virtual environment in a folder of its own, and name its Python in `code.python`.';
    throw new HeddleError(
      `Python is installed straight in ${exposed}, whose bin and lib code could then read. ${remedy}`,
    );
  }
  const parts = (python?.prefixes ?? []).flatMap((prefix) =>
    ['bin', 'lib', 'lib64', 'pyvenv.cfg'].map((part) => join(prefix, part)),
  );
  return {
    mounts: [
      ...shown([...parts, process.execPath].filter((path) => !isSystem(path))),
      ...(python ? ['--symlink', python.path, join(ALIASES, 'python')] : []),
    ],
    path: [...new Set([...(python ? [dirname(python.path), ALIASES] : []), dirname(process.execPath), ...SYSTEM_PATH])],
  };
}

/** The bubblewrap sandbox. It rejects, saying why, where that cannot work. */
export async function openBubblewrap(): Promise<Sandbox> {
  const bwrap = findProgram('bwrap');
  const prlimit = findProgram('prlimit', SYSTEM_PATH);
  if (!bwrap) throw new HeddleError('it is not installed');
  if (!prlimit) throw new HeddleError('prlimit, from util-linux, is not installed');
  const help = await probe(bwrap, ['--help']);
  const isolation = [
    ...ISOLATION,
    ...(help.includes('--disable-userns') ? ['--unshare-user', '--disable-userns'] : []),
  ];
  const base = [...isolation, ...shown(SYSTEM), '--proc', '/proc', '--dev', '/dev'];
  await probe(bwrap, [...base, prlimit, '--version']);

  return async (job) => {
    const { mounts, path } = await interpreters(job);
    // An older bubblewrap cannot cap a temporary folder, so there it is read-only.
    const scratch = (folder: string) =>
      help.includes('--size') ? ['--size', String(job.limits.fileMb * MB), '--tmpfs', folder] : ['--dir', folder];
    const covered = [homedir(), job.project].map(realPathOf).filter((each) => isSystem(each) && existsSync(each));
    const variables = { ...ENVIRONMENT, PATH: path.join(':'), HOME: '/tmp' };
    const args = [
      ...base,
      ...['/tmp', '/dev/shm'].flatMap(scratch),
      ...covered.flatMap((folder) => ['--tmpfs', folder]),
      ...['--bind', job.folder, WORK, '--chdir', WORK, '--hostname', 'sandbox'],
      ...mounts,
      ...[...covered, '/dev', '/proc', '/'].flatMap((folder) => ['--remount-ro', folder]),
      ...Object.entries(variables).flatMap(([name, value]) => ['--setenv', name, value]),
      ...[prlimit, ...kernelLimits(job), '--', ...job.command],
    ];
    // The first process inside is a copy of bubblewrap, whose environment the code can read.
    return { command: bwrap, args, env: {}, watched: true };
  };
}
