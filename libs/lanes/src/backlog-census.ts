import type { Broker } from '#broker';
import { Pump } from '#concurrency';
import type { BacklogNotice, Stage } from '#contracts';
import { type Database, type Statement, statement, TooSlowError, Vacuum } from '#database';
import { createLog, OutageLog } from '#telemetry';
import { postBacklog } from './backlog-findings.js';
import { reportBacklog } from './backlog-metrics.js';
import { backlogOf, type JobCount } from './backlog.js';
import type { Gates } from './job.js';

const INTERVAL_MIN_MS = 1000;
const INTERVAL_MAX_MS = 60_000;

/** Longer than a count takes to fail again. */
const UNCOUNTED_VALID_MS = 15_000;

/** Counting costs more as the backlog grows, so it is done less often: each 10 s with a million jobs. */
const JOBS_PER_REST_MS = 100;

/**
 * A count reads only an index, except for the pages that have changed since a vacuum. A draining backlog changes
 * them all, and the count would then take seconds. So from this size on, it vacuums first.
 */
const VACUUM_FROM_JOBS = 50_000;
const REST_PER_VACUUM_TIME = 9;

/**
 * In the name of a gate whose work no user waits for. That is left out of its tenant's backlog: to refuse users'
 * messages would not shorten it. It is bounded by how long its retries may take.
 */
export const BACKGROUND = 'background:';
const BACKGROUND_MARK = `:${BACKGROUND}`;

/** Counts each tenant's jobs, and tells ingest whose backlog is full so that the platforms hold the rest. */
export class BacklogCensus {
  private readonly pump: Pump;
  private readonly countJobs: Statement<JobCount>;
  private readonly countAwaited: Statement<{ tenant_id: string; jobs: number }>;
  private readonly vacuum: Vacuum;
  private full = new Set<string>();
  private mayBeLarge = false;

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    schema: string,
    private readonly stage: Stage,
    private readonly jobsMax: number,
    private readonly gates: Gates,
  ) {
    this.pump = new Pump(
      () => this.count(),
      new OutageLog(createLog(stage), 'counting the backlog'),
      INTERVAL_MIN_MS,
    );
    this.vacuum = new Vacuum(database, `${schema}.jobs`);
    this.countJobs = statement(`SELECT * FROM ${schema}.count_jobs()`);
    // Background lanes are few, so the jobs in the others are counted from an index alone.
    this.countAwaited = statement(`
      SELECT tenant AS tenant_id, ((SELECT count(*) FROM ${schema}.jobs WHERE tenant_id = tenant) + (
        SELECT sum(CASE WHEN strpos(gate, '${BACKGROUND_MARK}') = 0 THEN 1 ELSE -(SELECT count(*) FROM ${schema}.jobs WHERE lane = key) END)
        FROM ${schema}.lanes WHERE tenant_id = tenant
      ))::int AS jobs FROM unnest($1::text[]) tenant`);
  }

  isFull(tenantId: string): boolean {
    return this.full.has(tenantId);
  }

  start(): void {
    this.pump.start();
  }

  stop(): Promise<void> {
    return this.pump.stop();
  }

  private async count(): Promise<number> {
    const { stage, full: wasFull } = this;
    const vacuumMs = this.mayBeLarge ? await this.vacuum.run() : 0;
    const { rows, full } = await this.survey().catch((error: unknown) => {
      this.mayBeLarge ||= error instanceof TooSlowError;
      // A backlog may be too large to count, so one that was full stays full until a count says otherwise.
      if (wasFull.size > 0) this.announce(UNCOUNTED_VALID_MS);
      throw error;
    });
    const total = rows.reduce((sum, { jobs }) => sum + jobs, 0);
    this.mayBeLarge = total >= VACUUM_FROM_JOBS;
    const restMs = Math.min(
      Math.max(total / JOBS_PER_REST_MS, vacuumMs * REST_PER_VACUUM_TIME, INTERVAL_MIN_MS),
      INTERVAL_MAX_MS,
    );

    const backlog = backlogOf(rows, this.gates);
    reportBacklog(this, stage, backlog, UNCOUNTED_VALID_MS + restMs);
    postBacklog(this, stage, backlog, full, UNCOUNTED_VALID_MS + restMs);

    this.full = new Set(full);
    for (const tenant_id of this.full) {
      if (!wasFull.has(tenant_id))
        createLog(stage).warn("a tenant's backlog is full; its new work is refused", { tenant_id });
    }
    if (this.full.size > 0 || wasFull.size > 0)
      this.announce(3 * restMs + (this.mayBeLarge ? UNCOUNTED_VALID_MS : 0));
    return restMs;
  }

  private async survey(): Promise<{ rows: JobCount[]; full: string[] }> {
    const rows = await this.database.run(this.countJobs);
    const byTenant = new Map<string, number>();
    for (const { tenant_id, jobs } of rows) byTenant.set(tenant_id, (byTenant.get(tenant_id) ?? 0) + jobs);
    const over = [...byTenant].filter(([, jobs]) => jobs >= this.jobsMax).map(([tenantId]) => tenantId);
    const withBackground = new Set(
      rows.flatMap((row) => (row.gate?.includes(BACKGROUND_MARK) ? [row.tenant_id] : [])),
    );
    const unsure = over.filter((tenantId) => withBackground.has(tenantId));
    // Counted anew rather than subtracted, since background work may have ended between the two queries.
    const recounted = unsure.length > 0 ? await this.database.run(this.countAwaited, [unsure]) : [];
    const spared = recounted.filter(({ jobs }) => jobs < this.jobsMax).map(({ tenant_id }) => tenant_id);
    return { rows, full: over.filter((tenantId) => !spared.includes(tenantId)) };
  }

  private announce(valid_ms: number): void {
    const notice: BacklogNotice = { version: 1, stage: this.stage, full: [...this.full], valid_ms };
    this.broker.announce('relevo.backlog', notice);
  }
}
