import { adapterFor, type Concession, type PlatformRequest, type SendLimits } from '#channels';
import { type Bot, type Cause, isChat, type OutboundMessage } from '#contracts';
import type { Placement } from '#lanes';

/** A message or a call, as requests. */
export interface Plan {
  ok: true;
  requests: PlatformRequest[];
  limits: SendLimits;
  /** The chats that a call names. */
  chatIds?: string[];
}

export function planOf(
  message: OutboundMessage,
  bot: Bot,
  concessions: readonly Concession[] = [],
): Plan | ({ ok: false } & Cause) {
  const adapter = adapterFor(bot.channel);
  if (message.call) {
    const plan = adapter.planCall(bot, message.tenant_id, message.call);
    return plan.ok
      ? { ok: true, requests: [plan.request], limits: plan.limits, chatIds: plan.chatIds ?? [] }
      : plan;
  }
  const rendering = adapter.render(bot, message, { nowMs: Date.now(), concessions });
  return rendering.ok
    ? { ok: true, requests: rendering.requests, limits: adapter.limits(bot, message.to) }
    : rendering;
}

/** A message waits for its bot's allowance, or its WhatsApp number's. Tenants that share the bot share the gate. */
export function gateOf(botId: string, limits: SendLimits | undefined): string {
  return `${botId}/${limits?.bot.key ?? ''}`;
}

function limitsOf(message: OutboundMessage, bot: Bot): SendLimits | undefined {
  if (!message.call) return adapterFor(bot.channel).limits(bot, message.to);
  const plan = planOf(message, bot);
  return plan.ok ? plan.limits : undefined;
}

export function placementOf(message: OutboundMessage, bot: Bot | undefined): Placement {
  const { bot_id: botId, channel, to, courtesy } = message;
  const gate = gateOf(botId, bot?.channel === channel ? limitsOf(message, bot) : undefined);
  return { gate, botId, chatId: isChat(to) && !courtesy ? to.chat_id : undefined };
}
