import { describe, expect, it } from 'vitest';
import type { SimulatedBot, TelegramBot } from '../apps/simulator/src/index.js';
import { placeholderCases } from './courtesies/placeholder.cases.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { latch } from './support/latch.js';
import { actionsOf } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation([['all']]);

const user = 15550001;
const MENU = {
  when: { command: 'menu' },
  reply: { text: 'Tea?', buttons: [[{ label: 'Yes', value: 'yes' }]] },
};

const approving = ({ checkout }) => ({
  calls: [{ method: 'answerPreCheckoutQuery', params: { pre_checkout_query_id: checkout.id, ok: true } }],
});

/** Waits until the answer that Relevo keeps ready for a query has been found needless. */
function standInCancelled(bot: SimulatedBot) {
  return until('the stand-in is cancelled', () =>
    context.relevo.metric('relevo_courtesies_total', `tenant_id="${bot.name}"`, 'status="cancelled"'),
  );
}

describe.concurrent('a Telegram button', () => {
  it.each([
    ['replies', () => replying('ok')],
    ['refuses the event', () => new Respond(400)],
  ])('is acknowledged once when its handler %s', async (_, logic) => {
    const { bot } = await handledBot(context.relevo, 'telegram', logic, { routes: [MENU] });
    await ask(bot, { user, text: '/menu' });
    const { payload } = bot.press({ user, value: 'yes' });
    await standInCancelled(bot);
    expect(await actionsOf(bot, 'answerCallbackQuery')).toMatchObject([
      { params: { callback_query_id: payload.callback_query?.id } },
    ]);
    expect(bot.refused).toEqual([]);
  });

  it('is acknowledged with no route for it', async () => {
    const bot = await context.relevo.addBot('telegram', { routes: [MENU] });
    await ask(bot, { user, text: '/menu' });
    bot.press({ user, value: 'yes' });
    expect(await actionsOf(bot, 'answerCallbackQuery')).toHaveLength(1);
  });

  it('is acknowledged while it waits behind a slow event', async () => {
    const slow = latch();
    const { bot, handler } = await handledBot(context.relevo, 'telegram', () => slow.opened, {
      routes: [MENU],
    });
    await ask(bot, { user, text: '/menu' });
    await bot.say({ user, text: 'slow' }).accepted;
    bot.press({ user, value: 'yes' });
    await actionsOf(bot, 'answerCallbackQuery');
    expect(handler.calls).toHaveLength(1);
    slow.open();
    expect((await eventsAt(handler, 2))[1].type).toBe('button');
  });

  it("shows the handler's own words, and nothing after them", async () => {
    const toast = ({ raw }) => ({
      calls: [
        {
          method: 'answerCallbackQuery',
          params: { callback_query_id: raw.callback_query.id, text: 'Saved' },
        },
      ],
    });
    const { bot } = await handledBot(context.relevo, 'telegram', toast, { routes: [MENU] });
    await ask(bot, { user, text: '/menu' });
    bot.press({ user, value: 'yes' });
    await standInCancelled(bot);
    expect(await actionsOf(bot, 'answerCallbackQuery')).toMatchObject([{ params: { text: 'Saved' } }]);
    expect(bot.refused).toEqual([]);
  });
});

describe.concurrent('a checkout', () => {
  const answersOf = (bot: TelegramBot) => actionsOf(bot, 'answerPreCheckoutQuery');

  it("passes its chat's slow event, a full concurrency and a throttled bot, and reads the chat's state", async () => {
    const slow = latch();
    const logic = (event) => {
      if (event.type === 'checkout') return { ...approving(event), state: { cart: 'overwritten' } };
      if (event.text === 'slow') return slow.opened;
      return event.text === 'tea' ? { ...replying('added'), state: { cart: 'tea' } } : undefined;
    };
    const { bot, handler } = await handledBot(context.relevo, 'telegram', logic, {
      route: { concurrency: 1 },
    });
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 3600 } });
    for (const text of ['tea', 'slow', 'after']) await bot.say({ user, text }).accepted;
    await eventsAt(handler, 2);
    bot.checkout({ user, payload: 'order-7', currency: 'XTR', amount: 5 });

    expect(await answersOf(bot)).toMatchObject([{ params: { ok: true } }]);
    const checkout = handler.calls[2].event;
    expect(checkout).toMatchObject({ checkout: { payload: 'order-7', amount: 5 }, state: { cart: 'tea' } });
    expect(Date.parse(`${checkout.deadline_at}`) - Date.parse(checkout.received_at)).toBeCloseTo(10_000, -3);
    slow.open();
    expect((await eventsAt(handler, 4))[3].state).toEqual({ cart: 'tea' });
  });

  it("is declined in the user's language when the handler hangs, and is not replayed", async () => {
    const { relevo } = context;
    const messages = { en: { checkout_declined: 'Not now' }, es: { checkout_declined: 'Ahora no' } };
    const { bot } = await handledBot(relevo, 'telegram', () => latch().opened, { tenant: { messages } });
    bot.checkout({ user, language: 'es' });
    expect(await answersOf(bot)).toMatchObject([{ params: { ok: false, error_message: 'Ahora no' } }]);

    const [letter] = await relevo.deadLetters(bot);
    expect(letter.reason).toBe('deadline_passed');
    expect(await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`)).toMatchObject({ status: 409 });
  });

  it.each([
    ['no route takes it', { when: { type: 'message' } }],
    ['its handler says nothing', {}],
  ])('is declined when %s', async (_, route) => {
    const { bot } = await handledBot(context.relevo, 'telegram', () => undefined, { route });
    bot.checkout({ user });
    expect(await answersOf(bot)).toMatchObject([
      { params: { ok: false, error_message: expect.stringContaining('not been charged') } },
    ]);
  });

  it('can be approved through the API after its handler has answered, once', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => undefined);
    bot.checkout({ user });
    const [event] = await eventsAt(handler);
    const call = { tenant_id: bot.name, bot_id: bot.name, ...approving(event).calls[0] };
    expect(await relevo.api('POST', '/v1/calls', call)).toMatchObject({ status: 202 });
    const declining = { ...call, params: { ...call.params, ok: false } };
    expect(await relevo.api('POST', '/v1/calls', declining)).toMatchObject({ status: 409 });

    await standInCancelled(bot);
    expect(await answersOf(bot)).toMatchObject([{ params: { ok: true } }]);
  });
});

describe.concurrent('typing', () => {
  it.each([
    ['telegram', 'sendChatAction'],
    ['whatsapp', 'typing'],
    ['discord', 'typing'],
  ] as const)('shows on %s while a handler works, and is in no history', async (channel, action) => {
    const { relevo } = context;
    const slow = latch();
    const options = channel === 'discord' ? { bot: { gateway: true } } : {};
    const { bot } = await handledBot(
      relevo,
      channel,
      () => slow.opened.then(() => replying('done')),
      options,
    );
    if ('gateway' in bot) {
      await until('the Gateway is connected', () => bot.gateway.connectedShards.length);
      bot.gateway.write({ user, text: 'think' });
    } else bot.say({ user, text: 'think' });

    await actionsOf(bot, action);
    slow.open();
    expect(await receivedBy(bot, user)).toEqual(['done']);
    const { body } = await relevo.api('GET', `/v1/messages?chat_id=${user}&bot_id=${bot.name}`);
    expect(body.data).toHaveLength(1);
  });

  it('is not shown for a route that turns it off', async () => {
    const slow = latch();
    const logic = () => slow.opened.then(() => replying('done'));
    const quiet = await handledBot(context.relevo, 'telegram', logic, { http: { typing: false } });
    const usual = await handledBot(context.relevo, 'telegram', logic);
    quiet.bot.say({ user, text: 'think' });
    await eventsAt(quiet.handler);
    usual.bot.say({ user, text: 'think' });
    await actionsOf(usual.bot, 'sendChatAction');
    slow.open();
    await receivedBy(quiet.bot, user);
    expect(quiet.bot.actions).toEqual([]);
  });

  it('that the platform refuses delays no reply and leaves no dead letter', async () => {
    const { relevo } = context;
    const slow = latch();
    const { bot } = await handledBot(relevo, 'telegram', () => slow.opened.then(() => replying('done')));
    bot.inject({ fault: { kind: 'server_error' }, action: 'sendChatAction', times: 100 });
    bot.say({ user, text: 'think' });
    await until('typing was refused', () => bot.refusedCount);
    slow.open();
    expect(await receivedBy(bot, user)).toEqual(['done']);
    expect(await relevo.metric('relevo_dead_letters_total', `tenant_id="${bot.name}"`)).toBe(0);
  });
});

describe.concurrent("a Discord command's placeholder", () => {
  placeholderCases(context);
});

describe.concurrent('autocomplete by a handler', () => {
  const options = [{ name: 'drink', description: 'What', autocomplete: true }];
  const bot = { commands: [{ name: 'order', description: 'Order', options }] };
  const suggesting = ({ raw, text }) => ({
    calls: [
      {
        method: 'POST',
        path: `/interactions/${raw.id}/${raw.token}/callback`,
        params: { type: 8, data: { choices: [{ name: `${text}a`, value: 'tea' }] } },
      },
    ],
  });

  it.each([
    ['its choices', suggesting, [{ name: 'tea', value: 'tea' }]],
    ['none if it fails', () => new Respond(400), []],
  ])('offers %s', async (_, logic, choices) => {
    const handled = await handledBot(context.relevo, 'discord', logic, { bot });
    const { accepted } = handled.bot.autocomplete({ user, command: 'order', option: 'drink', value: 'te' });
    expect((await accepted).body).toEqual({ type: 8, data: { choices } });
  });
});
