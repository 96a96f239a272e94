import type { Actor, Channel, Erasure } from '#contracts';
import type { Cursor, Person } from '#privacy';

/** A user who goes on writing leaves something for every round to find. */
const USER_ROUNDS_MAX = 5;

export interface ServiceProgress {
  name: string;
  reported: boolean;
  erased: number;
  cursor?: Cursor;
  /** Steps in a row that failed. */
  failures: number;
}

/** An erasure goes through every service in rounds, until one finds nothing: work in flight lands behind the first. */
export interface Progress {
  version: 1;
  actor: Actor;
  round: number;
  isRoundBegun: boolean;
  /** Rows erased in this round. */
  found: number;
  /** Whether this round, and the one before it, met rows on their way to the broker. */
  metPassage: boolean;
  followsPassage: boolean;
  services: ServiceProgress[];
  waiting_for: string[];
}

export interface ErasureRecord {
  id: string;
  position: string;
  tenant_id: string;
  kind: 'user' | 'tenant';
  person: Person | null;
  progress: Progress;
  created_at: Date;
  completed_at: Date | null;
}

/** In the order that work flows. An installation need not run the ingest service of a channel that it does not use. */
export function servicesFor(channels: Channel[]): string[] {
  const ingests = [...new Set(channels)].sort().map((channel) => `ingest-${channel}`);
  return [...ingests, 'router', 'outbound-sender', 'dlq-inspector', 'tenant-config'];
}

function roundOf(progress: Progress): Progress {
  const services = progress.services.map(({ name, erased }) => ({
    name,
    erased,
    reported: false,
    failures: 0,
  }));
  const { round, metPassage: followsPassage } = progress;
  return {
    ...progress,
    services,
    round: round + 1,
    isRoundBegun: false,
    found: 0,
    metPassage: false,
    followsPassage,
  };
}

export function firstRound(actor: Actor, names: string[]): Progress {
  const services = names.map((name) => ({ name, erased: 0, reported: false, failures: 0 }));
  const flags = { isRoundBegun: false, metPassage: false, followsPassage: false };
  return { version: 1, actor, round: 1, found: 0, ...flags, services, waiting_for: [] };
}

/** What follows a round in which every service has reported. Nothing, when the erasure is complete. */
export function nextRound(kind: ErasureRecord['kind'], progress: Progress): Progress | undefined {
  const { round, found, metPassage, followsPassage } = progress;
  const isClean = found === 0 || (kind === 'user' && round >= USER_ROUNDS_MAX);
  return round > 1 && isClean && !metPassage && !followsPassage ? undefined : roundOf(progress);
}

export function showErasure({
  id,
  tenant_id,
  kind,
  progress,
  created_at,
  completed_at,
}: ErasureRecord): Erasure {
  return {
    id,
    tenant_id,
    kind,
    status: completed_at ? 'completed' : 'running',
    waiting_for: progress.waiting_for,
    round: progress.round,
    services: progress.services.map(({ name, reported, erased }) => ({ name, reported, erased })),
    created_at: created_at.toISOString(),
    completed_at: completed_at?.toISOString() ?? null,
  };
}
