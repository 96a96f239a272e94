import { ATTACHMENTS_PER_BOT_MAX, type DiscordBot, type WhatsAppBot, type WhatsAppNumber } from '#contracts';
import { Refusal } from '#service';
import { omitting } from './resources.js';

/** A mistyped id, or one that a new customer supplied, must not quietly take what another customer has. */
function requireFree(noun: string, holder: string | undefined, tenantId: string, move: boolean): void {
  if (holder !== undefined && holder !== tenantId && !move)
    throw new Refusal(
      'conflict',
      `the tenant ${holder} has that ${noun}; detach it first, or add ?move=true`,
    );
}

function requireRoom(others: number): void {
  if (others >= ATTACHMENTS_PER_BOT_MAX)
    throw new Refusal('conflict', `a bot has at most ${ATTACHMENTS_PER_BOT_MAX} guilds or numbers`);
}

export function withGuild(bot: DiscordBot, guildId: string, tenantId: string, move: boolean): DiscordBot {
  const { guilds = {} } = bot;
  requireFree('guild', guilds[guildId], tenantId, move);
  requireRoom(Object.keys(omitting(guilds, guildId)).length);
  return { ...bot, guilds: { ...guilds, [guildId]: tenantId } };
}

/** The last one leaves an empty map: with none, the owner would get every guild. */
export function withoutGuild(bot: DiscordBot, guildId: string): DiscordBot {
  if (bot.guilds?.[guildId] === undefined) throw new Refusal('not_found', 'the bot lists no such guild');
  return { ...bot, guilds: omitting(bot.guilds, guildId) };
}

export function withNumber(
  bot: WhatsAppBot,
  number: WhatsAppNumber & { tenant: string },
  move: boolean,
): WhatsAppBot {
  const held = bot.numbers.find(({ phone_number_id }) => phone_number_id === number.phone_number_id);
  const others = bot.numbers.filter((listed) => listed !== held);
  requireFree('number', held && (held.tenant ?? bot.tenant), number.tenant, move);
  requireRoom(others.length);
  // A new token does not take the number out of its account, whose templates are checked by it.
  const { business_account_id = held?.business_account_id } = number;
  return { ...bot, numbers: [...others, { ...number, business_account_id }] };
}

export function withoutNumber(bot: WhatsAppBot, phoneNumberId: string): WhatsAppBot {
  const numbers = bot.numbers.filter(({ phone_number_id }) => phone_number_id !== phoneNumberId);
  if (numbers.length === bot.numbers.length) throw new Refusal('not_found', 'the bot lists no such number');
  return { ...bot, numbers };
}
