import { describe, expect, it } from 'vitest';
import { NO_LIMITS } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { counting, handledBot } from '../support/handled-bot.js';
import { actionsOf } from '../support/sends.js';
import { until } from '../support/until.js';
import { callEnds, context, ends, user } from './shared.js';

describe.concurrent('a call to a Telegram group that has become a supergroup', () => {
  const [group, supergroup] = ['-4001', '-1001234567890'];
  const ban = { method: 'banChatMember', params: { chat_id: Number(group), user_id: 42 } };

  it.each([
    ['its own', undefined],
    ["another chat's", user],
  ])('goes to the new id from %s lane, and only the group follows', async (_, chat_id) => {
    const { bot } = await handledBot(context.relevo, 'telegram', counting);
    for (const place of [{ user, group }, { user }]) await ask(bot, { ...place, text: 'before' });
    bot.migrate(group, supergroup);
    await callEnds(bot, { ...ban, chat_id }, 'sent');
    expect(bot.actions.filter(({ name }) => name === ban.method)).toMatchObject([
      { params: { chat_id: Number(supergroup), user_id: 42 } },
    ]);

    const moved = "SELECT FROM outbound_sender.chat_facts WHERE tenant_id = $1 AND kind = 'moved'";
    await until('the router has heard', async () => (await context.relevo.sql(moved, [bot.name])).length);
    expect(await ask(bot, { user, group: supergroup, text: 'after' })).toBe('2');
    await ends(bot, { text: 'private' }, 'sent');
    expect([bot.sent.at(-1)?.chat, bot.refusedCount]).toEqual([user, 1]);
  });

  it('fails, and names the new id, if it would delete another message there', async () => {
    const { bot } = await handledBot(context.relevo, 'telegram', counting);
    bot.migrate(group, supergroup);
    expect(
      await callEnds(bot, { method: 'deleteMessage', params: { chat_id: group, message_id: 1 } }, 'failed'),
    ).toMatchObject({ reason: 'chat_migrated', detail: expect.stringContaining(supergroup) });
    expect(bot.refusedCount).toBe(1);
  });
});

it.concurrent.each([
  ['sent', 'sendDice'],
  ['refused', 'sendPoll'],
])("does not rest a chat's lane after a call to another chat was %s", async (_, method) => {
  const calls = [
    { method, params: { chat_id: 7 } },
    { method: 'sendMessage', params: { chat_id: user, text: 'next' } },
  ];
  const limits = { ...NO_LIMITS, per_chat_per_second: 0.001 };
  const { bot } = await handledBot(context.relevo, 'telegram', () => ({ calls }), { bot: { limits } });
  expect(await ask(bot, { user, text: 'go' })).toBe('next');
});

it.concurrent('refunds a Telegram payment by the id in its event', async () => {
  const logic = ({ payment, user: payer }) => ({
    calls: [
      { method: 'refundStarPayment', params: { user_id: payer.id, telegram_payment_charge_id: payment.id } },
    ],
  });
  const { bot } = await handledBot(context.relevo, 'telegram', logic, {
    route: { when: { type: 'payment' } },
  });
  const { payload } = bot.pay({ user });
  const { telegram_payment_charge_id } = payload.message.successful_payment;
  expect(await actionsOf(bot, 'refundStarPayment')).toMatchObject([
    { params: { telegram_payment_charge_id } },
  ]);
});
