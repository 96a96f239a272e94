import type { AuditEntry, Bot, Tenant } from '#contracts';
import { type Custody, withheld, without } from '#privacy';
import { mapBotSecrets, mapTenantSecrets, type SecretMapper } from '#tenancy';
import { asTenantsSee, creationOf } from '../audit/audit-log.js';
import { narrowBot } from '../configuration/own-part.js';
import { SCHEMA } from '../schema.js';

const hide: SecretMapper = () => '(secret)';

function showBot(bot: Bot): Bot {
  return mapBotSecrets(
    narrowBot(bot, (named) => named === bot.tenant),
    hide,
  );
}

export const custody: Custody = {
  service: 'tenant-config',
  schema: SCHEMA,
  holdings: [
    // These two go by an edit of the configuration.
    {
      table: 'bots',
      user: 'nothing',
      json: ['document'],
      show: ({ document }) => showBot(document as Bot),
      keptIf: 'true',
    },
    {
      table: 'tenants',
      user: 'nothing',
      json: ['document'],
      show: ({ document }) => mapTenantSecrets(document as Tenant, hide),
      keptIf: 'true',
    },
    { table: 'api_keys', user: 'nothing', show: (row) => without(row, 'hash') },
    {
      table: 'audit',
      user: 'nothing',
      json: ['entry'],
      show: ({ entry }) => asTenantsSee(entry as AuditEntry),
      exportedIf: `t.position >= ${creationOf('t.tenant_id')}`,
      keptIf: 'true',
    },
    { ...withheld('erasures'), keptIf: `t.kind = 'tenant'` },
    withheld('config_history'),
    withheld('data_keys'),
    // Copies of what the platforms hold. On a shared bot they can be about other tenants.
    withheld('templates'),
    withheld('chores'),
    { table: 'template_authors', user: 'nothing' },
  ],
};
