import { describe, expect, it } from 'vitest';
import type { TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, textsTo } from '../support/bots.js';
import { context, KEPT, settled, user } from './shared.js';

describe("a tenant's key", () => {
  it('adds its own bot, and edits it and its tenant by GET and PUT without resending secrets', async () => {
    const { relevo } = context;
    const limits = { inbound: { per_day: 1000 } };
    await relevo.apply({ tenants: [{ id: 'editor', limits }] });
    const { api } = await relevo.keyFor('editor', ['manage']);
    const bot = relevo.simulate<WhatsAppApp>('whatsapp');
    expect((await api('POST', '/v1/bots', { ...credentialsOf(bot), tenant: 'editor' })).status).toBe(201);
    expect((await api('PUT', '/v1/tenants/editor', { routes: [{ reply: { text: 'edited' } }] })).status).toBe(
      200,
    );
    expect((await api('GET', '/v1/tenants/editor')).body.limits).toEqual(limits);

    const path = `/v1/bots/${bot.name}`;
    await expect.poll(async () => (await api('GET', path)).body.numbers[0].standing).toBeDefined();
    const { body, headers } = await api('GET', path);
    expect(body).toMatchObject({ app_secret: KEPT, numbers: [{ access_token: KEPT }] });
    const put = (per_second: number) =>
      api('PUT', path, { ...body, limits: { per_second } }, { 'if-match': headers.get('etag') ?? '' });
    expect([(await put(10)).status, (await put(20)).status]).toEqual([200, 412]);

    await settled();
    bot.say({ user, text: 'hi' });
    await expect.poll(() => textsTo(bot, user)).toEqual(['edited']);
    expect((await api('POST', `${path}/check`)).body.bot_id).toBe(bot.name);
    expect((await api('DELETE', path)).status).toBe(204);
  });

  it('is refused a pattern that does not compile, by either route', async () => {
    await context.relevo.apply({ tenants: [{ id: 'peeking' }] });
    const { api } = await context.relevo.keyFor('peeking', ['manage']);
    const tenant = { id: 'peeking', routes: [{ when: { text: '(?=a)' }, reply: { text: 'a' } }] };
    const answers = [
      await api('PUT', '/v1/tenants/peeking', tenant),
      await api('POST', '/v1/config', { tenants: [tenant] }),
    ];
    expect(answers.map(({ body }) => body.detail.split(' (')[0])).toEqual([
      'routes[0].when.text: is not an RE2 pattern',
      'tenants[0].routes[0].when.text: is not an RE2 pattern',
    ]);
  });

  it("is refused what is another's or the operator's, by every route, and learns no name", async () => {
    const { relevo } = context;
    const victim = await relevo.addBot<TelegramBot>('telegram');
    await relevo.apply({
      tenants: [{ id: 'greedy', limits: { outbound: { per_day: 10 } } }],
      handlers: [
        { id: 'premium', url: 'https://premium.example', secret: 'whsec_a2V5', tenants: [victim.name] },
      ],
    });
    const { api } = await relevo.keyFor('greedy', ['manage']);
    const own = { id: 'mine', channel: 'telegram', tenant: 'greedy', token: '77:abc', webhook_secret: 's' };
    const before = (await relevo.api('GET', '/v1/config')).body;
    const answers = await Promise.all([
      api('POST', '/v1/bots', { ...own, token: victim.token }),
      api('POST', '/v1/bots', { ...own, api_root: relevo.simulator.roots.telegram }),
      api('POST', '/v1/config', { bots: [{ ...own, limits: { per_second: 31 } }] }),
      api('POST', '/v1/config', { tenants: [{ id: 'greedy', limits: {} }] }),
      api('PUT', '/v1/tenants/greedy', { suspended: true }),
      api('POST', '/v1/tenants/greedy/resume'),
      api('POST', '/v1/config?prune=true', {}),
      api('PUT', '/v1/tenants/greedy', { routes: [{ handler: 'premium' }] }),
      api('GET', `/v1/bots/${victim.name}`),
      api('POST', `/v1/bots/${victim.name}/check`),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403, 403, 403, 400, 404, 404]);
    expect(JSON.stringify(answers)).not.toContain(victim.name);
    expect((await api('PUT', `/v1/bots/${victim.name}`, { ...own, id: victim.name })).status).toBe(403);
    expect((await relevo.api('GET', '/v1/config')).body).toEqual(before);

    const twin = await relevo.api('POST', '/v1/bots', { ...own, token: victim.token });
    expect(twin.body.detail).toBe(`token: the bot "${victim.name}" has that Telegram bot already`);
  });
});
