import { adapterFor, type Consequence, findNumber, type Rejection } from '#channels';
import { isoNow } from '#concurrency';
import {
  BAR_MS,
  type Bot,
  chatLaneOf,
  conversationIdOf,
  DAY_MS,
  deriveId,
  type FactKind,
  MIGRATION_NOTE,
  type OutboundMessage,
  shipAccountNotice,
  shipEvent,
  type Shipment,
  TEMPLATE_REFUSED,
} from '#contracts';
import type { OwnedFact } from './chat-facts.js';

// What a platform's answers teach, beyond the fate of one message.

/** A number's other spelling is learnt again with each message to it. */
const SAME_AS_MS = 30 * DAY_MS;

/** WhatsApp dates a user's doings to the second, by its own clock, and the latest of them must outweigh a refusal. */
const CLOCK_MARGIN_MS = 2000;

const FACT_OF: Partial<Record<Consequence, { kind: FactKind; lastsMs?: number; agoMs?: number }>> = {
  bar: { kind: 'barred', lastsMs: BAR_MS },
  bar_marketing: { kind: 'marketing_barred', agoMs: CLOCK_MARGIN_MS },
  rest_marketing: { kind: 'marketing_rested', lastsMs: DAY_MS },
  close_window: { kind: 'heard', lastsMs: 0, agoMs: CLOCK_MARGIN_MS },
};

export function factAbout(
  message: OutboundMessage,
  kind: FactKind,
  value: string,
  at_ms: number,
  lasts_ms?: number,
): OwnedFact {
  return { chat: chatLaneOf(message), tenant_id: message.tenant_id, kind, value, at_ms, lasts_ms };
}

/** A call may act on any chat, and an interaction has a way in of its own, so neither says anything of its lane. */
export function factsOfRejection(
  message: OutboundMessage,
  { consequence, reason }: Rejection,
  atMs: number,
): OwnedFact[] {
  const fact = consequence && message.content && !message.to.interaction && FACT_OF[consequence];
  return fact ? [factAbout(message, fact.kind, reason, atMs - (fact.agoMs ?? 0), fact.lastsMs)] : [];
}

export function factsOfSpelling(message: OutboundMessage, sameAs: string | undefined): OwnedFact[] {
  return message.content && sameAs !== undefined && sameAs !== message.to.chat_id
    ? [factAbout(message, 'same_as', sameAs, Date.now(), SAME_AS_MS)]
    : [];
}

export function noticesOfRejection(
  message: OutboundMessage,
  bot: Bot | undefined,
  { consequence }: Rejection,
): Shipment[] {
  if (consequence !== 'sync_templates' || bot?.channel !== 'whatsapp') return [];
  const { id, tenant_id, bot_id, to } = message;
  const business_account_id = findNumber(bot, to.account_id)?.business_account_id;
  return business_account_id === undefined
    ? []
    : [
        shipAccountNotice({
          version: 1,
          id,
          tenant_id,
          bot_id,
          business_account_id,
          field: TEMPLATE_REFUSED,
          at: isoNow(),
        }),
      ];
}

/** The router keeps the conversation, and its note back redirects later sends. */
export function migrationNoteOf(message: OutboundMessage, newChatId: string, trace_id: string): Shipment {
  const { tenant_id, bot_id, channel, to, call } = message;
  const oldChatId = (call && adapterFor(channel).moveCall?.(call, newChatId)?.from) ?? to.chat_id;
  return shipEvent({
    version: 1,
    id: deriveId('migration', bot_id, oldChatId, newChatId),
    tenant_id,
    bot_id,
    channel,
    // So that it comes by the shard of the supergroup's own events, and keeps its place among them.
    conversation_id: conversationIdOf(
      message,
      { account_id: to.account_id, chat: { id: newChatId, kind: 'group' } },
      undefined,
    ),
    trace_id,
    received_at: isoNow(),
    type: 'other',
    platform_type: MIGRATION_NOTE,
    account_id: to.account_id,
    migration: { from: { chat_id: oldChatId }, to: { chat_id: newChatId } },
    attachments: [],
    raw: {},
  });
}
