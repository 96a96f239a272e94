import type { Bot, Handler } from '#contracts';
import { mayUseBot } from '#tenancy';
import { narrowBot } from '../configuration/own-part.js';

// The places where what is not a tenant's can name it. Each returns the same object if it does not.

export function botWithout(tenantId: string, bot: Bot): Bot {
  return mayUseBot(tenantId, bot) ? narrowBot(bot, (named) => named !== tenantId) : bot;
}

export function handlerWithout(tenantId: string, handler: Handler): Handler {
  const { tenants } = handler;
  return tenants?.includes(tenantId)
    ? { ...handler, tenants: tenants.filter((id) => id !== tenantId) }
    : handler;
}
