import { adapterFor, isUserInstall } from '#channels';
import {
  type BotEvent,
  isRecord,
  memoized,
  OPT_OUT_WORD_LENGTH_MAX,
  optOutWordsOf,
  originOf,
  plainWord,
  type Tenant,
} from '#contracts';
import type { Effect } from '#database';
import { type MuteChange, muteEffects } from './mutes.js';
import { namesOf } from './names.js';

// What an event says about whether its chat wants broadcasts.

type Keyword = 'stop' | 'start';

const keywordsOf = memoized((tenant: Tenant): Map<string, Keyword> => {
  const words = optOutWordsOf(tenant);
  return new Map(
    (['start', 'stop'] as const).flatMap((keyword) => words[keyword].map((word) => [word, keyword] as const)),
  );
});

/** Of commands only /stop and /start count: /unsubscribe is for one topic. */
function wordSaidIn({ type, platform_type, command, text, raw }: BotEvent): string | undefined {
  if (command?.name === 'start' || (command?.name === 'stop' && /^(all)?$/i.test(command.args)))
    return command.name;
  // A WhatsApp template's quick reply is the user saying its label.
  const label = platform_type === 'button' && isRecord(raw) && isRecord(raw.button) && raw.button.text;
  const said = type === 'message' && !command ? text : label;
  return typeof said === 'string' && said.length <= OPT_OUT_WORD_LENGTH_MAX ? plainWord(said) : undefined;
}

/** No member speaks for a group. */
export function keywordOf(event: BotEvent, tenant: Tenant): Keyword | undefined {
  if (event.chat?.kind !== 'private' || !event.user || originOf(event) !== 'user') return undefined;
  const word = wordSaidIn(event);
  return word === undefined ? undefined : keywordsOf(tenant).get(word);
}

/** Where a platform delivers in any order, its own clock decides. That counts seconds, and within one the arrival does. */
function happenedAtMs({ channel, sent_at, received_at }: BotEvent): number {
  const [sentMs, receivedMs] = [Date.parse(sent_at ?? ''), Date.parse(received_at)];
  if (!adapterFor(channel).deliversOutOfOrder || !(sentMs <= receivedMs)) return receivedMs;
  return sentMs + Math.min((receivedMs - sentMs) / 1000, 999);
}

const RESUMING: Omit<MuteChange, 'atMs'> = { reasons: ['stop', 'blocked'], isMuted: false };
const PARTINGS: ReadonlySet<string> = new Set(['blocked', 'left', 'banned']);

export function muteChangeOf(event: BotEvent, tenant: Tenant): Omit<MuteChange, 'atMs'> | undefined {
  const { membership, platform_type, raw } = event;
  if (membership?.is_self) return { reasons: ['blocked'], isMuted: PARTINGS.has(membership.change) };
  if (platform_type === 'user_preferences') {
    const { category, value } = isRecord(raw) ? raw : {};
    const isKnown = category === 'marketing_messages' && (value === 'stop' || value === 'resume');
    return isKnown ? { reasons: ['marketing'], isMuted: value === 'stop' } : undefined;
  }
  const keyword = keywordOf(event, tenant);
  return keyword && (keyword === 'stop' ? { reasons: ['stop'], isMuted: true } : RESUMING);
}

/** Discord adds a bot to a whole guild, and such an event has no chat. */
function chatNamesOf({ channel, chat, user, raw }: BotEvent): string[] {
  if (chat) return adapterFor(channel).knowsUsersByPhone && user ? namesOf(user) : [chat.id];
  const guildId = isRecord(raw) ? (raw.guild_id ?? raw.id) : undefined;
  return typeof guildId === 'string' ? [guildId] : [];
}

export function muteEffectsOf(event: BotEvent, change: Omit<MuteChange, 'atMs'>): Effect[] {
  return muteEffects(event, event.account_id, chatNamesOf(event), { ...change, atMs: happenedAtMs(event) });
}

/** A user who asks for a topic wants broadcasts again. In a guild it shows that the bot is back, which Relevo may not have heard. */
export function resumptionBy(event: BotEvent, tenant: Tenant): Effect[] {
  const { chat, account_id, raw } = event;
  if (chat?.guild_id !== undefined && isRecord(raw) && !isUserInstall(raw)) {
    const change: MuteChange = { reasons: ['blocked'], isMuted: false, atMs: happenedAtMs(event) };
    return muteEffects(event, account_id, [chat.guild_id, chat.id], change);
  }
  const isWish = chat?.kind === 'private' && keywordOf(event, tenant) !== 'stop';
  return isWish ? muteEffectsOf(event, RESUMING) : [];
}
