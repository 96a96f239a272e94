import { adapterFor } from '#channels';
import { type Answer, type BotEvent, eventLaneOf, isOwnEvent, LIMITS, type Tenant } from '#contracts';
import { type Effect, effectWriter, storableText } from '#database';
import { userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { changesState, liveStateOf } from './state.js';

const unlessKnownBetter = (column: string): string => `CASE WHEN is_dated IS NULL THEN ${column}
  WHEN (SELECT true FROM ${SCHEMA}.conversations WHERE id = effects.id) IS NULL THEN ${column} END`;

const writeConversation = effectWriter<Record<string, string | number | boolean | undefined>>({
  columns: `
    id uuid, tenant_id text, bot_id text, channel text, account_id text, chat_id text, thread_id text, state text,
    state_writes int, state_ttl_seconds int, user_key uuid, platform_id text, name text, username text, language text, phone text,
    direct_chat text, is_dated boolean`,
  writes: [
    `INSERT INTO ${SCHEMA}.conversations AS known
       (id, tenant_id, bot_id, channel, account_id, chat_id, thread_id, last_user, state, state_version, state_expires_at)
     SELECT id, tenant_id, bot_id, channel, account_id, ${unlessKnownBetter('chat_id')}, thread_id,
            ${unlessKnownBetter('user_key')}, state, state_writes, now() + make_interval(secs => state_ttl_seconds)
     FROM effects
     ON CONFLICT (id) DO UPDATE SET
       last_event_at = now(),
       chat_id = coalesce(excluded.chat_id, known.chat_id),
       last_user = coalesce(excluded.last_user, known.last_user),
       state = CASE WHEN excluded.state_version = 0 THEN known.state ELSE coalesce(excluded.state, ${liveStateOf('known')}) END,
       state_expires_at = CASE WHEN excluded.state_version = 0 THEN known.state_expires_at ELSE excluded.state_expires_at END,
       state_version = known.state_version + excluded.state_version`,

    // Only users that are new or changed, since a conflict locks its row even when it writes nothing.
    // In key order: one user can be in conversations that two replicas are committing at once.
    `INSERT INTO ${SCHEMA}.users AS known (id, tenant_id, bot_id, channel, platform_id, name, username, language, phone, direct_chats)
     SELECT DISTINCT ON (user_key) user_key, tenant_id, bot_id, channel, platform_id, name, username, language, phone,
            array_remove(ARRAY[direct_chat], NULL)
     FROM effects WHERE user_key IS NOT NULL AND (
       SELECT is_dated IS NULL AND ROW(coalesce(effects.name, name), coalesce(effects.username, username),
                  coalesce(effects.language, language), coalesce(effects.phone, phone))
              IS DISTINCT FROM ROW(name, username, language, phone)
              OR (direct_chat IS NOT NULL AND direct_chat <> ALL (direct_chats))
       FROM ${SCHEMA}.users WHERE id = user_key
     ) IS NOT FALSE
     ORDER BY user_key, direct_chat
     ON CONFLICT (id) DO UPDATE SET
       name = coalesce(excluded.name, known.name),
       username = coalesce(excluded.username, known.username),
       language = coalesce(excluded.language, known.language),
       phone = coalesce(excluded.phone, known.phone),
       direct_chats = ARRAY(SELECT DISTINCT unnest(known.direct_chats || excluded.direct_chats))`,
  ],
});

function label(text: string | undefined): string | undefined {
  return text === undefined ? undefined : storableText(text.slice(0, LIMITS.platformIdLength));
}

/** A private chat's id, where that is not its user's. */
function directChatOf({ channel, chat, echo }: BotEvent): string | undefined {
  return adapterFor(channel).privateChatsHaveOwnIds && chat?.kind === 'private' && !echo
    ? chat.id
    : undefined;
}

/** What handling an event records about its conversation and its user. */
export function conversationEffectOf(
  event: BotEvent,
  answer: Answer,
  tenant: Tenant | undefined,
  isReplay: boolean,
): Effect | undefined {
  const { state, state_ttl_seconds } = answer;
  const writesState = changesState(answer);
  const ttlSeconds = writesState ? (state_ttl_seconds ?? tenant?.state_ttl_seconds ?? 0) : 0;
  // Neither a status nor what Relevo raised itself is a sign of life in a conversation.
  if ((event.type === 'status' || isOwnEvent(event)) && !writesState) return undefined;
  // It runs beside its conversation, not in it, so it could overwrite newer state.
  if (eventLaneOf(event) !== event.conversation_id) return undefined;
  const { tenant_id, bot_id, channel, chat, user } = event;
  return writeConversation({
    id: event.conversation_id,
    tenant_id,
    bot_id,
    channel,
    account_id: label(event.account_id),
    chat_id: label(event.migration?.to.chat_id ?? chat?.id),
    thread_id: label(chat?.thread_id),
    state: state ? JSON.stringify(state) : undefined,
    state_writes: writesState ? 1 : 0,
    state_ttl_seconds: ttlSeconds === 0 ? undefined : ttlSeconds,
    user_key: user && userKeyOf(event, user.id),
    platform_id: label(user?.id),
    name: label(user?.name),
    username: label(user?.username),
    language: label(user?.language),
    phone: label(user?.phone),
    direct_chat: label(directChatOf(event)),
    // Its chat and user are as they were when the event first came.
    is_dated: isReplay || isOwnEvent(event) || undefined,
  });
}
