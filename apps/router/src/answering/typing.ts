import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { adapterFor } from '#channels';
import { type BotEvent, originOf, shipMessage } from '#contracts';
import { envelopeOf } from './replies.js';

/** A quicker handler needs none, and each costs a request. */
const FIRST_AFTER_MS = 1000;

/** Later than this it would show after the reply, or in place of nothing. */
const USEFUL_FOR_MS = 3000;

/** Shows that a slow handler is at work. Typing is worth nothing later, so it skips the outbox and may be lost. */
@Injectable()
export class Typing {
  constructor(private readonly broker: Broker) {}

  async during<Result>(event: BotEvent, work: Promise<Result>): Promise<Result> {
    if ((event.type !== 'message' && event.type !== 'button') || originOf(event) !== 'user') return work;
    const show = (): void => {
      this.show(event);
      timer = setTimeout(show, adapterFor(event.channel).typingEveryMs);
    };
    let timer = setTimeout(show, FIRST_AFTER_MS);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }

  private show(event: BotEvent): void {
    const to = adapterFor(event.channel).replyDestination(event);
    if (!to || to.interaction || event.chat?.kind === 'channel') return;
    const { exchange, parcel } = shipMessage({
      ...envelopeOf(event, randomUUID(), to),
      content: { typing: true },
      courtesy: true,
      expires_at: new Date(Date.now() + USEFUL_FOR_MS).toISOString(),
    });
    this.broker.publisher
      .publish(exchange, this.broker.shardOf(parcel.lane), [JSON.stringify(parcel)], USEFUL_FOR_MS)
      .catch(() => undefined);
  }
}
