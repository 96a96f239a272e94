import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { hasCode } from '#concurrency';

/** A pid alone proves nothing, since the system reuses it. With its start time it names one process for good. */
export const processIdentitySchema = z.object({ pid: z.int().positive(), started: z.string() });
export type ProcessIdentity = z.infer<typeof processIdentitySchema>;

interface ProcessEntry extends ProcessIdentity {
  parentPid: number;
  name: string;
}

const HAS_PROC = process.platform === 'linux';
let bootId: string | undefined;

/** Every live process. Zombies do not count: in a container with no init they stay for ever. */
export function listProcesses(): ProcessEntry[] {
  if (!HAS_PROC) return readFromPs(['-A']);
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readFromProc(Number(name)) ?? []);
}

export function findProcess(pid: number): ProcessEntry | undefined {
  return HAS_PROC ? readFromProc(pid) : readFromPs(['-p', String(pid)])[0];
}

export function identify(pid: number): ProcessIdentity {
  return { pid, started: findProcess(pid)?.started ?? 'never' };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  return findProcess(pid)?.started === started;
}

function readFromProc(pid: number): ProcessEntry | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
  // The name is in brackets and may hold spaces and brackets itself.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  const [state, parentPid] = fields;
  const threads = Number(fields[17]);
  const ticksSinceBoot = fields[19];
  // A dying process shows as a zombie while its other threads still hold its ports.
  if (nameEnd < 0 || ((state === 'Z' || state === 'X') && threads <= 1)) return undefined;
  return {
    pid,
    parentPid: Number(parentPid),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    started: `${(bootId ??= readBootId())}/${ticksSinceBoot}`,
  };
}

function readBootId(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  } catch {
    // Some sandboxes hide it.
    return 'boot';
  }
}

export function readFromPs(selection: string[]): ProcessEntry[] {
  const columns = ['pid=', 'ppid=', 'state=', 'lstart=', 'comm='].flatMap((column) => ['-o', column]);
  const { stdout, error } = spawnSync('/bin/ps', [...selection, ...columns], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  if (error) throw error;
  return stdout.split('\n').flatMap((line) => {
    const [pid, parentPid, state, ...rest] = line.trim().split(/\s+/);
    if (state === undefined || state.startsWith('Z')) return [];
    const started = rest.splice(0, 5).join(' ');
    return { pid: Number(pid), parentPid: Number(parentPid), started, name: basename(rest.join(' ')) };
  });
}
