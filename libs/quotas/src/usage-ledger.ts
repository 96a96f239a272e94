import { Inject, Injectable } from '@nestjs/common';
import {
  endOfPeriodMs,
  QUOTA_PERIODS,
  type QuotaPeriod,
  type QuotaStanding,
  type UsageAnswer,
  type UsageQuestion,
} from '#contracts';
import { Database, type Statement, statement } from '#database';
import { SIDE, type Side } from './side.js';
import { TenantTerms } from './tenant-terms.js';

export const WARNING_PERCENT = 80;

/** Two years back, and the month that is being billed. */
const KEEP_MONTHS = 25;

/** In one pass. More than a day's rows. */
const EXPIRED_PER_TENANT_MAX = 50;

type Used = Record<QuotaPeriod, number> & { tenant_id: string; now: Date };

function statusOf(used: number, limit: number): string {
  if (used >= limit) return 'exhausted';
  return used * 100 >= limit * WARNING_PERCENT ? 'warning' : 'ok';
}

export function standingOf(
  { tenant_id, direction, limit, used }: Pick<QuotaStanding, 'tenant_id' | 'direction' | 'limit' | 'used'>,
  period: QuotaPeriod,
  now: Date,
): QuotaStanding {
  return {
    tenant_id,
    direction,
    period,
    limit,
    used,
    remaining: Math.max(0, limit - used),
    status: statusOf(used, limit),
    resets_at: new Date(endOfPeriodMs(period, now.getTime())).toISOString(),
  };
}

/** Of one tenant's quotas, or of all. */
type Standings = (tenantId: string | undefined) => Promise<QuotaStanding[]>;

/** Reads the usage that the lanes count as they store jobs. */
@Injectable()
export class UsageLedger {
  private readonly selectRows: Statement<UsageAnswer['rows'][number]>;
  private readonly selectUsed: Statement<Used>;
  private readonly deleteOld: Statement;
  private readonly sources: Standings[] = [(tenantId) => this.standingsOfJobs(tenantId)];

  constructor(
    @Inject(SIDE) private readonly side: Side,
    private readonly database: Database,
    private readonly terms: TenantTerms,
  ) {
    const { schema } = side;
    this.selectRows = statement(`
      SELECT tenant_id, to_char(day, 'YYYY-MM-DD') AS day, channel, sum(admitted)::float8 AS admitted, sum(refused)::float8 AS refused
      FROM ${schema}.usage u
      WHERE ($1::text IS NULL OR tenant_id = $1) AND ($2::text IS NULL OR channel = $2) AND day BETWEEN $3 AND $4
        AND (tenant_id, day, channel) > ($5, $6, $7)
      GROUP BY tenant_id, u.day, channel ORDER BY tenant_id, u.day, channel LIMIT $8`);
    this.selectUsed = statement(`
      SELECT id AS tenant_id, now(), used.* FROM unnest($1::text[]) id, LATERAL (
        SELECT coalesce(sum(admitted) FILTER (WHERE day = (now() AT TIME ZONE 'UTC')::date), 0)::float8 AS day,
               coalesce(sum(admitted), 0)::float8 AS month
        FROM ${schema}.usage WHERE tenant_id = id AND day >= date_trunc('month', now() AT TIME ZONE 'UTC')::date
      ) used`);
    const cutoff = `now() - interval '${KEEP_MONTHS} months'`;
    // Tenant by tenant, along the primary key: no index begins with the day.
    this.deleteOld = statement(`
      WITH RECURSIVE tenants (id) AS (
        SELECT min(tenant_id) FROM ${schema}.usage
        UNION ALL SELECT (SELECT min(tenant_id) FROM ${schema}.usage WHERE tenant_id > id) FROM tenants WHERE id IS NOT NULL
      ), usage AS (
        DELETE FROM ${schema}.usage WHERE ctid = ANY (ARRAY(
          SELECT old.ctid FROM tenants, LATERAL (
            SELECT ctid FROM ${schema}.usage WHERE tenant_id = id AND day < (SELECT (${cutoff})::date)
            ORDER BY day LIMIT ${EXPIRED_PER_TENANT_MAX}
          ) old
        ))
      ),
      suspensions AS (DELETE FROM ${schema}.suspensions WHERE seen_at < ${cutoff}),
      paces AS (DELETE FROM ${schema}.paces WHERE next_at < ${cutoff})
      DELETE FROM ${schema}.quota_warnings WHERE resets_at < now() - interval '1 day'`);
  }

  async answer({ tenant_id, channel, from, to, after, take }: UsageQuestion): Promise<UsageAnswer> {
    await this.terms.known();
    const start = [after?.tenant_id ?? '', after?.day ?? from, after?.channel ?? ''];
    const [rows, quotas] = await Promise.all([
      this.database
        .for({ tenantId: tenant_id })
        .run(this.selectRows, [tenant_id, channel, from, to, ...start, take]),
      after ? [] : this.standings(tenant_id),
    ]);
    return { rows, quotas };
  }

  /** Adds quotas on something other than jobs, to be shown and warned of with these. */
  include(source: Standings): void {
    this.sources.push(source);
  }

  /** Of one tenant's quotas, or of all. */
  async standings(tenantId?: string): Promise<QuotaStanding[]> {
    return (await Promise.all(this.sources.map((source) => source(tenantId)))).flat();
  }

  async expire(): Promise<void> {
    await this.database.run(this.deleteOld);
  }

  private async standingsOfJobs(tenantId: string | undefined): Promise<QuotaStanding[]> {
    const tenantIds = [...this.terms.all].flatMap(([id, { per_day, per_month }]) =>
      (per_day ?? per_month) !== undefined && (tenantId ?? id) === id ? [id] : [],
    );
    if (tenantIds.length === 0) return [];
    const rows = await this.database.for({ tenantId }).run(this.selectUsed, [tenantIds]);
    const { direction } = this.side;
    return rows.flatMap(({ tenant_id, now, ...usedIn }) =>
      QUOTA_PERIODS.flatMap((period) => {
        const limit = this.terms.of(tenant_id)?.[`per_${period}`];
        return limit === undefined
          ? []
          : standingOf({ tenant_id, direction, limit, used: usedIn[period] }, period, now);
      }),
    );
  }
}
