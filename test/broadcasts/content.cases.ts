import { gzipSync } from 'node:zlib';
import { describe, it } from 'vitest';
import type { DiscordBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, textsTo } from '../support/bots.js';
import { askToBroadcast, broadcast, chatIds, chatsOf } from '../support/broadcasts.js';
import { ask } from '../support/exchanges.js';
import { until } from '../support/until.js';
import { context, lettersOf } from './shared.js';

describe.concurrent('what a broadcast says, and to whom', () => {
  it('reaches each chat once, for a default key, however often it is listed or asked for', async ({
    expect,
  }) => {
    const bot = await context.relevo.addBot('telegram');
    const { api } = await context.relevo.keyFor(bot.name);
    const request = {
      bot_id: bot.name,
      chat_ids: ['1', 2, '1', '3'],
      message: { text: 'news' },
      metadata: { n: 1 },
    };
    const post = (body) => api('POST', '/v1/broadcasts', body, { 'idempotency-key': 'once' });
    const [first, second] = await Promise.all([post(request), post(request)]);
    expect([first.status, second.body]).toEqual([202, first.body]);
    expect((await post({ ...request, chat_ids: ['4'] })).status).toBe(409);

    const path = `/v1/broadcasts/${first.body.id}`;
    await until('it has completed', async () => (await api('GET', path)).body.status === 'completed');
    expect(chatsOf(bot).sort()).toEqual(['1', '2', '3']);
    expect((await api('GET', '/v1/broadcasts')).body.data).toMatchObject([
      { progress: { total: 3, sent: 3, failed: 0, skipped: 0, remaining: 0, estimated_finish_at: null } },
    ]);

    const page = (await api('GET', `${path}/recipients?limit=2`)).body;
    const rest = (await api('GET', `${path}/recipients?cursor=${page.next_cursor}`)).body;
    expect([...page.data, ...rest.data].map(({ chat_id }) => chat_id)).toEqual(['1', '2', '3']);
    expect((await api('GET', `/v1/messages/${rest.data[0].message_id}`)).body).toMatchObject({
      status: 'sent',
      metadata: { n: 1 },
    });
  });

  it("speaks the row's language, or else the user's, or else the fallback", async ({ expect }) => {
    const messages = { en: { news: 'Hello {{user.name}}' }, es: { news: 'Hola {{user.name}}' }, pt: {} };
    const bot = await context.relevo.addBot('telegram', {
      tenant: { languages: ['en', 'es', 'pt'], messages },
    });
    for (const user of [1, 2]) await ask(bot, { user, name: 'Ana', language: 'es-MX', text: 'hi' });
    const recipients = [
      { chat_id: '1' },
      { chat_id: '2', language: 'EN' },
      { chat_id: '3', language: 'pt_BR', variables: { name: 'Rui' } },
    ];
    await (
      await broadcast(context.relevo, bot, { recipients, message: undefined, message_name: 'news' })
    ).finished();
    await (
      await broadcast(context.relevo, bot, { recipients, translations: { pt: { text: 'novas' } } })
    ).finished();
    expect([1, 2, 3].map((chat) => textsTo(bot, chat).slice(-2))).toEqual([
      ['Hola Ana', 'news'],
      ['Hello Ana', 'news'],
      ['Hello Rui', 'novas'],
    ]);
  });

  it("keeps a CSV's cells as text, in Markdown and in links", async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const csv = 'Chat ID;Name;Code\r\n7;*Zoë* {{code}};007 &x\r\n';
    const message = {
      text: '**Hi** {{name}}',
      format: 'markdown',
      buttons: [[{ label: 'Use {{code}}', url: 'https://shop.example/?code={{code}}' }]],
    };
    const csv_base64 = gzipSync(Buffer.from(`\ufeff${csv}`, 'utf16le')).toString('base64');
    await (await broadcast(context.relevo, bot, { csv_base64, message })).finished();
    expect(bot.sent).toMatchObject([
      { chat: '7', text: 'Hi *Zoë* {{code}}', entities: [{ type: 'bold', length: 2 }] },
    ]);
    expect(JSON.stringify(bot.sent[0].buttons)).toContain('https://shop.example/?code=007%20%26x');
  });

  it('fails only the recipient whose values leave nothing to send', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const sending = await broadcast(context.relevo, bot, {
      csv: 'id,note\n1,\n2,hi',
      message: { text: '{{note}}' },
    });
    expect((await sending.finished()).progress).toMatchObject({ sent: 1, failed: 1 });
    expect(await sending.recipients('status=failed')).toMatchObject([
      { chat_id: '1', reason: 'invalid_message', message_id: null },
    ]);
  });

  it('refuses what could not be sent, and stores nothing', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const good = { chat_ids: ['1'], message: { text: 'news' } };
    const buttons = [[{ label: 'x', value: 'v'.repeat(65) }]];
    const refusals = [
      [{ topic: 'news' }, 'exactly one of'],
      [{ chat_ids: ['1', 'ana'] }, 'item 2: "ana" must be a Telegram chat id'],
      [{ chat_ids: undefined, csv: 'id\n1\n\n1.23457E+11' }, 'line 4: a spreadsheet has shortened'],
      [{ chat_ids: undefined, csv: 'id,name\n1,Ana', message: { text: '{{nmae}}' } }, 'did you mean "name"'],
      [{ chat_ids: undefined, csv: 'id,User\n1,Ana', message: { text: '{{user}}' } }, 'rename the variable'],
      [{ message: { text: '{{' } }, 'not a valid template'],
      [{ translations: { es: { text: 'x', buttons } } }, 'translations.es: '],
      [{ message: undefined, translations: { es: { text: 'x' } } }, 'fallback language "en"'],
      [{ message: undefined, message_name: 'news' }, 'no message "news"'],
      [{ send_at: '2999-01-01T00:00:00Z' }, 'within a year'],
      [{ bot_id: (await context.relevo.addBot('telegram')).name }, 'has no bot'],
    ] as const;
    for (const [change, complaint] of refusals)
      expect((await askToBroadcast(context.relevo, bot, { ...good, ...change })).body.detail).toContain(
        complaint,
      );
    expect(
      await context.relevo.sql('SELECT FROM router.broadcasts WHERE tenant_id = $1', [bot.name]),
    ).toEqual([]);
  });

  it("fills a WhatsApp template, from the tenant's own number only", async ({ expect }) => {
    const { relevo } = context;
    const app = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false });
    app.templates.add({ name: 'visit', body: 'See you at {{1}}' });
    await relevo.register(app);
    await until(
      'it is synced',
      async () => (await relevo.api('GET', `/v1/templates?tenant_id=${app.name}`)).body.data.length,
    );
    const template = { name: 'visit', language: 'en_US', parameters: ['{{time}}'] };
    const request = {
      csv: "Phone,Time\n+34 600 000 001,9:30\n'0034600000001,twice\n34600000002,",
      message: { template },
    };

    const detailOf = async (change) =>
      (await askToBroadcast(relevo, app, { ...request, ...change })).body.detail;
    expect(await detailOf({ account_id: '999' })).toContain("not one of this tenant's numbers");
    expect(await detailOf({ message: { template: { ...template, name: 'vist' } } })).toContain(
      'no template "vist"',
    );
    const sending = await broadcast(relevo, app, request);
    await sending.finished();
    expect(app.sent).toMatchObject([{ chat: '34600000001', text: 'See you at 9:30' }]);
    expect(await sending.recipients('status=failed')).toMatchObject([{ reason: 'invalid_message' }]);
  });

  it('knows the language of a direct chat on Discord', async ({ expect }) => {
    const bot = await context.relevo.addBot('discord');
    await bot.say({ user: 7, chat: '77', language: 'es-ES', text: 'hi' }).accepted;
    await until('it is answered', () => bot.sentCount > 0);
    const request = { chat_ids: ['77', '78'], translations: { es: { text: 'nuevas' } } };
    await (await broadcast(context.relevo, bot, request)).finished();
    expect([chatsOf(bot, 'nuevas'), chatsOf(bot)]).toEqual([['77'], ['78']]);
  });

  it('goes to a topic on WhatsApp, and fails only those whose window is closed', async ({ expect }) => {
    const { relevo } = context;
    const app = await relevo.addBot('whatsapp');
    const [recent, silent] = ['34600000001', '34600000002'];
    await ask(app, { user: recent, text: 'hi' });
    const subscriptions = [recent, silent].map((user_id) => ({ topic: 'news', user_id }));
    await relevo.api('POST', '/v1/subscriptions/batch', {
      tenant_id: app.name,
      bot_id: app.name,
      subscriptions,
    });
    const sending = await broadcast(relevo, app, { topic: 'news' });
    expect((await sending.finished()).progress).toMatchObject({ total: 2, sent: 1, failed: 1 });
    expect(await sending.recipients('status=failed')).toMatchObject([
      { chat_id: silent, reason: 'window_closed' },
    ]);
    expect([chatsOf(app), await lettersOf(app)]).toEqual([[recent], []]);
  });

  it("counts and reaches a topic's subscribers on all of a tenant's numbers, or on one", async ({
    expect,
  }) => {
    const { relevo } = context;
    const numbers = [{ phoneNumberId: '40001' }, { phoneNumberId: '40002' }];
    const app = await relevo.addBot('whatsapp', { simulator: { numbers } });
    const owner = { tenant_id: app.name, bot_id: app.name };
    const subscriptions = [
      { topic: 'news', user_id: '34600000001', account_id: '40001' },
      { topic: 'news', user_id: '34600000002', account_id: '40002' },
    ];
    await relevo.api('POST', '/v1/subscriptions/batch', { ...owner, subscriptions });
    const request = { ...owner, topic: 'news', message: { text: 'news' } };
    const preview = async (change) =>
      (await relevo.api('POST', '/v1/broadcasts/preview', { ...request, ...change })).body;

    const one = { account_id: '40002' };
    expect([await preview({}), await preview(one)]).toMatchObject([
      { total: 2 },
      { total: 1, samples: [{ chat_id: '34600000002' }] },
    ]);
    const sending = await broadcast(relevo, app, { ...request, ...one });
    await sending.finished();
    expect(await sending.recipients()).toMatchObject([{ chat_id: '34600000002' }]);
  });

  it("does not reach a channel in another tenant's guild", async ({ expect }) => {
    const { relevo } = context;
    const bot = relevo.simulate<DiscordBot>('discord', { limits: false });
    const [own, other] = ['1200000000000000011', '1200000000000000012'];
    bot.addChannel('11', own);
    bot.addChannel('12', other);
    const guilds = { [own]: bot.name, [other]: `${bot.name}-guest` };
    await relevo.apply({
      tenants: Object.values(guilds).map((id) => ({ id })),
      bots: [{ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS, guilds }],
    });
    const sending = await broadcast(relevo, bot, { chat_ids: ['11', '12'] });
    await sending.finished();
    expect(await sending.recipients()).toMatchObject([
      { status: 'sent' },
      { status: 'failed', reason: 'chat_not_found' },
    ]);
    expect(chatsOf(bot)).toEqual(['11']);
  });

  it('skips those who blocked the bot, with no dead letter, and does not try them again', async ({
    expect,
  }) => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    bot.block(2, { announce: false });
    for (const reason of ['blocked_by_user', 'opted_out']) {
      const sending = await broadcast(context.relevo, bot, { chat_ids: ['1', '2'] });
      expect((await sending.finished()).progress).toMatchObject({ sent: 1, skipped: 1 });
      expect(await sending.recipients('status=skipped')).toMatchObject([{ chat_id: '2', reason }]);
    }
    expect([bot.refusedCount, await lettersOf(bot)]).toEqual([1, []]);
  });

  it('estimates a topic that is too large to count', async ({ expect }) => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    await relevo.sql(
      `INSERT INTO router.subscriptions (
         user_key, topic, tenant_id, bot_id, user_id, conversation_id, destination, destination_key, is_personal,
         started_at, changed_at, news, causes, depth)
       SELECT key, 'news', $1, $1, n, key, jsonb_build_object('chat_id', n::text), key, true, now(), now(), '{}', '{}', 0
       FROM generate_series(1, 110000) n, LATERAL (SELECT md5(n::text)::uuid) hashed (key) ORDER BY key`,
      [bot.name],
    );
    const sending = await broadcast(relevo, bot, {
      topic: 'news',
      send_at: new Date(Date.now() + 3_600_000).toISOString(),
    });
    const { total } = (await sending.show()).progress;
    expect(total / 110_000).toBeCloseTo(1, 2);
    expect(total).not.toBe(110_000);
    await relevo.sql('DELETE FROM router.subscriptions WHERE tenant_id = $1', [bot.name]);
  });

  it("goes to a topic's subscribers, in their languages", async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const chats = chatIds(230);
    const subscriptions = [
      ...chats.map((user_id) => ({ topic: 'news', user_id })),
      { topic: 'news', user_id: '1', language: 'es' },
      { topic: 'other', user_id: '2' },
    ];
    const batch = { tenant_id: bot.name, bot_id: bot.name, subscriptions };
    expect((await context.relevo.api('POST', '/v1/subscriptions/batch', batch)).status).toBeLessThan(300);
    const sending = await broadcast(context.relevo, bot, {
      topic: 'News',
      translations: { es: { text: 'nuevas' } },
    });
    expect((await sending.finished()).progress).toMatchObject({ total: 231, sent: 231, remaining: 0 });
    expect([chatsOf(bot).sort(), chatsOf(bot, 'nuevas')]).toEqual([chats, ['1']]);

    const empty = await broadcast(context.relevo, bot, { topic: 'nobody' });
    expect(await empty.finished()).toMatchObject({ status: 'completed', progress: { total: 0 } });
  });
});
