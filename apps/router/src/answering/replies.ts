import { adapterFor } from '#channels';
import { isoNow } from '#concurrency';
import {
  type Answer,
  answerIdOf,
  type Bot,
  BOT_LANE,
  type BotEvent,
  type Call,
  deriveId,
  type Destination,
  type Envelope,
  type OutboundCall,
  type OutboundMessage,
  type OutboundReply,
  queryLaneOf,
  type Reply,
  showsMessage,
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

function repliesOf(
  event: BotEvent,
  tenant: Tenant,
  to: Destination,
  replies: readonly Reply[],
): OutboundReply[] {
  const messages = replies.map((content, index) =>
    Object.assign(envelopeOf(event, deriveId('reply', event.id, index), to), { content }),
  );
  if (!to.interaction?.fills_placeholder) return messages;

  const first = messages.find(({ content }) => showsMessage(content));
  const after = { ...to, interaction: { ...to.interaction, fills_placeholder: false } };
  return messages.map((message) =>
    message === first ? { ...message, apology: apologyFor(event, tenant) } : { ...message, to: after },
  );
}

/** One that may not be made is shipped all the same, and becomes a dead letter by itself. */
function callOf(
  event: BotEvent,
  bot: Bot | undefined,
  chat: Destination | undefined,
  call: Call,
  index: number,
): OutboundCall {
  const plan = bot?.channel === event.channel && adapterFor(bot.channel).planCall(bot, event.tenant_id, call);
  const { queryId, target = BOT_LANE } = plan && plan.ok ? plan : {};
  const envelope =
    queryId === undefined
      ? envelopeOf(event, deriveId('call', event.id, index), chat ?? target)
      : envelopeOf(event, answerIdOf(event, queryId), queryLaneOf(queryId));
  return { ...envelope, call };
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
  const messages: OutboundMessage[] = to && replies ? repliesOf(event, tenant, to, replies) : [];
  return calls ? [...messages, ...calls.map((call, index) => callOf(event, bot, to, call, index))] : messages;
}
