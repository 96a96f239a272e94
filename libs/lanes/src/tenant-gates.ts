import { baseOf, EXPRESS, isExpress } from './express.js';
import type { Admission, Job, Line, NewJob, Obstacle, Outcome, Processor, Terms } from './job.js';
import type { Request } from './lane-store.js';
import { type Limited, periodRefusedAt } from './metering.js';
import { ShippingPace } from './shipping-pace.js';

/** At a high rate, turns are claimed a few at a time. */
const REST_MIN_MS = 20;

/** A rate that was spent this lately is what its tenant's due lanes wait for. */
const SPENT_MS = 1000;

/** Bulk work leaves the rest of a quota for replies. */
const BULK_SHARE_OF_QUOTA = 0.9;

const SUSPENSION: Obstacle = { kind: 'suspension' };

function quotaFor({ bulk }: Line, quota: number | undefined): number | undefined {
  return bulk && quota ? Math.ceil(quota * BULK_SHARE_OF_QUOTA) : quota;
}

export function sinceResumedMs(terms: Terms | undefined): number {
  return performance.now() - (terms?.resumedAtMs ?? -Infinity);
}

/** Puts each tenant's rate, quotas and suspension in front of a service's own gates. */
export class TenantGates<Body, Notes> implements Processor<Body, Notes> {
  readonly pace = new ShippingPace();
  /** When each tenant's rate allows another job, as this replica last heard. */
  private readonly spentUntilMs = new Map<string, number>();

  constructor(private readonly processor: Processor<Body, Notes>) {}

  termsOf(tenantId: string): Terms | undefined {
    return this.processor.termsOf?.(tenantId);
  }

  /** Gives each job its line, and lists those that limits apply to. */
  place(arriving: readonly NewJob[]): { jobs: NewJob[]; limited: Limited[] } {
    const limited: Limited[] = [];
    const jobs = arriving.map((job, index) => {
      const terms = this.termsOf(job.tenantId);
      if (!terms) return job;
      const { per_second, suspended } = terms;
      const [per_day, per_month] = [quotaFor(job, terms.per_day), quotaFor(job, terms.per_month)];
      const { countedIn, overQuota, unpaced } = job;
      if (countedIn && ((per_day ?? per_month) !== undefined || (per_second && overQuota === 'admit')))
        limited.push({ n: index + 1, per_second, per_day, per_month, overQuota });
      return unpaced && (per_second || suspended === 'paced') ? { ...job, gate: job.gate + EXPRESS } : job;
    });
    return { jobs, limited };
  }

  /** Only a claim takes a turn of a tenant's rate. */
  mayBid(line: Line): boolean {
    const terms = this.termsOf(line.tenantId);
    const pacedUntilMs = this.pacedUntilMs(line);
    return (
      !terms?.per_second && !terms?.suspended && (pacedUntilMs === 0 || pacedUntilMs <= performance.now())
    );
  }

  paced(request: Request): Request {
    const perSecond = this.termsOf(request.tenantId)?.per_second;
    return perSecond && !periodRefusedAt(request.gate) ? { ...request, perSecond } : request;
  }

  noteSpent(tenantId: string, forMs: number): void {
    this.spentUntilMs.set(tenantId, performance.now() + Math.max(forMs, REST_MIN_MS));
  }

  /** No lane of the line is touched before this. */
  opensAtMs(line: Line): number {
    return Math.max(this.heldUntilMs(line), this.pacedUntilMs(line));
  }

  admit(gate: string, bulk?: boolean): Admission {
    return periodRefusedAt(gate) ? { room: Infinity } : this.processor.admit(baseOf(gate), bulk);
  }

  rateAt(gate: string): number {
    return periodRefusedAt(gate) ? Infinity : (this.processor.rateAt?.(baseOf(gate)) ?? Infinity);
  }

  obstacleAt(gate: string, tenantId?: string): Obstacle | undefined {
    const heldUntilMs = tenantId === undefined ? 0 : this.heldUntilMs({ gate, tenantId });
    if (heldUntilMs === Infinity) return SUSPENSION;
    const obstacle = this.processor.obstacleAt?.(baseOf(gate));
    if (obstacle || heldUntilMs === 0 || performance.now() > heldUntilMs + SPENT_MS) return obstacle;
    const detail = `${tenantId} has reached its own per_second`;
    return { kind: 'rate limit', cause: { reason: 'tenant_rate', detail } };
  }

  run(job: Job<Body, Notes>): Promise<Outcome<Notes>> {
    const { gate, tenantId } = job;
    const period = periodRefusedAt(gate);
    if (period) {
      const detail = `${tenantId} had used up its quota for the ${period}; retry this once there is room`;
      job.refusal = { reason: 'quota_exceeded', detail };
    }
    const terms = this.termsOf(tenantId);
    if (terms) job.ageMs = Math.min(job.ageMs, sinceResumedMs(terms));
    return isExpress(gate) ? this.runExpress(job) : this.processor.run(job);
  }

  /** By the tenant's own terms. */
  private heldUntilMs({ gate, tenantId }: Pick<Line, 'gate' | 'tenantId'>): number {
    const terms = this.termsOf(tenantId);
    if (!terms || periodRefusedAt(gate)) return 0;
    if (isExpress(gate)) return terms.suspended === 'all' ? Infinity : 0;
    if (terms.suspended) return Infinity;
    return (terms.per_second && this.spentUntilMs.get(tenantId)) ?? 0;
  }

  private pacedUntilMs({ gate, tenantId }: Line): number {
    const untilMs = this.pace.heldUntilMs(tenantId);
    return untilMs > 0 && !this.processor.isUrgent?.(baseOf(gate)) ? untilMs : 0;
  }

  private async runExpress(job: Job<Body, Notes>): Promise<Outcome<Notes>> {
    const outcome = await this.processor.run({ ...job, gate: baseOf(job.gate) });
    return outcome.kind === 'waiting' && outcome.gate
      ? { ...outcome, gate: outcome.gate + EXPRESS }
      : outcome;
  }
}
