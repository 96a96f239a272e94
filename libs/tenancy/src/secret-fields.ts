import type { Bot, Configuration, Tenant } from '#contracts';

/**
 * Replaces one secret. `owner` names the tenant, bot and field, and is what a ciphertext is bound to. `tenantId`
 * is null for the operator's own.
 */
export type SecretMapper = (secret: string, owner: string, tenantId: string | null) => string;

export function mapTenantSecrets(tenant: Tenant, map: SecretMapper): Tenant {
  const owner = `tenant ${tenant.id}, handler secret`;
  const routes = tenant.routes.map((route) =>
    route.http
      ? { ...route, http: { ...route.http, secret: map(route.http.secret, owner, tenant.id) } }
      : route,
  );
  return { ...tenant, routes };
}

export function mapBotSecrets(bot: Bot, map: SecretMapper): Bot {
  const field = (secret: string, name: string): string =>
    map(secret, `tenant ${bot.tenant}, bot ${bot.id}, ${name}`, bot.tenant);
  switch (bot.channel) {
    case 'telegram':
      return {
        ...bot,
        token: field(bot.token, 'token'),
        webhook_secret: bot.webhook_secret && field(bot.webhook_secret, 'webhook_secret'),
      };
    case 'discord':
      return { ...bot, token: field(bot.token, 'token') };
    case 'whatsapp':
      return {
        ...bot,
        app_secret: field(bot.app_secret, 'app_secret'),
        verify_token: field(bot.verify_token, 'verify_token'),
        numbers: bot.numbers.map((number) => ({
          ...number,
          access_token: field(number.access_token, `access_token of ${number.phone_number_id}`),
        })),
      };
  }
}

export function mapSecrets(configuration: Configuration, map: SecretMapper): Configuration {
  // A copy that was stored before there were profiles and handlers has neither list.
  const { tenants, bots, profiles = [], handlers = [] } = configuration;
  return {
    profiles,
    handlers,
    tenants: tenants.map((tenant) => mapTenantSecrets(tenant, map)),
    bots: bots.map((bot) => mapBotSecrets(bot, map)),
  };
}
