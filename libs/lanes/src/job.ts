import type { Allowance, Cause, Failure, Parcel, QuotaPeriod, Shipment, WaitKind } from '#contracts';
import type { Effect } from '#database';
import type { Span } from '#telemetry';

/** Ready lanes that are claimed together, oldest first. Workers take turns between lines. */
export interface Line {
  /** What the work needs and may have to wait for: a route's handler, a bot's allowance. */
  gate: string;
  tenantId: string;
  /** Served only when no urgent work wants the gate. A lane is bulk while all its jobs are. */
  bulk: boolean;
}

/** How a job stands to its tenant's rate and quotas. */
export interface Toll {
  /** The channel under which it counts as one. Without that it is free. */
  countedIn?: string;
  /** No rate holds it back. */
  unpaced?: boolean;
  /** Over a quota it is counted and done all the same, or not stored at all. Otherwise it runs with a `refusal`. */
  overQuota?: 'admit' | 'reject';
}

/** What holds for one tenant's work in one service. */
export interface Terms extends Allowance {
  /** Which of its jobs wait because it is suspended. */
  suspended?: 'all' | 'paced';
  /** When its last suspension ended, by `performance.now`. */
  resumedAtMs?: number;
}

/** Where a job waits, and what its history is found by. */
export interface Placement extends Toll, Partial<Pick<Line, 'bulk'>> {
  gate: string;
  botId?: string;
  chatId?: string;
  /** People know a WhatsApp chat by this, rather than by its id. */
  phone?: string;
  /** Stored with the id, so that a repeat can be told from a different request under the same id. */
  fingerprint?: string;
}

export interface NewJob extends Line, Omit<Placement, 'bulk'> {
  traceId?: string;
  id: string;
  replay: number;
  lane: string;
  /** The parcel as JSON. */
  parcel: string;
  /** The same before it was written out, so that a job which starts at once is not parsed again. */
  parsed: Parcel;
}

/** Whether a job was new, or for one that is over quota, the period of that quota. */
export type Acceptance = boolean | QuotaPeriod;

/** What a job carries from one claim to the next. A service adds notes of its own. */
export interface Progress {
  /** One for each attempt used. */
  failures: Failure[];
}

/** Why a job is not running. */
export interface Wait {
  kind: WaitKind;
  /** The failure that made it wait. */
  cause?: Cause;
}

/** A job's progress, with what the lanes themselves note when it has to wait. */
export interface StoredProgress extends Progress {
  /** The job was interrupted, and its processor has not yet dealt with that. */
  interrupted?: boolean;
  wait?: Wait & { sinceMs: number };
}

/** How a job ended, kept for its history. A service adds facts of its own. */
export interface Ending extends Partial<Cause> {
  version: 1;
  status: string;
  /** One for each attempt that failed. */
  errors?: Failure[];
}

/** A job that waits behind the head of its lane. */
export interface Follower<Body = unknown> {
  position: string;
  ageMs: number;
  /** Absent from the first that is over the bytes asked for. */
  parcel?: Parcel<Body>;
}

/** What the head of a lane can do about the jobs behind it. */
export interface Followers<Body = unknown> {
  /** The next few, in order. */
  peek(count: number, bytesMax: number): Promise<Follower<Body>[]>;
  /**
   * Gives the head a new body and ends these followers, in one commit of its own, so that the head stands for them
   * from then on, whatever becomes of it. False, with nothing changed, if the lease was lost.
   */
  absorb(body: Body, absorbed: { position: string; ending: Ending }[]): Promise<boolean>;
}

/** The job at the head of a lane that this worker holds. */
export interface Job<Body = unknown, Notes = object> {
  gate: string;
  tenantId: string;
  parcel: Parcel<Body>;
  progress: Progress & Partial<Notes>;
  /** The last holder vanished without a word, so its attempt may or may not have had an effect. */
  interrupted: boolean;
  /** Since it was accepted, or since its tenant was resumed. */
  ageMs: number;
  /** It came when its tenant's quota was used up. It runs beside its own lane, and only to become a dead letter. */
  refusal?: Cause;
  /** Covers this claim. The job's shipments carry its trace on by themselves. */
  span: Span;
  /** False once the lease may have passed to someone else. */
  leaseHeld(): boolean;
  followers(): Followers<Body>;
}

export type Outcome<Notes = object> =
  /** The job ends. Its ending, effects and shipments commit with that, or not at all. The lane rests for `restMs`. */
  | { kind: 'finished'; ending: Ending; effects?: Effect[]; shipments: Shipment[]; restMs?: number }
  /** The job stays at the head of its lane, holding no worker, and may move to another gate. */
  | { kind: 'waiting'; delayMs: number; wait?: Wait; progress?: Progress & Partial<Notes>; gate?: string };

/** Why a job failed or has to wait, if that has a cause. */
export function causeOf(outcome: Outcome): Partial<Cause> | undefined {
  return outcome.kind === 'finished' ? outcome.ending : outcome.wait?.cause;
}

export interface Admission {
  /** How many more jobs this replica may start at the gate now. */
  room: number;
  /** How many lanes all replicas together may hold at the gate. */
  concurrency?: number;
  /** When to ask again, if there is no room and only time will make some. */
  reopensInMs?: number;
}

/** What holds up every job at a gate. */
export interface Obstacle extends Wait {
  /** The other side is up, and refuses the gate's credentials. */
  isSuspension?: boolean;
  /** The service tells the status of it in words of its own. */
  isReportedApart?: boolean;
  /** This replica has not looked for a while. */
  isStale?: boolean;
}

/** What a service knows of its gates. */
export interface Gates {
  /** A gate may have less room for bulk jobs than for urgent ones. */
  admit(gate: string, bulk?: boolean): Admission;
  obstacleAt?(gate: string, tenantId?: string): Obstacle | undefined;
  /** How many jobs a second the gate lets through, however many replicas there are. */
  rateAt?(gate: string): number;
  /** Whether the jobs at the gate have seconds to live. */
  isUrgent?(gate: string): boolean;
  /** Nothing for a tenant that has no limits and was never suspended. */
  termsOf?(tenantId: string): Terms | undefined;
}

/** The part of working through lanes that belongs to a service. */
export interface Processor<Body, Notes = object> extends Gates {
  /** An `UnavailableError` makes the job wait; any other error makes it a dead letter. */
  run(job: Job<Body, Notes>): Promise<Outcome<Notes>>;
}
