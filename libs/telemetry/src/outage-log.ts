import { messageOf } from '#concurrency';
import type { Log } from './log.js';

const REMINDER_INTERVAL_MS = 30_000;

/** Logs when something that is retried starts to fail and when it recovers, not every try between. */
export class OutageLog {
  private loggedAtMs: number | undefined;

  constructor(
    private readonly log: Log,
    private readonly activity: string,
  ) {}

  get failing(): boolean {
    return this.loggedAtMs !== undefined;
  }

  failed(error: unknown): void {
    const nowMs = performance.now();
    if (this.loggedAtMs !== undefined && nowMs - this.loggedAtMs < REMINDER_INTERVAL_MS) return;
    this.loggedAtMs = nowMs;
    this.log.warn(`${this.activity} is failing and will be retried`, { error: messageOf(error) });
  }

  succeeded(): void {
    if (this.failing) this.log.info(`${this.activity} has recovered`);
    this.loggedAtMs = undefined;
  }
}
