import { describe, expect, it } from 'vitest';
import { NO_LIMITS, range } from '../support/bots.js';
import { ask, eventsAt, gapsBetween, receivedBy } from '../support/exchanges.js';
import { handledBot, replying } from '../support/handled-bot.js';
import { accepted, reached } from '../support/sends.js';
import { until } from '../support/until.js';

import { addBot, chat_id, context, describeMessage, send, sendInTurn } from './shared.js';

describe('two senders stay within', () => {
  it.each([
    ['discord', 50],
    ['whatsapp', 80],
  ] as const)("%s's %i a second", async (channel, perSecond) => {
    const bot = await addBot(channel, { limited: true });
    const count = 3 * perSecond;
    // A suspended bot gathers the whole backlog, however slowly the API takes it in.
    bot.revokeToken();
    await Promise.all(range(count).map((index) => send(bot, { chat_id: `${15550000 + index}`, text: 'hi' })));
    await context.relevo.restoreToken(bot);
    await until('all have left', () => bot.sentCount === count);

    expect(bot.throttledCount).toBe(0);
    for (const sender of context.relevo.hosting('outbound-sender')) {
      expect(
        await sender.metric('relevo_messages_total', `tenant_id="${bot.name}"`),
        'both replicas sent',
      ).toBeGreaterThan(0);
    }
  });

  it.concurrent("the bucket that Discord's headers announce", async () => {
    const bot = await addBot('discord', {
      limited: true,
      simulator: { limits: { perChannelPer5Seconds: 3 } },
    });
    await sendInTurn(bot, 5);
    expect(await receivedBy(bot, chat_id, 5)).toEqual(range(5).map(String));
    expect(bot.refused).toEqual([]);
  });

  it.concurrent("WhatsApp's limit for one user, after its burst", async () => {
    // The usual burst, but paid back at 4 a second on both sides instead of one in six seconds.
    const bot = await addBot('whatsapp', {
      bot: { limits: { per_chat_per_second: 4 } },
      simulator: { limits: { perUserPerMinute: 240 } },
    });
    await sendInTurn(bot, 60);
    expect(await receivedBy(bot, chat_id, 60)).toEqual(range(60).map(String));
    expect(bot.refused).toEqual([]);
  });

  it.concurrent("Telegram's one a second in a chat, for replies and API sends together", async () => {
    const bot = await addBot('telegram', { limited: true });
    for (const text of ['a', 'b']) bot.say({ user: chat_id, text });
    await sendInTurn(bot, 3);
    await receivedBy(bot, chat_id, 5);
    expect(Math.min(...gapsBetween(bot.sent.map(({ arrivedAtMs }) => arrivedAtMs)))).toBeGreaterThanOrEqual(
      1000,
    );
    expect(bot.refused).toEqual([]);
  });

  it.concurrent("Telegram's 20 a minute in a group, while a private chat gets more", async () => {
    const bot = await addBot('telegram', {
      bot: { limits: { per_second: NO_LIMITS.per_second, per_chat_per_second: 20 } },
      simulator: { limits: { perSecond: Infinity, perChatPerSecond: 20 } },
    });
    const group = '-1001234567890';
    const ids = await sendInTurn(bot, 21, group);
    await receivedBy(bot, group, 20);
    // These take twenty times as long as the group's next message would have waited for the chat's limit alone.
    await sendInTurn(bot, 21);
    await receivedBy(bot, chat_id, 21);
    expect(await describeMessage(ids[20])).toMatchObject({ status: 'queued' });
    expect(bot.refused).toEqual([]);
  });
});

it("keeps a call to the chat's limit together with messages", async () => {
  const bot = await context.relevo.addBot('telegram', { limited: true });
  await accepted(context.relevo, bot, { chat_id, text: 'first' });
  // In another lane, so only the limiter keeps them apart.
  const call = {
    tenant_id: bot.name,
    bot_id: bot.name,
    chat_id: '7',
    method: 'sendDice',
    params: { chat_id },
  };
  const { body } = await context.relevo.api('POST', '/v1/calls', call);
  await reached(context.relevo, body.id, 'sent', 'calls');
  expect([bot.sentCount, bot.refused]).toEqual([2, []]);
});

it("pauses a tenant whose requests Discord keeps refusing, and neither its commands nor anyone else's messages", async () => {
  const { relevo } = context;
  const { bot, handler } = await handledBot(relevo, 'discord', () => replying('still here'));
  const other = await relevo.addBot('discord');
  const fault = {
    kind: 'refusal',
    status: 403,
    body: { code: 50013, message: 'Missing Permissions' },
  } as const;
  bot.inject({ fault, times: 1000, when: (text) => text === 'refused' });
  await Promise.all(
    range(251).map((index) => accepted(relevo, bot, { chat_id: `${1000 + index}`, text: 'refused' })),
  );
  await relevo.deadLetters(bot, 251);

  const held = await accepted(relevo, bot, { chat_id: '999', text: 'refused' });
  await until(
    'it waits',
    async () => (await relevo.api('GET', `/v1/messages/${held}`)).body.waiting?.for === 'rate limit',
  );
  await reached(relevo, await accepted(relevo, other, { chat_id: '999', text: 'hi' }), 'sent');
  expect(await ask(bot, { user: chat_id, text: '/go' })).toBe('still here');
  expect([bot.invalidCount, (await eventsAt(handler)).length]).toEqual([251, 1]);
});
