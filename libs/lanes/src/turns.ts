import type { Admission, Line } from './job.js';
import type { Request } from './lane-store.js';

const CLAIM_SIZE_MAX = 250;

interface KnownLine extends Line {
  dueAtMs: number;
  /** When it was last served, as a count of grants. */
  turn: number;
}

interface TenantShare {
  running: number;
  turn: number;
  lines: Map<string, KnownLine>;
}

export interface Plan {
  requests: Request[];
  /** When time alone could next allow a claim. */
  nextAtMs: number;
}

function byTurn(a: { turn: number }, b: { turn: number }): number {
  return a.turn - b.turn;
}

/**
 * Decides what one replica claims next. It remembers which lines may have due lanes, and deals out free workers one
 * at a time: urgent lines before bulk, and among them the tenant, then the line, that has waited longest.
 */
export class Turns {
  private readonly tenants = new Map<string, TenantShare>();
  private readonly runningAtGate = new Map<string, number>();
  private running = 0;
  private grants = 0;

  constructor(private readonly workers: number) {}

  /** Notes that a line may have a lane due at that time. A wrong guess costs one empty claim. */
  expect({ gate, tenantId, bulk }: Line, dueAtMs: number): void {
    const { lines } = this.shareOf(tenantId);
    const key = bulk ? `${gate} bulk` : gate;
    const known = lines.get(key);
    if (known) known.dueAtMs = Math.min(known.dueAtMs, dueAtMs);
    else lines.set(key, { gate, tenantId, bulk, dueAtMs, turn: 0 });
  }

  started(line: Line): void {
    this.count(line, 1);
  }

  ended(line: Line): void {
    this.count(line, -1);
  }

  /** Lines that it asks from are taken to be empty until `expect` says otherwise. */
  plan(nowMs: number, admit: (gate: string) => Admission): Plan {
    const admissions = new Map<string, Admission>();
    const requests = new Map<KnownLine, Request>();
    const planned = new Map<TenantShare, number>();
    let nextAtMs = Infinity;
    let total = 0;

    const admissionAt = (gate: string): Admission => {
      let admission = admissions.get(gate);
      if (!admission) {
        const running = this.runningAtGate.get(gate) ?? 0;
        const { room, concurrency, reopensInMs = Infinity } = admit(gate);
        admission = { room: Math.min(room, (concurrency ?? Infinity) - running), concurrency };
        admissions.set(gate, admission);
        if (admission.room <= 0) nextAtMs = Math.min(nextAtMs, nowMs + reopensInMs);
      }
      return admission;
    };

    /** Gives the tenant one worker, for the first of its lines whose gate has room, and sends that line to the back. */
    const grant = (share: TenantShare, due: KnownLine[]): boolean => {
      const taken = planned.get(share) ?? 0;
      // No tenant holds more workers than are left free: at most half, and there are always some for the next.
      if (total >= CLAIM_SIZE_MAX || share.running + taken >= this.workers - this.running - total)
        return false;
      for (let line = due.shift(); line; line = due.shift()) {
        const admission = admissionAt(line.gate);
        if (admission.room <= 0) continue;
        const { gate, tenantId, bulk } = line;
        const request = requests.get(line) ?? {
          gate,
          tenantId,
          bulk,
          wanted: 0,
          concurrency: admission.concurrency,
        };
        requests.set(line, request);
        planned.set(share, taken + 1);
        request.wanted += 1;
        admission.room -= 1;
        total += 1;
        share.turn = line.turn = ++this.grants;
        line.dueAtMs = Infinity;
        due.push(line);
        return true;
      }
      return false;
    };

    for (const bulk of [false, true]) {
      const contenders = this.dueLines(nowMs, bulk);
      let round = [...contenders.keys()].sort(byTurn);
      while (round.length > 0) round = round.filter((share) => grant(share, contenders.get(share) ?? []));
    }
    return { requests: [...requests.values()], nextAtMs: Math.min(nextAtMs, this.nextDueAfter(nowMs)) };
  }

  /** Drops what is known to be empty, so that memory and planning follow the active tenants only. */
  forgetIdle(): void {
    for (const [tenantId, { lines, running }] of this.tenants) {
      for (const [key, { dueAtMs }] of lines) if (dueAtMs === Infinity) lines.delete(key);
      if (lines.size === 0 && running === 0) this.tenants.delete(tenantId);
    }
  }

  private dueLines(nowMs: number, bulk: boolean): Map<TenantShare, KnownLine[]> {
    const due = new Map<TenantShare, KnownLine[]>();
    for (const share of this.tenants.values()) {
      for (const line of share.lines.values()) {
        if (line.bulk === bulk && line.dueAtMs <= nowMs && !due.get(share)?.push(line))
          due.set(share, [line]);
      }
      due.get(share)?.sort(byTurn);
    }
    return due;
  }

  private nextDueAfter(nowMs: number): number {
    let nextAtMs = Infinity;
    for (const { lines } of this.tenants.values()) {
      for (const { dueAtMs } of lines.values()) if (dueAtMs > nowMs && dueAtMs < nextAtMs) nextAtMs = dueAtMs;
    }
    return nextAtMs;
  }

  private count({ gate, tenantId }: Line, change: number): void {
    this.running += change;
    this.shareOf(tenantId).running += change;
    const atGate = (this.runningAtGate.get(gate) ?? 0) + change;
    if (atGate === 0) this.runningAtGate.delete(gate);
    else this.runningAtGate.set(gate, atGate);
  }

  private shareOf(tenantId: string): TenantShare {
    let share = this.tenants.get(tenantId);
    if (!share) this.tenants.set(tenantId, (share = { running: 0, turn: 0, lines: new Map() }));
    return share;
  }
}
