import { describe, expect, it } from 'vitest';
import { custody as letters } from '../../apps/dlq-inspector/src/privacy/custody.js';
import { custody as sender } from '../../apps/outbound-sender/src/privacy/custody.js';
import { custody as router } from '../../apps/router/src/privacy/custody.js';
import { custody as config } from '../../apps/tenant-config/src/privacy/custody.js';
import { eraseTenant, exported } from '../support/privacy.js';
import { tablesOf } from '../support/stock.js';
import { context } from './shared.js';

/** The tables that are no tenant's. */
const INSTALLATIONS_OWN = [
  /\.(migrations|config_copy|relay_leases)$/,
  /^ingest_discord\.gateway_(identifies|replicas|shards)$/,
  /^outbound_sender\.replicas$/,
  /^tenant_config\.(handlers|head|profiles|queues)$/,
];

const DECLARED = [
  ...[router, sender, letters, config].flatMap(({ schema, holdings }) =>
    holdings.map(({ table }) => `${schema}.${table}`),
  ),
  ...['discord', 'telegram', 'whatsapp'].map((channel) => `ingest_${channel}.outbox`),
];

async function unaccountedFor() {
  return (await tablesOf(context.relevo)).flatMap(({ name, has_tenant, has_key }) => {
    if (!has_tenant)
      return INSTALLATIONS_OWN.some((own) => own.test(name))
        ? []
        : `${name} needs a tenant_id, or a place in INSTALLATIONS_OWN`;
    if (!has_key) return `${name} needs a primary key`;
    return DECLARED.includes(name) ? [] : `${name} needs a holding in its service's privacy/custody.ts`;
  });
}

describe('every table', () => {
  it("has a tenant_id and says what it holds of users and secrets, or is the installation's own", async () => {
    expect(await unaccountedFor()).toEqual([]);
  });

  it('that was forgotten is named, is never exported, and still goes with its tenant', async ({
    onTestFinished,
  }) => {
    const { relevo } = context;
    onTestFinished(async () => {
      await relevo.sql('DROP TABLE IF EXISTS router.keyless, router.notes, router.ownerless');
    });
    await relevo.sql('CREATE TABLE router.keyless (tenant_id text)');
    await relevo.sql('CREATE TABLE router.notes (note text PRIMARY KEY, tenant_id text)');
    await relevo.sql('CREATE TABLE router.ownerless (note text PRIMARY KEY)');
    expect(await unaccountedFor()).toEqual([
      expect.stringContaining('router.keyless needs a primary key'),
      expect.stringContaining('router.notes needs a holding'),
      expect.stringContaining('router.ownerless needs a tenant_id'),
    ]);

    await relevo.sql('DROP TABLE router.keyless');
    await relevo.sql('GRANT ALL ON router.notes TO pg_database_owner');
    await relevo.sql(`INSERT INTO router.notes VALUES ('theirs', 'noted'), ('another', 'other')`);
    await relevo.apply({ tenants: [{ id: 'noted' }] });
    const { code, tables } = await exported(relevo, '--tenant', 'noted', '--all');
    expect([code, tables]).toEqual([0, ['tenant-config audit', 'tenant-config tenants']]);
    expect((await relevo.api('DELETE', '/v1/tenants/noted')).status).toBe(204);
    await eraseTenant(relevo, 'noted');
    expect(await relevo.sql('SELECT note FROM router.notes')).toEqual([{ note: 'another' }]);
  });
});
