import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ECHO, range } from '../support/bots.js';
import { withChannel } from '../support/clean-slate.js';
import { replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { inspectQueue } from '../support/queue-worker.js';
import { echo, historyOf, queuedBot, relevo, replies, user, waitingFor, workOn } from './shared.js';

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

  it('goes with its last route, once the event in it is answered', async ({ expect }) => {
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

  it('has one limit, at which tenants take turns', async ({ expect }) => {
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
