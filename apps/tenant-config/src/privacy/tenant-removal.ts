import { Injectable } from '@nestjs/common';
import { type Actor, type Channel, type Configuration, SCOPES } from '#contracts';
import { Refusal } from '#service';
import { isSoleUser, mayUseBot } from '#tenancy';
import { ConfigurationService } from '../configuration/configuration.service.js';
import { botWithout, closedTo } from './mentions.js';

function withoutTenant(current: Configuration, id: string): Configuration {
  const shared = current.bots.find((bot) => bot.tenant === id && !isSoleUser(id, bot));
  if (shared)
    throw new Refusal(
      'conflict',
      `other tenants use the bot ${shared.id}, which ${id} owns; give it another owner first`,
    );
  return {
    ...current,
    tenants: current.tenants.filter((tenant) => tenant.id !== id),
    bots: current.bots.filter(({ tenant }) => tenant !== id).map((bot) => botWithout(id, bot)),
    handlers: current.handlers.map((handler) => closedTo(id, handler)),
    queues: current.queues.map((queue) => closedTo(id, queue)),
  };
}

/** Takes a tenant out of the configuration, with its bots and every mention of it. */
@Injectable()
export class TenantRemoval {
  constructor(private readonly configuration: ConfigurationService) {}

  /** Returns the channels that the tenant used. */
  async remove(actor: Actor, id: string, { dryRun = false } = {}): Promise<Channel[]> {
    let channels: Channel[] = [];
    const change = (current: Configuration): Configuration => {
      channels = current.bots.filter((bot) => mayUseBot(id, bot)).map(({ channel }) => channel);
      return withoutTenant(current, id);
    };
    await this.configuration.edit({ tenantId: undefined, scopes: SCOPES, actor }, change, { dryRun });
    return channels;
  }
}
