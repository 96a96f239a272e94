import { Inject, Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { auditEntryOf, HOUR_MS, type QuotaStanding, shareUsed, shipAuditEntry } from '#contracts';
import { Database, type Statement, statement } from '#database';
import { insertIntoOutbox, Outbox, outboxColumns } from '#outbox';
import { createLog, Gauge, type Log, OutageLog, postTroubles } from '#telemetry';
import { SIDE, type Side } from './side.js';
import { UsageLedger, WARNING_PERCENT } from './usage-ledger.js';

/** Reading costs more with more quotas, so it is done less often: each 11 s with a thousand. */
const REST_MIN_MS = 1000;
const REST_PER_QUOTA_MS = 10;
const READING_VALID_MS = 15_000;
const EXPIRY_INTERVAL_MS = HOUR_MS;

const shareInUse = new Gauge(
  'relevo_quota_used_ratio',
  "The share of a tenant's quota that is used",
  ['tenant_id', 'direction', 'period'],
  Math.max,
);

/** Warns of quotas that are nearly or wholly used: once for each period and limit, whichever replica sees it first. */
@Injectable()
export class QuotaWatch extends Routine {
  private readonly log: Log;
  protected readonly pump: Pump;
  private readonly recordWarning: Statement<object>;
  /** Those known to be recorded, so that they cost no statement. */
  private given = new Set<string>();
  private expireAtMs = 0;

  constructor(
    @Inject(SIDE) { stage, schema }: Side,
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly ledger: UsageLedger,
  ) {
    super();
    this.log = createLog(stage);
    this.pump = new Pump(() => this.watch(), new OutageLog(this.log, 'watching quotas'), REST_MIN_MS);
    this.recordWarning = statement(`
      WITH first AS (
        INSERT INTO ${schema}.quota_warnings (tenant_id, direction, period, resets_at, quota, percent)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT DO NOTHING RETURNING true
      ), shipped AS (${insertIntoOutbox(schema, 7, 'EXISTS (SELECT FROM first)')})
      SELECT * FROM first`);
  }

  private async watch(): Promise<number> {
    // A quota of 0 is a decision, and no news.
    const standings = (await this.ledger.standings()).filter(({ limit }) => limit > 0);
    const restMs = REST_MIN_MS + standings.length * REST_PER_QUOTA_MS;
    shareInUse.report(
      this,
      standings.map((standing) => {
        const { tenant_id, direction, period } = standing;
        return [{ tenant_id, direction, period }, shareUsed(standing)];
      }),
      restMs + READING_VALID_MS,
    );
    postTroubles(
      this,
      standings
        .filter(({ status }) => status !== 'ok')
        .map((quota) => ({ kind: `quota_${quota.status}`, tenant_id: quota.tenant_id, quota })),
      restMs + READING_VALID_MS,
    );

    const given = new Set<string>();
    for (const standing of standings) {
      const { tenant_id, direction, period, resets_at, limit, used } = standing;
      for (const percent of [WARNING_PERCENT, 100].filter((mark) => used * 100 >= limit * mark)) {
        const key = [tenant_id, direction, period, resets_at, limit, percent];
        if (!this.given.has(key.join())) await this.warn(standing, percent, key);
        given.add(key.join());
      }
    }
    this.given = given;

    if (performance.now() >= this.expireAtMs) {
      this.expireAtMs = performance.now() + EXPIRY_INTERVAL_MS;
      await this.ledger.expire();
    }
    return restMs;
  }

  private async warn(standing: QuotaStanding, percent: number, key: unknown[]): Promise<void> {
    const { tenant_id, direction, period, limit, used, resets_at } = standing;
    const details = { direction, period, limit, used, resets_at };
    const action = percent === 100 ? 'quota.exhausted' : 'quota.warning';
    const entry = auditEntryOf(
      { kind: 'relevo' },
      { tenant_id, action, target: `${direction}.per_${period}`, details },
    );
    const shipment = outboxColumns([this.outbox.rowOf(shipAuditEntry(entry))]);
    const [isFirst] = await this.database.run(this.recordWarning, [...key, ...shipment]);
    if (!isFirst) return;
    this.outbox.wake();
    this.log.warn(`a tenant has used ${percent}% of a quota`, { tenant_id, ...details });
  }
}
