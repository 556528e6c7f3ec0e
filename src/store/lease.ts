import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

/** The owner of a lease that was handed back with work left: the stream is free, and stays due. */
export const NOBODY = '';

function ifPossible(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

let host: string | undefined;

/** Names the set of processes whose ids this one can look up. Containers may share a host name, but not this. */
function thisHost(): string {
  host ??= createHash('sha256')
    .update(`${hostname()} ${ifPossible(() => readlinkSync('/proc/self/ns/pid'))}`)
    .digest('hex')
    .slice(0, 12);
  return host;
}

/** On Linux, the state of a process and when it started, which tells it from a later one with the same id. */
function statusOf(pid: number): { readonly state?: string; readonly started?: string } {
  const stat = ifPossible(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], started: fields[19] };
}

/** A name for one worker's leases, from which a process on the same host can tell whether it still runs. */
export function newOwner(): string {
  return [thisHost(), process.pid, statusOf(process.pid).started ?? '', randomUUID().slice(0, 13)].join(':');
}

/** Whether an owner's process is known to have ended. In doubt it has not, and its lease must run out. */
export function isDead(owner: string): boolean {
  const [ownersHost, id, started] = owner.split(':');
  const pid = Number(id);
  if (ownersHost !== thisHost() || !Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ESRCH') return true;
  }
  const now = statusOf(pid);
  return now.state === 'Z' || Boolean(started && now.started && now.started !== started);
}
