import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Pump } from '#concurrency';
import { type Cause, MINUTE_MS } from '#contracts';
import { createLog, Gauge, postTroubles } from '#telemetry';
import { ChoresRepository, type Claim } from './chores.repository.js';

const LINES_PER_MINUTE_MAX = 20;
const CENSUS_INTERVAL_MS = 15_000;
const CENSUS_DELAY_MS = 250;

const log = createLog('tenant-config');
const troubles = new Gauge(
  'relevo_upkeep_troubles',
  'Webhooks, commands, templates and numbers that are in trouble at their platform',
  ['tenant_id', 'chore', 'reason'],
);
const running = new Gauge('relevo_upkeep_running', '1 while this replica of tenant-config reaches Postgres', [
  'stage',
]);

/** Logs when a chore's trouble begins and ends, and counts those that last. */
@Injectable()
export class TroubleReport implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly census = new Pump(() => this.count(), undefined, CENSUS_INTERVAL_MS);
  /** By kind, so that one platform's outage hides no news of another. */
  private readonly minutes = new Map<string, { endsAtMs: number; lines: number }>();

  constructor(private readonly repository: ChoresRepository) {}

  onApplicationBootstrap(): void {
    this.census.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.census.stop();
  }

  note({ kind, botId, subject, tenantId, reason }: Claim, trouble: Cause | undefined): void {
    if ((trouble?.reason ?? null) === reason) return;
    this.census.wakeWithin(CENSUS_DELAY_MS);
    const line = this.countLine(kind);
    if (line === LINES_PER_MINUTE_MAX + 1)
      log.warn('more bots are affected than are logged; see relevo_upkeep_troubles', { chore: kind });
    if (line > LINES_PER_MINUTE_MAX) return;

    const fields = { tenant_id: tenantId, bot_id: botId, chore: kind, subject: subject || undefined };
    if (trouble) log.warn('a bot needs attention at its platform', { ...fields, ...trouble });
    else log.info('a bot is in order again at its platform', fields);
  }

  private countLine(kind: string): number {
    const known = this.minutes.get(kind);
    const nowMs = performance.now();
    const minute = known && known.endsAtMs > nowMs ? known : { endsAtMs: nowMs + MINUTE_MS, lines: 0 };
    this.minutes.set(kind, minute);
    return (minute.lines += 1);
  }

  private async count(): Promise<number> {
    const rows = await this.repository.countTroubles();
    running.report(this, [[{ stage: 'tenant-config' }, 1]], 3 * CENSUS_INTERVAL_MS);
    troubles.report(
      this,
      rows.map(({ tenant_id, chore, reason, count }) => [{ tenant_id, chore, reason }, count]),
      3 * CENSUS_INTERVAL_MS,
    );
    postTroubles(
      this,
      rows.map((row) => ({ kind: 'upkeep_failing', ...row })),
      3 * CENSUS_INTERVAL_MS,
    );
    return CENSUS_INTERVAL_MS;
  }
}
