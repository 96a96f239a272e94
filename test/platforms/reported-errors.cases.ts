import { describe, expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { range, textsTo } from '../support/bots.js';
import { ask, gapsBetween } from '../support/exchanges.js';
import { reached } from '../support/sends.js';
import { until, untilLength } from '../support/until.js';
import { breakerChanges, context, ends, send, user } from './shared.js';

const SALE = { template: { name: 'sale', language: 'en_US' } };

/** An app with two numbers, whose statuses the test sends itself. */
async function addApp(settings = {}) {
  const bot = await context.relevo.addBot<WhatsAppApp>('whatsapp', {
    bot: { window: 'ignore', ...settings },
    simulator: {
      statuses: false,
      window: 'off',
      numbers: [{}, {}],
    },
  });
  const [account_id, otherNumber] = bot.numbers.map(({ phoneNumberId }) => phoneNumberId);
  /** Returns the message's record, and when it reached Meta. */
  async function failLater(code: number) {
    const { id } = await ends(bot, { account_id, text: 'doomed' }, 'sent');
    const atMs = bot.sent.at(-1)!.arrivedAtMs;
    bot.report(bot.sent.at(-1)!, 'failed', { code });
    return { ...(await reached(context.relevo, id, 'failed')), atMs };
  }
  const sendToMany = (count: number) =>
    Promise.all(
      range(count).map((index) => send(bot, { account_id, chat_id: `${15551000 + index}`, text: 'hi' })),
    );
  return { bot, account_id, otherNumber, failLater, sendToMany };
}

it.concurrent(
  'suspends a number on both senders when a status says so, until a probe is not failed',
  async ({ expect }) => {
    const { relevo } = context;
    const { bot, otherNumber, failLater, sendToMany } = await addApp();
    expect(await failLater(131042)).toMatchObject({ reason: 'billing_problem' });
    await expect.poll(() => breakerChanges(bot, 'opened')).toEqual([1, 1]);

    await sendToMany(10);
    await expect
      .poll(() => relevo.metric('relevo_bot_suspended', `tenant_id="${bot.name}"`, 'billing_problem'))
      .toBe(2);
    // Another tenant's change is no cure, and makes no probe.
    await relevo.apply({ tenants: [{ id: `${bot.name}-other` }] });
    await ends(bot, { account_id: otherNumber, text: 'goes on' }, 'sent');
    expect(bot.sent.map(({ text }) => text)).toEqual(['doomed', 'goes on']);

    const probe = async (count: number) => {
      await relevo.apply({ tenants: [{ id: bot.name, loop_guard: count }] });
      await until('each sender has made a probe', () => bot.sentCount >= count);
    };
    await probe(4);
    for (const sent of bot.sent.slice(2)) bot.report(sent, 'failed', { code: 131042 });
    await relevo.deadLetters(bot, 3);
    expect([bot.sentCount, breakerChanges(bot, 'closed')]).toEqual([4, [0, 0]]);

    await probe(6);
    await until('all have left', () => bot.sentCount === 12);
    expect(await relevo.deadLetters(bot)).toHaveLength(3);
  },
);

it.concurrent('suspends a number on both senders for an error outside any status', async () => {
  const { bot, account_id, otherNumber } = await addApp();
  const value = { metadata: { phone_number_id: account_id }, errors: [{ code: 131031 }] };
  bot.post({
    object: 'whatsapp_business_account',
    entry: [{ id: '1', changes: [{ field: 'messages', value }] }],
  });
  await until('both senders have heard', () => breakerChanges(bot, 'opened').every((count) => count === 1));

  await send(bot, { account_id, text: 'held' });
  await ends(bot, { account_id: otherNumber, text: 'goes on' }, 'sent');
  expect(bot.sent.map(({ text }) => text)).toEqual(['goes on']);
});

describe.concurrent('a WhatsApp status', () => {
  it("that refuses another app's token suspends nothing", async () => {
    const { bot, account_id, failLater } = await addApp();
    await ends(bot, { account_id, text: 'ours' }, 'sent');
    await bot.report({ ...bot.sent[0], messageId: 'wamid.foreign', body: {} }, 'failed', { code: 190 })
      .accepted;
    await until(
      'the sender has read it',
      async () =>
        (await context.relevo.sql("SELECT FROM outbound_sender.statuses WHERE platform_id = 'wamid.foreign'"))
          .length,
    );
    await failLater(131026);
    expect(breakerChanges(bot, 'opened')).toEqual([0, 0]);
  });

  it('that repeats the error of an answer makes no dead letter of what is tried again', async () => {
    const { relevo } = context;
    const { bot, account_id, failLater } = await addApp({
      retry: { initial_delay_ms: 60_000, max_delay_ms: 60_000 },
    });
    await ends(bot, { account_id, text: 'first' }, 'sent');
    const error = { code: 131000 };
    bot.inject({
      fault: { kind: 'refusal', status: 500, body: { error } },
      when: (text) => text === 'twice',
    });
    const id = await send(bot, { account_id, chat_id: '15550002', text: 'twice' });
    await until(
      'it waits',
      async () => (await relevo.api('GET', `/v1/messages/${id}`)).body.waiting?.for === 'retry',
    );

    const refused = { ...bot.sent[0], messageId: 'wamid.refused', body: { biz_opaque_callback_data: id } };
    await bot.report(refused, 'failed', error).accepted;
    // About the same platform id, so it is read after that one.
    bot.report({ ...refused, body: {} }, 'sent');
    const stored =
      "SELECT status, message_id FROM outbound_sender.statuses WHERE platform_id = 'wamid.refused'";
    const rows = await untilLength('a status is stored', () => relevo.sql(stored), 1);
    expect(rows).toEqual([{ status: 'sent', message_id: null }]);
    const later = await failLater(131026);
    expect(await relevo.deadLetters(bot)).toMatchObject([{ payload: { id: later.id } }]);
  });

  it('with 130429 pauses the number, and slows it on both senders', async () => {
    const { bot, failLater, sendToMany } = await addApp({ limits: { per_second: 10 } });
    const { reason, atMs } = await failLater(130429);
    await sendToMany(15);
    await until('all have left', () => bot.sentCount === 16);
    const timesMs = bot.sent.slice(1).map(({ arrivedAtMs }) => arrivedAtMs);
    expect(reason).toBe('throttled');
    expect(timesMs[0] - atMs).toBeGreaterThan(1000);
    // Seven a second, where the pace of ten would leave 92 ms between two.
    const gapsMs = gapsBetween(timesMs);
    expect(gapsMs.reduce((sum, gapMs) => sum + gapMs) / gapsMs.length).toBeGreaterThan(125);
  });

  it('with 131056 delays that user alone, and longer the second time', async () => {
    const { bot, account_id, failLater } = await addApp();
    const first = await failLater(131056);
    const second = await failLater(131056);
    const held = await send(bot, { account_id, text: 'held' });
    await ends(bot, { account_id, chat_id: '15550002', text: 'another user' }, 'sent');
    expect(textsTo(bot, user)).toEqual(['doomed', 'doomed']);

    await reached(context.relevo, held, 'sent');
    expect(second.atMs - first.atMs).toBeGreaterThan(1000);
    expect(bot.sent.at(-1)!.arrivedAtMs - second.atMs).toBeGreaterThan(4000);
  });
});

it.concurrent.each([
  [131047, { text: 'free-form' }, 'window_closed'],
  [131049, SALE, 'marketing_limit'],
  [131050, SALE, 'user_opted_out'],
  [132015, SALE, 'template_unavailable'],
])('spares Meta the next message after a status with %i', async (code, message, reason) => {
  const { relevo } = context;
  const bot = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
  bot.templates.add({ name: 'sale', body: 'Sale', category: 'MARKETING' });
  await relevo.register(bot);
  await ask(bot, { user, text: 'hi', ageMs: 60_000 });
  await ends(bot, message, 'sent');
  // With no webhook about the template, only the status can cause a sync.
  bot.unsubscribe();
  if (code === 132015) bot.templates.setStatus(SALE.template, 'PAUSED');
  bot.post(bot.report(bot.sent[1], 'failed', { code }).payload);
  await relevo.deadLetters(bot);
  if (code === 132015)
    await until(
      'the template is known to be paused',
      async () =>
        (await relevo.api('GET', `/v1/templates?tenant_id=${bot.name}&status=PAUSED`)).body.data.length,
    );

  // The sender believes for a few seconds that a template is approved.
  await until('a message is stopped', async () => {
    const { refusedCount } = bot;
    const record = await ends(bot, message, 'failed');
    expect(record.reason).toBe(reason);
    return bot.refusedCount === refusedCount;
  });
  expect(bot.sentCount).toBe(2);
});

it('lets no late status close a window that the user has opened since', async () => {
  const { relevo } = context;
  const bot = await relevo.addBot<WhatsAppApp>('whatsapp', { simulator: { statuses: false } });
  await ask(bot, { user, text: 'hi', ageMs: 10_000 });
  bot.unsubscribe();
  const status = JSON.stringify(bot.report(bot.sent[0], 'failed', { code: 131047 }).payload);
  const minuteAgo = Math.floor(Date.now() / 1000) - 60;
  bot.post(JSON.parse(status.replace(/"timestamp":"\d+"/, `"timestamp":"${minuteAgo}"`)));
  await relevo.deadLetters(bot);
  expect(await ends(bot, { text: 'still open' }, 'sent')).toMatchObject({ status: 'sent' });
});
