import type { Cause } from '#contracts';

/** What may follow the end of a connection. After `halt`, connecting again would only spend an identify. */
export type GatewayEnding =
  ({ next: 'resume' | 'identify' } & Pick<Cause, 'detail'>) | ({ next: 'halt' } & Cause);

const SESSION_ENDING = new Set([4003, 4007, 4009]);

export const INVALID_TOKEN: Cause = { reason: 'invalid_token', detail: 'Discord refuses the "token"' };

const FATAL: Record<number, Cause> = {
  4004: INVALID_TOKEN,
  4010: { reason: 'invalid_shard', detail: 'Discord refuses this number of "shards"' },
  4011: {
    reason: 'sharding_required',
    detail: 'the bot is in too many guilds: raise "shards", or leave it out',
  },
  4012: { reason: 'invalid_version', detail: 'Discord has retired this Gateway version: upgrade Relevo' },
  4013: { reason: 'invalid_intents', detail: 'Discord does not know one of the "intents"' },
  4014: {
    reason: 'disallowed_intents',
    detail: 'one of the "intents" is privileged: enable it in the Developer Portal, or remove it',
  },
};

/** A code that Discord does not document is worth a resume, which costs nothing if it is refused. */
export function endingOf(closeCode: number): GatewayEnding {
  const cause = FATAL[closeCode];
  if (cause) return { next: 'halt', ...cause };
  return { next: SESSION_ENDING.has(closeCode) ? 'identify' : 'resume', detail: `closed with ${closeCode}` };
}
