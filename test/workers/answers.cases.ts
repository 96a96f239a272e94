import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { range } from '../support/bots.js';
import { counting, replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { type Work } from '../support/queue-worker.js';
import { collector, echo, historyOf, queuedBot, relevo, replies, user, workOn } from './shared.js';

describe.concurrent('a worker', () => {
  it('gets what a handler gets, and is in the trace and in history', async () => {
    const { bot, queue } = await queuedBot({ tenant: { vars: { shop: 'Acme' } }, route: { name: 'buy' } });
    const worker = await workOn(queue, counting);
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    expect(await replies(bot, 2)).toEqual(['1', '2']);

    const { event, message } = await worker.taken(2);
    expect(event).toMatchObject({
      version: 1,
      attempt: 1,
      text: 'two',
      state: { count: 1 },
      vars: { shop: 'Acme' },
    });
    const spans = await collector.trace(event.trace_id, 'call worker');
    const call = spans.find(({ name }) => name === 'call worker')!;
    expect(call).toMatchObject({ failed: false, attributes: { 'messaging.destination.name': queue } });
    expect(message.properties).toMatchObject({
      contentType: 'application/json',
      messageId: event.id,
      headers: { version: 1, traceparent: `00-${event.trace_id}-${call.spanId}-01` },
    });
    expect((await historyOf(bot))[0]).toMatchObject({
      status: 'handled',
      route: `${bot.name}/buy`,
      replies: 1,
    });
  });

  it('has a conversation to itself, under one limit for all routes and routers', async () => {
    const orders = { queue: { name: 'orders' } };
    const routes = [{ when: { text: '[02468]$' }, ...orders, concurrency: 3 }, orders];
    const bot = await relevo.addBot('telegram', { routes });
    const full = latch();
    let [running, most] = [0, 0];
    const work: Work = async (event) => {
      most = Math.max(most, ++running);
      if (running === 3) full.open();
      await full.opened;
      await sleep(10);
      running -= 1;
      return { ...counting(event), ...replying(`${event.text} after ${event.state.count ?? 0}`) };
    };
    const all = await Promise.all(range(3).map(() => workOn(`relevo.tenant.${bot.name}:orders`, work)));
    const chats = range(8).map((index) => index + 1);
    for (const n of range(6))
      await Promise.all(chats.map((chat) => bot.say({ user: chat, text: `${n}` }).accepted));

    for (const chat of chats)
      expect(await replies(bot, 6, chat)).toEqual(range(6).map((n) => `${n} after ${n}`));
    expect([most, all.flatMap(({ deliveries }) => deliveries).length]).toEqual([3, 48]);
  });

  it('that dies leaves its event to another, using no attempt', async () => {
    const { bot, queue } = await queuedBot({ route: { retry: { attempts: 1 } } });
    const doomed = await workOn(queue);
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    await doomed.taken();
    await workOn(queue, echo);
    await doomed.stop();
    expect(await replies(bot, 2)).toEqual(['one', 'two']);
  });

  it('that dies late in the timeout uses an attempt', async () => {
    const { bot, queue } = await queuedBot({ queue: { timeout_ms: 8000 } });
    const doomed = await workOn(queue);
    bot.say({ user, text: 'hi' });
    await doomed.taken();
    await Promise.all([sleep(5200), workOn(queue, ({ attempt }) => replying(`attempt ${attempt}`))]);
    await doomed.stop();
    expect(await replies(bot)).toEqual(['attempt 2']);
    expect((await historyOf(bot))[0].errors).toMatchObject([{ reason: 'handler_disconnected' }]);
  });

  it('is heard once, and not after its timeout', async () => {
    const { bot, queue } = await queuedBot({ queue: { timeout_ms: 3000 } });
    const worker = await workOn(queue);
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    const [first, second] = [await worker.taken(1), await worker.taken(2)];
    expect(second.event).toMatchObject({ id: first.event.id, attempt: 2 });
    await first.answer({ ...replying('late'), state: { by: 'late' } });
    await second.answer({ ...replying('in time'), state: { by: 'in time' } });
    await second.answer({ ...replying('again'), state: { by: 'again' } });

    const next = await worker.taken(3);
    await next.answer(replying(`after ${next.event.state.by}`));
    expect(await replies(bot, 2)).toEqual(['in time', 'after in time']);
    expect((await historyOf(bot))[1].errors).toMatchObject([{ reason: 'handler_timeout' }]);
  });

  it("cannot answer another tenant's event, though it knows the event's id and its router", async () => {
    const [victim, other] = await Promise.all([queuedBot(), queuedBot()]);
    const [honest, forger] = await Promise.all([workOn(victim.queue), workOn(other.queue)]);
    for (const { bot } of [victim, other]) bot.say({ user, text: 'hi' });
    const [theirs, own] = [await honest.taken(), await forger.taken()];

    const forged = Buffer.from(JSON.stringify(replying('forged')));
    for (const key of [theirs.message.properties.replyTo, 'withdrawn'])
      for (const correlationId of [theirs.event.id, '', undefined])
        own.channel.publish('relevo.answers', key, forged, { correlationId, messageId: theirs.event.id });
    await own.answer(replying('own'), { tenant_id: victim.bot.name }, { messageId: theirs.event.id });
    expect(await replies(other.bot)).toEqual(['own']);
    await theirs.answer(replying('honest'));
    expect(await replies(victim.bot)).toEqual(['honest']);
  });

  it('asks for a retry, and says that it is done, as a handler does', async ({ expect }) => {
    const { bot, queue } = await queuedBot();
    const worker = await workOn(queue);
    bot.say({ user, text: 'hi' });
    const first = await worker.taken();
    const askedAtMs = Date.now();
    await first.answer('slow down', { status: '429', 'retry-after': 1 });
    const second = await worker.taken(2);
    expect(Date.now() - askedAtMs).toBeGreaterThanOrEqual(1000);
    await second.answer();
    await expect
      .poll(() => historyOf(bot))
      .toMatchObject([{ status: 'handled', replies: 0, errors: [{ reason: 'handler_http_429' }] }]);
  });

  it.each<[string, Work, string, number, string]>([
    [
      'a failure each time',
      (_, { answer }) => answer('no stock', { status: 503 }),
      'handler_http_503',
      3,
      'no stock',
    ],
    [
      'a quoted secret',
      (_, { answer }) => answer('bad key sk_live_51', { status: 401 }),
      'handler_http_401',
      1,
      'key [redacted]',
    ],
    ['a refusal', (_, { answer }) => answer('', { status: 422 }), 'handler_http_422', 1, '422'],
    ['what is not JSON', (_, { answer }) => answer('{"replies'), 'invalid_answer', 1, 'JSON'],
    ['an unknown key', () => ({ replys: [] }), 'invalid_answer', 1, 'replys'],
    [
      'an odd status',
      (_, { answer }) => answer('', { status: { code: 200 } }),
      'invalid_answer',
      1,
      '"status"',
    ],
    ['a later version', (_, { answer }) => answer('', { version: 2 }), 'invalid_answer', 1, '"version"'],
    ['too much', (_, { answer }) => answer(' '.repeat(2 ** 20 + 1)), 'answer_too_large', 1, '1048576'],
    [
      'a rejection',
      (_, { channel, message }) => channel.reject(message, false),
      'worker_rejected',
      1,
      'rejected',
    ],
    [
      'endless requeueing',
      (_, { channel, message }) => channel.reject(message),
      'handler_disconnected',
      3,
      '6 times',
    ],
  ])(
    'makes a dead letter with %s, and the conversation goes on',
    async (_, work, reason, attempts, detail) => {
      const { bot, queue } = await queuedBot({ tenant: { secrets: { stripe: 'sk_live_51' } } });
      await workOn(queue, (event, delivery) => (event.text === 'bad' ? work : echo)(event, delivery));
      for (const text of ['bad', 'good']) await bot.say({ user, text }).accepted;
      expect(await relevo.deadLetters(bot)).toMatchObject([
        { reason, attempts, detail: expect.stringContaining(detail) },
      ]);
      expect(await replies(bot)).toEqual(['good']);
    },
  );
});
