import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, it, vi } from 'vitest';
import { createClient, GiveUp, later, RetryAfter, startWorker } from '#sdk';
import { range, textsTo } from './support/bots.js';
import { withChannel } from './support/clean-slate.js';
import { ask, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { counting, QUICK_RETRY, replying } from './support/handled-bot.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { inspectQueue } from './support/queue-worker.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);
const user = 42;

/** A bot whose events go to a queue, and a way to start workers that end with the test. */
async function queuedBot({ onTestFinished }) {
  const { relevo } = context;
  const name = `sdk-${crypto.randomUUID().slice(0, 8)}`;
  const routes = [{ queue: { name: 'work' }, retry: QUICK_RETRY }];
  const bot = await relevo.addBot('telegram', { simulator: { name }, routes });
  const queue = `relevo.tenant.${name}:work`;
  const onError = vi.fn();
  const work = async (handler, options = {}) => {
    const worker = startWorker(handler, { url: relevo.urls.amqp, queue, onError, ...options });
    onTestFinished(() => worker.stop());
    await worker.ready;
    return worker;
  };
  const { key } = await relevo.keyFor(name);
  return { bot, queue, work, onError, api: createClient({ url: relevo.urlOf('router'), token: key }) };
}

/** A way to the broker that can be cut. */
async function breakableRoad({ onTestFinished }) {
  const broker = new URL(context.relevo.urls.amqp);
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(broker.port), broker.hostname);
    for (const socket of [near, far]) sockets.push(socket.on('error', () => undefined));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = Object.assign(new URL(broker), { port: server.address().port }).href;
  return { url, cut: () => sockets.splice(0).forEach((socket) => socket.destroy()) };
}

describe.concurrent('a worker', () => {
  it('keeps order and state beside another', async (test) => {
    const { bot, work } = await queuedBot(test);
    await Promise.all([work(counting), work(counting)]);
    for (const _ of range(6)) bot.say({ user, text: 'hi' });
    expect(await receivedBy(bot, user, 6)).toEqual(['1', '2', '3', '4', '5', '6']);
  });

  it('has an event again after throwing, and no sooner than it asks', async (test) => {
    const { bot, work } = await queuedBot(test);
    const timesMs = [];
    await work(({ attempt }) => {
      timesMs.push(performance.now());
      if (attempt < 3) throw attempt === 1 ? new Error('a bug') : new RetryAfter(1);
      return replying('third time');
    });
    expect(await ask(bot, { user, text: 'hi' })).toBe('third time');
    expect(timesMs[2] - timesMs[1]).toBeGreaterThan(950);
  });

  it('makes a dead letter by giving up', async (test) => {
    const { bot, work } = await queuedBot(test);
    await work(() => Promise.reject(new GiveUp('no such order')));
    bot.say({ user, text: 'hi' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { attempts: 1, detail: expect.stringContaining('no such order') },
    ]);
  });

  it('holds no more than its prefetch, and finishes those when it stops', async (test) => {
    const { bot, queue, work } = await queuedBot(test);
    const { open, opened } = latch();
    const slow = vi.fn(() => opened.then(() => replying('first')));
    const first = await work(slow, { prefetch: 2 });
    for (const chat of [1, 2, 3]) bot.say({ user: chat, text: 'hi' });
    const inspect = () => inspectQueue(context.relevo.urls.amqp, queue);
    await until(
      'one is left',
      async () => slow.mock.calls.length === 2 && (await inspect()).messageCount === 1,
    );

    const stopped = first.stop();
    const next = vi.fn(() => replying('next'));
    await work(next);
    await until('the other has the third', () => bot.sentCount === 1);
    open();
    await stopped;
    await until('all are answered', () => bot.sentCount === 3);
    expect(bot.sent.map(({ text }) => text)).toEqual(['next', 'first', 'first']);
    expect(next).toHaveBeenCalledOnce();
  });

  it('leaves an event to another when it cannot finish in time', async (test) => {
    const { bot, work } = await queuedBot(test);
    const stuck = vi.fn(() => latch().opened);
    const first = await work(stuck, { graceMs: 50 });
    bot.say({ user, text: 'hi' });
    await until('it has the event', () => stuck.mock.calls.length);
    await work(counting);
    await first.stop();
    expect(await receivedBy(bot, user)).toEqual(['1']);
  });

  it('reconnects, and the event that it held is answered once', async (test) => {
    const road = await breakableRoad(test);
    const { bot, work, onError } = await queuedBot(test);
    const handler = vi.fn(counting).mockImplementationOnce((event) => (road.cut(), counting(event)));
    await work(handler, { url: road.url });
    onError.mockClear();
    for (const _ of range(2)) bot.say({ user, text: 'hi' });
    expect(await receivedBy(bot, user, 2)).toEqual(['1', '2']);
    expect(onError.mock.calls[0][0].message).toContain('will try again');
  });

  it('waits for a queue that is not there yet, or is removed', async (test) => {
    const { amqp } = context.relevo.urls;
    const queue = `sdk.${crypto.randomUUID()}`;
    const onError = vi.fn();
    const worker = startWorker(counting, { url: amqp, queue, onError });
    test.onTestFinished(() => worker.stop());
    const complainsOf = (cause) =>
      until(cause, () => onError.mock.calls.some(([error]) => error.cause.message.includes(cause)));
    await complainsOf('NOT_FOUND');
    await withChannel(amqp, (channel) => channel.assertQueue(queue));
    await worker.ready;
    await withChannel(amqp, (channel) => channel.deleteQueue(queue));
    expect(await complainsOf('removed')).toBe(true);
  });

  it('answers later, on top of what the conversation did meanwhile', async (test) => {
    const { bot, work, api } = await queuedBot(test);
    const { open, opened } = latch();
    await work((event) =>
      event.text === 'slow'
        ? later(api, () => opened.then(() => counting(event)), {
            onStateChanged: (state) => counting({ state }),
          })
        : counting(event),
    );
    await bot.say({ user, text: 'slow' }).accepted;
    expect(await ask(bot, { user, text: 'quick' })).toBe('1');
    open();
    expect(await receivedBy(bot, user, 2)).toEqual(['1', '2']);
    expect(await ask(bot, { user, text: 'quick' })).toBe('3');
  });

  it('loses none of several late answers that write state at once', async (test) => {
    const { bot, work, api } = await queuedBot(test);
    const { open, opened } = latch();
    const onStateChanged = (state) => counting({ state });
    await work((event) => later(api, () => opened.then(() => counting(event)), { onStateChanged }));
    for (const _ of range(3)) bot.say({ user, text: 'slow' });
    const deferred = async () =>
      (await api.events.list({ chat_id: user })).data.filter(({ status }) => status === 'deferred');
    await until('all are deferred', async () => (await deferred()).length === 3);
    open();
    expect(await receivedBy(bot, user, 3)).toEqual(['1', '2', '3']);
  });
});

describe.concurrent('the client', () => {
  it('sends once for a key, and lists every page', async (test) => {
    const { bot, api } = await queuedBot(test);
    const send = (text) =>
      api.messages.send({ bot_id: bot.name, chat_id: user, text }, { idempotencyKey: text });
    const ids = [];
    for (const text of ['a', 'a', 'b', 'c']) ids.push((await send(text)).id);
    await receivedBy(bot, user, 3);
    expect(textsTo(bot, user)).toEqual(['a', 'b', 'c']);

    const listed = [];
    for await (const { id } of api.messages.list({ chat_id: user, limit: 2 })) listed.push(id);
    expect(new Set(listed)).toEqual(new Set(ids));
  });

  it('throws what the API refuses', async (test) => {
    const { bot, api } = await queuedBot(test);
    await expect(api.messages.send({ bot_id: bot.name, chat_id: user })).rejects.toMatchObject({
      status: 400,
      errors: [{ path: ['text'], message: 'is required' }],
    });
    await expect(api.keys.list()).rejects.toMatchObject({ status: 403 });
  });

  it('changes configuration, and streams an export', async (test) => {
    const { relevo } = context;
    const { bot } = await queuedBot(test);
    const admin = createClient({ url: relevo.urlOf('router'), token: relevo.env.RELEVO_ADMIN_TOKEN });
    expect(await admin.tenants.setSecret(bot.name, 'shop', { value: 'sk_example' })).toBeUndefined();
    const stale = { headers: { 'If-Match': '"stale"' } };
    await expect(admin.tenants.replace(bot.name, {}, stale)).rejects.toMatchObject({ status: 412 });
    const lines = (await (await admin.privacy.exportTenant(bot.name)).text()).trim().split('\n');
    expect(JSON.parse(lines.at(-1)).type).toBe('end');
  });
});
