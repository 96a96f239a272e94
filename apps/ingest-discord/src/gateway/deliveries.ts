import { Injectable } from '@nestjs/common';
import { type DispatchReception, interactionRequest, type WebhookResponse } from '#channels';
import type { DiscordBot } from '#contracts';
import { PlatformClient } from '#egress';
import { mergeReceptions, Receiver } from '#ingest';
import { createLog } from '#telemetry';
import { isSoleUser } from '#tenancy';
import { dropped } from './metrics.js';

const CALLBACK_TIMEOUT_MS = 3000;

const log = createLog('ingest-discord');

/** Emptied once an interaction has been given up, since the user has been told that it failed. */
export interface Delivery {
  reception?: DispatchReception;
}

function isShared(bot: DiscordBot): boolean {
  return !isSoleUser(bot.tenant, bot);
}

/** Stores a batch of dispatches, and then answers the interactions among them. */
@Injectable()
export class Deliveries {
  private readonly callbacks = new Set<Promise<void>>();

  constructor(
    private readonly receiver: Receiver,
    private readonly platforms: PlatformClient,
  ) {}

  async store(bot: DiscordBot, batch: Delivery[], mustPass: boolean): Promise<void> {
    for (const delivery of batch) {
      if (Date.now() > (delivery.reception?.interaction?.answerByMs ?? Infinity)) this.giveUp(bot, delivery);
    }
    const receptions = batch.flatMap(({ reception }) => reception ?? []);
    const all = mergeReceptions(receptions);
    try {
      // Discord cannot hold back one guild, so a shared bot's events pass a full backlog rather than stop the others.
      // So does a batch behind which an entitlement may be waiting, and one that would otherwise be lost.
      await (mustPass || isShared(bot) ? this.receiver.store(bot, all) : this.receiver.keep(bot, all));
    } catch (error) {
      for (const delivery of batch) {
        const interaction = delivery.reception?.interaction;
        if (!interaction) continue;
        this.answer(bot, interaction.callbackPath, interaction.apology ?? interaction.acknowledgement);
        this.giveUp(bot, delivery);
      }
      throw error;
    }
    for (const { interaction } of receptions) {
      if (interaction) this.answer(bot, interaction.callbackPath, interaction.acknowledgement);
    }
  }

  async answered(): Promise<void> {
    await Promise.all(this.callbacks);
  }

  private giveUp(bot: DiscordBot, delivery: Delivery): void {
    delivery.reception = undefined;
    dropped.inc({ tenant_id: bot.tenant, reason: 'interaction_missed' });
  }

  /** Not awaited, or one slow answer would hold up the whole shard. */
  private answer(bot: DiscordBot, path: string, { body }: WebhookResponse): void {
    if (!body) return;
    const callback = this.platforms
      .call(bot, interactionRequest('POST', path, body), { signal: AbortSignal.timeout(CALLBACK_TIMEOUT_MS) })
      .then((response) => {
        this.callbacks.delete(callback);
        if (response.kind === 'answered' && response.status < 300) return;
        const error = response.kind === 'answered' ? `Discord answered ${response.status}` : response.detail;
        log.warn('an interaction was not acknowledged', { tenant_id: bot.tenant, bot_id: bot.id, error });
      });
    this.callbacks.add(callback);
  }
}
