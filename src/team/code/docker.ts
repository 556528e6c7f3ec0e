import { randomUUID } from 'node:crypto';
import { HeddleError } from '../../errors.ts';
import { MB } from './options.ts';
import { findProgram, probe } from './programs.ts';
import { ENVIRONMENT, type Sandbox, WORK } from './sandbox.ts';

const IMAGES = { python: 'python:3.12-slim', shell: 'python:3.12-slim', javascript: 'node:22-slim' } as const;

/** How long after its time a container ends itself, should Heddle have died. */
const GRACE_SECONDS = 5;

/** The Docker sandbox. It rejects, saying why, where that cannot work. */
export async function openDocker(): Promise<Sandbox> {
  const docker = findProgram('docker');
  if (!docker) throw new HeddleError('it is not installed');
  await probe(docker, ['version', '--format', '{{.Server.Version}}']);

  return async ({ command, language, folder, limits, image = IMAGES[language] }) => {
    await probe(docker, ['image', 'inspect', '--format', '{{.Id}}', image]).catch(() => {
      throw new HeddleError(`Docker does not have the image ${image}. Run \`docker pull ${image}\`.`, 'unavailable');
    });
    const name = `heddle-${randomUUID()}`;
    const user = process.getuid && process.getgid ? ['--user', `${process.getuid()}:${process.getgid()}`] : [];
    const args = [
      ...['run', '--rm', '--interactive', '--init', '--name', name, '--pull', 'never', '--log-driver', 'none'],
      ...['--network', 'none', '--read-only', '--cap-drop', 'ALL', '--security-opt', 'no-new-privileges', ...user],
      ...['--memory', `${limits.memoryMb}m`, '--memory-swap', `${limits.memoryMb}m`],
      ...['--pids-limit', String(limits.processes), '--ulimit', `fsize=${limits.fileMb * MB}`],
      ...['--tmpfs', `/tmp:size=${limits.fileMb}m`, '--workdir', WORK],
      // The value is read as a line of CSV.
      ...['--mount', `type=bind,"source=${folder.replaceAll('"', '""')}",target=${WORK}`],
      ...Object.entries({ ...ENVIRONMENT, HOME: '/tmp' }).flatMap(([key, value]) => ['--env', `${key}=${value}`]),
      ...['--entrypoint', 'timeout', image, '-s', 'KILL', String(Math.ceil(limits.ms / 1000) + GRACE_SECONDS)],
      ...command,
    ];
    const kill = async () => {
      await probe(docker, ['rm', '--force', name]).catch(() => {});
    };
    return { command: docker, args, kill };
  };
}
