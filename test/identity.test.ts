import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../apps/simulator/src/index.js';
import { HOUR_MS } from '#contracts';
import { range, textsTo } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { counting, handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { telegramMessage } from './support/payloads.js';
import { countOf } from './support/privacy.js';
import { accepted, reached } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation([['all']]);

const user = 15550001;
const MESSAGES = { route: { when: { type: 'message' } } };

/** The old id's events and the new one's may come by different shards, in any order. */
const aliasIsStored = (tenantId: string, name: string) =>
  until('the new id is known', () => countOf(context.relevo, 'router.aliases', tenantId, `name = '${name}'`));

describe.concurrent('a Telegram group that becomes a supergroup', () => {
  const [group, supergroup] = ['-4001', '-1001234567890'];

  it.each(['per_user', 'shared'])(
    'keeps its %s conversations when Telegram announces it',
    async (group_conversations) => {
      const { relevo } = context;
      const { bot, handler } = await handledBot(relevo, 'telegram', counting, {
        ...MESSAGES,
        bot: { group_conversations },
      });
      await ask(bot, { user, group, text: 'before' });
      await Promise.all(
        bot.migrate(group, supergroup, { announce: true }).map((delivery) => delivery.accepted),
      );
      expect(await ask(bot, { user, group: supergroup, text: 'after' })).toBe('2');
      expect(await ask(bot, { user: 7, group: supergroup, text: 'another' })).toBe(
        group_conversations === 'shared' ? '3' : '1',
      );

      const [before, after] = await eventsAt(handler);
      expect([after.conversation_id, after.chat?.id]).toEqual([before.conversation_id, supergroup]);
      expect((await relevo.api('GET', `/v1/conversations/${after.conversation_id}`)).body.chat_id).toBe(
        supergroup,
      );
    },
  );

  it("keeps its new id, and its user's new name, when an earlier message is retried", async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => new Respond(400), MESSAGES);
    bot.say({ user, group, name: 'Before', text: 'before' });
    const [{ id }] = await relevo.deadLetters(bot);
    handler.logic = counting;
    await Promise.all(
      bot.migrate(group, supergroup, { announce: true }).map((delivery) => delivery.accepted),
    );
    await ask(bot, { user, group: supergroup, name: 'After', text: 'after' });

    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    expect(await receivedBy(bot, supergroup, 2)).toEqual(['1', '2']);
    const { data } = (await relevo.api('GET', `/v1/conversations?bot_id=${bot.name}&chat_id=${supergroup}`))
      .body;
    expect(data).toContainEqual(
      expect.objectContaining({ state: { count: 2 }, user: expect.objectContaining({ name: 'After' }) }),
    );
  });

  it('gets a message that its old id refused, and its state follows', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', counting);
    await ask(bot, { user, group, text: 'before' });
    bot.migrate(group, supergroup);
    await reached(relevo, await accepted(relevo, bot, { chat_id: group, text: 'resent' }), 'sent');
    expect(textsTo(bot, supergroup)).toEqual(['resent']);

    await until('a send goes straight to the new id', async () => {
      const { refusedCount } = bot;
      await reached(relevo, await accepted(relevo, bot, { chat_id: group, text: 'later' }), 'sent');
      return bot.refusedCount === refusedCount;
    });
    await aliasIsStored(bot.name, supergroup);
    expect(await ask(bot, { user, group: supergroup, text: 'after' })).toBe('2');
  });
});

it.concurrent('keeps an album that opens a conversation in that one conversation', async () => {
  const { bot, handler } = await handledBot(context.relevo, 'telegram', counting);
  for (const message_id of range(5)) {
    const photo = [{ file_id: `photo${message_id}`, width: 1, height: 1 }];
    bot.post(telegramMessage(bot, user, { message_id, media_group_id: 'album', photo }));
  }
  expect(await receivedBy(bot, user, 5)).toEqual(['1', '2', '3', '4', '5']);
  expect(new Set(handler.calls.map(({ event }) => `${event.conversation_id} ${event.album_id}`)).size).toBe(
    1,
  );
});

describe.concurrent('a WhatsApp user', () => {
  /** Writes with exactly these identifiers, and returns where the reply went and what it said. */
  async function writeAs(bot: WhatsAppApp, sender: { from?: string; from_user_id?: string }) {
    const [{ businessAccountId: id, phoneNumberId: phone_number_id }] = bot.numbers;
    const messages = [{ ...sender, id: `wamid.${crypto.randomUUID()}`, type: 'text', text: { body: 'hi' } }];
    const { sentCount } = bot;
    bot.post({
      entry: [{ id, changes: [{ field: 'messages', value: { metadata: { phone_number_id }, messages } }] }],
    });
    const { body, text } = await until('a reply is sent', () => bot.sent[sentCount]);
    return [body.to ?? `recipient ${body.recipient as string}`, text];
  }

  it('has one conversation with a phone, a user id or both, and passes none on with the number', async () => {
    const { bot } = await handledBot(context.relevo, 'whatsapp', counting);
    const from = `${user}`;
    const replies = [];
    for (const sender of [
      { from },
      { from, from_user_id: 'US.1' },
      { from_user_id: 'US.1' },
      { from },
      { from, from_user_id: 'US.2' },
      { from_user_id: 'US.1' },
    ])
      replies.push(await writeAs(bot, sender));
    expect(replies).toEqual([
      [`+${user}`, '1'],
      [`+${user}`, '2'],
      ['recipient US.1', '3'],
      [`+${user}`, '4'],
      [`+${user}`, '1'],
      ['recipient US.1', '5'],
    ]);
  });

  it('keeps the conversation, and gets what is sent to the old number, after a change of number', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'whatsapp', counting, MESSAGES);
    await ask(bot, { user, text: 'before', ageMs: 60_000 });
    bot.changeNumber({ user, to: 15550002 });
    await aliasIsStored(bot.name, '15550002');
    expect(await ask(bot, { user: 15550002, text: 'after' })).toBe('2');
    await accepted(relevo, bot, { chat_id: user, text: 'forwarded' });
    expect(await receivedBy(bot, 15550002, 2)).toEqual(['2', 'forwarded']);
  });

  it.each([
    ['someone else has it', (bot: WhatsAppApp) => bot.say({ user, text: 'new here', ageMs: 30 * HOUR_MS })],
    [
      'they have it again',
      (bot: WhatsAppApp) => bot.changeNumber({ user: 15550002, to: user, ageMs: 30 * HOUR_MS }),
    ],
  ])('has nothing forwarded from the old number, even days later, once %s', async (_, reuse) => {
    const { relevo } = context;
    const bot = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
    bot.templates.add({ name: 'code', body: 'Your code' });
    await relevo.register(bot, { routes: [] });
    const forwardings = () =>
      relevo.sql(
        "SELECT FROM outbound_sender.chat_facts WHERE tenant_id = $1 AND value = '15550002' AND ends_at > now()",
        [bot.name],
      );
    bot.changeNumber({ user, to: 15550002, ageMs: 40 * HOUR_MS });
    const count = await until('the sender has heard', async () => (await forwardings()).length);
    reuse(bot);
    await until('it has heard again', async () => (await forwardings()).length < count);
    await accepted(relevo, bot, { chat_id: user, template: { name: 'code', language: 'en_US' } });
    expect((await until('it is sent', () => bot.sent[0])).body.to).toBe(`+${user}`);
  });
});

describe.concurrent('machines', () => {
  async function onGateway(logic, options = {}) {
    const handled = await handledBot(context.relevo, 'discord', logic, {
      bot: { gateway: true },
      ...options,
    });
    await until('the Gateway is connected', () => handled.bot.gateway.connectedShards.length);
    return handled;
  }
  const place = { guild: '1201', chat: '1301' };

  it.each([undefined, { type: 'message' }])(
    'are not heard by a route with the condition %j, nor is the bot itself',
    async (when) => {
      const { bot, handler } = await onGateway(({ text }) => replying(`re ${text}`), { route: { when } });
      bot.gateway.write({ ...place, user: 9, bot: true, text: 'beep' });
      bot.gateway.write({ ...place, user, text: 'hi' });
      await until(
        'the other bot and the echo are passed over',
        async () =>
          (await context.relevo.metric(
            'relevo_events_handled_total',
            `tenant_id="${bot.name}"`,
            'outcome="unrouted"',
          )) >= 2,
      );
      expect([textsTo(bot, place.chat), handler.calls.length]).toEqual([['re hi'], 1]);
    },
  );

  it('get no automatic reply even from a route that asks for them', async () => {
    const routes = [{ when: { from: ['user', 'bot', 'self'] }, reply: { text: 'echo {{text}}' } }];
    const { bot } = await onGateway(() => undefined, { routes });
    bot.gateway.write({ ...place, user: 9, bot: true, text: 'beep' });
    bot.gateway.dispatch('MESSAGE_DELETE', { id: '5', channel_id: place.chat, guild_id: place.guild });
    bot.gateway.write({ ...place, user, text: 'hi' });
    await until(
      'all four are handled',
      async () =>
        (await context.relevo.metric(
          'relevo_events_handled_total',
          `tenant_id="${bot.name}"`,
          'outcome="handled"',
        )) >= 4,
    );
    expect(await receivedBy(bot, place.chat)).toEqual(['echo hi']);
  });

  it('are stopped by the loop guard when a handler answers its own messages', async () => {
    const options = {
      route: { when: { from: ['user', 'self'], type: 'message' } },
      tenant: { loop_guard: 3 },
    };
    const { bot } = await onGateway(() => replying('again'), options);
    bot.gateway.write({ ...place, user, text: 'go' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'loop_guard' }]);
    expect(bot.sentCount).toBe(4);
  });

  it('and when it answers every status', async () => {
    const options = { route: { when: { type: ['message', 'status'] } }, tenant: { loop_guard: 3 } };
    const { bot } = await handledBot(context.relevo, 'telegram', () => replying('again'), options);
    bot.say({ user, text: 'go' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'loop_guard' }]);
    expect(bot.sentCount).toBe(4);
  });
});
