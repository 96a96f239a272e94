import { BATCH_BYTES_TARGET } from '#concurrency';
import { MIB } from '#contracts';
import { CrowdedGates } from './crowded-gates.js';
import { baseOf } from './express.js';
import { SMALL_PARCEL_BYTES } from './functions.js';
import type { Admission, Line } from './job.js';
import type { Bid, Request } from './lane-store.js';

const CLAIM_SIZE_MAX = 250;

/** Bulk work stops short of its tenant's share of the workers, so that slow sends cannot hold up a reply. */
const BULK_SHARE = 0.9;

/** Workers alone would let a few hundred of the largest events exhaust the memory. */
const LARGE_BYTES_MAX = 64 * MIB;

interface KnownLine extends Line {
  dueAtMs: number;
  /** When it was last served, as a count of grants. */
  turn: number;
  /** Its turn and its tenant's before the latest claim, which may get nothing. */
  formerTurn: number;
  formerTenantTurn: number;
  /** A claim on it is under way, so whether it has a backlog is not known. */
  asked: boolean;
}

/** Workers that a gate's jobs hold, and those of them that are only set aside until Postgres answers. */
interface GateUse {
  held: number;
  reserved: number;
}

interface TenantShare {
  running: number;
  largeBytes: number;
  turn: number;
  lines: Map<string, KnownLine>;
}

export interface Plan {
  requests: Request[];
  /** When time alone could next allow a claim. */
  nextAtMs: number;
}

type Admit = (gate: string, bulk: boolean) => Admission;

function keyOf({ gate, bulk }: Line): string {
  return bulk ? `${gate} bulk` : gate;
}

function byTurn(a: { turn: number }, b: { turn: number }): number {
  return a.turn - b.turn;
}

/**
 * Decides what one replica claims next. It remembers which lines may have due lanes, and deals out free workers one
 * at a time: urgent lines before bulk, a tenant at a time, and first whichever has waited longest.
 */
export class Turns {
  private readonly tenants = new Map<string, TenantShare>();
  private readonly gates = new Map<string, GateUse>();
  private readonly crowded = new CrowdedGates();
  private running = 0;
  private largeBytes = 0;
  private grants = 0;

  /** No lane of a line is claimed before `heldUntilMs`, whenever it is due. */
  constructor(
    private readonly workers: number,
    private readonly heldUntilMs: (line: Line) => number = () => 0,
  ) {}

  /** Notes that a line may have a lane due at that time. A wrong guess costs one empty claim. */
  expect(line: Line, dueAtMs: number): void {
    const { gate, tenantId, bulk } = line;
    const { lines } = this.shareOf(tenantId);
    const known = lines.get(keyOf(line));
    if (known) known.dueAtMs = Math.min(known.dueAtMs, dueAtMs);
    else
      lines.set(keyOf(line), {
        gate,
        tenantId,
        bulk,
        dueAtMs,
        turn: 0,
        formerTurn: 0,
        formerTenantTurn: 0,
        asked: false,
      });
    this.crowded.noteWorthTrying(baseOf(gate));
  }

  /** Whether the tenant has, or lately had, bulk work at the line's gate. */
  hasBulkBeside(line: Line): boolean {
    return this.tenants.get(line.tenantId)?.lines.has(keyOf({ ...line, bulk: true })) ?? false;
  }

  /** Sets a worker aside for a job that is about to be stored, if it would overtake nothing and could start now. */
  bid(line: Line, nowMs: number, admit: Admit): Bid | undefined {
    const share = this.shareOf(line.tenantId);
    const known = share.lines.get(keyOf(line));
    if (line.bulk || known?.asked || (known && known.dueAtMs <= nowMs) || !this.mayGrow(share))
      return undefined;
    const { room, concurrency } = this.admissionAt(baseOf(line.gate), false, admit);
    if (room <= 0) return undefined;
    this.count(line, 1, 1);
    return { concurrency };
  }

  /** Postgres has answered a bid, or failed to: the worker set aside for it is free again. */
  bidAnswered(line: Line): void {
    this.count(line, -1, -1);
  }

  /** The same for the workers of a planned request. */
  requestAnswered(request: Request): void {
    this.count(request, -request.wanted, -request.wanted);
    const known = this.shareOf(request.tenantId).lines.get(keyOf(request));
    if (known) known.asked = false;
    this.crowded.noteWorthTrying(baseOf(request.gate));
  }

  /** An answered request found its gate full. Its line keeps its place for when a job ends there. */
  turnedAway(line: Line): void {
    const share = this.shareOf(line.tenantId);
    const known = share.lines.get(keyOf(line));
    if (!known) return;
    known.dueAtMs = 0;
    known.turn = known.formerTurn;
    share.turn = Math.min(share.turn, known.formerTenantTurn);
    this.crowded.noteFull(baseOf(line.gate));
  }

  heldAt(gate: string): number {
    return this.gates.get(baseOf(gate))?.held ?? 0;
  }

  started(line: Line, bytes = 0): void {
    this.count(line, 1, 0);
    if (bytes > SMALL_PARCEL_BYTES) this.weigh(line, bytes);
  }

  ended(line: Line, bytes = 0): void {
    this.count(line, -1, 0);
    if (bytes > SMALL_PARCEL_BYTES) this.weigh(line, -bytes);
    this.crowded.noteFreed(baseOf(line.gate));
  }

  /**
   * Sets workers aside for each request until it is answered. Lines that it asks from are taken to be empty until
   * `expect` says otherwise.
   */
  plan(nowMs: number, admit: Admit): Plan {
    const admissions = new Map<string, Admission>();
    const requests = new Map<KnownLine, Request>();
    let nextAtMs = Infinity;
    let total = 0;

    const admissionAt = (gate: string, bulk: boolean): Admission => {
      let admission = admissions.get(gate);
      if (!admission) {
        admissions.set(gate, (admission = this.admissionAt(gate, bulk, admit)));
        if (admission.room <= 0) nextAtMs = Math.min(nextAtMs, nowMs + (admission.reopensInMs ?? Infinity));
        admission.room = Math.min(admission.room, this.crowded.roomAt(gate));
      }
      return admission;
    };

    /** Gives the tenant one worker, for the first of its lines whose gate has room, and sends that line to the back. */
    const grant = (share: TenantShare, due: KnownLine[]): boolean => {
      if (total >= CLAIM_SIZE_MAX || !this.mayGrow(share, due[0]?.bulk)) return false;
      for (let line = due.shift(); line; line = due.shift()) {
        const admission = admissionAt(baseOf(line.gate), line.bulk);
        if (admission.room <= 0) continue;
        const { gate, tenantId, bulk } = line;
        const request = requests.get(line) ?? {
          gate,
          tenantId,
          bulk,
          wanted: 0,
          concurrency: admission.concurrency,
        };
        if (request.wanted === 0) [line.formerTurn, line.formerTenantTurn] = [line.turn, share.turn];
        requests.set(line, request);
        this.crowded.noteAsked(baseOf(gate));
        this.count(line, 1, 1);
        request.wanted += 1;
        admission.room -= 1;
        total += 1;
        share.turn = line.turn = ++this.grants;
        line.dueAtMs = Infinity;
        line.asked = true;
        due.push(line);
        return true;
      }
      return false;
    };

    for (const bulk of [false, true]) {
      admissions.clear();
      const contenders = this.dueLines(nowMs, bulk);
      let round = this.inOrder(contenders, (line) => admissionAt(baseOf(line.gate), bulk).room > 0);
      while (round.length > 0) round = round.filter((share) => grant(share, contenders.get(share) ?? []));
    }
    return { requests: [...requests.values()], nextAtMs: Math.min(nextAtMs, this.nextDueAfter(nowMs)) };
  }

  /** Drops what is known to be empty, so that memory and planning follow the active tenants only. */
  forgetIdle(): void {
    this.crowded.forgetOld();
    for (const [tenantId, { lines, running }] of this.tenants) {
      for (const [key, { dueAtMs, asked }] of lines) if (dueAtMs === Infinity && !asked) lines.delete(key);
      if (lines.size === 0 && running === 0) this.tenants.delete(tenantId);
    }
  }

  /** With workers for all, only gates are scarce, and being served at one must not cost a tenant its turn at another. */
  private inOrder(
    contenders: Map<TenantShare, KnownLine[]>,
    hasRoom: (line: Line) => boolean,
  ): TenantShare[] {
    const shares = [...contenders.keys()].sort(byTurn);
    if (shares.length > Math.min((this.workers - this.running) / 2, CLAIM_SIZE_MAX)) return shares;
    return shares
      .map((share) => ({ share, turn: contenders.get(share)?.find(hasRoom)?.turn ?? 0 }))
      .sort(byTurn)
      .map(({ share }) => share);
  }

  private dueLines(nowMs: number, bulk: boolean): Map<TenantShare, KnownLine[]> {
    const due = new Map<TenantShare, KnownLine[]>();
    for (const share of this.tenants.values()) {
      for (const line of share.lines.values()) {
        if (line.bulk === bulk && this.readyAtMs(line) <= nowMs && !due.get(share)?.push(line))
          due.set(share, [line]);
      }
      due.get(share)?.sort(byTurn);
    }
    return due;
  }

  private nextDueAfter(nowMs: number): number {
    let nextAtMs = Infinity;
    for (const { lines } of this.tenants.values()) {
      for (const line of lines.values()) {
        const readyAtMs = this.readyAtMs(line);
        if (readyAtMs > nowMs && readyAtMs < nextAtMs) nextAtMs = readyAtMs;
      }
    }
    return nextAtMs;
  }

  private readyAtMs(line: KnownLine): number {
    return Math.max(line.dueAtMs, this.heldUntilMs(line));
  }

  /** No tenant holds more workers than are left free: at most half, and there are always some for the next. Bytes go likewise, but each may have a claim's worth. */
  private mayGrow(share: TenantShare, bulk = false): boolean {
    const part = bulk ? BULK_SHARE : 1;
    const freeBytes = Math.max(LARGE_BYTES_MAX - this.largeBytes, BATCH_BYTES_TARGET);
    return share.running < (this.workers - this.running) * part && share.largeBytes < freeBytes * part;
  }

  private admissionAt(gate: string, bulk: boolean, admit: Admit): Admission {
    const { held = 0, reserved = 0 } = this.gates.get(gate) ?? {};
    const { room, concurrency, reopensInMs } = admit(gate, bulk);
    return { room: Math.min(room - reserved, (concurrency ?? Infinity) - held), concurrency, reopensInMs };
  }

  private count(line: Line, held: number, reserved: number): void {
    const gate = baseOf(line.gate);
    this.running += held;
    this.shareOf(line.tenantId).running += held;
    let use = this.gates.get(gate);
    if (!use) this.gates.set(gate, (use = { held: 0, reserved: 0 }));
    use.held += held;
    use.reserved += reserved;
    if (use.held === 0) this.gates.delete(gate);
  }

  private weigh({ tenantId }: Line, bytes: number): void {
    this.largeBytes += bytes;
    this.shareOf(tenantId).largeBytes += bytes;
  }

  private shareOf(tenantId: string): TenantShare {
    let share = this.tenants.get(tenantId);
    if (!share)
      this.tenants.set(tenantId, (share = { running: 0, largeBytes: 0, turn: 0, lines: new Map() }));
    return share;
  }
}
