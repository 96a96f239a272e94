import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { SendLimits, SendOutcome } from '#channels';
import type { Admission } from '#lanes';
import { type Operation, RateLimiter } from '#rate-limit';
import { OptionalRedis } from '#redis';
import { ReplicaCount } from './replica-count.js';
import { rulesOf, type SendRules } from './send-rules.js';
import { UsualLatency } from './usual-latency.js';

/** All replicas together hold about this much of a bot's sending time in hand, so that no slot goes unused. */
const LOOKAHEAD_MS = 200;
const WAITING_MIN = 2;

/** Slots are booked no further ahead, so that a send's lateness is known before the slots it affects are given out. */
const HORIZON_MS = 300;

/** A job that wakes this long after its slot books another: those behind it would leave at the same moment. */
const MISSED_MS = 250;

/** Less lateness than this is within the headroom of the rules. */
const LATE_MS = 3;

/** A send that left later than this shows a busy process, whose timings say little about the platform. */
const PUNCTUAL_MS = 10;

/** This many chats throttled within a second show that the whole bot is. */
const THROTTLED_CHATS_TO_PAUSE_BOT = 3;

/** What this replica knows of one bot-wide limit. */
interface Gate {
  perSecond: number;
  /** Claimed jobs that have not reached their slot. */
  waiting: number;
  /** No claims before this. */
  closedUntilMs: number;
  /** No sends before this, even in a slot already booked. */
  pausedUntilMs: number;
  usualLatency: UsualLatency;
  throttled: { routeKey: string; atMs: number; delayMs: number }[];
}

export interface Slot {
  gate: Gate;
  rules: SendRules;
  ticket: string;
  /** No later than the time that was booked. */
  atMs: number;
}

function defined<Item>(items: (Item | undefined)[]): Item[] {
  return items.filter((item) => item !== undefined);
}

/** Keeps sends within the platforms' limits, and lets lanes be claimed only as fast as they can be sent. */
@Injectable()
export class Pacer {
  /** Called when a gate has gained room. */
  onRoom: () => void = () => undefined;
  private readonly limiter: RateLimiter;
  private readonly gates = new Map<string, Gate>();

  constructor(
    redis: OptionalRedis,
    private readonly replicas: ReplicaCount,
  ) {
    this.limiter = new RateLimiter(redis, () => replicas.current);
  }

  admit(gateName: string): Admission {
    const { perSecond, waiting, closedUntilMs } = this.gateAt(gateName);
    const reopensInMs = closedUntilMs - performance.now();
    if (reopensInMs > 0) return { room: 0, reopensInMs };
    return {
      room:
        Math.max(WAITING_MIN, Math.ceil((perSecond * LOOKAHEAD_MS) / 1000 / this.replicas.current)) - waiting,
    };
  }

  /** Resolves at the moment to send, or at once with how long the lane should wait instead. */
  async awaitSlot(gateName: string, botId: string, limits: SendLimits): Promise<Slot | { waitMs: number }> {
    const gate = this.gateAt(gateName);
    const rules = rulesOf(botId, limits);
    const ticket = randomUUID();
    const askedAtMs = performance.now();
    gate.perSecond = limits.bot.perSecond ?? Infinity;
    gate.waiting += 1;
    try {
      const own = defined([rules.routePause, rules.chatPace, rules.groupWindow]);
      const shared = defined([rules.botPause, rules.botPace, rules.botWindow]);
      const { verdict, waitMs } = await this.limiter.apply({
        op: 'take',
        ticket,
        own,
        shared,
        horizonMs: HORIZON_MS,
      });
      if (verdict === 'own') return { waitMs };
      if (verdict === 'shared') {
        this.close(gate, waitMs - HORIZON_MS / 2);
        return { waitMs: 0 };
      }
      const atMs = askedAtMs + waitMs;
      if (waitMs >= 1) await sleep(waitMs);
      // While this one waited, a 429 may have come or the process may have stalled.
      const nowMs = performance.now();
      const isMissed = waitMs >= 1 && nowMs > atMs + MISSED_MS;
      return isMissed || nowMs < gate.pausedUntilMs ? { waitMs: 0 } : { gate, rules, ticket, atMs };
    } finally {
      gate.waiting -= 1;
      this.onRoom();
    }
  }

  /** Books what the answer taught, and returns how long the chat's lane should rest. */
  async noteAnswer(slot: Slot, outcome: SendOutcome, latencyMs: number): Promise<number> {
    const { chatPace, routePause } = slot.rules;
    const operations = this.correctionsOf(slot, latencyMs);
    let restMs = chatPace?.burst === 1 ? chatPace.intervalMs : 0;

    const pauseMs =
      outcome.kind === 'throttled' ? outcome.delayMs : outcome.kind === 'sent' ? (outcome.restMs ?? 0) : 0;
    if (pauseMs > 0) {
      operations.push({ op: 'pause', key: routePause.key, delayMs: pauseMs });
      restMs = Math.max(restMs, pauseMs);
    }
    const botPauseMs = outcome.kind === 'throttled' ? this.botPauseMsOf(slot, outcome) : 0;
    if (botPauseMs > 0) {
      operations.push({ op: 'pause', key: slot.rules.botPause.key, delayMs: botPauseMs });
      slot.gate.pausedUntilMs = Math.max(slot.gate.pausedUntilMs, performance.now() + botPauseMs);
      this.close(slot.gate, botPauseMs);
    }
    await Promise.all(operations.map((operation) => this.limiter.apply(operation)));
    return restMs;
  }

  /** A send arrived at some moment before its answer, which may be well after its slot. */
  private correctionsOf({ gate, rules, ticket, atMs }: Slot, latencyMs: number): Operation[] {
    const corrections = defined([rules.chatPace, rules.groupWindow]).map((rule): Operation => ({
      op: 'postpone',
      ticket,
      rule,
      agoMs: 0,
    }));
    // Counting all of a bot's sends from their answers would give up a round trip of every second. Only those
    // that took unusually long are moved, by the excess.
    const agoMs = Math.min(latencyMs, gate.usualLatency.ms);
    if (rules.botWindow && performance.now() - agoMs > atMs + LATE_MS) {
      corrections.push({ op: 'postpone', ticket, rule: rules.botWindow, agoMs });
    }
    if (performance.now() - latencyMs < atMs + PUNCTUAL_MS) gate.usualLatency.add(latencyMs);
    return corrections;
  }

  private botPauseMsOf(
    { gate, rules }: Slot,
    { scope, delayMs }: SendOutcome & { kind: 'throttled' },
  ): number {
    if (scope !== 'undisclosed') return scope === 'bot' ? delayMs : 0;
    const [routeKey, atMs] = [rules.routePause.key, performance.now()];
    gate.throttled = gate.throttled.filter(
      (other) => other.atMs > atMs - 1000 && other.routeKey !== routeKey,
    );
    gate.throttled.push({ routeKey, atMs, delayMs });
    return gate.throttled.length < THROTTLED_CHATS_TO_PAUSE_BOT
      ? 0
      : Math.min(...gate.throttled.map((other) => other.delayMs));
  }

  private close(gate: Gate, forMs: number): void {
    gate.closedUntilMs = Math.max(gate.closedUntilMs, performance.now() + forMs);
  }

  private gateAt(name: string): Gate {
    let gate = this.gates.get(name);
    if (!gate)
      this.gates.set(
        name,
        (gate = {
          perSecond: 0,
          waiting: 0,
          closedUntilMs: 0,
          pausedUntilMs: 0,
          usualLatency: new UsualLatency(),
          throttled: [],
        }),
      );
    return gate;
  }
}
