import { describe, expect, it } from 'vitest';
import { credentialsOf, ECHO, range } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { until } from '../support/until.js';
import { api, applyFile, context, statusOf, telegramBot } from './shared.js';

/** A WhatsApp and a Discord bot, each shared out by the given ids. */
function sharedBots(tenant: string, ids: string[]) {
  const numbers = ids.map((phone_number_id) => ({ phone_number_id, access_token: 'token' }));
  const guilds = ids.length > 0 ? Object.fromEntries(ids.map((id) => [id, tenant])) : undefined;
  return [
    {
      id: `${tenant}-whatsapp`,
      tenant,
      channel: 'whatsapp',
      app_secret: 'secret',
      verify_token: 'token',
      numbers,
    },
    {
      id: `${tenant}-discord`,
      tenant,
      channel: 'discord',
      application_id: [...Buffer.from(tenant)].join(''),
      public_key: '0'.repeat(64),
      token: 'token',
      guilds,
      fallback_tenant: tenant,
    },
  ];
}

async function attachmentsOf(tenant: string) {
  const [discord, whatsapp] = (await api('GET', `/v1/bots?tenant_id=${tenant}`)).body.data;
  return [Object.keys(discord.guilds), whatsapp.numbers.map((number) => number.phone_number_id)].map(
    (ids) => new Set(ids),
  );
}

describe.concurrent('the API', () => {
  it('wants the admin token under every prefix', async () => {
    for (const prefix of ['tenants', 'bots', 'conversations', 'messages/1', 'dead-letters']) {
      for (const authorization of ['', 'Bearer wrong']) {
        const { status, headers } = await context.relevo.api('GET', `/v1/${prefix}`, undefined, {
          authorization,
        });
        expect([status, headers.get('content-type')]).toEqual([
          401,
          expect.stringContaining('application/problem+json'),
        ]);
      }
    }
    expect((await context.relevo.api('POST', '/v1/config', {}, { authorization: '' })).status).toBe(401);
  });

  it('creates, changes and removes a tenant and its bot, each in force at once', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('telegram', { limits: false });
    const path = `/v1/bots/${bot.name}`;
    expect((await api('POST', '/v1/tenants', { id: 'shop', routes: [ECHO] })).status).toBe(201);
    expect((await api('POST', '/v1/tenants', { id: 'shop' })).status).toBe(409);
    expect((await api('POST', '/v1/bots', { ...credentialsOf(bot), tenant: 'shop' })).status).toBe(201);
    // A stall of the machine may cost it a 503, but the bot is never unknown.
    const { status } = await bot.post({ update_id: 1, poll: {} }, { once: true }).accepted;
    expect([200, 503]).toContain(status);
    await bot.say({ user: 1, text: 'hi' }).accepted;
    expect((await api('GET', path)).body).toMatchObject({
      id: bot.name,
      tenant: 'shop',
      mode: 'webhook',
      group_conversations: 'per_user',
    });

    await relevo.inForce(
      (await api('PUT', '/v1/tenants/shop', { routes: [{ reply: { text: 'changed' } }] })).body.version,
    );
    expect(await ask(bot, { user: 2, text: 'hi' })).toBe('changed');

    expect(await api('DELETE', '/v1/tenants/shop')).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining(bot.name) },
    });
    expect((await api('DELETE', path)).status).toBe(204);
    expect((await api('DELETE', '/v1/tenants/shop')).status).toBe(204);
    expect([
      await statusOf(path),
      await statusOf('/v1/tenants/shop'),
      (await api('DELETE', path)).status,
    ]).toEqual([404, 404, 404]);
    await until(
      'the webhook is refused',
      async () => (await bot.post({}, { once: true }).accepted).status === 404,
    );
  });

  it("pages a tenant's bots", async () => {
    const ids = ['paged-a', 'paged-b', 'paged-c'];
    await context.relevo.apply({
      tenants: [{ id: 'paged' }],
      bots: ids.map((id) => telegramBot(id, 'paged')),
    });
    const first = (await api('GET', '/v1/bots?tenant_id=paged&limit=2')).body;
    const second = (await api('GET', `/v1/bots?tenant_id=paged&limit=2&cursor=${first.next_cursor}`)).body;
    expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(ids);
    expect(second.next_cursor).toBeNull();
    expect([await statusOf('/v1/bots?limit=0'), await statusOf('/v1/bots?tenant=paged')]).toEqual([400, 400]);
  });

  it('points errors and warnings into the document that was sent', async () => {
    expect(
      (await api('POST', '/v1/bots', telegramBot('orphan', 'no-such-tenant'))).body.errors,
    ).toMatchObject([{ path: ['tenant'] }]);
    expect((await api('PUT', '/v1/tenants/warned', { routes: [ECHO, ECHO] })).body.warnings).toMatchObject([
      { path: ['routes', 1] },
    ]);
    expect((await api('PUT', '/v1/tenants/warned', { id: 'other' })).body.errors).toMatchObject([
      { path: ['id'] },
    ]);
    expect(await api('POST', '/v1/tenants', '{"id":')).toMatchObject({ status: 400 });
  });

  it('keeps the guilds and numbers that an apply leaves out, and calls that no change', async () => {
    const { relevo } = context;
    const ids = ['1200000000000000001', '1200000000000000002'];
    await relevo.apply({ tenants: [{ id: 'kept' }], bots: sharedBots('kept', ids) });
    for (const listed of [ids.slice(1), []]) {
      expect((await relevo.apply({ bots: sharedBots('kept', listed) })).changes).toMatchObject([
        { action: 'unchanged' },
        { action: 'unchanged' },
      ]);
    }
    expect(await attachmentsOf('kept')).toEqual([new Set(ids), new Set(ids)]);
  });
});

describe('changes made at once', () => {
  it('are all kept, each under a version of its own', async () => {
    const reports = await Promise.all(
      range(12).map((index) =>
        api('POST', '/v1/config', { tenants: [{ id: 'racing' }], bots: sharedBots('racing', [`${index}`]) }),
      ),
    );
    expect(reports.map(({ status }) => status)).toEqual(range(12).map(() => 200));
    expect(new Set(reports.map(({ body }) => body.version)).size).toBe(12);
    expect(await attachmentsOf('racing')).toEqual(range(2).map(() => new Set(range(12).map(String))));
  });

  it('create a tenant once', async () => {
    const answers = await Promise.all(range(5).map(() => api('POST', '/v1/tenants', { id: 'contested' })));
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 409, 409, 409, 409]);
  });
});

describe('--prune', () => {
  it('removes the tenants, bots, guilds and numbers that the file leaves out', async () => {
    await context.relevo.apply({
      tenants: [{ id: 'stays' }, { id: 'goes' }],
      bots: [...sharedBots('stays', ['101', '102']), telegramBot('goes', 'goes')],
    });
    const file = JSON.stringify({ tenants: [{ id: 'stays' }], bots: sharedBots('stays', ['102']) });
    expect(await applyFile('pruned.json', file, {}, '--prune')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/bot +goes +removed/),
    });

    expect((await api('GET', '/v1/tenants')).body.data).toMatchObject([{ id: 'stays' }]);
    expect((await api('GET', '/v1/bots')).body.data).toHaveLength(2);
    expect(await attachmentsOf('stays')).toEqual([new Set(['102']), new Set(['102'])]);
  });
});
