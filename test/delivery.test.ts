import { describe, expect, it } from 'vitest';
import type { SimulatedBot, TelegramBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { range, textsTo } from './support/bots.js';
import { ask, eventsAt, gapsBetween, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, QUICK_RETRY } from './support/handled-bot.js';
import type { BotOptions } from './support/installation.js';
import { accepted, reached } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation([['all'], ['outbound-sender']]);

const user = '15550001';
const HOUR_MS = 3_600_000;
const ON_STATUS = { when: { type: 'status' } };

const send = (bot: SimulatedBot, message: object) =>
  accepted(context.relevo, bot, { chat_id: user, ...message });
const ends = async (bot: SimulatedBot, message: object, status: string) =>
  reached(context.relevo, await send(bot, message), status);
const statusOf = async (id: string) => (await context.relevo.api('GET', `/v1/messages/${id}`)).body.status;

/** A number whose statuses the test sends itself, and which enforces the window. */
function addNumber({ simulator, ...options }: BotOptions = {}) {
  return context.relevo.addBot<WhatsAppApp>('whatsapp', {
    ...options,
    simulator: { statuses: false, window: 'refuse', ...simulator },
  });
}

/** Ingest answers a webhook before the sender knows what it says of the chat. */
async function heardBySender({ name }: SimulatedBot, act: () => unknown) {
  const facts = async () =>
    JSON.stringify(
      await context.relevo.sql('SELECT * FROM outbound_sender.chat_facts WHERE tenant_id = $1', [name]),
    );
  const before = await facts();
  await act();
  await until('the sender has heard', async () => (await facts()) !== before);
}

/** A number with a handler for statuses and a user who has written. */
async function watchedNumber() {
  const options = { route: ON_STATUS, simulator: { statuses: false } };
  const watched = await handledBot(context.relevo, 'whatsapp', () => undefined, options);
  await heardBySender(watched.bot, () => watched.bot.say({ user, text: 'hi' }));
  return watched;
}

describe.concurrent("a WhatsApp message's status", () => {
  it('only advances, in the API and in events', async () => {
    const { bot, handler } = await watchedNumber();
    const { id } = await ends(bot, { text: 'Tea?', metadata: { order: 7 } }, 'sent');
    const seen = [];
    for (const status of ['delivered', 'sent', 'read', 'failed']) {
      bot.report(bot.sent[0], status, status === 'failed' ? { code: 131026 } : undefined);
      const { platform_type, delivery } = (await eventsAt(handler, seen.length + 1))[seen.length];
      seen.push([platform_type, delivery?.status, await statusOf(id)]);
    }
    expect(seen).toEqual([
      ['delivered', 'delivered', 'delivered'],
      ['sent', 'delivered', 'delivered'],
      ['read', 'read', 'read'],
      ['failed', 'read', 'read'],
    ]);
    expect(handler.calls[0].event.delivery).toMatchObject({ id, metadata: { order: 7 } });
    expect(await context.relevo.metric('relevo_dead_letters_total', `tenant_id="${bot.name}"`)).toBe(0);
  });

  it('becomes a dead letter when it fails later, which can be sent again', async () => {
    const { relevo } = context;
    const { bot } = await watchedNumber();
    const { id } = await ends(bot, { text: 'Tea?' }, 'sent');
    bot.report(bot.sent[0], 'failed', { code: 131026 });
    expect(await reached(relevo, id, 'failed')).toMatchObject({ reason: 'user_unreachable' });

    const [letter] = await relevo.deadLetters(bot);
    expect(letter).toMatchObject({ stage: 'outbound-sender', reason: 'user_unreachable', payload: { id } });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    expect(await receivedBy(bot, user, 2)).toEqual(['Tea?', 'Tea?']);
    await reached(relevo, id, 'sent');
  });

  it('counts when it comes before the send has ended, and is that of the slowest part', async () => {
    const { relevo } = context;
    const { bot, handler } = await watchedNumber();
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 5 }, when: (text) => text.startsWith('b') });
    const id = await send(bot, {
      text: `${'a'.repeat(4000)}\n\n${'b'.repeat(4000)}`,
      metadata: { order: 8 },
    });
    await until('the second part is held up', () => bot.throttledCount);
    bot.report(bot.sent[0], 'read');
    expect((await eventsAt(handler))[0].delivery).toMatchObject({
      id,
      status: 'read',
      metadata: { order: 8 },
    });

    await reached(relevo, id, 'sent');
    bot.report(bot.sent[1], 'delivered');
    await reached(relevo, id, 'delivered');
  });

  it('shows that a send whose answer was lost has arrived, so it is not sent again', async () => {
    const bot = await addNumber({ simulator: { statuses: true }, bot: { retry: QUICK_RETRY } });
    await ask(bot, { user, text: 'hi' });
    bot.inject({ fault: { kind: 'answer_lost' } });
    const message = await ends(bot, { text: 'once' }, 'delivered');
    expect(textsTo(bot, user)).toEqual(['echo hi', 'once']);
    expect(message).toMatchObject({ maybe_duplicated: false, platform_message_ids: [bot.sent[1].messageId] });
  });
});

it.concurrent.each(['telegram', 'discord'] as const)(
  'offers the end of a send on %s to a route for statuses',
  async (channel) => {
    const { bot, handler } = await handledBot(context.relevo, channel, () => undefined, { route: ON_STATUS });
    const sent = await send(bot, { text: 'good', metadata: { order: 7 } });
    bot.inject({ fault: { kind: 'refusal', status: 413, body: {} }, when: (text) => text === 'bad' });
    const failed = await send(bot, { text: 'bad' });
    expect(await eventsAt(handler, 2)).toMatchObject([
      {
        chat: { id: user },
        message_id: bot.sent[0].messageId,
        delivery: { id: sent, status: 'sent', metadata: { order: 7 } },
      },
      { platform_type: 'failed', delivery: { id: failed, status: 'failed', reason: 'too_large' } },
    ]);
  },
);

describe.concurrent("WhatsApp's 24-hour window", () => {
  const fallback_template = { name: 'news', language: 'en_US', parameters: ['{{text}}'] };

  async function withFallback(options: BotOptions = {}) {
    const bot = context.relevo.simulate<WhatsAppApp>('whatsapp', {
      limits: false,
      statuses: false,
      window: 'refuse',
    });
    bot.templates.add({ name: 'news', body: 'News: {{1}} Reply to hear more.' });
    return context.relevo.register(bot, { tenant: { fallback_template }, ...options });
  }

  it('is shut for a stranger and a day after the last message, with no request made', async () => {
    const bot = await addNumber();
    expect(await ends(bot, { text: 'cold' }, 'failed')).toMatchObject({
      reason: 'window_closed',
      detail: expect.stringContaining('24 hours'),
    });
    bot.say({ user, text: 'delayed', ageMs: 25 * HOUR_MS });
    expect(await context.relevo.deadLetters(bot, 2)).toMatchObject([{}, { reason: 'window_closed' }]);
    expect([bot.sent, bot.refused]).toEqual([[], []]);
  });

  it('opens for a number that is typed otherwise than WhatsApp spells it', async () => {
    const bot = await addNumber({ simulator: { window: 'off' } });
    await ask(bot, { user: '5491123456789', text: 'hi' });
    await send(bot, { chat_id: '541123456789', text: 'warm' });
    expect(await receivedBy(bot, '541123456789')).toEqual(['warm']);
  });

  it('opens by phone and by user id, on that number alone, and an older message does not shut it', async () => {
    const bot = await addNumber({
      simulator: { numbers: [{ phoneNumberId: '30001' }, { phoneNumberId: '30002' }] },
    });
    const { payload } = bot.say({ user, text: 'hi', ageMs: 23 * HOUR_MS });
    await receivedBy(bot, user);
    expect(await ask(bot, { user, text: 'old', ageMs: 30 * HOUR_MS })).toBe('echo old');

    const userId = payload.entry[0].changes[0].value.messages[0].from_user_id;
    await ends(bot, { account_id: '30001', chat_id: userId, text: 'by id' }, 'sent');
    await ends(bot, { account_id: '30002', text: 'another number' }, 'failed');
  });

  it('is open to a handler that answers through the API at once', async () => {
    const sending = ({ bot_id }) =>
      context.relevo
        .api('POST', '/v1/messages', { tenant_id: bot_id, bot_id, chat_id: user, text: 'by API' })
        .then(() => undefined);
    const { bot } = await handledBot(context.relevo, 'whatsapp', sending);
    expect(await ask(bot, { user, text: 'hi' })).toBe('by API');
  });

  it("is passed by a template, and by the tenant's fallback with the text on one line", async () => {
    const bot = await withFallback();
    await ends(bot, { template: { ...fallback_template, parameters: ['direct'] } }, 'sent');
    expect(await ends(bot, { text: 'Your order\n\nhas $& shipped.' }, 'sent')).toMatchObject({
      fallback_template: 'news',
    });
    expect(textsTo(bot, user)).toEqual([
      'News: direct Reply to hear more.',
      'News: Your order has $& shipped. Reply to hear more.',
    ]);
    expect(bot.refused).toEqual([]);
  });

  it.each([
    [{ template: { name: 'news', language: 'en_US' } }, 'invalid_template'],
    [
      { native: { whatsapp: { type: 'template', template: { name: 'gone', language: { code: 'en_US' } } } } },
      'template_unavailable',
    ],
  ])('is not passed by %j, which Meta is spared', async (message, reason) => {
    const bot = await withFallback();
    expect(await ends(bot, message, 'failed')).toMatchObject({ reason });
    expect(bot.refused).toEqual([]);
  });

  it("is passed by a template once Meta's webhook has approved it", async () => {
    const { relevo } = context;
    const bot = await withFallback();
    bot.templates.add({ name: 'later', body: 'Later', status: 'PENDING' });
    const template = { name: 'later', language: 'en_US' };
    await relevo.api('POST', '/v1/templates/sync', { tenant_id: bot.name, bot_id: bot.name });
    expect(await ends(bot, { template }, 'failed')).toMatchObject({
      detail: expect.stringContaining('PENDING'),
    });

    bot.inject({ fault: { kind: 'server_error' }, action: 'listTemplates', times: 100 });
    bot.templates.setStatus(template, 'APPROVED');
    await until(
      'the approval is kept',
      async () =>
        (await relevo.api('GET', `/v1/templates?tenant_id=${bot.name}&status=APPROVED`)).body.data.length ===
        2,
    );
    await ends(bot, { template }, 'sent');
  });

  it('is left to Meta if the bot says so, and the fallback follows its refusal', async () => {
    const bot = await withFallback({ bot: { window: 'ignore' } });
    await ends(bot, { text: 'cold' }, 'sent');
    expect([bot.refused, bot.sent]).toMatchObject([[{ code: 131047 }], [{ template: { name: 'news' } }]]);
  });

  it('is checked again when a dead letter is retried', async () => {
    const { relevo } = context;
    const bot = await addNumber();
    await send(bot, { text: 'cold' });
    const [letter] = await relevo.deadLetters(bot);
    await ask(bot, { user, text: 'hi' });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    expect(await receivedBy(bot, user, 2)).toEqual(['echo hi', 'cold']);
  });
});

it.concurrent('sends no marketing to a user who has stopped it, until they ask again', async () => {
  const bot = context.relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
  bot.templates.add({ name: 'sale', body: 'Sale', category: 'MARKETING' });
  bot.templates.add({ name: 'receipt', body: 'Receipt' });
  const handler = await context.relevo.handler(() => undefined);
  await context.relevo.register(bot, { routes: [{ http: handler.action }] });
  const [{ businessAccountId: id, phoneNumberId: phone_number_id }] = bot.numbers;
  const prefer = async (value: string, secondsAgo: number) => {
    const timestamp = Math.floor(Date.now() / 1000) - secondsAgo;
    const user_preferences = [{ wa_id: user, category: 'marketing_messages', value, timestamp }];
    const changes = [
      { field: 'user_preferences', value: { metadata: { phone_number_id }, user_preferences } },
    ];
    const count = handler.calls.length + 1;
    bot.post({ entry: [{ id, changes }] });
    await eventsAt(handler, count);
    // The sender has the preference by the time that a later message has opened the window.
    await bot.say({ user, text: value }).accepted;
    await eventsAt(handler, count + 1);
    await ends(bot, { text: 'noted' }, 'sent');
  };
  const template = (name: string) => ({ template: { name, language: 'en_US' } });

  await prefer('stop', 60);
  expect(await ends(bot, template('sale'), 'failed')).toMatchObject({ reason: 'user_opted_out' });
  await ends(bot, template('receipt'), 'sent');
  await prefer('resume', 0);
  await ends(bot, template('sale'), 'sent');
});

describe.concurrent('a chat that is out of reach', () => {
  it.each([
    ['unblocks the bot', (bot: TelegramBot) => heardBySender(bot, () => bot.unblock(user))],
    ['is answered', (bot: TelegramBot) => (bot.clearFaults(), ask(bot, { user, text: 'back' }))],
  ])('is not tried again until the user %s', async (_, comeBack) => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    const description = 'Forbidden: bot was blocked by the user';
    bot.inject({ fault: { kind: 'refusal', status: 403, body: { ok: false, description } } });
    await ends(bot, { text: 'first' }, 'failed');
    expect(await ends(bot, { text: 'second' }, 'failed')).toMatchObject({ reason: 'blocked_by_user' });
    expect(bot.sent).toEqual([]);
    await comeBack(bot);
    await ends(bot, { text: 'third' }, 'sent');
  });

  it('is known from being blocked, without a refusal', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    await heardBySender(bot, () => bot.block(user));
    expect(await ends(bot, { text: 'hi' }, 'failed')).toMatchObject({ reason: 'blocked_by_user' });
    expect(bot.refused).toEqual([]);
  });

  it('is left alone for a moment after it denies a permission', async () => {
    const bot = await context.relevo.addBot('discord');
    bot.inject({
      fault: { kind: 'refusal', status: 403, body: { code: 50013, message: 'Missing Permissions' } },
    });
    await send(bot, { text: 'first' });
    await ends(bot, { text: 'second' }, 'sent');
    expect(bot.sent[0].arrivedAtMs - bot.refused[0].arrivedAtMs).toBeGreaterThan(4900);
  });
});

describe("a WhatsApp number's rate", () => {
  const chats = (count: number, first = 15551000) => range(count).map((index) => `${first + index}`);
  const sendToAll = (bot: SimulatedBot, to: string[]) =>
    Promise.all(to.map((chat_id) => send(bot, { chat_id, text: 'hi' })));

  it('leaves room for what comes in', async () => {
    const bot = await addNumber({
      bot: { limits: { per_second: 20 } },
      simulator: { limits: { perSecond: 20 } },
    });
    bot.sayAll(chats(15).map((from) => ({ user: from, text: 'hi' })));
    await until('all are answered', () => bot.sentCount === 15);
    expect(bot.throttledCount).toBe(0);
  });

  it('slows down after Meta throttles it', async () => {
    const bot = await addNumber({
      bot: { window: 'ignore', limits: { per_second: 10 } },
      simulator: { window: 'off' },
    });
    bot.inject({ fault: { kind: 'throttle', global: true, retryAfterSeconds: 0 } });
    const [sender, other] = context.relevo.hosting('outbound-sender').reverse();
    await sender.stop();
    expect(other.running).toBe(true);
    await sendToAll(bot, chats(12));
    await until('all have left', () => bot.sentCount === 12);
    // Seven a second, where the pace of ten would leave 92 ms between two.
    const gapsMs = gapsBetween(bot.sent.slice(-8).map(({ arrivedAtMs }) => arrivedAtMs));
    expect(gapsMs.reduce((sum, gapMs) => sum + gapMs) / gapsMs.length).toBeGreaterThan(110);
  });
});
