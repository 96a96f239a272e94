import type { DiscordBot } from '#contracts';
import { readId, readList } from '../shared/fields.js';
import { forbiddenCall, type HttpCall, parametersOf } from '../shared/http-call.js';
import type { Refusal } from '../shared/refusal.js';
import { sharing } from './sharing.js';

const CHANNELS_MAX = 25;

/** With no leading zero, which Discord would drop and Relevo would take for another guild. */
const ID = /^[1-9]\d{0,19}$/;

/** Whom a route belongs to: a guild, a channel, direct messages, the application's owner, or whoever can name it. */
type Scope = 'guild' | 'channel' | 'direct' | 'owner' | 'anyone';

/** The first that matches `METHOD path` holds. What none matches could reach any guild, and is refused. */
const ROUTES: [RegExp, Scope][] = [
  [/^\w+ (?:applications\/\d+\/|users\/@me\/)?guilds\/([^/]+)/, 'guild'],
  [/^\w+ (?:channels|stage-instances)\/([^/]+)/, 'channel'],
  [/^\w+ (?:webhooks|interactions)\/\d+\/[^/]+/, 'anyone'],
  [/^GET users\/(?:\d+|@me)$/, 'anyone'],
  [/^POST users\/@me\/channels$/, 'direct'],
  [/^\w+ (?:applications|skus)\//, 'owner'],
];

/** The ids under keys such as `channel_id`, `afk_channel_id` and `channel_ids`. */
function idsNamed(call: HttpCall, noun: 'guild' | 'channel'): string[] {
  const key = new RegExp(`${noun}_ids?$`);
  return parametersOf(call)
    .filter(([name]) => key.test(name))
    .flatMap(([, value]) => readList(value).map((id) => readId(id) ?? ''));
}

/** Keeps a call on a shared bot to the tenant's own guilds, and returns the channels that must lie in them. */
export function confine(bot: DiscordBot, tenantId: string, call: HttpCall): string[] | Refusal {
  const route = `${call.method} ${call.segments.join('/')}`;
  const [pattern, scope] = ROUTES.find(([candidate]) => candidate.test(route)) ?? [];
  const id = pattern?.exec(route)?.[1] ?? '';
  // A body can reach into another guild too, as when it forwards a message from there.
  const guildIds = [...(scope === 'guild' ? [id] : []), ...idsNamed(call, 'guild')];
  const channelIds = [...new Set([...(scope === 'channel' ? [id] : []), ...idsNamed(call, 'channel')])];

  const isOwnEntitlements = /^GET applications\/\d+\/entitlements$/.test(route) && call.query.has('guild_id');
  if (
    scope === undefined ||
    (scope === 'direct' && sharing.tenantOf(bot, undefined) !== tenantId) ||
    (scope === 'owner' && bot.tenant !== tenantId && !isOwnEntitlements)
  ) {
    return forbiddenCall("on a shared bot, a call must act on one of the tenant's own guilds or channels");
  }
  if (guildIds.some((guildId) => !ID.test(guildId) || sharing.tenantOf(bot, guildId) !== tenantId))
    return forbiddenCall("the call names a guild that is not this tenant's");
  if (channelIds.length > CHANNELS_MAX || !channelIds.every((channelId) => ID.test(channelId)))
    return forbiddenCall(`on a shared bot, a call may name up to ${CHANNELS_MAX} channels, each by its id`);
  return channelIds;
}
