import type { DiscordBot, Finding } from '#contracts';
import {
  findingOfDenial,
  leadsTo,
  ok,
  originOf,
  problem,
  warning,
  webhookUrlOf,
} from '../../shared/findings.js';
import type { Said } from '../../shared/inquiry.js';
import { type GatewayInfo, isBudgetSpent } from '../gateway/gateway-info.js';
import type { Application, Membership } from './inquiries.js';

const PORTAL = 'the Developer Portal';
const TOKEN_FIX = `Reset the token in ${PORTAL}, under Bot, and apply it`;
const NAMED_MAX = 10;
const IDENTIFIES_LOW_SHARE = 0.2;

/** Either of two flags grants an intent: one for reviewed applications, one for small ones. */
const FLAGS_OF_PRIVILEGED_INTENT = new Map([
  ['guild_presences', 0b11 << 12],
  ['guild_members', 0b11 << 14],
  ['message_content', 0b11 << 18],
]);

const ADMINISTRATOR = 1n << 3n;
const PERMISSIONS = Object.entries({
  'View Channels': 1n << 10n,
  'Send Messages': 1n << 11n,
  'Send Messages in Threads': 1n << 38n,
  'Read Message History': 1n << 16n,
  'Attach Files': 1n << 15n,
  'Add Reactions': 1n << 6n,
});

function inviteUrlOf({ application_id }: DiscordBot): string {
  const permissions = PERMISSIONS.reduce((all, [, bit]) => all | bit, 0n);
  return `https://discord.com/oauth2/authorize?client_id=${application_id}&scope=bot+applications.commands&permissions=${permissions}`;
}

function listOf(items: string[]): string {
  const more = items.length - NAMED_MAX;
  return items.slice(0, NAMED_MAX).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function endpointFinding(bot: DiscordBot, url: string | undefined, publicUrl: string | undefined): Finding {
  const subject = 'interactions';
  const fix = `Set the Interactions Endpoint URL in ${PORTAL} to ${webhookUrlOf(bot, publicUrl)}`;
  if (url === undefined) {
    return bot.gateway
      ? ok(subject, 'arrive through the Gateway')
      : problem(subject, 'have no endpoint, and the Gateway is off', `${fix}, or set "gateway: true"`);
  }
  if (leadsTo(bot, url, publicUrl)) return ok(subject, `arrive at ${originOf(url)}`);
  const detail = `go to another address, at ${originOf(url)}${bot.gateway ? ', and so not through the Gateway' : ''}`;
  // Without a public URL to compare with, it may be a proxy that rewrites the path.
  return (publicUrl === undefined ? warning : problem)(
    subject,
    detail,
    bot.gateway ? `${fix}, or clear it` : fix,
  );
}

/** With no `intents` named, the Gateway asks for message_content and does without it if it must. */
function intentsFinding({ intents }: DiscordBot, flags: number): Finding {
  const isDenied = (intent: string): boolean => {
    const granting = FLAGS_OF_PRIVILEGED_INTENT.get(intent);
    return granting !== undefined && (flags & granting) === 0;
  };
  const denied = intents?.filter(isDenied) ?? [];
  if (denied.length > 0) {
    const fix = `Turn them on in ${PORTAL}, under Bot, or take them out of "intents"`;
    return problem('intents', `the application is not allowed ${denied.join(', ')}`, fix);
  }
  const lacksText = intents
    ? intents.includes('guild_messages') && !intents.includes('message_content')
    : isDenied('message_content');
  if (!lacksText) return ok('intents', 'are all allowed');
  return warning(
    'intents',
    'without message_content, messages in guilds have no text unless they mention the bot',
    `If it needs their text, turn the intent on in ${PORTAL}, under Bot, and name it in "intents"${intents ? '' : ' with the others: a session keeps the intents that it began with'}`,
  );
}

export function diagnoseApplication(
  bot: DiscordBot,
  said: Said<Application>,
  publicUrl: string | undefined,
): Finding[] {
  if (!said.ok) return [findingOfDenial('token', said, TOKEN_FIX)];
  const { id, publicKey, interactionsUrl, flags } = said.value;
  return [
    ok('token', 'is accepted'),
    id === bot.application_id
      ? ok('application id', "is the token's")
      : problem(
          'application id',
          `the token belongs to application ${id}`,
          `Set application_id to "${id}", or use the other application's token`,
        ),
    publicKey.toLowerCase() === bot.public_key.toLowerCase()
      ? ok('public key', "is the application's")
      : problem(
          'public key',
          "is not the application's, so its webhooks are refused",
          `Copy it from ${PORTAL}, under General Information`,
        ),
    endpointFinding(bot, interactionsUrl, publicUrl),
    ...(bot.gateway ? [intentsFinding(bot, flags)] : []),
  ];
}

/** Discord takes an endpoint only once it answers, so a bot that is not saved cannot have one yet. */
export function diagnoseDiscordCredentials(bot: DiscordBot, said: Said<Application>): Finding[] {
  return diagnoseApplication(bot, said, undefined).filter(({ subject }) => subject !== 'interactions');
}

function guildsNamedBy({ guilds = {}, commands = [] }: DiscordBot): string[] {
  return [...new Set([...Object.keys(guilds), ...commands.flatMap((command) => command.guilds ?? [])])];
}

export function diagnoseGuilds(bot: DiscordBot, said: Said<Membership[]>): Finding[] {
  if (!said.ok) return [findingOfDenial('guilds', said, TOKEN_FIX)];
  const invite = `Invite it: ${inviteUrlOf(bot)}`;
  const joined = new Set(said.value.map(({ guildId }) => guildId));
  const absent = guildsNamedBy(bot).filter((guildId) => !joined.has(guildId));
  const served = said.value.filter(
    ({ guildId }) => !bot.guilds || bot.fallback_tenant || guildId in bot.guilds,
  );
  const lacking = served.flatMap(({ guildId, permissions }) => {
    const names = PERMISSIONS.filter(([, bit]) => !(permissions & (bit | ADMINISTRATOR))).map(
      ([name]) => name,
    );
    return names.length > 0 ? [`${guildId} (${names.join(', ')})`] : [];
  });
  const permissions =
    lacking.length > 0
      ? warning(
          'permissions',
          `are missing in ${listOf(lacking)}`,
          "Grant them to the bot's role, or in each channel that it uses",
        )
      : ok('permissions', 'are granted; a channel may still override them');
  if (absent.length > 0)
    return [
      problem('guilds', `the bot is not in ${listOf(absent)}`, invite),
      ...(served.length > 0 ? [permissions] : []),
    ];
  if (joined.size === 0) return [warning('guilds', 'the bot is in none', invite)];
  return [
    ok('guilds', bot.guilds ? 'the bot is in every listed one' : `the bot is in ${joined.size}`),
    permissions,
  ];
}

export function diagnoseIdentifyBudget(bot: DiscordBot, said: Said<GatewayInfo>): Finding {
  const subject = 'identify budget';
  if (!said.ok) return findingOfDenial(subject, said, TOKEN_FIX);
  const {
    shards,
    session_start_limit: { remaining, total },
  } = said.value;
  const detail = `${remaining} of today's ${total} sessions are left`;
  const fix = 'Find what keeps connecting with this token; at none, Discord resets it';
  if (isBudgetSpent(said.value))
    return problem(subject, `${detail}, so Relevo begins none until Discord renews them`, fix);
  if (remaining < (bot.shards ?? shards)) return problem(subject, detail, fix);
  return remaining < total * IDENTIFIES_LOW_SHARE ? warning(subject, detail, fix) : ok(subject, detail);
}
