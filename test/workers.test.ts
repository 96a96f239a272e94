import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfirmChannel, ConsumeMessage } from 'amqplib';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import type { Channel, SimulatedBot } from '../apps/simulator/src/index.js';
import { ECHO, range, textsTo } from './support/bots.js';
import { withChannel } from './support/clean-slate.js';
import { printComplaints } from './support/fixture.js';
import { counting, latch, QUICK_RETRY, replying } from './support/handled-bot.js';
import { Installation } from './support/installation.js';
import { startOwnInfrastructure } from './support/own-infrastructure.js';
import { inspectQueue, startWorker, type Work } from './support/queue-worker.js';
import { SpanCollector } from './support/span-collector.js';
import { until } from './support/until.js';

const BUT_ROUTER = ['ingest-telegram', 'ingest-discord', 'tenant-config', 'outbound-sender', 'dlq-inspector'];
const user = 7;

const collector = await SpanCollector.start();
const workers: Awaited<ReturnType<typeof startWorker>>[] = [];
let infrastructure: Awaited<ReturnType<typeof startOwnInfrastructure>>;
let relevo: Installation;

beforeAll(async () => {
  infrastructure = await startOwnInfrastructure();
  relevo = await Installation.start(infrastructure.urls, [BUT_ROUTER, ['router'], ['router']], collector.env);
});
beforeEach(({ onTestFailed }) => onTestFailed(() => printComplaints(relevo)));
afterAll(async () => {
  await Promise.all(workers.map((worker) => worker.stop()));
  await relevo?.stop();
  await infrastructure?.stop();
  collector.stop();
});

async function workOn(queue: string, work: Work = () => undefined, prefetch?: number) {
  const worker = await startWorker(relevo.urls.amqp, queue, work, prefetch);
  workers.push(worker);
  return worker;
}

/** A bot whose tenant gives everything to its own queue `orders`. */
async function queuedBot({ queue = {}, route = {}, tenant = {}, channel = 'telegram' as Channel } = {}) {
  const routes = [{ queue: { name: 'orders', ...queue }, retry: QUICK_RETRY, ...route }];
  const bot = await relevo.addBot(channel, { routes, tenant });
  return { bot, queue: `relevo.tenant.${bot.name}:orders` };
}

async function replies(bot: SimulatedBot, count = 1, chat = user) {
  await until(`${bot.name} has sent ${count}`, () => textsTo(bot, chat).length >= count);
  return textsTo(bot, chat);
}

async function historyOf(bot: SimulatedBot, chat = user) {
  return (await relevo.api('GET', `/v1/events?bot_id=${bot.name}&chat_id=${chat}`)).body.data;
}

function waitingFor(reason: string, bot: SimulatedBot, chat = user) {
  return until(`an event waits for ${reason}`, async () =>
    (await historyOf(bot, chat)).find(({ waiting }) => waiting?.reason === reason),
  );
}

const echo: Work = ({ text }) => replying(text);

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

  it('asks for a retry, and says that it is done, as a handler does', async () => {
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

describe.concurrent('a queue', () => {
  it('stays empty while it has no workers, and its events use no attempt', async () => {
    const { bot, queue } = await queuedBot({ route: { retry: { attempts: 1 } } });
    for (const chat of range(10)) await bot.say({ user: chat + 1, text: 'hi' }).accepted;
    const { waiting, errors } = await waitingFor('no_workers', bot, 1);
    expect([waiting.gate, errors]).toEqual([`queue ${bot.name}/orders`, []]);
    expect(await inspectQueue(relevo.urls.amqp, queue)).toMatchObject({ messageCount: 0 });

    const worker = await workOn(queue, echo);
    for (const chat of range(10)) expect(await replies(bot, 1, chat + 1)).toEqual(['hi']);
    expect(worker.deliveries).toHaveLength(10);
  });

  it('gives up after max_wait_ms with no workers', async () => {
    const { bot } = await queuedBot({ route: { retry: { max_wait_ms: 200 } } });
    bot.say({ user, text: 'hi' });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ reason: 'no_workers' }]);
  });

  it('takes back an event that no worker had room for, using no attempt and leaving no copy', async () => {
    const { bot, queue } = await queuedBot({
      queue: { timeout_ms: 3000 },
      route: { retry: { attempts: 1 } },
    });
    const worker = await workOn(
      queue,
      (event, delivery) => (event.text === 'hi' ? echo(event, delivery) : delivery.answer()),
      1,
    );
    bot.say({ user: 1, text: 'never acknowledged' });
    const held = await worker.taken();
    bot.say({ user, text: 'hi' });
    await waitingFor('workers_busy', bot);
    held.ack();
    expect(await replies(bot)).toEqual(['hi']);
    expect(worker.deliveries).toHaveLength(2);
  });

  it('goes with its last route, once the event in it is answered', async () => {
    const { bot, queue } = await queuedBot();
    const worker = await workOn(queue);
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    const { answer } = await worker.taken();
    await relevo.apply({ tenants: [{ id: bot.name, routes: [ECHO] }] });
    await answer(replying('from the worker'));
    expect(await replies(bot, 2)).toEqual(['from the worker', 'echo two']);
    await expect.poll(() => inspectQueue(relevo.urls.amqp, queue), { interval: 100 }).toBeUndefined();
  });

  it('that someone else declared is named as the cause, and works once it is deleted', async () => {
    const bot = await relevo.addBot('telegram');
    const queue = `relevo.tenant.${bot.name}:express`;
    await withChannel(relevo.urls.amqp, (channel) => channel.assertQueue(queue));
    await relevo.apply({ tenants: [{ id: bot.name, routes: [{ queue: { name: 'express' } }] }] });
    bot.say({ user, text: 'hi' });
    await waitingFor('queue_conflict', bot);
    await withChannel(relevo.urls.amqp, (channel) => channel.deleteQueue(queue));
    await workOn(queue, echo);
    expect(await replies(bot)).toEqual(['hi']);
  });

  it("in a profile is each tenant's own, whatever the operator's are called", async () => {
    await relevo.apply({
      queues: [{ id: 'own' }],
      profiles: [{ id: 'own', routes: [{ queue: { name: 'own' } }] }],
    });
    for (const _ of range(2)) {
      const bot = await relevo.addBot('telegram', { routes: [], tenant: { extends: 'own' } });
      await workOn(`relevo.tenant.${bot.name}:own`, () => replying(bot.name));
      bot.say({ user, text: 'hi' });
      expect(await replies(bot)).toEqual([bot.name]);
    }
  });
});

describe.concurrent('a shared queue', () => {
  async function sharing(id: string, queue: object, route: object = {}) {
    await relevo.apply({
      queues: [{ id, ...queue }],
      profiles: [{ id, routes: [{ queue: { shared: id }, ...route }] }],
    });
    const add = () => relevo.addBot('telegram', { routes: [], tenant: { extends: id } });
    return [await add(), await add()];
  }

  it('has one limit, at which tenants take turns', async () => {
    const [flooding, quiet] = await sharing('turns', { concurrency: 2 });
    const gate = latch();
    const worker = await workOn('relevo.shared.turns', async (event) => {
      await gate.opened;
      await sleep(50);
      return replying(event.tenant_id);
    });
    await Promise.all(range(40).map((chat) => flooding.say({ user: chat + 1, text: 'hi' }).accepted));
    await worker.taken(2);
    await quiet.say({ user, text: 'hi' }).accepted;
    await expect
      .poll(() => historyOf(quiet))
      .toMatchObject([{ waiting: { for: 'turn', gate: 'queue turns' } }]);
    expect(worker.deliveries).toHaveLength(2);

    gate.open();
    expect(await replies(quiet)).toEqual([quiet.name]);
    expect(worker.deliveries.findIndex(({ event }) => event.tenant_id === quiet.name)).toBeLessThan(35);
  });

  it("is not closed by one tenant's failures, and does not show it the worker's words", async () => {
    const [failing] = await sharing('failures', {}, { retry: { attempts: 2, initial_delay_ms: 1000 } });
    await workOn('relevo.shared.failures', (_, { answer, ack }) =>
      answer('db.internal is down', { status: 500 }).then(ack),
    );
    await Promise.all(range(20).map((chat) => failing.say({ user: chat + 1, text: 'hi' }).accepted));
    const letters = await relevo.deadLetters(failing, 20);
    expect(new Set(letters.map(({ detail }) => detail))).toEqual(new Set(['the handler answered 500']));
    expect(
      relevo.processes.flatMap(({ logs }) => logs).filter(({ gate }) => gate === 'queue failures'),
    ).toEqual([]);
  });

  it("is the operator's to define, limit and open", async () => {
    await relevo.apply({
      queues: [{ id: 'open' }, { id: 'closed', tenants: [] }],
      tenants: [{ id: 'asker' }],
    });
    const { api } = await relevo.keyFor('asker', ['manage']);
    const put = async (route: object) => {
      const { status, body } = await api('PUT', '/v1/tenants/asker', { id: 'asker', routes: [route] });
      return status < 300 ? 'allowed' : body.detail;
    };
    expect(await put({ queue: { shared: 'open' } })).toBe('allowed');
    expect(await put({ queue: { shared: 'closed' } })).toContain('there is no shared queue "closed"');
    expect(await put({ queue: { shared: 'open' }, concurrency: 999 })).toContain(
      'concurrency: is set for a shared',
    );
    expect(await put({ queue: { shared: 'open', timeout_ms: 1 } })).toContain(
      'timeout_ms: is set for a shared',
    );
    expect(await put({ queue: { name: 'other:orders' } })).toContain('name: must be 1 to 64 letters');
    expect(await put({ queue: {} })).toContain('needs either "name" or "shared"');
    expect((await api('POST', '/v1/config', { queues: [{ id: 'mine' }] })).status).toBe(403);
    expect((await relevo.api('GET', '/v1/config')).body.queues).toContainEqual({ id: 'closed', tenants: [] });
  });
});

async function observe(channel: ConfirmChannel, queue: string, key: string) {
  const seen: ConsumeMessage[] = [];
  await channel.assertQueue(queue, { exclusive: true, durable: false });
  await channel.bindQueue(queue, 'relevo.observed', key);
  await channel.consume(queue, (message) => message && seen.push(message), { noAck: true });
  return seen;
}

async function observedBot(channel: Channel, name: string, observed = true) {
  const bot = await relevo.addBot(channel, { simulator: { name }, tenant: { observed } });
  const hasExchange = () => withChannel(relevo.urls.amqp, (amqp) => amqp.checkExchange('relevo.observed'));
  await until('the exchange exists', () => hasExchange().catch(() => false));
  return bot;
}

describe('an observer', () => {
  it('sees observed tenants by channel and type, without tokens, and holds up no one when full', async () => {
    const [discord, dotted] = [
      await observedBot('discord', 'seen'),
      await observedBot('telegram', 'seen.eu'),
    ];
    const unseen = await observedBot('telegram', 'unseen', false);
    await withChannel(relevo.urls.amqp, async (channel) => {
      const full = { 'x-max-length': 0, 'x-overflow': 'reject-publish' };
      await channel.assertQueue('full', { exclusive: true, durable: false, arguments: full });
      await channel.bindQueue('full', 'relevo.observed', '#');
      const [all, one] = [
        await observe(channel, 'all', '*.*.message'),
        await observe(channel, 'one', 'seen.#'),
      ];
      for (const bot of [unseen, dotted, discord]) {
        bot.say({ user, text: '/hi' });
        await expect.poll(async () => relevo.metric('relevo_events_handled_total', `"${bot.name}"`)).toBe(1);
      }
      expect(await replies(dotted)).toEqual(['echo /hi']);
      await expect
        .poll(() => all.map(({ fields }) => fields.routingKey).sort())
        .toEqual(['seen.discord.message', 'seen:eu.telegram.message']);
      await expect
        .poll(() => one)
        .toMatchObject([{ properties: { headers: { version: 1, outcome: 'handled' } } }]);
      const event = JSON.parse(one[0].content.toString());
      expect(event).toMatchObject({ tenant_id: 'seen', command: { name: 'hi' }, raw: { type: 2 } });
      expect(one[0].content.toString()).not.toContain('token"');
    });
  });
});

describe('the least permissions', () => {
  async function userWith(name: string, configure: string, write: string, read: string) {
    await infrastructure.servers.rabbitmq.control(['add_user', name, 'secret']);
    await infrastructure.servers.rabbitmq.control(['set_permissions', name, configure, write, read]);
    return Object.assign(new URL(relevo.urls.amqp), { username: name, password: 'secret' }).href;
  }

  async function expectRefused(url: string, ...acts: ((channel: ConfirmChannel) => Promise<unknown>)[]) {
    for (const [index, act] of acts.entries()) {
      const refusal = withChannel(
        url,
        (channel) =>
          new Promise((resolve) => {
            channel.once('error', ({ message }) => resolve(message));
            act(channel).then(
              () => resolve('allowed'),
              () => undefined,
            );
          }),
      );
      expect(await refusal, `act ${index}`).toContain('ACCESS_REFUSED');
    }
  }

  const publishing = (exchange: string, key: string) => (channel: ConfirmChannel) => {
    channel.publish(exchange, key, Buffer.from('{}'));
    return channel.waitForConfirms();
  };

  it('let the example worker serve its tenant, and nothing else', async () => {
    const routes = [{ when: { command: 'order' }, queue: { name: 'orders' } }];
    const bot = await relevo.addBot('telegram', { simulator: { name: 'acme' }, routes });
    await relevo.apply({ tenants: [{ id: 'acme.eu', routes }] });
    const AMQP_URL = await userWith('acme-worker', '^$', '^relevo\\.answers$', '^relevo\\.tenant\\.acme:');
    await until('the queue exists', () => inspectQueue(relevo.urls.amqp, 'relevo.tenant.acme:orders'));
    const example = spawn(process.execPath, ['examples/counter-worker.js'], {
      env: { AMQP_URL },
      stdio: 'inherit',
    });
    onTestFinished(() => void example.kill());
    for (const _ of range(2)) await bot.say({ user, text: '/order' }).accepted;
    expect(await replies(bot, 2)).toEqual(['Order 1', 'Order 2']);

    await expectRefused(
      AMQP_URL,
      (channel) => channel.get('relevo.tenant.acme.eu:orders'),
      (channel) => channel.get('relevo.events.0'),
      (channel) => channel.deleteQueue('relevo.tenant.acme:orders'),
      (channel) => channel.bindQueue('relevo.tenant.acme:orders', 'relevo.answers', 'withdrawn'),
      publishing('', 'relevo.tenant.acme.eu:orders'),
      publishing('relevo.outbound', 'shard.0'),
    );
  });

  it('let an observer see its tenant, and nothing else', async () => {
    const bot = await observedBot('telegram', 'globex');
    const own = '^observer\\.globex:';
    const url = await userWith('globex-observer', own, own, `${own}|^relevo\\.observed$`);
    await infrastructure.servers.rabbitmq.control([
      'set_topic_permissions',
      'globex-observer',
      'relevo.observed',
      '^$',
      '^globex\\.',
    ]);
    await withChannel(url, async (channel) => {
      const seen = await observe(channel, 'observer.globex:all', 'globex.#');
      bot.say({ user, text: 'hi' });
      await expect
        .poll(() => seen.map(({ fields }) => fields.routingKey))
        .toEqual(['globex.telegram.message']);
    });

    await expectRefused(
      url,
      ...['#', '*.telegram.*', 'seen.#'].map(
        (key, index) => (channel) => observe(channel, `observer.globex:${index}`, key),
      ),
      (channel) => channel.assertQueue('observer.globex:out', { deadLetterExchange: 'relevo.outbound' }),
      publishing('relevo.observed', 'globex.telegram.message'),
      publishing('relevo.answers', 'withdrawn'),
    );
  });
});

describe('nothing is lost or committed twice', () => {
  const restartRouters = (signal: NodeJS.Signals) =>
    Promise.all(
      relevo.hosting('router').map((router) => router.stop(signal).then(() => router.launch().ready())),
    );

  it('when the routers are stopped, which wait for the answer', async () => {
    const { bot, queue } = await queuedBot();
    const worker = await workOn(queue);
    bot.say({ user, text: 'hi' });
    const { answer } = await worker.taken();
    const restarted = restartRouters('SIGTERM');
    await Promise.race(
      relevo.hosting('router').map(({ child }) => new Promise((exited) => child!.once('exit', exited))),
    );
    await answer(replying('in time'));
    await restarted;
    expect([await replies(bot), worker.deliveries.length]).toEqual([['in time'], 1]);
  });

  it('when the routers are killed', async () => {
    const { bot, queue } = await queuedBot({ route: { retry: { attempts: 1 } } });
    const killed = latch();
    await workOn(queue, (event) => killed.opened.then(() => counting(event)));
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    await workers.at(-1)!.taken();
    await restartRouters('SIGKILL');
    killed.open();
    expect(await replies(bot, 2)).toEqual(['1', '2']);
  });

  it('when the broker restarts, which keeps the event for the next worker', async () => {
    const { bot, queue } = await queuedBot({ route: { retry: { attempts: 1 } } });
    const before = await workOn(queue);
    for (const text of ['one', 'two']) await bot.say({ user, text }).accepted;
    await before.taken();
    await infrastructure.servers.rabbitmq.stop();
    await infrastructure.servers.rabbitmq.start();
    const after = await workOn(queue, counting);
    await expect.poll(() => textsTo(bot, user), { timeout: 90_000 }).toEqual(['1', '2']);
    expect(after.deliveries.map(({ event }) => event.text)).toEqual(['one', 'two']);
  });
});
