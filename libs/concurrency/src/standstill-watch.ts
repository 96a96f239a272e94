const TICK_MS = 50;

/** Notices when this thread does not run: its process is frozen, starved or collecting. It needs stopping. */
export class StandstillWatch {
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();
  private tickedAtMs = performance.now();
  private longestGapMs = 0;

  /** Too long by up to a tick. */
  get longestMs(): number {
    return Math.max(this.longestGapMs, performance.now() - this.tickedAtMs);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    this.longestGapMs = this.longestMs;
    this.tickedAtMs = performance.now();
  }
}
