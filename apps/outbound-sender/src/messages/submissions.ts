import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Bot,
  deriveId,
  endOfPeriodMs,
  LIMITS,
  type OutboundMessage,
  type QuotaPeriod,
  shipMessage,
} from '#contracts';
import { jobOf, Lanes } from '#lanes';
import { Refusal } from '#service';
import { SpanKind, startSpan } from '#telemetry';
import { LiveConfig, mayUseBot } from '#tenancy';
import { tollOf } from '../quotas/toll.js';
import { placementOf } from '../sending/plan.js';

/** How a repeat of a request is told from another request under the same id. */
export interface Identity {
  id: string;
  fingerprint?: string;
  conflict?: string;
}

export function fingerprintOf(request: object): string {
  return deriveId(JSON.stringify(request));
}

export function identityOf(request: { tenant_id: string }, idempotencyKey: string | undefined): Identity {
  if (idempotencyKey === undefined) return { id: randomUUID() };
  if (idempotencyKey.length === 0 || idempotencyKey.length > LIMITS.idempotencyKeyLength) {
    throw new Refusal('invalid', `Idempotency-Key must be 1 to ${LIMITS.idempotencyKeyLength} characters`);
  }
  return {
    id: deriveId('message', request.tenant_id, idempotencyKey),
    fingerprint: fingerprintOf(request),
    conflict: 'this Idempotency-Key was used for a different message',
  };
}

function overQuota(tenantId: string, period: QuotaPeriod, askedAtMs: number): Refusal {
  const resetsAtMs = endOfPeriodMs(period, askedAtMs);
  return Refusal.tooMany(
    `${tenantId} has used up its outbound quota for the ${period}, which ends at ${new Date(resetsAtMs).toISOString()}`,
    Math.max(resetsAtMs - Date.now(), 1),
  );
}

/** The way into the lanes for messages and calls that come through the API. */
@Injectable()
export class Submissions {
  constructor(
    private readonly config: LiveConfig,
    private readonly lanes: Lanes,
  ) {}

  async botOf({ tenant_id, bot_id }: Pick<OutboundMessage, 'tenant_id' | 'bot_id'>): Promise<Bot> {
    const bot = await this.config.find(() => {
      const found = this.config.bot(bot_id);
      return found && mayUseBot(tenant_id, found) ? found : undefined;
    });
    if (!bot) throw new Refusal('not_found', `the tenant ${tenant_id} has no bot ${bot_id}`);
    return bot;
  }

  refuseIfFull(tenantId: string): void {
    if (this.lanes.backlog.isFull(tenantId))
      throw new Refusal(
        'too_many',
        `the backlog of ${tenantId} has reached RELEVO_TENANT_BACKLOG; try again later`,
      );
  }

  /** Resolves once it is in its lane. */
  async submit(message: OutboundMessage, bot: Bot, { fingerprint, conflict = '' }: Identity): Promise<void> {
    const { id, tenant_id: tenantId, bot_id } = message;
    const span = startSpan(
      { service: 'outbound-sender', tenantId },
      { name: 'accept message', kind: SpanKind.SERVER, attributes: { bot_id } },
    );
    try {
      const { parcel } = shipMessage(message, { traceparent: span.traceparent });
      const line = {
        ...placementOf(message, bot),
        ...tollOf(message, 'reject'),
        tenantId,
        bulk: false,
        fingerprint,
      };
      const askedAtMs = Date.now();
      const [acceptance] = await this.lanes.intake.enqueue([jobOf(parcel, JSON.stringify(parcel), line)]);
      if (typeof acceptance === 'string') throw overQuota(tenantId, acceptance, askedAtMs);
      if (!acceptance && (await this.lanes.history.fingerprintOf(id)) !== fingerprint)
        throw new Refusal('conflict', conflict);
    } finally {
      span.end();
    }
  }
}
