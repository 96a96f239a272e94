import { patienceMs } from '#concurrency';

/** Jobs that began together end a moment apart. The last of them takes the others with it. */
const STRAGGLERS_MS = 15;
const SATURATED_STRAGGLERS_MS = 60;

/** A job that waited this long came out of a backlog, where rate matters and a few milliseconds do not. */
const BACKLOG_AGE_MS = 1000;
const PATIENCE_OF_RUN_TIME = 0.2;
const PATIENCE_MAX_MS = 50;

/** With fewer running at its gate, a job would mostly wait for nothing, and slow its own conversation. */
const COMPANY_MIN = 8;

interface Ended {
  /** How long it had waited when it began. */
  ageMs: number;
  ranMs: number;
  /** How many jobs are running at its gate. */
  company: number;
}

/**
 * Slow jobs end one by one, and a commit for each, with all that follows from it, would take the CPU from tenants
 * that have no backlog. So they wait a little for each other.
 */
function backlogPatienceMs({ ageMs, ranMs, company }: Ended): number {
  if (ageMs < BACKLOG_AGE_MS || company < COMPANY_MIN) return 0;
  return Math.min(ranMs * PATIENCE_OF_RUN_TIME, PATIENCE_MAX_MS);
}

/** The jobs that began in one tick. */
class Wave {
  running = 0;

  /** Returns how long the job's commit may wait for others'. */
  leave(job: Ended): number {
    this.running -= 1;
    return Math.max(
      this.running > 0 ? patienceMs(STRAGGLERS_MS, SATURATED_STRAGGLERS_MS) : 0,
      backlogPatienceMs(job),
    );
  }
}

/** Decides which jobs are worth committing together. */
export class Waves {
  private forming: Wave | undefined;

  join(): Pick<Wave, 'leave'> {
    if (!this.forming) queueMicrotask(() => (this.forming = undefined));
    this.forming ??= new Wave();
    this.forming.running += 1;
    return this.forming;
  }
}
