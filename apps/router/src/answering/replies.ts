import { adapterFor } from '#channels';
import { isoNow } from '#concurrency';
import {
  type Answer,
  type AnswerReply,
  answerIdOf,
  behind,
  type Bot,
  BOT_LANE,
  type BotEvent,
  type Call,
  deriveId,
  type Destination,
  type Envelope,
  LIMITS,
  type OutboundCall,
  type OutboundMessage,
  type OutboundReply,
  predecessorsOf,
  queryLaneOf,
  showsMessage,
  splitReply,
  type Tenant,
} from '#contracts';
import { apologyFor } from './apologies.js';

export function envelopeOf(event: BotEvent, id: string, to: Destination): Envelope {
  const { id: event_id, received_at: event_received_at, tenant_id, bot_id, channel, conversation_id } = event;
  return {
    version: 1,
    id,
    tenant_id,
    bot_id,
    channel,
    to,
    event_id,
    event_received_at,
    conversation_id,
    created_at: isoNow(),
  };
}

function showsAtOnce({ content, send_at }: OutboundReply): boolean {
  return send_at === undefined && showsMessage(content);
}

function usesInteraction({ path }: Call, { interaction }: Destination): boolean {
  return interaction !== undefined && path?.includes(interaction.token) === true;
}

export function mayFillPlaceholder(message: OutboundMessage, to: Destination): boolean {
  return message.content ? showsAtOnce(message) : usesInteraction(message.call, to);
}

/** An interaction's token lasts minutes, so a scheduled reply goes to the channel. One meant for its user alone is refused there. */
function withoutInteraction(message: OutboundReply): OutboundReply {
  const { interaction, ...to } = message.to;
  if (!interaction) return message;
  const { ephemeral = interaction.ephemeral } = message.content;
  return { ...message, to, content: { ...message.content, ephemeral } };
}

/** The first reply that shows takes the placeholder's place. Should it never be sent, the next new message does. */
function sharingPlaceholder(
  messages: OutboundReply[],
  calls: readonly Call[],
  apology: string,
): OutboundReply[] {
  const shown = messages.filter(showsAtOnce);
  const ids = shown.map(({ id }) => id);
  return messages.map((message) => {
    const { channel, to, content } = message;
    const place = shown.indexOf(message);
    if (!to.interaction) return message;
    if (place === 0) {
      const followed_by = calls.some((call) => usesInteraction(call, to)) ? undefined : ids.slice(1);
      return { ...message, to: { ...to, interaction: { ...to.interaction, followed_by } }, apology };
    }
    const isExposed = place > 0 && !to.interaction.ephemeral && adapterFor(channel).asksPrivacy?.(content);
    return { ...message, to: behind(to, isExposed ? ids.slice(0, place) : undefined) };
  });
}

function repliesOf(
  event: BotEvent,
  tenant: Tenant,
  to: Destination,
  replies: readonly AnswerReply[],
  calls: readonly Call[],
): OutboundReply[] {
  const messages = replies.map((reply, index) => {
    const { content, terms } = splitReply(reply);
    const message = Object.assign(envelopeOf(event, deriveId('reply', event.id, index), to), terms, {
      content,
    });
    return terms.send_at === undefined ? message : withoutInteraction(message);
  });
  return to.interaction?.fills_placeholder
    ? sharingPlaceholder(messages, calls, apologyFor(event, tenant))
    : messages;
}

/** A query's answer has a lane of its own, and so no interaction. */
function mayShowInPublic(message: OutboundMessage): boolean {
  const { call, to } = message;
  const isPrivateCall = call !== undefined && predecessorsOf(to) !== undefined;
  return mayFillPlaceholder(message, to) && !isPrivateCall && call?.method.toUpperCase() !== 'GET';
}

/** One that may not be made is shipped all the same, and becomes a dead letter by itself. */
function callOf(
  event: BotEvent,
  bot: Bot | undefined,
  chat: Destination | undefined,
  call: Call,
  index: number,
  earlier: readonly OutboundMessage[],
): OutboundCall {
  const plan = bot?.channel === event.channel && adapterFor(bot.channel).planCall(bot, event.tenant_id, call);
  const { queryId, target = BOT_LANE, privateCall, withoutPlaceholder } = plan && plan.ok ? plan : {};
  const envelope =
    queryId === undefined
      ? envelopeOf(event, deriveId('call', event.id, index), chat ?? target)
      : envelopeOf(event, answerIdOf(event, queryId), queryLaneOf(queryId));
  // An edit of a private message at least stays private.
  if (
    withoutPlaceholder &&
    chat?.interaction?.fills_placeholder === false &&
    !chat.interaction.on_private_message
  )
    return { ...envelope, call: withoutPlaceholder };
  if (!privateCall || !chat?.interaction?.fills_placeholder || chat.interaction.ephemeral)
    return { ...envelope, call };

  const shown = earlier.filter(mayShowInPublic).slice(0, LIMITS.repliesPerAnswer);
  const ids = shown.map(({ id }) => id);
  const to = shown.some((message) => message.call)
    ? { ...chat, interaction: { ...chat.interaction, preceded_by_calls: ids } }
    : behind(chat, ids);
  return { ...envelope, to, call: privateCall };
}

/** An answer's replies and then its calls, or undefined when it has replies and the event has no chat for them. */
export function messagesAnswering(
  event: BotEvent,
  tenant: Tenant,
  bot: Bot | undefined,
  { replies, calls }: Answer,
): OutboundMessage[] | undefined {
  const to = adapterFor(event.channel).replyDestination(event);
  if (!to && replies?.length) return undefined;
  const messages: OutboundMessage[] = to && replies ? repliesOf(event, tenant, to, replies, calls ?? []) : [];
  calls?.forEach((call, index) => messages.push(callOf(event, bot, to, call, index, messages)));
  return messages;
}
