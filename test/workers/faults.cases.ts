import { describe, expect, it } from 'vitest';
import { textsTo } from '../support/bots.js';
import { counting, replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { infrastructure, queuedBot, relevo, replies, user, waitingFor, workOn, workers } from './shared.js';

it('does not take a router that is still connecting for an outage of the broker', async () => {
  const { bot, queue } = await queuedBot();
  bot.say({ user, text: 'hi' });
  await waitingFor('no_workers', bot);
  const routers = relevo.hosting('router');
  await Promise.all(routers.map((router) => router.stop()));
  await workOn(queue, counting);
  await Promise.all(routers.map((router) => router.launch().ready()));
  await replies(bot);
  const logs = routers.flatMap((router) => router.logs.filter(({ tenant_id }) => tenant_id === bot.name));
  expect(logs.filter(({ reason }) => reason === 'broker_unavailable')).toEqual([]);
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
