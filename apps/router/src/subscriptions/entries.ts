import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import {
  type Bot,
  type BotEvent,
  conversationIdOf,
  type Destination,
  type EventUser,
  type Parcel,
  type Path,
  type Problem,
  PROBLEMS_MAX,
  shipEvent,
  type SubscriptionEntry,
  whereaboutsOf,
} from '#contracts';
import { Refusal } from '#service';
import { Aliases } from '../identity/aliases.js';
import { WhatsAppNames } from './names.js';
import { privateChatOf, type Subscriber } from './subscriber.js';

interface Checked {
  entry: SubscriptionEntry;
  user: EventUser;
  account_id?: string;
  to?: Destination;
}

function problemAt(key: string, message: string): Problem {
  return { path: [key], message };
}

function guildProblemOf(bot: Bot, tenantId: string, guildId: string | undefined): Problem | undefined {
  const { sharing } = adapterFor(bot.channel);
  if (!sharing) return guildId === undefined ? undefined : problemAt('guild_id', 'applies only to Discord');
  if (sharing.tenantOf(bot, guildId) === tenantId) return undefined;
  // One answer for an unknown guild and for another tenant's.
  return problemAt('guild_id', "must be one of this tenant's guilds on this bot");
}

function checkEntry(bot: Bot, tenant_id: string, entry: SubscriptionEntry): Checked | Problem {
  const { user_id, chat_id, thread_id, account_id, guild_id, name, language, expires_at } = entry;
  const adapter = adapterFor(bot.channel);
  if (expires_at && Date.parse(expires_at) <= Date.now())
    return problemAt('expires_at', 'must be in the future');
  if (adapter.knowsUsersByPhone && chat_id !== undefined)
    return problemAt('chat_id', 'does not apply to WhatsApp, where "user_id" is the chat');
  if (!adapter.knowsUsersByPhone && !/^-?[1-9]\d{0,19}$/.test(user_id))
    return problemAt('user_id', "must be the user's numeric id");
  const guildProblem = guildProblemOf(bot, tenant_id, guild_id);
  if (guildProblem) return guildProblem;

  const address = { tenant_id, chat_id: chat_id ?? user_id, thread_id, account_id };
  const to = adapter.sendDestination(bot, address);
  if (!('chat_id' in to))
    return to.path[0] === 'chat_id' && chat_id === undefined ? problemAt('user_id', to.message) : to;
  const user = { id: adapter.knowsUsersByPhone ? to.chat_id : user_id, name, language };
  const isReachable = chat_id !== undefined || privateChatOf(bot, user) !== undefined;
  return { entry, user, account_id: to.account_id, to: isReachable ? to : undefined };
}

function subscriberAt(bot: Bot, tenant_id: string, { entry, user, account_id, to }: Checked): Subscriber {
  const owner = { tenant_id, bot_id: bot.id };
  const own = privateChatOf(bot, user);
  const isPersonal = own !== undefined && (entry.chat_id ?? user.id) === user.id;
  // With no guild and not as private, or the sender would take the caller's word for whose a Discord channel is.
  const chat = to && { ...(isPersonal ? own : { id: to.chat_id, kind: 'group' }), thread_id: to.thread_id };
  const isPerUser = !chat || (!isPersonal && bot.group_conversations === 'per_user');
  return {
    ...owner,
    channel: bot.channel,
    account_id,
    chat,
    user,
    conversation_id: conversationIdOf(owner, { account_id, chat }, isPerUser ? user.id : undefined),
    guild_id: entry.guild_id,
    destination: to && { ...to, chat_id: user.phone ?? to.chat_id },
    isPersonal,
    isPlaced: entry.chat_id !== undefined,
  };
}

/** A message that is never sent. Its aliases give the conversation that the user has, or will have on writing. */
function asIfFrom(subscriber: Subscriber): Parcel<BotEvent> {
  const blank = { trace_id: '', received_at: '', platform_type: '', attachments: [], raw: {} };
  const where = whereaboutsOf(subscriber);
  return shipEvent({ version: 1, id: where.conversation_id, type: 'message', ...where, ...blank }).parcel;
}

/** Turns what the API is told of users, who may never have written, into subscribers. */
@Injectable()
export class Entries {
  constructor(
    private readonly names: WhatsAppNames,
    private readonly aliases: Aliases,
  ) {}

  async read(
    bot: Bot,
    tenant_id: string,
    entries: SubscriptionEntry[],
    pathOf: (index: number) => Path,
  ): Promise<{ entry: SubscriptionEntry; subscriber: Subscriber }[]> {
    const results = entries.map((entry) => checkEntry(bot, tenant_id, entry));
    const problems = results.flatMap((result, index) =>
      'entry' in result ? [] : [{ ...result, path: [...pathOf(index), ...result.path] }],
    );
    if (problems.length > 0) throw Refusal.invalid(problems.slice(0, PROBLEMS_MAX));

    const checked = results.filter((result) => 'entry' in result);
    const owner = { tenant_id, bot_id: bot.id };
    const named = adapterFor(bot.channel).knowsUsersByPhone
      ? await this.names.complete(owner, checked)
      : checked;
    const read = named.map((each) => ({ entry: each.entry, subscriber: subscriberAt(bot, tenant_id, each) }));
    const resolved = await this.aliases.resolve(read.map(({ subscriber }) => asIfFrom(subscriber)));
    return read.map(({ entry, subscriber }, index) => ({
      entry,
      subscriber: { ...subscriber, conversation_id: resolved[index]?.lane ?? subscriber.conversation_id },
    }));
  }
}
