import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { Pump } from '#concurrency';
import { DAY_MS, HOUR_MS, type TenantRetention as Periods } from '#contracts';
import { compose, type Database, type Expiring } from '#database';
import { createLog, OutageLog } from '#telemetry';
import type { LiveConfig } from '#tenancy';

const ROWS_PER_STEP = 2000;
const PAUSE_MS = 20;
const INTERVAL_MS = HOUR_MS;

/** Rows that expire by one of their tenant's settings. In SQL, the row is `t`. */
export interface Expiry extends Omit<Expiring, 'column'> {
  setting: keyof Periods;
  datedBy: string;
  /** Left out, `datedBy` is indexed and only grows, so each row is looked at once. Else a unique column to walk along. */
  along?: string;
  where?: string;
  /** When its rows are deleted anyway, if not by the installation's period for `setting`. */
  keptMs?: number;
  /** A statement that reads from `expired`. Left out, the rows are deleted. */
  erase?: string;
}

/** A walk through one table for some tenants, each with its number of days. */
interface Walk {
  expiry: Expiry;
  days: Map<string, number>;
  after?: string;
  dueAtMs: number;
}

function walksOf(expiry: Expiry, days: [string, number][]): Walk[] {
  const groups = new Map<number, Map<string, number>>();
  for (const [tenantId, count] of days) {
    const group = expiry.along ? 0 : count;
    groups.set(group, (groups.get(group) ?? new Map<string, number>()).set(tenantId, count));
  }
  return [...groups.values()].map((group) => ({ expiry, days: group, dueAtMs: 0 }));
}

function nameOf({ expiry, days }: Walk): string {
  return JSON.stringify([expiry.table, ...days]);
}

/**
 * Applies the periods that tenants set. Its work grows with the number of different periods, not of tenants, and is
 * none while no tenant sets one. Any number of replicas may run it at once.
 */
export class TenantRetention implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private walks = new Map<string, Walk>();
  private readonly pump = new Pump(
    () => this.step(),
    new OutageLog(createLog('retention'), "applying tenants' retention"),
    5000,
  );

  /** Rows that reach `keptMs` are deleted by the installation's own retention. */
  constructor(
    private readonly database: Database,
    private readonly config: LiveConfig,
    private readonly expiries: Expiry[],
    private readonly keptMs: Partial<Record<keyof Periods, number>>,
  ) {}

  onApplicationBootstrap(): void {
    this.config.onChange(() => this.plan());
    this.plan();
    this.pump.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.pump.stop();
  }

  private plan(): void {
    const walks = this.expiries.flatMap((expiry) => walksOf(expiry, this.daysOf(expiry)));
    this.walks = new Map(walks.map((walk) => [nameOf(walk), this.walks.get(nameOf(walk)) ?? walk]));
    this.pump.wake();
  }

  private daysOf({ setting, keptMs = this.keptMs[setting] ?? Infinity }: Expiry): [string, number][] {
    return [...this.config.tenantIds].sort().flatMap((id): [string, number][] => {
      const days = this.config.tenant(id)?.retention?.[setting];
      return days !== undefined && days * DAY_MS < keptMs ? [[id, days]] : [];
    });
  }

  private async step(): Promise<number> {
    const walks = [...this.walks.values()];
    const walk = walks.find(({ dueAtMs }) => dueAtMs <= Date.now());
    if (!walk) return Math.min(INTERVAL_MS, ...walks.map(({ dueAtMs }) => dueAtMs - Date.now()));

    // Throws unless the configuration is current: an old copy may hold a period that has since been lengthened.
    await this.config.find(() => undefined);
    if (this.walks.get(nameOf(walk)) !== walk) return 0;

    const { last = walk.after, isAtEnd } = await this.expire(walk).catch((error: unknown) => {
      // To the back, or one that always fails would keep the others waiting for ever.
      if (this.walks.delete(nameOf(walk))) this.walks.set(nameOf(walk), walk);
      throw error;
    });
    if (isAtEnd) walk.dueAtMs = Date.now() + INTERVAL_MS;
    walk.after = isAtEnd && walk.expiry.along ? undefined : last;
    return PAUSE_MS;
  }

  /** Returns how far it got, unless there were no rows to look at. */
  private async expire({ expiry, days, after }: Walk): Promise<{ last?: string; isAtEnd: boolean }> {
    const { table, datedBy, along = datedBy, where = 'true', rowsPerStep = ROWS_PER_STEP } = expiry;
    const { erase = `DELETE FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM expired))` } = expiry;
    const [edge] = await this.database.run(
      ...compose<{ last: string; isAtEnd: boolean }>(
        (bind) => `
          SELECT place::text AS last, count(*) OVER () < ${rowsPerStep} AS "isAtEnd" FROM (
            SELECT ${along} AS place FROM ${table} WHERE ${after === undefined ? 'true' : `${along} > ${bind(after)}`}
              ${expiry.along ? '' : `AND ${datedBy} < now() - make_interval(days => ${bind(Math.min(...days.values()))})`}
            ORDER BY 1 LIMIT ${rowsPerStep}
          ) stretch ORDER BY place DESC LIMIT 1`,
      ),
    );
    if (!edge) return { isAtEnd: true };
    await this.database.run(
      ...compose(
        (bind) => `
          WITH expired AS (
            SELECT t.ctid, t.* FROM ${table} t
            JOIN unnest(${bind([...days.keys()])}::text[], ${bind([...days.values()])}::int[]) AS kept (tenant_id, days) USING (tenant_id)
            WHERE ${after === undefined ? 'true' : `t.${along} > ${bind(after)}`} AND t.${along} <= ${bind(edge.last)}
              AND t.${datedBy} < now() - make_interval(days => kept.days) AND (${where})
            FOR UPDATE OF t SKIP LOCKED
          ) ${erase}`,
      ),
    );
    return edge;
  }
}
