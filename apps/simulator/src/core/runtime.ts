import { WebhookClient } from '../http/webhook-client.js';

/** What all the bots of one simulator share: time, chance, connections and the order to stop. */
export class Runtime {
  /** The server's URL, once it listens. */
  origin = '';
  readonly webhooks = new WebhookClient();
  readonly now: () => number;
  readonly recordMax: number;
  readonly #wakers = new Set<() => void>();
  readonly #stopListeners: (() => void)[] = [];
  readonly #clockOffsetMs: number;
  #randomState: number;
  #stopped = false;

  constructor(options: { now: () => number; recordMax: number; seed: number }) {
    this.now = options.now;
    this.#clockOffsetMs = Date.now() - options.now();
    this.recordMax = options.recordMax;
    this.#randomState = options.seed >>> 0;
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  /** The date, moving with `now`. */
  unixMs(): number {
    return this.#clockOffsetMs + this.now();
  }

  /** In [0, 1). A linear congruential step is enough for jitter, and a seed replays it. */
  random(): number {
    this.#randomState = (Math.imul(this.#randomState, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#randomState / 2 ** 32;
  }

  /** Ends early when the simulator stops, so that no retry outlives it. */
  pause(delayMs: number): Promise<void> {
    if (this.#stopped) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#wakers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, delayMs);
      this.#wakers.add(wake);
    });
  }

  onStop(listener: () => void): void {
    this.#stopListeners.push(listener);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    for (const listener of this.#stopListeners.splice(0)) listener();
    for (const wake of this.#wakers) wake();
    await this.webhooks.close();
  }
}
