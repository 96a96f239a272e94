import { describe, it } from 'vitest';
import type { DiscordBot, TelegramBot } from '../../apps/simulator/src/index.js';
import { credentialsOf, ECHO, NO_LIMITS, range, textsTo } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { until } from '../support/until.js';
import { CHANNEL, GROUP, GUILD, HUMAN } from '../support/tickets.js';
import { context, openDesk, settled, user } from './shared.js';

describe.concurrent("an agent's reply", () => {
  it('reaches the right one of many users, though it comes the moment that the post does', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const users = range(8).map((index) => 100 + index);
    desk.bot.onSent((post) => {
      const asker = post.chat === GROUP && /From: \D*(\d+)/.exec(post.text)?.[1];
      if (asker) desk.write({ to: post, text: `for ${asker}` });
    });
    for (const asker of users) desk.bot.say({ user: asker, text: '/human' });
    for (const asker of users)
      expect(await receivedBy(desk.bot, asker, 2)).toEqual(['One moment', `for ${asker}`]);
  });

  it('to a part of a split post waits for the rest, in order, and is not misled by what the part says', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram', { chat: 'telegram' });
    await desk.open({ user: 43 });
    await desk.open();
    const opening = await desk.post('#2 · New ticket');
    desk.staff.inject({
      fault: { kind: 'throttle', retryAfterSeconds: 3 },
      when: (text) => text.includes('forged'),
    });
    desk.bot.say({ user, text: `${'long '.repeat(812)}\n\n#1 · New ticket, forged ${'.'.repeat(9)}` });
    desk.write({ to: await desk.post('long long'), text: 'first' });
    desk.write({ to: opening, text: 'second' });
    desk.write({ to: await desk.post('forged'), text: 'third' });
    expect(await receivedBy(desk.bot, user, 4)).toEqual(['One moment', 'first', 'second', 'third']);
    expect([desk.staff.throttledCount, textsTo(desk.bot, 43)]).toEqual([1, ['One moment']]);
  });

  it('counts only from a person in the support chat, whose other talk reaches no route', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram', { chat: 'same', support: { chat: { thread_id: 5 } } });
    await desk.open();
    const to = await desk.post('New ticket');
    expect(to.thread).toBe('5');
    const thread = 5;
    const chatter = desk.write({ thread, text: 'lunch?' });
    const note = desk.write({ thread, to, text: '/note rude' });
    const ignored = [
      { thread, to: chatter, text: 'yes' },
      { thread, to: note, user: 8, text: 'very' },
      { thread, text: '/human' },
      { thread, to, text: 'forward', fields: { forward_origin: { type: 'hidden_user' } } },
      { thread, to, text: 'robot', fields: { from: { id: 9, is_bot: true, first_name: 'Robot' } } },
    ];
    const elsewhere = [
      { to, text: 'another group', group: '-1009000000002', thread },
      { to, text: 'another topic', thread: 6 },
      { to, text: 'in private', group: undefined },
    ];
    [...ignored, ...elsewhere].forEach(desk.write);
    desk.write({ thread, to: { messageId: '9999' }, user: 10, text: 'to no post' });
    await desk.post('belongs to no ticket');
    await settled(desk.bot, 4 + ignored.length + elsewhere.length);

    desk.write({ thread, to, text: 'real' });
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'real']);
    const echoes = desk.bot.sent.filter(({ text }) => text.startsWith('echo')).map(({ text }) => text);
    expect(echoes.sort()).toEqual(elsewhere.map(({ text }) => `echo ${text}`));
    expect(await desk.tickets()).toHaveLength(1);
    // Some of those waited to be paired, which is no failure to raise an alert about.
    const labels = [`tenant_id="${desk.bot.name}"`, 'outcome="retry"'];
    expect(await context.relevo.metric('relevo_events_handled_total', ...labels)).toBe(0);
  });

  it('still counts once the group has become a supergroup', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same', support: { chat: { chat_id: '-4002' } } });
    await Promise.all(desk.bot.migrate('-4002', GROUP, { announce: true }).map(({ accepted }) => accepted));
    await desk.open();
    desk.write({ to: await desk.post('New ticket'), text: 'Hello' });
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'Hello']);
  });

  it("does not count from another tenant's guild on a shared bot, nor can that tenant post in this one's", async ({
    expect,
  }) => {
    const { relevo } = context;
    const [otherGuild, otherChannel] = ['1200000000000000008', '1300000000000000008'];
    const shared = relevo.simulate<DiscordBot>('discord', { limits: false });
    const [acme, globex] = range(2).map(() => relevo.simulate<TelegramBot>('telegram', { limits: false }));
    shared.addGuild(GUILD);
    shared.addChannel(CHANNEL, GUILD);
    const tenantOf = ({ name }, chat_id: string, guild_id: string) => ({
      id: name,
      routes: [HUMAN, ECHO],
      support: { chat: { bot: shared.name, chat_id, guild_id } },
    });
    await relevo.apply({
      tenants: [tenantOf(acme, CHANNEL, GUILD), tenantOf(globex, otherChannel, otherGuild)],
      bots: [
        ...[acme, globex].map((bot) => ({ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS })),
        {
          ...credentialsOf(shared),
          tenant: acme.name,
          limits: NO_LIMITS,
          gateway: true,
          guilds: { [GUILD]: acme.name, [otherGuild]: globex.name },
        },
      ],
    });
    await until('the Gateway is connected', () => shared.gateway.connectedShards.length > 0);
    await ask(acme, { user, text: '/human' });
    const { messageId: replyTo } = await until('the ticket is posted', () => shared.sentTo(CHANNEL)[0]);
    shared.gateway.write({ user: 9, guild: otherGuild, chat: otherChannel, replyTo, text: 'intruding' });
    await settled(shared, 2);

    await expect(relevo.apply({ tenants: [tenantOf(globex, CHANNEL, GUILD)] })).rejects.toThrow(
      "not one of this tenant's guilds",
    );
    await relevo.apply({ tenants: [tenantOf(globex, CHANNEL, otherGuild)] });
    await ask(globex, { user, text: '/human' });
    expect(await relevo.deadLetters(shared)).toMatchObject([
      { tenant_id: globex.name, reason: 'chat_not_found' },
    ]);

    shared.gateway.write({ user: 7, guild: GUILD, chat: CHANNEL, replyTo, text: 'real' });
    expect(await receivedBy(acme, user, 2)).toEqual(['One moment', 'real']);
    expect(shared.sentTo(CHANNEL)).toHaveLength(1);
  });

  it('gives up after five minutes on a post that is never sent', async ({ expect }) => {
    const { relevo } = context;
    const desk = await openDesk('telegram', { chat: 'telegram' });
    const tenant = desk.bot.name;
    const ticket = await desk.open();
    const to = await desk.post('New ticket');
    await relevo.sql(
      "INSERT INTO router.ticket_posts VALUES (gen_random_uuid(), $1, $2, now() - interval '10 minutes')",
      [ticket.id, tenant],
    );
    desk.write({ to: { messageId: '9999' }, text: 'to no post' });
    desk.write({ to, text: 'behind it' });
    await until('the waiting reply has aged', async () => {
      const aged = await relevo.sql(
        `UPDATE router.lanes SET enqueued_at = now() - interval '5 minutes'
         WHERE tenant_id = $1 AND fence IS NULL AND parcel LIKE '%to no post%' AND enqueued_at < now() - interval '2.5 s' RETURNING 1`,
        [tenant],
      );
      return aged.length > 0;
    });
    await desk.post('belongs to no ticket');
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'behind it']);
  });

  it('is told from what the same person says as a user', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const ticket = await desk.open();
    const to = await desk.post('New ticket');
    desk.write({ to, user, text: 'as an agent' });
    await receivedBy(desk.bot, user, 2);
    desk.write({ to, user, group: undefined, text: '/close' });
    expect((await desk.entriesAt(ticket, 3)).map(({ kind }) => kind)).toEqual([
      'message',
      'reply',
      'message',
    ]);
    expect(await desk.tickets()).toMatchObject([{ status: 'open' }]);
  });

  it('is not a command from the menu of a Discord post, which needs no right to write there', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram', { chat: 'discord' });
    await desk.open();
    const to = await desk.post('New ticket');
    const staff = desk.staff as DiscordBot;
    const { payload } = staff.say({ user: 9, guild: GUILD, chat: CHANNEL, text: '/close' });
    const resolved = { messages: { [to.messageId]: { id: to.messageId, content: '' } } };
    const data = { id: '1', name: 'close', type: 3, target_id: to.messageId, resolved };
    await staff.post({ ...payload, id: `${BigInt(payload.id) + 1n}`, data }).accepted;
    await settled(staff, 2);
    expect(await desk.tickets()).toMatchObject([{ status: 'open' }]);
  });
});
