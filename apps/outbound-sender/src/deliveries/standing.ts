import type { Report } from '#channels';
import { type Cause, deriveId, type OutboundMessage } from '#contracts';

/** A failure outweighs `sent`, and proof of arrival outweighs a failure. */
export const STATUS_ORDER = ['sent', 'failed', 'delivered', 'read'] as const;

/** How far a message, or one part of it, has come. The cause of a failure stays even if it then arrives. */
export interface Standing extends Partial<Cause> {
  status: (typeof STATUS_ORDER)[number];
}

export const SENT: Standing = { status: 'sent' };

function rankOf({ status }: Standing): number {
  return STATUS_ORDER.indexOf(status);
}

export function partKeyOf(
  { tenant_id, bot_id }: Pick<OutboundMessage, 'tenant_id' | 'bot_id'>,
  platformId: string,
): string {
  return deriveId('part', tenant_id, bot_id, platformId);
}

/** A call does not carry Relevo's id to the platform, so its status leads to it by this, whoever has the number by then. */
export function callKeyOf({ bot_id }: Pick<OutboundMessage, 'bot_id'>, platformId: string): string {
  return deriveId('call-part', bot_id, platformId);
}

export function advance(
  known: Standing,
  { status = 'sent', rejection }: Pick<Report, 'status' | 'rejection'>,
): Standing {
  return {
    status: rankOf({ status }) > rankOf(known) ? status : known.status,
    reason: known.reason ?? rejection?.reason,
    detail: known.detail ?? rejection?.detail,
  };
}

/** A split message has come as far as its slowest part, and has failed if any did and not all have arrived since. */
export function standingOfWhole(parts: readonly Standing[]): Standing {
  const slowest = parts.reduce((one, other) => (rankOf(other) < rankOf(one) ? other : one), parts[0] ?? SENT);
  const failed = parts.find(({ reason }) => reason !== undefined);
  if (!failed) return slowest;
  return { ...failed, status: slowest.status === 'sent' ? 'failed' : slowest.status };
}
