import { adapterFor, type Concession, type PlatformRequest, type SendLimits } from '#channels';
import { type Bot, type Cause, isChat, type OutboundMessage } from '#contracts';
import type { Placement } from '#lanes';
import { outlineOf } from '../proxy/turns/outline.js';

/** One request, and what it is made under. */
export interface Errand {
  request: PlatformRequest;
  limits: SendLimits;
  /** The chats that it reaches with the bot's own token. */
  chatIds?: string[];
}

export type Plan = { ok: true; errands: Errand[] } | ({ ok: false } & Cause);

export function planOf(message: OutboundMessage, bot: Bot, concessions: readonly Concession[] = []): Plan {
  if (message.call && message.proxied)
    return {
      ok: true,
      errands: [{ request: outlineOf(message.call, message.proxied), limits: message.proxied.limits }],
    };
  const adapter = adapterFor(bot.channel);
  if (message.call) {
    const plan = adapter.planCall(bot, message.tenant_id, message.call);
    return plan.ok ? { ok: true, errands: [plan] } : plan;
  }
  const rendering = adapter.render(bot, message, { nowMs: Date.now(), concessions });
  if (!rendering.ok) return rendering;
  const { to } = message;
  const chat = to.interaction ? { ...to, interaction: undefined } : to;
  // An answer to an interaction may also act on its channel, as a reaction does, and is then no different from a send.
  const errands = rendering.requests.map((request) =>
    to.interaction && request.headers.authorization === undefined
      ? { request, limits: adapter.limits(bot, to) }
      : { request, limits: adapter.limits(bot, chat), chatIds: [to.chat_id] },
  );
  return { ok: true, errands };
}

/** A message waits for its bot's allowance, or its WhatsApp number's. Tenants that share the bot share the gate. */
export function gateOf(botId: string, allowance = ''): string {
  return `${botId}/${allowance}`;
}

function limitsOf(message: OutboundMessage, bot: Bot): SendLimits | undefined {
  if (message.proxied) return message.proxied.limits;
  const adapter = adapterFor(bot.channel);
  if (!message.call) return adapter.limits(bot, message.to);
  const plan = adapter.planCall(bot, message.tenant_id, message.call);
  return plan.ok ? plan.limits : undefined;
}

export function placementOf(message: OutboundMessage, bot: Bot | undefined): Placement {
  const { bot_id: botId, channel, to, courtesy } = message;
  const gate = gateOf(botId, bot?.channel === channel ? limitsOf(message, bot)?.bot.key : undefined);
  return {
    gate,
    bulk: message.broadcast_id !== undefined,
    botId,
    chatId: isChat(to) && !courtesy ? to.chat_id : undefined,
  };
}
