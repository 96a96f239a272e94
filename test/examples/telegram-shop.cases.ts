import { expect, it } from 'vitest';
import { textsTo } from '../support/bots.js';
import { ask } from '../support/exchanges.js';
import { latch } from '../support/latch.js';
import { openaiError, OpenaiServer } from '../support/openai-server.js';
import { telegramMessage } from '../support/payloads.js';
import { until } from '../support/until.js';
import { applyExample, type Context, handlerEnv, modelEnv, polledBot, shown, startHandler } from './run.js';

const user = 42;

export function shopCases(context: Context) {
  it('the shop takes a payment, and cancels without waiting for its model', async (test) => {
    const { relevo } = context;
    const thinking = { rain: latch(), tea: latch(), snow: latch() };
    const model = await OpenaiServer.start(
      (subject) => thinking[subject]?.opened.then(() => `Ode to ${subject}`) ?? openaiError(500, null, 'no'),
    );
    test.onTestFinished(() => model.stop());
    const bot = polledBot(relevo, 'poems-telegram');
    const env = { ...(await handlerEnv()), ...modelEnv(model), TELEGRAM_TOKEN: bot.token };
    await applyExample(relevo, 'telegram-shop/relevo.yaml', env);
    const { key } = await relevo.keyFor('poems');
    const access = { RELEVO_URL: relevo.urlOf('router'), RELEVO_TOKEN: key };
    await startHandler(test, ['--import', 'tsx', 'examples/telegram-shop/shop.ts'], { ...env, ...access });

    await ask(bot, { user, text: 'rain' });
    const { payload, currency, prices } = bot.sentTo(user).at(-1).body;
    const order = { user, payload, currency, amount: prices[0].amount };
    const verdicts = () => bot.actions.filter(({ name }) => name === 'answerPreCheckoutQuery');
    for (const [index, amount] of [1, order.amount].entries()) {
      bot.checkout({ ...order, amount });
      await until('the checkout is answered', () => verdicts()[index]);
    }
    expect(verdicts()).toMatchObject([
      { params: { error_message: 'This offer has ended.' } },
      { params: { ok: true } },
    ]);
    bot.repeat(bot.pay(order));
    await shown(bot, user, 'Thank you.');

    const orderPoem = async (text) => {
      const before = model.requests.length;
      bot.say({ user, text });
      await until('the model is at work', () => model.requests.length > before);
    };
    await orderPoem('rain');
    expect(await ask(bot, { user, text: '/cancel' })).toBe('Cancelled.');
    await orderPoem('tea');
    await orderPoem('snow');
    for (const { open } of Object.values(thinking)) open();
    await Promise.all([shown(bot, user, 'Ode to tea'), shown(bot, user, 'Ode to snow')]);
    const events = async () =>
      (await relevo.api('GET', `/v1/events?tenant_id=poems&chat_id=${user}`)).body.data;
    await until('a poem is dropped', async () => (await events()).some(({ status }) => status === 'dropped'));
    expect(textsTo(bot, user).slice(1).sort()).toEqual([
      'Cancelled.',
      'Ode to snow',
      'Ode to tea',
      'Thank you. Send me a subject.',
    ]);

    expect(await ask(bot, { user, text: 'nothing that it knows' })).toContain('No poem came');
    const refund = (telegram_payment_charge_id: string) => {
      const refunded_payment = {
        currency,
        total_amount: order.amount,
        invoice_payload: payload,
        telegram_payment_charge_id,
      };
      return bot.post(telegramMessage(bot, user, { refunded_payment })).accepted;
    };
    const refunds = () => textsTo(bot, user).filter((text) => text === 'You have been refunded.').length;
    await bot.pay(order).accepted;
    await refund('charge-2');
    await until('the first is refunded', () => refunds() === 1);
    expect(await ask(bot, { user, text: '/help' })).toContain('Send me a subject');
    // The last comes when no day is left.
    await refund('charge-1');
    await refund('charge-0');
    await until('all are refunded', () => refunds() === 3);
    await ask(bot, { user, text: 'rain' });
    expect(bot.sentTo(user).at(-1).body).toMatchObject({ payload, prices });
    expect((await relevo.api('GET', '/v1/dead-letters?tenant_id=poems')).body.data).toEqual([]);
  });
}
