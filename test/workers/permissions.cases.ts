import { spawn } from 'node:child_process';
import type { ConfirmChannel } from 'amqplib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { range } from '../support/bots.js';
import { withChannel } from '../support/clean-slate.js';
import { inspectQueue } from '../support/queue-worker.js';
import { until } from '../support/until.js';
import { infrastructure, observe, observedBot, relevo, replies, user } from './shared.js';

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
