import { resolveLimits, type LimitOptions } from '../core/limit-options.js';
import { RecentMap } from '../core/recent-map.js';
import { SlidingWindows } from '../core/sliding-windows.js';
import type { ApiAnswer } from '../http/exchange.js';
import { pairLimitHit, throughputExceeded } from './answers.js';

const DEFAULT_LIMITS = { perSecond: 80, highPerSecond: 1000, perUserPerMinute: 10, userBurst: 45 };

export type WhatsAppLimits = typeof DEFAULT_LIMITS;

export class WhatsAppLimiter {
  readonly #numbers: SlidingWindows;
  readonly #upgradedNumbers: SlidingWindows;
  readonly #pairIntervalMs: number;
  readonly #pairBurst: number;
  /** For each number and user, when the messages sent so far will have been paid for. */
  readonly #pairsPaidAtMs = new RecentMap<number>();

  constructor(options: LimitOptions<WhatsAppLimits> | undefined) {
    const limits = resolveLimits(DEFAULT_LIMITS, options);
    this.#numbers = new SlidingWindows(limits.perSecond, 1000);
    this.#upgradedNumbers = new SlidingWindows(limits.highPerSecond, 1000);
    this.#pairIntervalMs = limits.userBurst === Infinity ? 0 : 60_000 / limits.perUserPerMinute;
    this.#pairBurst = limits.userBurst;
  }

  /** Messages from users are never refused, but they use up the number's throughput. */
  countInbound(number: string, level: string, nowMs: number): void {
    this.#windowsAt(level).count(number, nowMs);
  }

  /** Returns the refusal, or counts the send. Without a `user`, only the number is charged. */
  takeSend(number: string, level: string, user: string | undefined, nowMs: number): ApiAnswer | undefined {
    if (this.#windowsAt(level).waitMs(number, nowMs) > 0) return throughputExceeded();
    if (user !== undefined && this.#pairIntervalMs > 0) {
      const pair = `${number} ${user}`;
      const debtMs = Math.max(0, (this.#pairsPaidAtMs.get(pair) ?? nowMs) - nowMs);
      // Rounded, or the error of a float sum could cost a burst its last message.
      if (Math.round(debtMs) > Math.round((this.#pairBurst - 1) * this.#pairIntervalMs))
        return pairLimitHit();
      this.#pairsPaidAtMs.set(pair, nowMs + debtMs + this.#pairIntervalMs);
    }
    this.#windowsAt(level).count(number, nowMs);
    return undefined;
  }

  #windowsAt(level: string): SlidingWindows {
    return level === 'HIGH' ? this.#upgradedNumbers : this.#numbers;
  }
}
