const TICK_MS = 500;
const STALL_MS = 3000;

/** Long enough to read what gathered in the sockets. */
const AFTERMATH_MS = 1000;

/** Knows whether this process was frozen just now, in which case what it reads may be old. */
export class StallWatch {
  private tickedAtMs = performance.now();
  private wokeAtMs = -Infinity;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  hasJustWoken(): boolean {
    // A socket can be read before the timer has its turn.
    this.tick();
    return this.tickedAtMs - this.wokeAtMs < AFTERMATH_MS;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    const nowMs = performance.now();
    if (nowMs - this.tickedAtMs > STALL_MS) this.wokeAtMs = nowMs;
    this.tickedAtMs = nowMs;
  }
}
