import { Inject, Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { HOUR_MS } from '#contracts';
import { Database, type Statement, statement } from '#database';
import type { Terms } from '#lanes';
import { createLog, OutageLog } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { SIDE, type Side } from './side.js';

const SUSPENDED_REST_MS = 5000;
const IDLE_REST_MS = HOUR_MS;

/** Each tenant's limits and suspension, ready for the lanes to look up for every job. */
@Injectable()
export class TenantTerms extends Routine {
  private byTenant = new Map<string, Terms>();
  private readonly resumedAtMs = new Map<string, number>();
  private readonly exchangeSuspensions: Statement<{ tenant_id: string; ago_ms: number }>;
  protected readonly pump: Pump;

  constructor(
    @Inject(SIDE) private readonly side: Side,
    private readonly config: LiveConfig,
    private readonly database: Database,
  ) {
    super();
    this.exchangeSuspensions = statement(`
      WITH seen AS (
        INSERT INTO ${side.schema}.suspensions SELECT id, now() FROM unnest($1::text[]) id ORDER BY id
        ON CONFLICT (tenant_id) DO UPDATE SET seen_at = now()
      )
      SELECT tenant_id, date_part('epoch', now() - seen_at) * 1000 AS ago_ms FROM ${side.schema}.suspensions`);
    this.pump = new Pump(() => this.remember(), new OutageLog(createLog(side.stage), 'noting suspensions'));
    config.onChange(() => {
      this.compile();
      this.pump.wake();
    });
    this.compile();
  }

  of(tenantId: string): Terms | undefined {
    return this.byTenant.get(tenantId);
  }

  /** A tenant that was once suspended has terms, and yet may have nothing to hold it back. */
  restrains(tenantId: string): boolean {
    const { per_second, per_day, per_month, suspended } = this.of(tenantId) ?? {};
    return (per_second ?? per_day ?? per_month ?? suspended) !== undefined;
  }

  get all(): Iterable<[tenantId: string, terms: Terms]> {
    return this.byTenant;
  }

  /** Work that was stored before any limit is known would pass every quota. Throws `UnavailableError`. */
  async known(): Promise<void> {
    await this.config.find(() => this.config.loaded || undefined);
  }

  private compile(): void {
    const byTenant = new Map<string, Terms>();
    for (const id of this.config.tenantIds) {
      const tenant = this.config.tenant(id);
      if (this.of(id)?.suspended) this.resumedAtMs.set(id, performance.now());
      const allowance = tenant?.limits?.[this.side.direction];
      const suspended = tenant?.suspended ? this.side.suspends : undefined;
      const resumedAtMs = this.resumedAtMs.get(id);
      if (allowance || suspended || resumedAtMs !== undefined)
        byTenant.set(id, { ...allowance, suspended, resumedAtMs });
    }
    this.byTenant = byTenant;
  }

  /** A replica that starts after a tenant was resumed must also know not to hold the wait against its jobs. */
  private async remember(): Promise<number> {
    const suspended = [...this.all].flatMap(([id, terms]) => (terms.suspended ? [id] : []));
    for (const { tenant_id, ago_ms } of await this.database.run(this.exchangeSuspensions, [suspended])) {
      const known = this.resumedAtMs.get(tenant_id) ?? -Infinity;
      this.resumedAtMs.set(tenant_id, Math.max(known, performance.now() - ago_ms));
    }
    this.compile();
    return suspended.length > 0 ? SUSPENDED_REST_MS : IDLE_REST_MS;
  }
}
