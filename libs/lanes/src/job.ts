import type { Failure, Parcel, Shipment } from '#contracts';

/** Ready lanes that are claimed together, oldest first. Workers take turns between lines. */
export interface Line {
  /** What the work needs and may have to wait for: a route's handler, a bot's allowance. */
  gate: string;
  tenantId: string;
  /** Served only when no urgent work wants the gate. A lane is bulk while all its jobs are. */
  bulk: boolean;
}

export interface NewJob extends Line {
  id: string;
  replay: number;
  lane: string;
  /** The parcel as JSON. */
  parcel: string;
  /** The same before it was written out, so that a job which starts at once is not parsed again. */
  parsed: Parcel;
  /** Stored with the id, so that a repeat can be told from a different request under the same id. */
  fingerprint?: string;
}

/** What a job carries from one claim to the next. A service adds notes of its own. */
export interface Progress {
  /** One for each attempt used. */
  failures: Failure[];
  /** Kept by the worker when an interrupted job has to wait again before its processor has dealt with that. */
  interrupted?: boolean;
}

/** The job at the head of a lane that this worker holds. */
export interface Job<Body = unknown, Notes = object> {
  gate: string;
  tenantId: string;
  parcel: Parcel<Body>;
  progress: Progress & Partial<Notes>;
  /** The last holder vanished without a word, so its attempt may or may not have had an effect. */
  interrupted: boolean;
  ageMs: number;
  /** False once the lease may have passed to someone else. */
  leaseHeld(): boolean;
}

export type Outcome<Effect, Notes = object> =
  /** The job ends. Its effect and shipments commit with that, or not at all. The lane rests for `restMs`. */
  | { kind: 'finished'; effect?: Effect; shipments: Shipment[]; restMs?: number }
  /** The job stays at the head of its lane, holding no worker, and may move to another gate. */
  | { kind: 'waiting'; delayMs: number; progress?: Progress & Partial<Notes>; gate?: string };

export interface Admission {
  /** How many more jobs this replica may start at the gate now. */
  room: number;
  /** How many lanes all replicas together may hold at the gate. */
  concurrency?: number;
  /** When to ask again, if there is no room and only time will make some. */
  reopensInMs?: number;
}

/** The part of working through lanes that belongs to a service. */
export interface Processor<Body, Effect, Notes = object> {
  admit(gate: string): Admission;
  /** An `UnavailableError` makes the job wait; any other error makes it a dead letter. */
  run(job: Job<Body, Notes>): Promise<Outcome<Effect, Notes>>;
}

/** How the effects of finished jobs are written. */
export interface EffectWriter {
  /** The columns of one effect, as in `id uuid, state text`. */
  columns: string;
  /** Statements that read from `effects`, which holds only those of jobs whose lease was still good. */
  writes: string[];
}
