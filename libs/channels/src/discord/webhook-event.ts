import { type DiscordBot, type EventContent, isRecord } from '#contracts';
import type { Reception, WebhookResponse } from '../adapter.js';
import { type Fields, hashOf, readFields, readId } from '../shared/fields.js';
import { readIsoTime } from '../shared/times.js';
import { readEntitlement } from './entitlement.js';
import { tenantOfGuild } from './tenant.js';
import { readUser } from './user.js';

const ENVELOPE = { ping: 0, event: 1 } as const;

/** Discord takes the answer to a PING only with a content type, though it has no content. */
const RECEIVED: WebhookResponse = { status: 204, headers: { 'content-type': 'application/json' } };

/** An interaction's PING is type 1 too, but holds no event. */
export function isWebhookEvent({ type, event }: Fields): boolean {
  return type === ENVELOPE.ping || (type === ENVELOPE.event && isRecord(event));
}

function whyUnowned(guildId: string | undefined): string {
  const cause =
    guildId === undefined ? 'it names no guild' : `guild ${guildId} is not among the bot's guilds`;
  return `${cause}, and the bot has no "fallback_tenant"`;
}

/** There is no apology: Discord sends these again when they are refused. */
export function receiveWebhookEvent(bot: DiscordBot, envelope: Fields): Reception {
  const reception: Reception = { occurrences: [], strays: [], acknowledgement: RECEIVED };
  if (envelope.type === ENVELOPE.ping) return reception;

  const event = readFields(envelope.event);
  const data = readFields(event.data);
  const platform_type = readId(event.type) ?? 'unknown';
  const entitlement = readEntitlement(platform_type, data);
  const dedupeKey = entitlement?.dedupeKey ?? `event:${hashOf(event)}`;
  const guildId = readId(data.guild_id) ?? readId(readFields(data.guild).id);
  const tenantId = tenantOfGuild(bot, guildId);
  if (tenantId === undefined) {
    const stray = { dedupeKey, reason: 'unknown_guild', detail: whyUnowned(guildId), payload: envelope };
    return { ...reception, strays: [stray] };
  }

  const content: EventContent = {
    type: 'other',
    platform_type: platform_type.toLowerCase(),
    user: readUser(data.user),
    attachments: [],
    ...entitlement?.content,
    sent_at: readIsoTime(event.timestamp),
    raw: envelope,
  };
  return { ...reception, occurrences: [{ dedupeKey, tenantId, content }] };
}
