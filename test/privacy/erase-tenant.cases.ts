import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, textsTo } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { completed, countOf, eraseTenant, exported } from '../support/privacy.js';
import { accepted } from '../support/sends.js';
import { placesWith } from '../support/stock.js';
import { bob, context, steadyRows, stockedShops } from './shared.js';

/** All that names an erased tenant. */
const RECORDS = ['tenant_config.audit', 'tenant_config.erasures'];

describe('erasing a tenant', () => {
  it('goes on through a crash and an outage, and leaves its successor nothing', async ({
    onTestFinished,
  }) => {
    const { relevo } = context;
    const { shop, neighbour } = await stockedShops();
    const shared = relevo.simulate('discord');
    const guilds = { '1201': shop.id, '1202': neighbour.id };
    await relevo.apply({ bots: [{ ...credentialsOf(shared), tenant: shop.id, guilds }] });
    const erase = (confirm = shop.id) => relevo.api('POST', `/v1/tenants/${shop.id}/erase`, { confirm });
    expect(await erase()).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining(shared.name) },
    });
    await relevo.apply({ bots: [{ ...credentialsOf(shared), tenant: neighbour.id, guilds }] });
    expect((await erase(neighbour.id)).status).toBe(400);

    const isNeighbours = ({ tenant, row }) =>
      tenant === neighbour.id && !row.includes(shared.name) && !row.includes('"routes"');
    const before = await steadyRows(isNeighbours);
    const [[inspector], [configurer]] = [relevo.hosting('dlq-inspector'), relevo.hosting('tenant-config')];
    // Or a failure here would leave the other tests without them.
    onTestFinished(async () => {
      await Promise.all(
        [inspector, configurer].filter(({ running }) => !running).map((each) => each.launch().ready()),
      );
    });
    await inspector.kill();
    const output = join(tmpdir(), `relevo-export-${crypto.randomUUID()}`);
    const broken = Promise.all([
      exported(relevo, '--tenant', neighbour.id, '--all'),
      exported(relevo, '--tenant', neighbour.id, '--all', '--output', output),
    ]);

    const { body: erasure } = await erase();
    expect((await erase()).body.id).toBe(erasure.id);
    const path = `/v1/tenants/${shop.id}/erasures/${erasure.id}`;
    await expect
      .poll(async () => (await relevo.api('GET', path)).body)
      .toMatchObject({
        status: 'running',
        waiting_for: [expect.stringContaining('dlq-inspector')],
      });
    await expect(relevo.apply({ tenants: [{ id: shop.id }] })).rejects.toThrow('is being erased');
    const [printed, saved] = await broken;
    expect([printed.code, printed.lines.at(-1).type, saved.code, existsSync(output)]).toEqual([
      1,
      'error',
      1,
      false,
    ]);
    expect(saved.stderr).toContain('incomplete');

    await configurer.kill();
    await Promise.all([configurer.launch().ready(), inspector.launch().ready()]);
    await completed(relevo, erasure);
    expect(await placesWith(relevo, [...bob.markers, ...shop.bots.map(({ name }) => `"${name}"`)])).toEqual([
      'tenant_config.audit',
    ]);
    expect(await placesWith(relevo, bob.markers)).toEqual([]);
    expect(await placesWith(relevo, [shop.id])).toEqual(RECORDS);
    expect(await steadyRows(isNeighbours)).toEqual(before);
    expect((await relevo.api('GET', `/v1/bots/${shared.name}`)).body.guilds).toEqual({
      '1202': neighbour.id,
    });

    await relevo.apply({ tenants: [{ id: shop.id }] });
    const { api } = await relevo.keyFor(shop.id, ['manage']);
    expect((await api('GET', `/v1/tenants/${shop.id}/erasures`)).body.data).toEqual([]);
    const { lines } = await exported(relevo, '--tenant', shop.id, '--all');
    expect(
      lines
        .slice(1, -1)
        .map(({ table, data }): string => data.action ?? table)
        .sort(),
    ).toEqual(['api_keys', 'key.created', 'tenant.created', 'tenant.exported', 'tenants']);
  });

  it("takes its key and its usage, and its place in every version of others' configuration", async () => {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', {
      numbers: [{}, {}],
      limits: false,
      statuses: false,
    });
    const handler = await relevo.handler(() => ({ replies: [{ text: 'hi' }] }));
    const [guest, host, user] = ['lodger', 'landlord', '15550079'];
    const [guests, hosts] = credentialsOf(app).numbers;
    const allowance = { per_second: 100, per_day: 2 };
    const routes = [{ when: { type: 'message' }, handler: 'lodging' }];
    const lodger = {
      id: guest,
      routes,
      secrets: { stripe: 'sk' },
      limits: { inbound: allowance, outbound: allowance },
    };
    const configure = (timeout_ms: number, tenant: object) =>
      relevo.apply({
        handlers: [{ id: 'lodging', ...handler.action, timeout_ms, tenants: [guest, host] }],
        queues: [{ id: 'laundry', timeout_ms, tenants: [guest, host] }],
        tenants: [tenant, { id: host, routes }],
        bots: [
          {
            ...credentialsOf(app),
            tenant: host,
            limits: NO_LIMITS,
            numbers: [{ ...guests, tenant: guest }, hosts],
          },
        ],
      });
    const { version } = await configure(5000, lodger);
    await ask(app, { user, number: guests.phone_number_id, text: 'hello' });
    await configure(6000, { ...lodger, suspended: true });
    await app.say({ user, number: guests.phone_number_id, text: 'held' }).accepted;
    await accepted(relevo, app, { tenant_id: guest, chat_id: user, text: 'held' });
    const tables = ['router', 'outbound_sender'].flatMap((schema) =>
      ['lanes', 'paces', 'quota_warnings', 'suspensions', 'usage'].map((table) => `${schema}.${table}`),
    );
    await expect
      .poll(() => placesWith(relevo, [guest]))
      .toEqual(expect.arrayContaining([...tables, 'tenant_config.data_keys']));

    await eraseTenant(relevo, guest);
    expect(await placesWith(relevo, [guest])).toEqual(RECORDS);
    expect(await placesWith(relevo, [`"${guests.phone_number_id}"`, user])).toEqual([]);
    expect([textsTo(app, user), handler.calls.length]).toEqual([['hi'], 1]);

    const rolledBack = await relevo.api(
      'POST',
      `/v1/config/versions/${version}/rollback?restore_secrets=true`,
    );
    expect(rolledBack.status, `${rolledBack.body.detail}`).toBe(200);
    await relevo.inForce(rolledBack.body.version);
    const { body } = await relevo.api('GET', '/v1/config');
    expect(body.handlers).toMatchObject([{ id: 'lodging', timeout_ms: 5000, tenants: [host] }]);
    expect(body.queues).toEqual([{ id: 'laundry', timeout_ms: 5000, tenants: [host] }]);
    expect(await countOf(relevo, 'tenant_config.tenants', guest)).toBe(0);
    expect(await ask(app, { user, number: hosts.phone_number_id, text: 'hello' })).toBe('hi');
    await expect(relevo.apply({ tenants: [lodger] })).rejects.toThrow('lodging');
  });
});
