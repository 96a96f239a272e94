import { randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Database } from '#database';
import { replicating } from './reminders/replicas.cases.js';
import { textsTo } from './support/bots.js';
import { eventsAt } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { ONE_PROCESS } from './support/installation.js';
import { countOf, eraseTenant, eraseUser, exported, openShop } from './support/privacy.js';
import { until } from './support/until.js';
import { chat_id, HOUR_MS, inMs, verbsOf } from './reminders/shared.js';

const TABLES = ['pressables', 'reminders', 'schedule'];
const buttons = [[{ label: 'Yes', value: 'yes' }]];

const context = useInstallation(ONE_PROCESS);

describe('with two senders', () => {
  replicating(context);
});

describe('what is stored of reminders', () => {
  const { send, becomes, cancel } = verbsOf(context);

  it('finds a job at the end of a long lane without reading those before it', async () => {
    const database = new Database({ url: context.relevo.urls.database, connectionsMax: 2 });
    onTestFinished(() => database.close());
    const [lane, id] = [randomUUID(), randomUUID()];
    await database.transaction(async (manager) => {
      const withdraw = async () =>
        (await manager.query('SELECT outbound_sender.withdraw_job($1, $2, NULL) AS taken', [lane, id]))[0]
          .taken;
      await manager.query(`INSERT INTO outbound_sender.lanes (key, id, due_at, bulk, gate, tenant_id, parcel)
        VALUES ('${lane}', gen_random_uuid(), 'infinity', false, '', '', '')`);
      // Its plan is made while the table is empty.
      expect(await withdraw()).toBe(false);
      await manager.query(`INSERT INTO outbound_sender.jobs (lane, id, bulk, gate, tenant_id, parcel)
        SELECT '${lane}', CASE n WHEN 5000 THEN '${id}' ELSE gen_random_uuid() END, false, '', '', ''
        FROM generate_series(1, 5000) n`);
      expect(await withdraw()).toBe(true);
      const [{ read }] = await manager.query(`SELECT (idx_tup_fetch + seq_tup_read)::int AS read
        FROM pg_stat_xact_user_tables WHERE relid = 'outbound_sender.jobs'::regclass`);
      expect(read).toBeLessThan(10);
      await manager.query(`DELETE FROM outbound_sender.jobs WHERE lane = '${lane}'`);
      await manager.query(`DELETE FROM outbound_sender.lanes WHERE key = '${lane}'`);
    });
  });

  it('is exported and erased with its user, and with its tenant', async () => {
    const { relevo } = context;
    const shop = await openShop(relevo, 'clinic');
    const counts = () =>
      Promise.all(TABLES.map((table) => countOf(relevo, `outbound_sender.${table}`, shop.id)));
    for (const chat of ['7001', '7002']) {
      const message = { tenant_id: shop.id, chat_id: chat, buttons, metadata: { patient: `of ${chat}` } };
      await send(shop.telegram, { ...message, send_at: inMs(HOUR_MS) });
      await becomes(await send(shop.telegram, message), 'sent');
    }
    const { tables, text } = await exported(
      relevo,
      '--tenant',
      shop.id,
      '--bot',
      shop.telegram.name,
      '--user',
      '7001',
    );
    expect(tables).toEqual(expect.arrayContaining(TABLES.map((table) => `outbound-sender ${table}`)));
    expect(text).not.toContain('of 7002');

    await eraseUser(relevo, shop, shop.telegram, '7001');
    expect(await counts()).toEqual([1, 1, 1]);
    await eraseTenant(relevo, shop.id);
    expect(await counts()).toEqual([0, 0, 0]);
  });

  it("goes by the tenant's history_days, counted from a cancel and never while it is scheduled", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const message = { buttons, metadata: { visit: 1 } };
    const send_at = inMs(300 * 24 * HOUR_MS);
    await becomes(await send(bot, message), 'sent');
    await cancel(await send(bot, { ...message, send_at }));
    const waiting = await send(bot, { ...message, send_at });
    for (const [table, column] of [
      ['pressables', 'sent_at'],
      ['reminders', 'needed_until'],
    ])
      await relevo.sql(
        `UPDATE outbound_sender.${table} SET ${column} = ${column} - interval '3 days' WHERE tenant_id = $1`,
        [bot.name],
      );
    await relevo.apply({ tenants: [{ id: bot.name, retention: { history_days: 2 } }] });

    await expect.poll(() => countOf(relevo, 'outbound_sender.pressables', bot.name)).toBe(0);
    const legible = () =>
      relevo.sql('SELECT id FROM outbound_sender.reminders WHERE tenant_id = $1 AND chat_id IS NOT NULL', [
        bot.name,
      ]);
    await expect.poll(legible).toEqual([{ id: waiting }]);
  });

  it('outlives a crash, after which what is due is sent and what has expired is not', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => ({}));
    await becomes(await send(bot, { text: 'before', buttons, metadata: { visit: 1 } }), 'sent');
    const [send_at, expires_at] = [inMs(5000), inMs(5100)];
    const [stale, due] = [
      await send(bot, { text: 'stale', send_at, expires_at }),
      await send(bot, { text: 'due', send_at }),
    ];
    await relevo.sql(
      `INSERT INTO outbound_sender.pressables (key, sent_at, tenant_id, bot_id, chat_id, delivery)
       VALUES (gen_random_uuid(), now() - interval '31 days', $1, $1, 'of last month', '{}')`,
      [bot.name],
    );
    await relevo.processes[0].kill();
    await until('it has expired', () => Date.now() > Date.parse(expires_at));
    await relevo.processes[0].launch().ready();

    await Promise.all([becomes(stale, 'expired'), becomes(due, 'sent')]);
    expect(textsTo(bot, chat_id)).toEqual(['before', 'due']);
    bot.press({ user: chat_id, value: 'yes' });
    expect(await eventsAt(handler)).toMatchObject([{ delivery: { metadata: { visit: 1 } } }]);
    await expect
      .poll(() => countOf(relevo, 'outbound_sender.pressables', bot.name), { timeout: 10_000 })
      .toBe(1);
  });

  it('is not asked about for a tenant that has sent no metadata, whose presses need no sender', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => ({}));
    await becomes(await send(bot, { buttons }), 'sent');
    await relevo.processes[0].stop();
    await (await relevo.launch(['router', 'ingest-telegram', 'tenant-config'])).ready();
    bot.press({ user: chat_id, value: 'yes' });
    expect(await eventsAt(handler)).toMatchObject([{ button: { value: 'yes' } }]);
  });
});
