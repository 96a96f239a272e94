import { RecentMap } from './recent-map.js';
import type { Id } from './types.js';

const RULES_MAX = 1000;
const FAULT_KINDS = ['throttle', 'server_error', 'refusal', 'drop', 'answer_lost', 'hang'];

export type Fault =
  /** Also refuses the chat, or with `global` the whole bot, until the wait is over. */
  | { kind: 'throttle'; retryAfterSeconds: number; global?: boolean }
  | { kind: 'server_error'; status?: number }
  | { kind: 'refusal'; status: number; body: unknown }
  /** Resets the connection; the message does not arrive. */
  | { kind: 'drop' }
  /** The message arrives, and then the connection is reset. */
  | { kind: 'answer_lost' }
  /** Never answers. With `recorded`, the message arrives all the same. */
  | { kind: 'hang'; recorded?: boolean };

export interface FaultRule {
  fault: Fault;
  /** How many sends it strikes: 1 unless given, `Infinity` until cleared. */
  times?: number;
  chat?: Id;
  when?: (text: string) => boolean;
  /** The probability, from 0 to 1, that it strikes a matching send. */
  chance?: number;
}

export class Faults {
  readonly #random: () => number;
  #rules: (FaultRule & { times: number })[] = [];
  #botHeldUntilMs = -Infinity;
  #chatsHeldUntilMs = new RecentMap<number>();

  constructor(random: () => number) {
    this.#random = random;
  }

  add(rule: FaultRule): void {
    if (!FAULT_KINDS.includes(rule.fault.kind)) {
      throw new RangeError(`A fault's kind is one of ${FAULT_KINDS.join(', ')}`);
    }
    if (this.#rules.length >= RULES_MAX) throw new RangeError(`A bot takes at most ${RULES_MAX} faults`);
    const times = rule.times ?? 1;
    if (times > 0) this.#rules.push({ ...rule, times });
  }

  clear(): void {
    this.#rules = [];
    this.#botHeldUntilMs = -Infinity;
    this.#chatsHeldUntilMs = new RecentMap();
  }

  /** The fault that strikes this send, if any: a throttle still running, or else the oldest matching rule. */
  take(chat: string, text: string, nowMs: number): Fault | undefined {
    const global = this.#botHeldUntilMs > nowMs;
    const heldUntilMs = global ? this.#botHeldUntilMs : (this.#chatsHeldUntilMs.get(chat) ?? nowMs);
    if (heldUntilMs > nowMs)
      return { kind: 'throttle', retryAfterSeconds: (heldUntilMs - nowMs) / 1000, global };

    const rule = this.#rules.find(
      (candidate) =>
        (candidate.chat === undefined || candidate.chat === chat) &&
        (candidate.when?.(text) ?? true) &&
        (candidate.chance === undefined || this.#random() < candidate.chance),
    );
    if (!rule) return undefined;
    if (--rule.times <= 0) this.#rules.splice(this.#rules.indexOf(rule), 1);

    const { fault } = rule;
    if (fault.kind === 'throttle') {
      const untilMs = nowMs + fault.retryAfterSeconds * 1000;
      if (fault.global) this.#botHeldUntilMs = untilMs;
      else this.#chatsHeldUntilMs.set(chat, untilMs);
    }
    return fault;
  }
}
