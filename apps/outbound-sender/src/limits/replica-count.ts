import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Pump } from '#concurrency';
import { Database, statement } from '#database';
import { createLog, OutageLog } from '#telemetry';
import { SCHEMA } from '../schema.js';

const HEARTBEAT_INTERVAL_MS = 2000;

const BEAT = statement<{ others: number }>(`
  WITH beat AS (
    INSERT INTO ${SCHEMA}.replicas VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()
  ), forgotten AS (
    DELETE FROM ${SCHEMA}.replicas WHERE id <> $1 AND seen_at < now() - interval '1 day'
  )
  SELECT count(*)::int AS others FROM ${SCHEMA}.replicas WHERE id <> $1 AND seen_at > now() - interval '8 s'`);

const LEAVE = statement(`DELETE FROM ${SCHEMA}.replicas WHERE id = $1`);

/** How many senders are running, and so what share of a limit is this one's. */
@Injectable()
export class ReplicaCount implements OnApplicationBootstrap, OnApplicationShutdown {
  current = 1;
  private readonly id = randomUUID();
  private readonly pump = new Pump(
    () => this.beat(),
    new OutageLog(createLog('outbound-sender'), 'counting replicas'),
  );

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pump.stop();
    // If this fails, the row stops counting in a few seconds anyway.
    await this.database.run(LEAVE, [this.id]).catch(() => undefined);
  }

  private async beat(): Promise<number> {
    const [row] = await this.database.run(BEAT, [this.id]);
    this.current = 1 + (row?.others ?? 0);
    return HEARTBEAT_INTERVAL_MS;
  }
}
