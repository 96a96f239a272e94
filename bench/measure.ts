import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

const COMPONENT_OF_PROGRAM: Record<string, string> = {
  postgres: 'Postgres',
  'beam.smp': 'RabbitMQ',
  'valkey-server': 'Redis',
  'redis-server': 'Redis',
};

export function percentile(values: number[], fraction: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

export function median(values: number[]) {
  return percentile(values, 0.5);
}

function readProcess(pid: string) {
  try {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))!;
    const fields = rest.split(' ').map(Number);
    // Its own time, and that of the children that it has buried.
    return [
      {
        pid: Number(pid),
        name,
        parent: fields[1],
        ownMs: (fields[11] + fields[12]) * TICK_MS,
        buriedMs: (fields[13] + fields[14]) * TICK_MS,
      },
    ];
  } catch {
    return [];
  }
}

/** CPU time so far, in ms, of this process, of the servers that it started, and of the processes in `subject`. */
export function cpuByComponent(subject: number[]) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcess);
  const parents = new Map(all.map(({ pid, parent }) => [pid, parent]));
  const isOurs = (pid?: number): boolean =>
    pid === process.pid || (pid !== undefined && isOurs(parents.get(pid)));
  const totals: Record<string, number> = { subject: 0, Postgres: 0, RabbitMQ: 0, Redis: 0, driver: 0 };
  for (const { pid, name, ownMs, buriedMs } of all) {
    if (pid === process.pid) totals.driver += ownMs;
    else if (subject.includes(pid)) totals.subject += ownMs;
    else if (name in COMPONENT_OF_PROGRAM && isOurs(pid))
      totals[COMPONENT_OF_PROGRAM[name]] += ownMs + buriedMs;
  }
  return totals;
}

/** CPU time a message, in µs, since a reading of `cpuByComponent`. */
export function cpuMicrosSince(before: Record<string, number>, subject: number[], messages: number) {
  return Object.fromEntries(
    Object.entries(cpuByComponent(subject)).map(([name, ms]) => [
      name,
      ((ms - before[name]) * 1000) / messages,
    ]),
  );
}

/** `VmRSS` is what a process holds now, `VmHWM` the most that it has held. */
export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM') {
  return Math.round(
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024,
  );
}
