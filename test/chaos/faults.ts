import { readdirSync } from 'node:fs';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ManagedServer } from '#local-infra';
import type { ServiceProcess } from '../support/service-process.js';

export const SERVICES = [
  'ingest-telegram',
  'ingest-discord',
  'ingest-whatsapp',
  'router',
  'outbound-sender',
  'tenant-config',
  'dlq-inspector',
] as const;
export const SERVERS = ['rabbitmq', 'postgres', 'redis'] as const;
/** The replica that polls Telegram and the one that holds the Gateway, both at once. */
const LEADERS = 'leaders' as const;
const KINDS = ['kill', 'freeze', 'restart'] as const;

/** Past a lane's lease, and past the broker's heartbeats. */
const FREEZE_MS = 11_000;
const DOWN_MS_MAX = 2000;

/** A third of the usual share. With much less, a busy service is as good as frozen. */
const NICENESS = 5;

export interface Fault {
  kind: (typeof KINDS)[number];
  target: (typeof SERVICES)[number] | (typeof SERVERS)[number] | typeof LEADERS;
}

export type Victim = Pick<ManagedServer, 'start' | 'stop' | 'kill' | 'freeze' | 'thaw'>;

/** A Lehmer generator: all that is asked of it is the same numbers from the same seed. */
export function seededRandom(seed: number) {
  const modulus = 2_147_483_647;
  let state = ((seed * 7919 + 104_729) % (modulus - 1)) + 1;
  return () => (state = (state * 48_271) % modulus) / modulus;
}

/** Every kind of fault on every target once in each round, in an order that the seed decides. */
export function planFaults(rounds: number, random: () => number): Fault[] {
  const all = [...SERVICES, ...SERVERS, LEADERS].flatMap((target) => KINDS.map((kind) => ({ kind, target })));
  const shuffled = () =>
    all
      .map((fault) => ({ fault, place: random() }))
      .sort((a, b) => a.place - b.place)
      .map(({ fault }) => fault);
  return Array.from({ length: rounds }, shuffled).flat();
}

/** On a small machine, busy services would starve the driver, and make a process that is starting take a minute. */
export function yieldToOthers({ child }: ServiceProcess) {
  // On Linux a priority belongs to a thread.
  const threads = process.platform === 'linux' ? readdirSync(`/proc/${child!.pid}/task`) : [child!.pid];
  for (const id of threads) setPriority(Number(id), NICENESS);
}

export function victimOf(process: ServiceProcess): Victim {
  return {
    async start() {
      await process.launch().ready({ without: ['postgres', 'redis'] });
      yieldToOthers(process);
    },
    async stop() {
      const code = await process.stop();
      if (code !== 0) throw new Error(`${process.services.join(' ')} exited with ${code} on SIGTERM`);
    },
    async kill() {
      await process.kill();
    },
    freeze: async () => process.signal('SIGSTOP'),
    thaw: async () => process.signal('SIGCONT'),
  };
}

/** The sleeps are the fault's own length. */
export async function strike(victim: Victim, kind: Fault['kind'], random: () => number) {
  if (kind === 'freeze') {
    await victim.freeze();
    await sleep(FREEZE_MS);
    return victim.thaw();
  }
  await (kind === 'kill' ? victim.kill() : victim.stop());
  await sleep(random() * DOWN_MS_MAX);
  return victim.start();
}
