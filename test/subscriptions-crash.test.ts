import { expect, it } from 'vitest';
import { range } from './support/bots.js';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { countOf } from './support/privacy.js';
import { subscriptionsOf } from './support/subscriptions.js';
import { until } from './support/until.js';

const context = useInstallation([['all'], ['router']]);

const USERS = range(20).map((n) => `${n + 1}`);
const PAYMENTS = 3;
const HOUR = 3600;

it('extends once for each payment and announces each change once, though a replica dies', async () => {
  const { relevo } = context;
  const [, replica] = relevo.processes;
  const subscribe = { topic: 'vip', expires_in_seconds: HOUR, extend: true };
  const { bot, handler } = await handledBot(relevo, 'telegram', ({ text }) => text && { subscribe });
  // A call whose answer died with the replica is made again, under the same id.
  const changesOf = (user: string) => {
    const heard = handler.calls.filter(({ event }) => event.subscription && event.user.id === user);
    return [...new Map(heard.map(({ event }) => [event.id, event.subscription.change])).values()];
  };

  for (const _ of range(PAYMENTS)) for (const user of USERS) bot.say({ user, text: 'pay' });
  await until('changes are being announced', () => USERS.some((user) => changesOf(user).length > 0));
  await replica.kill();
  await expect
    .poll(() => USERS.map(changesOf), { timeout: 30_000 })
    .toEqual(USERS.map(() => ['started', 'renewed', 'renewed']));
  const api = subscriptionsOf(relevo, bot);
  const held = await api.list();
  expect(
    held.map((each) => Math.round((Date.parse(each.expires_at) - Date.parse(each.started_at)) / 1000)),
  ).toEqual(USERS.map(() => PAYMENTS * HOUR));

  // A process sweeps as it starts.
  await api.remove('vip', '1');
  await until('its end is announced', () => changesOf('1').includes('ended'));
  await until('it is retired', () =>
    countOf(relevo, 'router.subscriptions', bot.name, 'retired_at IS NOT NULL'),
  );
  await relevo.sql(`UPDATE router.subscriptions SET retired_at = retired_at - interval '9 days'`);
  await replica.launch().ready();
  await expect.poll(() => countOf(relevo, 'router.subscriptions', bot.name)).toBe(USERS.length - 1);
});
