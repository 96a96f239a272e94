import { expect, it } from 'vitest';
import { withRedis } from '../support/clean-slate.js';
import { ask } from '../support/exchanges.js';
import { countOf, customer, openShop, visit } from '../support/privacy.js';
import { tablesOf } from '../support/stock.js';
import { until, untilSteady } from '../support/until.js';
import { context, steadyRows } from './shared.js';

it("applies a tenant's retention to that tenant alone, and still recognises repeats", async () => {
  const { relevo } = context;
  const [brief, lasting] = [await openShop(relevo, 'brief'), await openShop(relevo, 'lasting')];
  const old = customer('Oldenburg', 4);
  const first = brief.telegram.say({ user: 77, name: 'A', text: 'once' });
  await Promise.all([visit(relevo, brief, old), visit(relevo, lasting, old)]);
  for (const { name, table } of await tablesOf(relevo)) {
    const columns = {
      inbox: ['accepted_at'],
      endings: ['ended_at'],
      sent_parts: ['sent_at'],
      statuses: ['first_at'],
      dead_letters: ['created_at'],
      conversations: ['last_event_at'],
      users: ['created_at'],
      aliases: ['written_at'],
    }[table as string];
    for (const column of columns ?? [])
      await relevo.sql(
        `UPDATE ${name} SET ${column} = ${column} - interval '3 days' WHERE tenant_id IN ('brief', 'lasting')`,
      );
  }
  await ask(brief.telegram, { user: 78, name: 'B', text: 'recent' });
  await until('it has ended', async () => (await countOf(relevo, 'outbound_sender.lanes', 'brief')) === 0);

  const isLasting = ({ tenant, row }) => tenant === 'lasting' && !row.includes('"routes"');
  const before = await untilSteady("the other tenant's rows", () => steadyRows(isLasting));
  const routes = [{ when: { command: 'stall' }, http: brief.handler.action }, { http: brief.handler.action }];
  const periods = (days: number) => ({
    history_days: days,
    dead_letters_days: days,
    conversations_days: days,
  });
  await relevo.apply({
    profiles: [{ id: 'forgetful', retention: periods(2) }],
    tenants: [
      { id: 'brief', extends: 'forgetful', routes },
      { id: 'lasting', retention: periods(4), routes },
    ],
  });

  const left = async (table: string, condition?: string) => countOf(relevo, table, 'brief', condition);
  const stock = async () => ({
    // The recent user's, and those of the conversation that has jobs waiting.
    conversations: await left('router.conversations'),
    users: await left('router.users'),
    events: await left('router.inbox', 'chat_id IS NOT NULL'),
    messages: await left('outbound_sender.inbox', 'chat_id IS NOT NULL'),
    gone:
      (await left('router.aliases')) +
      (await left('outbound_sender.sent_parts')) +
      (await left('outbound_sender.statuses')) +
      (await left('dlq_inspector.dead_letters', 'letter IS NOT NULL')),
  });
  await expect.poll(stock).toEqual({ conversations: 2, users: 2, events: 3, messages: 1, gone: 0 });
  expect(await steadyRows(isLasting)).toEqual(before);

  await withRedis(relevo.urls.redis, (redis) => redis.flushall());
  await brief.telegram.repeat(first).accepted;
  expect(await ask(brief.telegram, { user: 77, name: 'A', text: 'anew' })).toBe('A 1');
  expect(brief.handler.callsWith('once')).toHaveLength(1);
});
