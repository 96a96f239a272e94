import { DONE, type Operation, type Rule, type Ruling, type Take, type WindowRule } from './rules.js';

const SWEEP_INTERVAL_MS = 60_000;

/** The script of `RedisBuckets` in this process's memory, for when Redis is away. The same tests hold both. */
export class LocalBuckets {
  private readonly times = new Map<string, number>();
  private readonly windows = new Map<
    string,
    { entries: { ticket: string; atMs: number }[]; expiresAtMs: number }
  >();
  private sweepAtMs = 0;

  constructor(private readonly clockMs: () => number = () => performance.now()) {}

  apply(operations: readonly Operation[]): Ruling[] {
    const nowMs = this.clockMs();
    if (nowMs >= this.sweepAtMs) this.sweep(nowMs);
    return operations.map((operation) => {
      if (operation.op === 'take') return this.take(operation, nowMs);
      if (operation.op === 'pause') this.keepUntil(operation.key, nowMs + operation.delayMs);
      else if (operation.rule.kind === 'window')
        this.enter(operation.rule, operation.ticket, nowMs - operation.agoMs, nowMs);
      else this.keepUntil(operation.rule.key, nowMs - operation.agoMs + operation.rule.intervalMs);
      return DONE;
    });
  }

  private take({ ticket, own, shared, horizonMs }: Take, nowMs: number): Ruling {
    const [ownMs, slotMs] = [this.opensAt(own, nowMs), this.opensAt(shared, nowMs)];
    if (ownMs > slotMs) return { verdict: 'own', waitMs: ownMs - nowMs };
    if (slotMs - nowMs > horizonMs) return { verdict: 'shared', waitMs: slotMs - nowMs };
    for (const rule of [...own, ...shared]) {
      if (rule.kind === 'window') this.enter(rule, ticket, slotMs, nowMs);
      if (rule.kind === 'pace')
        this.keepUntil(rule.key, Math.max(this.stored(rule.key), slotMs) + rule.intervalMs);
    }
    return { verdict: 'granted', waitMs: slotMs - nowMs };
  }

  private opensAt(rules: Rule[], nowMs: number): number {
    const openings = rules.map((rule) => {
      if (rule.kind === 'window')
        return (this.windows.get(rule.key)?.entries.at(-rule.limit)?.atMs ?? -Infinity) + rule.windowMs;
      return this.stored(rule.key) - (rule.kind === 'pace' ? (rule.burst - 1) * rule.intervalMs : 0);
    });
    return Math.max(nowMs, ...openings);
  }

  private enter({ key, windowMs }: WindowRule, ticket: string, atMs: number, nowMs: number): void {
    const entries = this.windows.get(key)?.entries ?? [];
    const booked = entries.findLastIndex((entry) => entry.ticket === ticket);
    const entry = {
      ticket,
      atMs: Math.max(atMs, booked < 0 ? atMs : (entries.splice(booked, 1)[0]?.atMs ?? atMs)),
    };
    entries.splice(entries.findLastIndex((other) => other.atMs <= entry.atMs) + 1, 0, entry);
    while (entries[0] && entries[0].atMs <= nowMs - windowMs) entries.shift();
    this.windows.set(key, { entries, expiresAtMs: (entries.at(-1)?.atMs ?? nowMs) + windowMs });
  }

  private stored(key: string): number {
    return this.times.get(key) ?? -Infinity;
  }

  private keepUntil(key: string, timeMs: number): void {
    this.times.set(key, Math.max(this.stored(key), timeMs));
  }

  private sweep(nowMs: number): void {
    for (const [key, timeMs] of this.times) if (timeMs < nowMs) this.times.delete(key);
    for (const [key, { expiresAtMs }] of this.windows) if (expiresAtMs < nowMs) this.windows.delete(key);
    this.sweepAtMs = nowMs + SWEEP_INTERVAL_MS;
  }
}
