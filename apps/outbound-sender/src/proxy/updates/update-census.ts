import { Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { type Trouble, updateLogOf } from '#contracts';
import { Database, statement } from '#database';
import { createLog, OutageLog, postTroubles } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { SCHEMA } from '../../schema.js';

const INTERVAL_MS = 5000;

/** Longer than a long poll, so that a bot that is only between two requests is not named. */
const STALLED_SECONDS = 60;

/** A longer log is measured by its positions, which count those that a webhook took out of turn too. */
const COUNTED_MAX = 1000;

interface Stalled {
  key: string;
  tenant_id: string;
  bot_id: string;
  reason: 'polling' | 'webhook';
  count: number;
  seconds: number;
}

/** One lookup for each log. Only those that have stalled are counted. */
const SELECT_STALLED = statement<Stalled>(`
  SELECT key, l.tenant_id, bot_id, CASE WHEN webhook IS NULL THEN 'polling' ELSE 'webhook' END AS reason,
         (SELECT CASE WHEN count(*) < ${COUNTED_MAX} THEN count(*) ELSE last_position - oldest.position + 1 END::int
          FROM (SELECT FROM ${SCHEMA}.updates WHERE log = key LIMIT ${COUNTED_MAX}) first) AS count,
         extract(epoch FROM now() - written_at)::int AS seconds
  FROM ${SCHEMA}.update_logs l,
  LATERAL (SELECT position, written_at FROM ${SCHEMA}.updates WHERE log = key ORDER BY position LIMIT 1) oldest
  WHERE written_at < now() - interval '${STALLED_SECONDS} s'`);

/** Tells the status which bots are not taking their updates. No backlog shows that of a bot that polls. */
@Injectable()
export class UpdateCensus extends Routine {
  protected readonly pump = new Pump(
    () => this.count(),
    new OutageLog(createLog('outbound-sender'), 'counting updates'),
    INTERVAL_MS,
  );

  constructor(
    private readonly database: Database,
    private readonly config: LiveConfig,
  ) {
    super();
  }

  private async count(): Promise<number> {
    const stalled = (await this.database.run(SELECT_STALLED)).filter((log) => this.isInUse(log));
    const troubles = stalled.map(({ key: _key, ...facts }): Trouble => ({
      kind: 'updates_waiting',
      stage: 'sender',
      ...facts,
    }));
    postTroubles(this, troubles, 3 * INTERVAL_MS);
    return INTERVAL_MS;
  }

  private isInUse({ key, tenant_id, bot_id }: Stalled): boolean {
    const bot = this.config.bot(bot_id);
    return (
      bot?.channel === 'telegram' && updateLogOf(bot) === key && !this.config.tenant(tenant_id)?.suspended
    );
  }
}
