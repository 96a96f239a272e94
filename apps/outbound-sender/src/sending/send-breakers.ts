import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Bot } from '#contracts';
import { type Breaker, Breakers, type Obstacle } from '#lanes';
import { createLog } from '#telemetry';
import { gateOf } from './plan.js';
import { Suspension } from './suspension.js';

const log = createLog('outbound-sender');

interface Reported {
  suspension: Suspension;
  tenant_id: string;
  /** The configuration that might cure it, as last seen. */
  setup: unknown;
  readSetup: () => unknown;
}

/** What closes a bot's gate on this replica: the platform's answers, or what it reports of messages that it took. */
@Injectable()
export class SendBreakers {
  private readonly answered = new Breakers('outbound-sender');
  /** Gates whose latest failed answer was a refusal of their credentials, and the bot as it then was. */
  private readonly refused = new Map<string, Bot>();
  private readonly reported = new Map<string, Reported>();

  /** The one that decides now. */
  find(gate: string): Pick<Breaker, 'admit' | 'noteStart'> | undefined {
    const breaker = this.answered.find(gate);
    return breaker?.isOpen ? breaker : this.suspensionAt(gate);
  }

  obstacleAt(gate: string): Obstacle | undefined {
    const outage = this.answered.obstacleAt(gate);
    if (outage) return { ...outage, isSuspension: this.refused.has(gate) };
    const reason = this.suspensionAt(gate)?.reason;
    const detail = 'the platform takes its messages and then fails them';
    return reason === undefined
      ? undefined
      : { kind: 'recovery', cause: { reason, detail }, isSuspension: true };
  }

  /** Why its credentials were refused, while it is too soon to try them again. */
  standingRefusalAt(gate: string): string | undefined {
    const breaker = this.refused.has(gate) ? this.answered.find(gate) : undefined;
    return breaker?.isResting ? breaker.reason : undefined;
  }

  /** `hasTakenMessage`: the platform may yet report on it. */
  noteAlive(gate: string, hasTakenMessage = false): void {
    this.answered.find(gate)?.noteAlive();
    if (hasTakenMessage) this.suspensionAt(gate)?.noteTaken();
  }

  /** Returns the breaker that is to judge the failure. */
  noteFailure(gate: string, bot: Bot, isOfCredentials: boolean): Breaker {
    if (isOfCredentials) this.refused.set(gate, bot);
    else this.refused.delete(gate);
    return this.answered.at(gate, bot.tenant);
  }

  suspend(gate: string, tenant_id: string, reason: string, readSetup: () => unknown): void {
    const suspension = this.suspensionAt(gate);
    if (suspension) return suspension.noteReport(reason);
    this.reported.set(gate, { suspension: new Suspension(reason), tenant_id, setup: readSetup(), readSetup });
    log.warn('a breaker opened; its work waits', { tenant_id, gate, reason });
  }

  /** A change of configuration may be the cure. */
  probeAllNow(botOf: (id: string) => Bot | undefined): void {
    // A platform counts refused credentials against the address, so they are tried again only if they may be new.
    this.answered.probeAllNow((gate) => {
      const bot = this.refused.get(gate);
      return !bot || !isDeepStrictEqual(bot, botOf(bot.id));
    });
    // Here a probe that fails is a dead letter, which another tenant's changes must not cause.
    for (const reported of this.reported.values()) {
      const setup = reported.readSetup();
      if (!isDeepStrictEqual(setup, reported.setup)) reported.suspension.probeNow();
      reported.setup = setup;
    }
  }

  /** Someone says that what suspended the bot is mended. */
  probeBotNow(botId: string): void {
    const isOfBot = (gate: string): boolean => gate.startsWith(gateOf(botId));
    for (const gate of this.refused.keys()) if (isOfBot(gate)) this.answered.find(gate)?.probeNow();
    for (const [gate, { suspension }] of this.reported) if (isOfBot(gate)) suspension.probeNow();
  }

  private suspensionAt(gate: string): Suspension | undefined {
    const { suspension, tenant_id } = this.reported.get(gate) ?? {};
    if (!suspension?.isOver) return suspension;
    this.reported.delete(gate);
    log.info('a breaker closed', { tenant_id, gate });
    return undefined;
  }
}
