import type { Bot } from '#contracts';
import { mayUseBot } from '#tenancy';
import { narrowBot } from '../configuration/own-part.js';

// The places where what is not a tenant's can name it. Each returns the same object if it does not.

export function botWithout(tenantId: string, bot: Bot): Bot {
  return mayUseBot(tenantId, bot) ? narrowBot(bot, (named) => named !== tenantId) : bot;
}

/** For a handler or a shared queue. */
export function closedTo<Item extends { tenants?: string[] }>(tenantId: string, item: Item): Item {
  const { tenants } = item;
  return tenants?.includes(tenantId) ? { ...item, tenants: tenants.filter((id) => id !== tenantId) } : item;
}
