import { describe, expect, it } from 'vitest';
import type { TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, textsTo } from '../support/bots.js';
import { replying } from '../support/handled-bot.js';
import { context, itemsAt, user } from './shared.js';

const [FUTURE, PAST] = ['2999-01-01T00:00:00Z', '2020-01-01T00:00:00Z'];

describe('named secrets', () => {
  it('are set by file or API, read one by one with the scope, and audited by name', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'vault', secrets: { mail: 'from-the-file' } }, { id: 'nosy' }] });
    const [manager, reader, nosy] = await Promise.all([
      relevo.keyFor('vault', ['manage', 'read']),
      relevo.keyFor('vault', ['secrets']),
      relevo.keyFor('nosy', ['secrets', 'manage']),
    ]);
    const path = '/v1/tenants/vault/secrets';
    expect((await manager.api('PUT', `${path}/stripe`, { value: 'sk_live_planted\nñ' })).status).toBe(204);
    await relevo.apply({ tenants: [{ id: 'vault' }] });

    const read = await reader.api('GET', `${path}/stripe`);
    expect([read.body.value, read.headers.get('cache-control')]).toEqual(['sk_live_planted\nñ', 'no-store']);
    expect(await itemsAt(reader.api, path)).toEqual([{ name: 'mail' }, { name: 'stripe' }]);
    const refusals = await Promise.all([
      manager.api('GET', `${path}/stripe`),
      reader.api('PUT', `${path}/stripe`, { value: 'x' }),
      nosy.api('GET', `${path}/stripe`),
      reader.api('GET', `${path}/constructor`),
      manager.api('PUT', `${path}/a.b`, { value: 'x' }),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual([403, 403, 404, 404, 400]);

    expect((await manager.api('DELETE', `${path}/stripe`)).status).toBe(204);
    expect((await reader.api('GET', `${path}/stripe`)).status).toBe(404);
    const audit = await itemsAt(manager.api, `/v1/audit?key_id=${manager.id}`);
    expect(audit.filter(({ target }) => target === 'stripe').map(({ action }) => action)).toEqual([
      'secret.removed',
      'secret.set',
    ]);
    const shown = await Promise.all(['/v1/tenants', '/v1/config'].map((list) => manager.api('GET', list)));
    const stored = await relevo.sql('SELECT * FROM tenant_config.tenants');
    expect(JSON.stringify([audit, shown, stored])).not.toMatch(/sk_live_planted|from-the-file/);

    await manager.api('POST', '/v1/config?prune=true', { tenants: [{ id: 'vault' }] });
    expect(await itemsAt(reader.api, path)).toEqual([]);
  });
});

describe('an overlap', () => {
  it("signs with a handler's new secret and its previous one, until the stated time", async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() => replying('accepted'));
    const { url, secret: previous_secret } = handler.action;
    const rotate = (overlap_until: string) =>
      relevo.apply({
        handlers: [{ id: 'rotating', url, secret: 'whsec_bmV3IGtleQ==', previous_secret, overlap_until }],
      });
    await rotate(FUTURE);
    const bot = await relevo.addBot<TelegramBot>('telegram', { routes: [{ handler: 'rotating' }] });
    bot.say({ user, text: 'hi' });
    await expect.poll(() => textsTo(bot, user)).toEqual(['accepted']);
    expect(handler.calls[0].headers['webhook-signature']).toMatch(/^v1,\S+ v1,\S+$/);

    await rotate(PAST);
    bot.say({ user, text: 'hi' });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ reason: 'handler_http_401' }]);
  });

  it.each([
    ['telegram', 'webhook_secret'],
    ['whatsapp', 'app_secret'],
  ] as const)('takes %s webhooks under either %s, until the stated time', async (channel, key) => {
    const { relevo } = context;
    const bot = await relevo.addBot<TelegramBot | WhatsAppApp>(channel, { simulator: { retryDelaysMs: [] } });
    const credentials = { ...credentialsOf(bot), tenant: bot.name };
    const statusWith = async (current: string, previous: string, overlap_until: string) => {
      await relevo.apply({
        bots: [{ ...credentials, [key]: current, [`previous_${key}`]: previous, overlap_until }],
      });
      return (await bot.post('{"update_id":1}', { once: true }).accepted).status;
    };
    const real = credentials[key] as string;
    expect(await statusWith('newer', real, FUTURE)).toBe(200);
    expect(await statusWith(real, 'older', FUTURE)).toBe(200);
    expect(await statusWith('newer', 'older', FUTURE)).toBe(401);
    expect(await statusWith('newer', real, PAST)).toBe(401);
  });
});
