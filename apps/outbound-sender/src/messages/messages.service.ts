import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import { type Bot, deriveId, LIMITS, type OutboundMessage, type SendRequest, shipMessage } from '#contracts';
import { jobOf, Lanes } from '#lanes';
import { Refusal } from '#service';
import { SpanKind, startSpan } from '#telemetry';
import { LiveConfig, mayUseBot } from '#tenancy';
import { placementOf } from '../sending/gate.js';

@Injectable()
export class MessagesService {
  constructor(
    private readonly config: LiveConfig,
    private readonly lanes: Lanes,
  ) {}

  /** Returns the message's id once it is in its chat's lane. */
  async accept(request: SendRequest, idempotencyKey: string | undefined): Promise<string> {
    const { tenant_id, bot_id } = request;
    const bot = await this.config.find(() => {
      const found = this.config.bot(bot_id);
      return found && mayUseBot(tenant_id, found) ? found : undefined;
    });
    if (!bot) throw new Refusal('not_found', `the tenant ${tenant_id} has no bot ${bot_id}`);

    if (this.lanes.backlog.isFull(tenant_id)) {
      throw new Refusal(
        'too_many',
        `the backlog of ${tenant_id} has reached RELEVO_TENANT_BACKLOG; try again later`,
      );
    }

    const message = this.messageOf(request, bot, this.idOf(tenant_id, idempotencyKey));
    const fingerprint = idempotencyKey && deriveId(JSON.stringify(request));
    const span = startSpan(
      { service: 'outbound-sender', tenantId: tenant_id },
      { name: 'accept message', kind: SpanKind.SERVER, attributes: { bot_id } },
    );
    try {
      const { parcel } = shipMessage(message, { traceparent: span.traceparent });
      const line = { ...placementOf(message, bot), tenantId: tenant_id, bulk: false };
      const [isNew] = await this.lanes.intake.enqueue([
        { ...jobOf(parcel, JSON.stringify(parcel), line), fingerprint },
      ]);
      if (!isNew && (await this.firstFingerprintOf(message.id)) !== fingerprint) {
        throw new Refusal('conflict', 'this Idempotency-Key was used for a different message');
      }
      return message.id;
    } finally {
      span.end();
    }
  }

  /** A replay has none of its own. */
  private async firstFingerprintOf(id: string): Promise<string | null | undefined> {
    return (await this.lanes.history.find({ id }, LIMITS.pageSize)).at(-1)?.fingerprint;
  }

  private idOf(tenantId: string, idempotencyKey: string | undefined): string {
    if (idempotencyKey === undefined) return randomUUID();
    if (idempotencyKey.length === 0 || idempotencyKey.length > LIMITS.idempotencyKeyLength) {
      throw new Refusal('invalid', `Idempotency-Key must be 1 to ${LIMITS.idempotencyKeyLength} characters`);
    }
    return deriveId('message', tenantId, idempotencyKey);
  }

  /** Refuses now what the platform would refuse later, while the caller is still there to hear it. */
  private messageOf(request: SendRequest, bot: Bot, id: string): OutboundMessage {
    const { tenant_id, bot_id, text, buttons, metadata } = request;
    const adapter = adapterFor(bot.channel);
    const to = adapter.sendDestination(bot, request);
    if (!('chat_id' in to)) throw Refusal.invalid([to]);

    const created_at = new Date().toISOString();
    const message: OutboundMessage = {
      version: 1,
      id,
      tenant_id,
      bot_id,
      channel: bot.channel,
      to,
      content: { text, buttons },
      metadata,
      created_at,
    };
    const rendering = adapter.render(bot, message, { nowMs: Date.now(), concessions: [] });
    if (!rendering.ok) throw new Refusal('invalid', rendering.detail);
    return message;
  }
}
