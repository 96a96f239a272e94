import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, textsTo } from '../support/bots.js';
import { withRedis } from '../support/clean-slate.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { latch } from '../support/latch.js';
import { countOf, eraseUser, exported, openShop, send } from '../support/privacy.js';
import { placesWith } from '../support/stock.js';
import { until } from '../support/until.js';
import { ana, bob, context, steadyRows, stockedShops } from './shared.js';

const FILLED = [
  'dlq_inspector.dead_letters',
  'outbound_sender.chat_facts',
  'outbound_sender.endings',
  'outbound_sender.inbox',
  'outbound_sender.sent_parts',
  'router.aliases',
  'router.conversations',
  'router.inbox',
  'router.jobs',
  'router.lanes',
  'router.users',
];

it('erases one user everywhere, and changes nothing of anyone else', async () => {
  const { relevo } = context;
  const { shop, neighbour } = await stockedShops();
  const isOthers = ({ tenant, row }) =>
    tenant === neighbour.id || bob.markers.some((marker) => row.includes(marker));
  const before = await steadyRows(isOthers);
  expect(await placesWith(relevo, ana.markers)).toEqual(expect.arrayContaining(FILLED));
  const counts = () =>
    Promise.all(
      ['statuses', 'chat_facts'].map((table) => countOf(relevo, `outbound_sender.${table}`, shop.id)),
    );
  const ofBoth = await counts();

  const [cli] = await Promise.all([
    relevo.cli([
      'privacy',
      'erase',
      '--tenant',
      shop.id,
      '--bot',
      shop.telegram.name,
      '--user',
      ana.telegram,
      '--yes',
    ]),
    eraseUser(relevo, shop, shop.discord, ana.discord),
    eraseUser(relevo, shop, shop.whatsapp, ana.newPhone),
  ]);
  expect(cli).toMatchObject({ code: 0, stdout: expect.stringMatching(/Completed: \d+ records erased/) });
  expect(await placesWith(relevo, ana.markers)).toEqual([]);
  // These are keyed by hashes, which no search finds.
  expect(await counts()).toEqual(ofBoth.map((count) => count / 2));
  expect(await steadyRows(isOthers)).toEqual(before);

  const { body } = await relevo.api('GET', `/v1/audit?tenant_id=${shop.id}&action=erasure`);
  expect(body.data.map(({ action }) => action).sort()).toEqual([
    ...Array(3).fill('erasure.completed'),
    ...Array(3).fill('erasure.requested'),
  ]);
});

describe.concurrent('erasing a user', () => {
  it('does not let a late repeat be handled again, and can be repeated', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'repeats');
    const { telegram, handler } = shop;
    const first = telegram.say({ user: 71, name: 'A', text: 'once' });
    await receivedBy(telegram, 71);
    await eraseUser(relevo, shop, telegram, '71');
    const again = await eraseUser(relevo, shop, telegram, '71');
    expect(again.services.filter(({ erased, reported }) => erased > 0 || !reported)).toEqual([]);

    const [{ event }] = handler.calls;
    await withRedis(relevo.urls.redis, (redis) => redis.del(`relevo:seen:${event.id}`));
    await telegram.repeat(first).accepted;
    expect(await ask(telegram, { user: 71, name: 'A', text: 'anew' })).toBe('A 1');
    expect(handler.callsWith('once')).toHaveLength(1);
  });

  it("discards their job in flight, and lets a shared conversation go on with the group's state", async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'sharing', { group_conversations: 'shared' });
    const { telegram, handler } = shop;
    const group = '-4002';
    await ask(telegram, { user: 72, group, text: 'anonymous' });
    const { text } = await exported(relevo, '--tenant', shop.id, '--bot', telegram.name, '--user', '72');
    expect([text.includes('"shared":true'), text.includes('"count"')]).toEqual([true, false]);

    const [{ logic }, hold] = [handler, latch()];
    handler.logic = async (event) => (event.text === 'held' && (await hold.opened), logic(event));
    for (const [user, text] of [
      [72, 'held'],
      [72, 'waiting'],
      [73, 'anonymous'],
      [72, 'last'],
    ] as const)
      await telegram.say({ user, group, text }).accepted;
    await until('three wait', async () => (await countOf(relevo, 'router.jobs', shop.id)) === 3);

    await eraseUser(relevo, shop, telegram, '72');
    hold.open();
    await until('the result is discarded', () =>
      relevo.hosting('router')[0].lines.some((line) => /discarded/.test(line) && line.includes(shop.id)),
    );
    await ask(telegram, { user: 73, group, text: 'anonymous' });
    expect(textsTo(telegram, group)).toEqual(['all 1', 'all 2', 'all 3']);
    expect(handler.calls.map(({ event }) => event.text)).toEqual([
      'anonymous',
      'held',
      'anonymous',
      'anonymous',
    ]);
  });

  it('drops the messages that wait for them', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'sending');
    const { telegram } = shop;
    telegram.revokeToken();
    const ids = [];
    for (const chat_id of ['74', '74', '75'])
      ids.push(await send(relevo, shop, telegram, { chat_id, text: 'hi' }));
    await eraseUser(relevo, shop, telegram, '74');
    await relevo.restoreToken(telegram);
    await receivedBy(telegram, 75);
    expect(textsTo(telegram, 74)).toEqual([]);
    expect((await relevo.api('GET', `/v1/messages/${ids[1]}`)).body.status).toBe('erased');
  });

  const postAs = (bot: WhatsAppApp, sender: object) => {
    const [{ businessAccountId: id, phoneNumberId: phone_number_id }] = bot.numbers;
    const messages = [{ id: `wamid.${crypto.randomUUID()}`, type: 'text', text: { body: 'hi' }, ...sender }];
    bot.post({
      entry: [{ id, changes: [{ field: 'messages', value: { metadata: { phone_number_id }, messages } }] }],
    });
  };
  const writeAs = async (bot: WhatsAppApp, sender: object) => {
    const { sentCount } = bot;
    postAs(bot, sender);
    return (await until('a reply is sent', () => bot.sent[sentCount])).text;
  };

  it('spares an earlier user of a WhatsApp number who always had a user id', async () => {
    const shop = await openShop(context.relevo, 'heirs');
    const from = '15550077';
    for (const from_user_id of ['US.1', 'US.2']) await writeAs(shop.whatsapp, { from, from_user_id });
    for (const _ of ['first', 'again']) await eraseUser(context.relevo, shop, shop.whatsapp, from);
    expect(await writeAs(shop.whatsapp, { from_user_id: 'US.1' })).toBe('all 2');
    expect(await writeAs(shop.whatsapp, { from_user_id: 'US.2' })).toBe('all 1');
  });

  it("leaves nothing of a number that wrote to two of the tenant's bots", async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'branches');
    const second = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
    await relevo.apply({ bots: [{ ...credentialsOf(second), tenant: shop.id }] });
    const [bots, from] = [[shop.whatsapp, second], '15550078'] as const;
    await writeAs(second, { from });
    for (const bot of bots) await writeAs(bot, { from, from_user_id: 'US.1' });
    for (const bot of bots) await eraseUser(relevo, shop, bot, from);
    expect(await countOf(relevo, 'router.aliases', shop.id)).toBe(0);
  });

  it("finds a Discord subscriber's private channel after their conversation has expired", async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'quiet-readers');
    const { discord, handler } = shop;
    handler.logic = () => ({ subscribe: { topic: 'news' }, replies: [{ text: 'joined' }] });
    await ask(discord, { user: '7801', chat: '7802', text: '/join' });
    await until(
      'the subscription has been announced',
      async () => !(await countOf(relevo, 'router.lanes', shop.id)),
    );
    const send_at = new Date(Date.now() + 86_400_000).toISOString();
    await send(relevo, shop, discord, { chat_id: '7802', text: 'tomorrow', send_at });
    for (const table of ['conversations', 'users'])
      await relevo.sql(`DELETE FROM router.${table} WHERE tenant_id = $1`, [shop.id]);
    expect(await countOf(relevo, 'outbound_sender.schedule', shop.id)).toBe(1);

    await eraseUser(relevo, shop, discord, '7801');
    expect(await countOf(relevo, 'outbound_sender.schedule', shop.id)).toBe(0);
  });

  it('and an export find the conversation that a WhatsApp user began before word of their new id', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'movers');
    const [from, to] = ['15550081', '15550082'];
    await writeAs(shop.whatsapp, { from, from_user_id: 'US.1' });
    await writeAs(shop.whatsapp, { from: to, from_user_id: 'US.2' });
    const system = { type: 'user_changed_user_id', wa_id: to, user_id: 'US.2' };
    postAs(shop.whatsapp, { from, from_user_id: 'US.1', type: 'system', system });
    await until('the ids are linked', () => countOf(relevo, 'router.aliases', shop.id, 'former IS NOT NULL'));
    const { lines } = await exported(
      relevo,
      '--tenant',
      shop.id,
      '--bot',
      shop.whatsapp.name,
      '--user',
      'US.1',
    );
    expect(lines.filter(({ table }) => table === 'turns')).toHaveLength(2);

    await eraseUser(relevo, shop, shop.whatsapp, 'US.1');
    for (const table of ['conversations', 'turns'])
      expect(await countOf(relevo, `router.${table}`, shop.id)).toBe(0);
  });

  it('spares the other user of a WhatsApp number that changed hands', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'numbers');
    const { whatsapp } = shop;
    const from = '15550076';
    for (const from_user_id of [undefined, 'US.1', 'US.2']) await writeAs(whatsapp, { from, from_user_id });

    await eraseUser(relevo, shop, whatsapp, from);
    expect(await countOf(relevo, 'router.conversations', shop.id)).toBe(1);
    expect(await writeAs(whatsapp, { from, from_user_id: 'US.3' })).toBe('all 1');
    expect(await writeAs(whatsapp, { from_user_id: 'US.1' })).toBe('all 3');

    await eraseUser(relevo, shop, whatsapp, 'US.1');
    expect(await writeAs(whatsapp, { from_user_id: 'US.1' })).toBe('all 1');
    expect(await writeAs(whatsapp, { from, from_user_id: 'US.3' })).toBe('all 2');
  });

  it('is refused for a bot that the tenant does not have, or without a clear order', async () => {
    const { relevo } = context;
    await relevo.apply({ tenants: [{ id: 'careless' }] });
    const erase = (...args: string[]) => relevo.cli(['privacy', 'erase', '--tenant', 'careless', ...args]);
    const user = ['--bot', 'gone', '--user', '1'];
    expect(
      await Promise.all([
        erase('--yes'),
        erase(...user),
        erase(...user, '--yes'),
        erase(...user, '--yes', '--former-bot'),
      ]),
    ).toMatchObject([
      { code: 2, stderr: expect.stringContaining('--all') },
      { code: 2, stderr: expect.stringContaining('--yes') },
      { code: 1, stderr: expect.stringContaining('has no bot gone') },
      { code: 0, stdout: expect.stringContaining('nothing was stored') },
    ]);
  });
});
