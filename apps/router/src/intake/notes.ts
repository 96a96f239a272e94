import { adapterFor, type Observation } from '#channels';
import {
  type Bot,
  type BotEvent,
  chatLaneOf,
  deriveId,
  GUILD_FACT_MS,
  type Parcel,
  shipAccountNotice,
  type Shipment,
  shipNote,
} from '#contracts';

// What other services need from an event, however long its handler takes.

/** Where a shared bot's channel lies, which saves asking the platform when the tenant sends there through the API. */
function whereabouts({ chat }: BotEvent, bot: Bot | undefined): Observation[] {
  return chat?.guild_id !== undefined && bot && adapterFor(bot.channel).sharing?.isShared(bot)
    ? [{ to: { chat_id: chat.id }, kind: 'guild', value: chat.guild_id, lastsMs: GUILD_FACT_MS }]
    : [];
}

/** What the event shows of its chat or, if it is an error, of its whole account. */
export function factsNoteOf(event: BotEvent, bot: Bot | undefined): Shipment | undefined {
  const { id, tenant_id, bot_id, account_id } = event;
  const adapter = adapterFor(event.channel);
  if (adapter.readAlarm?.(event)) return statusNoteOf({ body: event });
  const observations = event.type === 'status' ? [] : [...adapter.observe(event), ...whereabouts(event, bot)];
  const [first] = observations;
  if (!first) return undefined;

  const at_ms = Date.parse(event.received_at);
  const facts = observations.map(({ to, kind, value = '', atMs = at_ms, lastsMs }) => ({
    chat: chatLaneOf({ tenant_id, bot_id, to }),
    kind,
    value,
    at_ms: atMs,
    lasts_ms: lastsMs,
  }));
  const spent = first.spendsRate && account_id !== undefined ? { account_id, at_ms } : undefined;
  // In the lane of the replies, so that it arrives before them.
  const lane = chatLaneOf({ tenant_id, bot_id, to: adapter.replyDestination(event) ?? first.to });
  return shipNote({ version: 1, id, tenant_id, bot_id, note: 'facts', facts, spent }, lane);
}

/** A platform's status goes to the sender first, and comes back with `delivery` if a route wants it. */
export function isUnreadStatus({ type, delivery }: BotEvent): boolean {
  return type === 'status' && delivery === undefined;
}

export function statusNoteOf({
  body: event,
  traceparent,
}: Pick<Parcel<BotEvent>, 'body' | 'traceparent'>): Shipment {
  const { id, tenant_id, bot_id, message_id } = event;
  // One lane for all the statuses of a message, so that one replica takes them in turn.
  const lane = deriveId('statuses', bot_id, message_id);
  return shipNote({ version: 1, id, tenant_id, bot_id, note: 'status', event }, lane, { traceparent });
}

export function accountNoticeOf(event: BotEvent): Shipment | undefined {
  const { id, tenant_id, bot_id, business_account_id, platform_type: field, raw: value } = event;
  if (business_account_id === undefined) return undefined;
  const at = event.sent_at ?? event.received_at;
  return shipAccountNotice({ version: 1, id, tenant_id, bot_id, business_account_id, field, value, at });
}
