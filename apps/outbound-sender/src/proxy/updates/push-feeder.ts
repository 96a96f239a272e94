import { Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { deriveId, type Parcel } from '#contracts';
import { Database, statement } from '#database';
import { jobOf, Lanes, type NewJob } from '#lanes';
import { createLog, OutageLog } from '#telemetry';
import { SCHEMA } from '../../schema.js';
import { type Push, pushGateOf } from './push.js';

/** Writers wake the feeder; this only finds what a dead replica left. */
const SWEEP_INTERVAL_MS = 2000;
const LOGS_PER_STEP = 16;
const UPDATES_PER_STEP = 200;

interface Unfed {
  tenant: string;
  bot: string;
  current_epoch: number;
  connections_max: number;
  up_to: string;
  batch: { position: number; lane: string; traceparent: string | null }[];
}

const SELECT_LOGS = statement<{ key: string }>(`
  SELECT key FROM ${SCHEMA}.update_logs WHERE webhook IS NOT NULL AND fed_position < last_position
  ORDER BY random() LIMIT ${LOGS_PER_STEP}`);
const SELECT_UNFED = statement<Unfed>(`SELECT * FROM ${SCHEMA}.unfed_updates($1, ${UPDATES_PER_STEP})`);
const ADVANCE = statement(
  `UPDATE ${SCHEMA}.update_logs SET fed_position = $3 WHERE key = $1 AND epoch = $2 AND fed_position < $3`,
);

function jobsOf(log: string, unfed: Unfed): NewJob[] {
  const { tenant: tenant_id, bot: bot_id, current_epoch: epoch, connections_max, batch } = unfed;
  const line = { gate: pushGateOf(bot_id, connections_max), tenantId: tenant_id, bulk: false, unpaced: true };
  return batch.map(({ position, lane, traceparent }) => {
    const parcel: Parcel<Push> = {
      version: 1,
      id: deriveId('push', log, epoch, position, traceparent ?? undefined),
      replay: 0,
      lane,
      tenant_id,
      traceparent: traceparent ?? undefined,
      body: { version: 1, tenant_id, bot_id, log, position, epoch },
    };
    // The history of a trace lists the sender's jobs as its replies.
    return { ...jobOf(parcel, JSON.stringify(parcel), line), traceId: undefined };
  });
}

/**
 * Gives each update of a bot with a webhook a job in its chat's lane. Every batch is the first of those that may lack
 * one, and the lanes drop repeats, so order holds however many replicas feed a log at once.
 */
@Injectable()
export class PushFeeder extends Routine {
  protected readonly pump = new Pump(
    () => this.step(),
    new OutageLog(createLog('outbound-sender'), "feeding drop-in bots' webhooks"),
  );

  constructor(
    private readonly database: Database,
    private readonly lanes: Lanes,
  ) {
    super();
  }

  wake(): void {
    this.pump.wake();
  }

  private async step(): Promise<number> {
    const logs = await this.database.run(SELECT_LOGS);
    await Promise.all(logs.map(({ key }) => this.feed(key)));
    return logs.length > 0 ? 0 : SWEEP_INTERVAL_MS;
  }

  private async feed(log: string): Promise<void> {
    const [unfed] = await this.database.run(SELECT_UNFED, [log]);
    if (!unfed) return;
    if (unfed.batch.length > 0) await this.lanes.intake.enqueue(jobsOf(log, unfed));
    await this.database.run(ADVANCE, [log, unfed.current_epoch, unfed.up_to]);
  }
}
