const RETRY_DELAY_MS = 250;

export interface PumpObserver {
  failed(error: unknown): void;
  succeeded(): void;
}

/**
 * Runs a step over and over, never two at once. The step returns how long to rest; `wake` cuts the rest
 * short. A wake during a step is remembered, so work that arrives just as the step finds none is not missed.
 */
export class Pump {
  private running: Promise<void> | undefined;
  private stopped = false;
  private woken = false;
  private endRest: (() => void) | undefined;
  private failing = false;
  private alarm: NodeJS.Timeout | undefined;

  constructor(
    private readonly step: () => Promise<number>,
    private readonly observer?: PumpObserver,
    private readonly retryDelayMs: number | (() => number) = RETRY_DELAY_MS,
  ) {}

  start(): void {
    this.running ??= this.run();
  }

  wake(): void {
    this.woken = true;
    // A failing step keeps its retry delay, or every caller would hammer what is down.
    if (!this.failing) this.endRest?.();
  }

  /** For work that can wait, so that one step serves many callers. Any step that starts sooner will do. */
  wakeWithin(ms: number): void {
    this.alarm ??= setTimeout(() => this.wake(), ms).unref();
  }

  /** Resolves once the step in progress has ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.endRest?.();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.woken = false;
      clearTimeout(this.alarm);
      this.alarm = undefined;
      const restMs = await this.attempt();
      if (restMs > 0 && !this.stopped && (this.failing || !this.woken)) await this.rest(restMs);
      await new Promise(setImmediate);
    }
  }

  private async attempt(): Promise<number> {
    try {
      const restMs = await this.step();
      this.failing = false;
      this.observer?.succeeded();
      return restMs;
    } catch (error) {
      this.failing = true;
      this.observer?.failed(error);
      return typeof this.retryDelayMs === 'number' ? this.retryDelayMs : this.retryDelayMs();
    }
  }

  private rest(restMs: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.endRest = undefined;
        resolve();
      };
      const timer = setTimeout(end, Math.ceil(restMs));
      this.endRest = end;
    });
  }
}
