import { expect, it } from 'vitest';
import type { TelegramBot } from '../apps/simulator/src/index.js';
import { range, textsTo } from './support/bots.js';
import { ask } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { countOf } from './support/privacy.js';
import { BACK, GROUP, HUMAN, writeOnTelegram } from './support/tickets.js';
import { until } from './support/until.js';

const context = useInstallation([
  ['ingest-telegram', 'tenant-config', 'outbound-sender', 'dlq-inspector'],
  ['router'],
  ['router'],
]);

it('takes each ticket from its opening to its close once, though a router dies and updates come twice', async () => {
  const { relevo } = context;
  const bot = relevo.simulate<TelegramBot>('telegram', { limits: false });
  const support = { chat: { bot: bot.name, chat_id: GROUP } };
  await relevo.register(bot, { routes: [HUMAN, BACK], tenant: { support } });
  const users = range(30).map((index) => 100 + index);
  let opened = 0;
  bot.onSent((to) => {
    const asker = to.chat === GROUP && /From: \D*(\d+)/.exec(to.text)?.[1];
    if (!asker) return;
    for (const text of [`one ${asker}`, `two ${asker}`, '/close'])
      bot.repeat(writeOnTelegram(bot, { to, user: Number(asker) + 1000, text }).delivery);
    if (++opened === 10) void relevo.hosting('router')[0].kill();
  });
  for (const user of users) bot.repeat(bot.say({ user, text: '/human' }));

  await until('every user is back', () => users.every((user) => textsTo(bot, user).includes('back')));
  await until('every close is posted', () => bot.sentTo(GROUP).length >= 2 * users.length);
  await until('nothing is left to do', async () => {
    const tables = ['router.lanes', 'router.outbox', 'outbound_sender.lanes', 'outbound_sender.outbox'];
    return (await relevo.sql(tables.map((table) => `SELECT FROM ${table}`).join(' UNION ALL '))).length === 0;
  });
  expect(users.map((user) => textsTo(bot, user))).toEqual(
    users.map((user) => ['One moment', `one ${user}`, `two ${user}`, 'back']),
  );
  expect(bot.sentTo(GROUP)).toHaveLength(2 * users.length);
  expect(await relevo.sql('SELECT count(*)::int FROM router.ticket_entries')).toEqual([
    { count: 4 * users.length },
  ]);
});

it('deletes a ticket and its entries 90 days after it was closed', async () => {
  const { relevo } = context;
  const bot = await relevo.addBot('telegram', { routes: [HUMAN] });
  for (const user of [1, 2, 3]) await ask(bot, { user, text: '/human' });
  await relevo.sql(
    `UPDATE router.tickets SET opened_at = now() - interval '100 days', holds = user_id = '3',
       closed_at = now() - CASE user_id WHEN '1' THEN interval '91 days' WHEN '2' THEN interval '89 days' END
     WHERE tenant_id = $1`,
    [bot.name],
  );
  // A router looks for them as it starts.
  await (await relevo.launch(['router'])).ready();
  const kept = () =>
    relevo.sql('SELECT user_id FROM router.tickets WHERE tenant_id = $1 ORDER BY 1', [bot.name]);
  await until('one is gone', async () => (await kept()).length < 3);
  expect(await kept()).toEqual([{ user_id: '2' }, { user_id: '3' }]);
  expect(await countOf(relevo, 'router.ticket_entries', bot.name)).toBe(2);
});
