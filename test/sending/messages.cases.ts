import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { SendResult } from '#contracts';
import type { DiscordBot, SimulatedBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { credentialsOf, range, textsTo } from '../support/bots.js';
import { receivedBy } from '../support/exchanges.js';
import { QUICK_RETRY } from '../support/handled-bot.js';
import { reached } from '../support/sends.js';
import { until } from '../support/until.js';

import { addBot, chat_id, context, describeMessage, send, sendInTurn } from './shared.js';

const CHANNELS = ['telegram', 'discord', 'whatsapp'] as const;
const REFUSED = {
  kind: 'refusal',
  status: 400,
  body: { ok: false, error_code: 400, description: 'Bad Request: BUTTON_DATA_INVALID' },
} as const;

const results: SendResult[] = [];
let observer: Awaited<ReturnType<typeof connect>>;

beforeAll(async () => {
  observer = await connect(context.relevo.urls.amqp);
  const channel = await observer.createChannel();
  const { queue } = await channel.assertQueue('', { exclusive: true });
  await channel.bindQueue(queue, 'relevo.results', '#');
  const collect = (message) =>
    results.push(
      ...message.content
        .toString()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).body),
    );
  await channel.consume(queue, collect, { noAck: true });
});
afterAll(() => observer?.close());

const ended = (id: string, status = 'sent') => reached(context.relevo, id, status);

const countOf = (metric: string, bot: SimulatedBot) =>
  context.relevo.metric(metric, `tenant_id="${bot.name}"`);

describe.concurrent('POST /v1/messages', () => {
  it.each(CHANNELS)(
    'sends text and buttons on %s, and reports it by API and on relevo.results',
    async (channel) => {
      const bot = await addBot(channel);
      const buttons = [
        [
          { label: 'Yes', value: 'y' },
          { label: 'No', value: 'n' },
        ],
      ];
      const id = await send(bot, { text: 'Tea?', buttons, metadata: { order: 7 } });
      const message = await ended(id);

      expect(bot.sent).toMatchObject([{ chat: chat_id, text: 'Tea?', buttons }]);
      const result = {
        id,
        tenant_id: bot.name,
        chat_id,
        status: 'sent',
        platform_message_ids: [bot.sent[0].messageId],
        maybe_duplicated: false,
        metadata: { order: 7 },
      };
      expect(message).toMatchObject(result);
      expect(
        await until('the result is published', () => results.find((each) => each.id === id)),
      ).toMatchObject(result);
    },
  );

  it('sends once for one Idempotency-Key, on whichever replica, and keeps tenants apart', async () => {
    const { relevo } = context;
    const [bot, other] = await Promise.all(range(2).map(() => addBot('telegram')));
    const sendKeyed = (from: SimulatedBot, text: string) =>
      relevo.send(from, { chat_id, text }, { 'idempotency-key': 'order-7' });

    const answers = await Promise.all(range(10).map(() => sendKeyed(bot, 'once')));
    const { id } = answers[0].body;
    await ended(id);
    answers.push(await sendKeyed(bot, 'once'));
    expect(answers).toMatchObject(range(11).map(() => ({ status: 202, body: { id } })));
    expect(await sendKeyed(bot, 'different')).toMatchObject({ status: 409 });
    await send(bot, { text: 'last' });
    expect(await receivedBy(bot, chat_id, 2)).toEqual(['once', 'last']);

    expect((await sendKeyed(other, 'once')).body.id).not.toBe(id);
    expect(await receivedBy(other, chat_id)).toEqual(['once']);
  });

  it('refuses at once what could never be sent, and says why', async () => {
    const { relevo } = context;
    const [bot, other] = await Promise.all(range(2).map(() => addBot('telegram')));
    const cases: [object, number, RegExp][] = [
      [{ text: undefined }, 400, /text: is required/],
      [{ text: ' \n' }, 400, /text: must not be blank/],
      [{ text: '\0' }, 400, /text/],
      [{ chat_id: 'a b' }, 400, /chat_id/],
      [{ chat_id: 2 ** 60 }, 400, /chat_id: would lose digits/],
      [{ butons: [] }, 400, /did you mean "buttons"/],
      [{ buttons: [[{ label: 'Long', value: 'x'.repeat(65) }]] }, 400, /at most 64/],
      [{ send_at: '2030-01-01T00:00:00' }, 400, /send_at.*with an offset/],
      [{ template: {} }, 400, /template.name: is required/],
      [{ bot_id: 'nobody' }, 404, /has no bot/],
      [{ bot_id: other.name }, 404, /has no bot/],
    ];
    for (const [change, status, detail] of cases) {
      expect(await relevo.send(bot, { chat_id, text: 'hi', ...change })).toMatchObject({
        status,
        body: { detail: expect.stringMatching(detail) },
      });
    }
    expect(await relevo.send(bot, { chat_id, text: 'hi' }, { authorization: 'Bearer wrong' })).toMatchObject({
      status: 401,
    });
    expect(await relevo.api('GET', `/v1/messages/${crypto.randomUUID()}`)).toMatchObject({ status: 404 });
  });

  it("sends from a tenant's own WhatsApp numbers only", async () => {
    const { relevo } = context;
    const numbers = ['20001', '20002', '20003'].map((phoneNumberId) => ({ phoneNumberId }));
    const app = relevo.simulate<WhatsAppApp>('whatsapp', { numbers, statuses: false });
    const credentials = credentialsOf(app);
    await relevo.apply({
      tenants: [{ id: app.name }, { id: 'neighbour' }],
      bots: [
        {
          ...credentials,
          tenant: app.name,
          window: 'ignore',
          numbers: credentials.numbers?.map((number, index) => ({
            ...number,
            tenant: index === 2 ? 'neighbour' : app.name,
          })),
        },
      ],
    });
    for (const account_id of [undefined, '20003']) {
      expect(await relevo.send(app, { chat_id, account_id, text: 'hi' })).toMatchObject({
        status: 400,
        body: { errors: [{ path: ['account_id'] }] },
      });
    }
    await ended(await send(app, { account_id: '20002', chat_id: `+${chat_id}`, text: 'by phone' }));
    await ended(await send(app, { tenant_id: 'neighbour', chat_id: 'US.1349', text: 'by user id' }));
    expect(app.sent).toMatchObject([
      { account: '20002', chat: chat_id },
      { account: '20003', chat: 'US.1349' },
    ]);
  });

  it('fails a message that the platform refuses, with no second attempt, and goes on', async () => {
    const bot = await addBot('telegram');
    bot.inject({ fault: REFUSED });
    const [id] = await sendInTurn(bot, 2);

    const failure = { id, status: 'failed', reason: 'invalid_button' };
    expect(await ended(id, 'failed')).toMatchObject(failure);
    expect(
      await until('the result is published', () => results.find((each) => each.id === id)),
    ).toMatchObject(failure);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { stage: 'outbound-sender', attempts: 1, payload: { id } },
    ]);
    expect(await receivedBy(bot, chat_id)).toEqual(['1']);
  });
});

describe.concurrent('long text', () => {
  const parts = ['a', 'b', 'c'].map((letter) => `${letter.repeat(4000)}\n\n`);
  const text = parts.join('');
  const isSecondPart = (part: string) => part.startsWith('b');

  it.each(CHANNELS)(
    'is split for %s with nothing lost, and the buttons on the last part',
    async (channel) => {
      const bot = await addBot(channel);
      const words = range(1500).map((index) => `${index}👩‍👩‍👧`);
      const buttons = [[{ label: 'More', value: 'more' }]];
      const message = await ended(await send(bot, { text: words.join(' '), buttons }));

      expect(textsTo(bot, chat_id).flatMap((part) => part.trim().split(' '))).toEqual(words);
      expect(bot.sent.map((sent) => sent.buttons)).toEqual([
        ...range(bot.sentCount - 1).map(() => []),
        buttons,
      ]);
      expect(message.platform_message_ids).toEqual(bot.sent.map(({ messageId }) => messageId));
      expect(bot.refused).toEqual([]);
    },
  );

  it('resumes at the part that failed, and lets nothing in between', async () => {
    const bot = await addBot('telegram', { bot: { retry: QUICK_RETRY } });
    bot.inject({ fault: { kind: 'server_error' }, times: 2, when: isSecondPart });
    await send(bot, { text });
    await send(bot, { text: 'next' });
    expect(await receivedBy(bot, chat_id, 4)).toEqual([...parts, 'next']);
    expect(bot.refusedCount).toBe(2);
  });

  it('resumes there when its dead letter is retried, and again when that dies too', async () => {
    const { relevo } = context;
    const bot = await addBot('telegram');
    bot.inject({ fault: REFUSED, when: isSecondPart });
    bot.inject({ fault: REFUSED, when: (part) => part.startsWith('c') });
    const id = await send(bot, { text });
    for (const parts_sent of [1, 2]) {
      const [letter] = await relevo.deadLetters(bot);
      expect(letter.payload).toMatchObject({ parts_sent });
      await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    }
    await ended(id);
    expect(textsTo(bot, chat_id)).toEqual(parts);
  });
});

describe.concurrent('a 429', () => {
  it.each(CHANNELS)('is obeyed on %s, keeps the order and uses no attempt', async (channel) => {
    const bot = await addBot(channel, { bot: { retry: { attempts: 1 } } });
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 1 }, times: 2 });
    await sendInTurn(bot, 3);
    expect(await receivedBy(bot, chat_id, 3)).toEqual(['0', '1', '2']);
    // A send that came too early would have been refused as well.
    expect(bot.throttledCount).toBe(2);
  });

  it('leaves its message queued and holds up no other chat', async () => {
    const bot = await addBot('telegram');
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 3600 } });
    const held = await send(bot, { text: 'held' });
    await until('the send was throttled', () => bot.throttledCount);
    await ended(await send(bot, { chat_id: '2', text: 'free' }));
    expect(await describeMessage(held)).toMatchObject({ status: 'queued' });
  });

  it('for the whole Discord bot pauses every channel on both replicas', async () => {
    const bot = await addBot('discord');
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 2, global: true } });
    await send(bot, { text: 'first' });
    await until('the pause is shared', () =>
      context.relevo.processes.some(({ logs }) =>
        logs.some((line) => line.bot_id === bot.name && line.reason === 'throttled'),
      ),
    );
    await Promise.all(
      range(10).map(async (index) => ended(await send(bot, { chat_id: `${1 + index}`, text: 'later' }))),
    );
    expect(bot.throttledCount).toBe(1);
  });
});

describe.concurrent('a send whose answer is lost', () => {
  it.each(['telegram', 'whatsapp'] as const)('is sent again on %s, marked and counted', async (channel) => {
    const bot = await addBot(channel, { bot: { retry: QUICK_RETRY } });
    bot.inject({ fault: { kind: 'answer_lost' } });
    const messages = await Promise.all((await sendInTurn(bot, 2)).map((id) => ended(id)));
    expect(textsTo(bot, chat_id)).toEqual(['0', '0', '1']);
    expect(messages).toMatchObject([{ maybe_duplicated: true }, { maybe_duplicated: false }]);
    expect(await countOf('relevo_resends_total', bot)).toBe(1);
  });

  it.each([1, 8])('becomes a dead letter if the bot prefers, with %i attempts allowed', async (attempts) => {
    const bot = await addBot('telegram', {
      bot: { on_unknown_outcome: 'dead_letter', retry: { attempts } },
    });
    bot.inject({ fault: { kind: 'answer_lost' } });
    await sendInTurn(bot, 2);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { reason: 'unknown_outcome', detail: expect.stringContaining('may have arrived') },
    ]);
    expect(await receivedBy(bot, chat_id, 2)).toEqual(['0', '1']);
  });

  it('arrives once in a Discord channel, by its nonce', async () => {
    const bot = await addBot<DiscordBot>('discord', {
      bot: { on_unknown_outcome: 'dead_letter', retry: QUICK_RETRY },
    });
    bot.inject({ fault: { kind: 'answer_lost' } });
    const message = await ended(await send(bot, { text: 'once' }));
    expect([textsTo(bot, chat_id), bot.deduplicatedCount]).toEqual([['once'], 1]);
    expect(message).toMatchObject({ maybe_duplicated: false, platform_message_ids: [bot.sent[0].messageId] });
  });

  it('fails after the last attempt, with each error kept', async () => {
    const bot = await addBot('telegram', { bot: { retry: QUICK_RETRY } });
    bot.inject({ fault: { kind: 'drop' }, times: 2 });
    bot.inject({ fault: { kind: 'server_error', status: 502 } });
    await ended(await send(bot, { text: 'doomed' }), 'failed');
    const reasons = ['platform_disconnected', 'platform_disconnected', 'platform_error'];
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { attempts: 3, errors: reasons.map((reason) => ({ reason })) },
    ]);
  });
});
